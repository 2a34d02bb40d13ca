"""Phones as seats: an input, and a watcher that works out what each one is to show."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from tenzi_pi.game.buzzer import offered, picks_by_tap
from tenzi_pi.game.hand import Hand
from tenzi_pi.game.round import Round
from tenzi_pi.game.rules import Level
from tenzi_pi.inputs import Reading
from tenzi_pi.inputs.browser import BrowserSeat, Claim
from tenzi_pi.message import Message, message
from tenzi_pi.outputs.sound import AMPLITUDES
from tenzi_pi.party.seating import ConnectPhone, DisconnectPhones
from tenzi_pi.party.state import Party
from tenzi_pi.runtime.daemon import Daemon
from tenzi_pi.runtime.phone_timing import PhoneTiming
from tenzi_pi.table.phase import Phase
from tenzi_pi.table.playing import Playing
from tenzi_pi.table.state import TOUCH_RESOLUTION
from tenzi_pi.table.table import Table
from tenzi_pi.ui.view import TimedView
from tenzi_pi.ui.words import say, speaking, spoken, worded
from tenzi_pi.units import MS, NEVER

# In a round, phones never wake the loop. It comes for their presses this often.
BEAT = 25 * MS
REFRESH = 125 * MS  # of a screen whose own hand has not changed
IDLE_REFRESH = 500 * MS
SCOUTED_THROWS = (2, 3)  # nobody gains by waiting for a later one before they pick


class PhoneScreen(NamedTuple):
    """All that one phone is to show."""

    seat: int
    name: str
    colour: str
    level: Level
    amplitude: float  # of its sounds, and 0 while the box is muted
    in_round: bool
    heard: int
    rethrows: bool  # whether ROLL throws dice that are in the air
    go: int | None  # of the round that it is playing
    called: bool  # in that round
    notice: str  # of a press that did not count from its own time
    why_no_rename: str  # empty if the phone may change its name
    photo: tuple[int, int] | None  # the round whose photo finish it may show, and its names' hash
    frames: list[TimedView]


@dataclass
class _Connection:
    """A phone, whose it is, and what it was last sent."""

    party: int
    ticket: int
    person: int
    phone: BrowserSeat
    show: Callable[[PhoneScreen | Message], None]  # a message says why this is the last call
    language: str = field(default_factory=spoken)
    screen: PhoneScreen | None = None
    hand: Hand | None = None
    has_offer: bool = False
    stale_at: int = 0


class Phones:
    """The phones that are connected. All of it runs on the game loop.

    `saved_as` gives the number in history of the latest round, once all of that is saved.
    """

    resolution = TOUCH_RESOLUTION
    files: Sequence[Any] = ()
    seats: Collection[int] = ()

    def __init__(self, daemon: Daemon, saved_as: Callable[[], int | None] = lambda: None) -> None:
        self._daemon, self._table, self._saved_as = daemon, daemon.table, saved_as
        self._connections: dict[int, _Connection] = {}
        self._cut_off: dict[int, BrowserSeat] = {}  # each seat's last connection
        self._last_claims: list[Claim] = []
        self._timing = PhoneTiming(daemon.table)
        self._phase: Phase | None = None
        self._party: Party | None = None  # the last that the connections were checked against
        self._beats_at = self._now = 0
        daemon.inputs.append(self)
        daemon.watchers.append(self._watch)

    @property
    def keeps_time(self) -> bool:
        """Whether the loop will soon come by without being woken. Safe from any thread."""
        return self._table.phase.in_round

    def connect(
        self,
        phone: BrowserSeat,
        hello: ConnectPhone,
        show: Callable[[PhoneScreen | Message], None],
        now: int,
    ) -> int:
        """Seat a phone, and return its ticket. Raises InputError if it is refused.

        Its screens will be in the language that is being spoken now.
        """
        self._dismiss_unseated(now)
        self._daemon.command(hello, now)
        party = self._table.state.party
        ticket = hello.ticket or party.tickets
        seats = (pair for pair in party.phones.items() if party.people[pair[1]].ticket == ticket)
        phone.seat, person = next(seats)
        if phone.seat in self._connections:
            self._hang_up(phone.seat, message("phone.moved"), now)
        self._connections[phone.seat] = _Connection(party.number, ticket, person, phone, show)
        return ticket

    def person_of(self, phone: BrowserSeat) -> int | None:
        """Whose phone this is, while it is connected."""
        line = self._connections.get(phone.seat)
        return line.person if line and line.phone is phone else None

    def disconnect(self, phone: BrowserSeat, now: int) -> None:
        if self.person_of(phone):
            self._hang_up(phone.seat, None, now)
            self._daemon.command(DisconnectPhones(frozenset([phone.seat])), now)

    def read(self, now: int) -> Reading:
        self._dismiss_unseated(now)
        # A phone's last presses must not work a wired seat that it has given back.
        party = self._table.state.party
        claims = [one for one in self._last_claims if one.press.seat not in party.own_seats]
        self._last_claims, self._now = [], now
        in_round = self.keeps_time
        if now >= self._beats_at or not in_round:
            claims += [one for line in self._connections.values() for one in line.phone.take(now)]
        presses = self._timing.presses(claims, now)
        return Reading(presses, (), now, NEVER, self._reported if in_round else None)

    def close(self) -> None:
        """Free every phone's seat. Each gets it back when it comes again."""
        if self in self._daemon.inputs:
            self._daemon.inputs = [one for one in self._daemon.inputs if one is not self]
            self._daemon.watchers.remove(self._watch)
        self._daemon.command(DisconnectPhones(frozenset(self._connections)), self._now)
        self._connections = {}

    def _reported(self, now: int) -> dict[int, int]:
        """A phone that has been cut off may bring a call when it is back, so its word stands."""
        reported = {seat: phone.complete_until(now) for seat, phone in self._cut_off.items()}
        for seat, line in self._connections.items():
            if (until := line.phone.complete_until(now)) < NEVER:
                reported[seat] = until
        return reported

    def _dismiss_unseated(self, now: int) -> None:
        """Hang up on each phone whose seat the party has taken away, and tell it why."""
        if (party := self._table.state.party) is not self._party:
            self._party = party
            for seat in self._connections.keys() - party.phones.keys():
                self._hang_up(seat, _why_unseated(party, self._connections[seat]), now)

    def _hang_up(self, seat: int, why: Message | None, now: int) -> None:
        line = self._connections.pop(seat)
        self._last_claims += line.phone.let_go(now)
        if line.phone.complete_until(now) < NEVER:
            self._cut_off[seat] = line.phone
        if why:
            line.show(why)

    def _watch(self, table: Table, now: int) -> int:
        self._dismiss_unseated(now)
        phase = table.phase
        is_new, self._phase = phase is not self._phase, phase
        if not self._connections:
            return NEVER
        if now < self._beats_at and not is_new:
            return self._beats_at
        self._beats_at = now + (BEAT if phase.in_round else REFRESH)
        hands = phase.round.hands if isinstance(phase, Playing) else {}
        for seat, line in self._connections.items():
            is_behind = line.screen is None or line.screen.heard != line.phone.heard
            hand, has_offer = hands.get(seat), _has_offer(phase, seat, now)
            has_changed = line.hand is not hand or line.has_offer != has_offer
            if is_new or is_behind or has_changed or now >= line.stale_at:
                line.hand, line.has_offer, line.stale_at = hand, has_offer, now + REFRESH
                with speaking(line.language):
                    screen = self._screen(seat, line.phone, now)
                if screen != line.screen:
                    line.screen = screen
                    line.show(screen)
        if phase.in_round:
            return self._beats_at
        return NEVER if phase.brightness == "off" else now + IDLE_REFRESH

    def _screen(self, seat: int, phone: BrowserSeat, now: int) -> PhoneScreen:
        phase, state = self._table.phase, self._table.state
        person = state.party.people[state.party.phones[seat]]
        level = person.level or state.settings.rules.level_of(None)
        go, rethrows, called = None, False, False
        frames = self._daemon.presenter.display.foresee(seat, now)
        if isinstance(phase, Playing) and (hand := phase.round.hands.get(seat)):
            go, called = phase.go, hand.called_at is not None
            rethrows = phase.round.plan.levels[seat] != "easy"
            if _would_scout(phase.round, hand, self._connections):
                frames = frames[:1]
        return PhoneScreen(
            seat,
            person.name,
            state.colour(seat),
            level,
            AMPLITUDES[state.settings.volume] if state.settings.sound else 0,
            phase.in_round,
            phone.heard,
            rethrows,
            go,
            called,
            worded(self._timing.notice(seat, now)),
            say("refusal.named_by_host") if person.named_by_host else "",
            None if phase.in_round else self._photo(seat),
            frames,
        )

    def _photo(self, seat: int) -> tuple[int, int] | None:
        """The latest round, if it is this party's and the seat has no call to a heat to answer."""
        party = self._table.state.party
        rounds, is_awaited = party.results.rounds, seat in party.called.keys() - party.joined
        is_ours = rounds and rounds[-1].party == party.number
        if not is_ours or is_awaited or (number := self._saved_as()) is None:
            return None
        return number, hash(party.names(one.who for one in rounds[-1].placings))


def _why_unseated(party: Party, line: _Connection) -> Message:
    if party.number != line.party:
        return message("phone.new_party")
    person = party.people[line.person]
    if person.ticket != line.ticket:
        return message("phone.no_name")
    if not person.present:
        return message("refusal.you_are_removed")
    if seat := next((s for s in party.own_seats if party.seated.get(s) == line.person), None):
        return message("phone.at_wired_seat", seat=seat)
    return message("phone.seat_given_away" if line.phone.seat in party.seating else "phone.finding")


def _has_offer(phase: Phase, seat: int, now: int) -> bool:
    """Whether TENZI would win this seat any dice. A rival's throw can change that."""
    if not (isinstance(phase, Playing) and (hand := phase.round.hands.get(seat))):
        return False
    return bool(offered(phase.round.plan, phase.round.hands, hand, now - phase.go))


def _would_scout(round_: Round, hand: Hand, phones: Collection[int]) -> bool:
    """Whether a throw's faces, sent ahead, would show another phone which number to pick."""
    plan, hands = round_.plan, round_.hands
    if not (plan.stream and hand.flying and hand.rolls in SCOUTED_THROWS):
        return False
    return any(picks_by_tap(plan, hands[seat]) for seat in phones if seat in hands)
