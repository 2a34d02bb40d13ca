"""What lasts from one phase of the table to the next."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from msgspec import json
from msgspec.structs import replace

from tenzi_pi.game.deck import Deck
from tenzi_pi.game.press import Button
from tenzi_pi.game.rules import Rules
from tenzi_pi.game.twist import Claim, twists_of
from tenzi_pi.party.standings import Match
from tenzi_pi.table.events import Chosen, Event, Player, Progress
from tenzi_pi.table.party import Party, PartyScore, Person
from tenzi_pi.table.settings import WIRED_SEATS, Settings, standard_colour
from tenzi_pi.table.snapshot import MatchRow, MatchScore
from tenzi_pi.units import MS

TOUCH_RESOLUTION = 10 * MS


class Seat(NamedTuple):
    """What the table knows of a seat's wiring."""

    name: str
    colour: str
    pins: Mapping[Button, int | None]  # None for a button on USB
    has_led: bool = False
    has_panel: bool = True
    resolution: int = 0  # how finely its input tells the time


class Invitation(NamedTuple):
    """How phones get in."""

    address: str
    code: str
    host_code: str
    wifi: tuple[str, str] | None = None  # the name and password of the box's own network

    def url(self, code: str) -> str:
        return f"http://{self.address}/{code}"

    @property
    def wifi_qr(self) -> str:
        return "WIFI:T:WPA;S:{};P:{};;".format(*self.wifi or ())


@dataclass
class TableState:
    seats: Mapping[int, Seat]  # the wired ones
    settings: Settings
    new_seed: Callable[[], int]
    menu_pin: int | None = None
    deck: Deck = field(default_factory=Deck)
    can_power_off: bool = True
    bots_make_way: bool = False  # each person after the first then replaces a bot
    scoreboard: str = ""  # its address, if it is served
    invitation: Invitation | None = None
    party: Party = field(default_factory=Party)
    party_score: PartyScore | None = None
    guests: dict[int, int] = field(default_factory=dict)  # the person at each phone's seat
    away: set[int] = field(default_factory=set)  # those seats whose phones have gone
    called: set[int] = field(default_factory=set)  # the seats of a tournament's next heat
    joined: set[int] = field(default_factory=set)
    match: Match = field(default_factory=lambda: Match(0))
    taught: object = None  # the game whose cards were last shown
    taught_sharp: set[str] = field(default_factory=set)
    outbox: list[Event] = field(default_factory=list)
    _stored: bytes = json.encode(Party())

    @property
    def who(self) -> dict[int, int]:
        """The person at each seat that has one."""
        return self.party.seating | self.guests

    def person(self, seat: int) -> Person | None:
        return self.party.people.get(self.guests.get(seat) or self.party.seating.get(seat, 0))

    def name(self, seat: int) -> str:
        return person.name if (person := self.person(seat)) else self.seats[seat].name

    def colour(self, seat: int) -> str:
        return self.seats[seat].colour if seat in self.seats else standard_colour(seat)

    def resolution(self, seat: int) -> int:
        return self.seats[seat].resolution if seat in self.seats else TOUCH_RESOLUTION

    @property
    def rules(self) -> Rules:
        """The settings', with each person's own level and head start at their seat."""
        rules = self.settings.rules
        if not (who := self.who):
            return rules
        people = {seat: self.party.people[number] for seat, number in who.items()}
        levels = rules.levels | {seat: person.level for seat, person in people.items()}
        starts = rules.head_start | {seat: person.head_start for seat, person in people.items()}
        return replace(
            rules,
            levels={seat: level for seat, level in levels.items() if level},
            head_start={seat: dice for seat, dice in starts.items() if dice},
            rounds_played=1 if self.party.heat else rules.rounds_played,
        )

    def choose(self, changes: Mapping[str, Any]) -> None:
        """What is chosen for a person's seat goes to them, and leaves the seat's own as it was."""
        changes, who = dict(changes), self.who
        for key, own, default in (("levels", "level", None), ("head_start", "head_start", 0)):
            if key not in changes:
                continue
            chosen = {int(seat): value for seat, value in changes[key].items()}
            for seat, number in who.items():
                setattr(self.party.people[number], own, chosen.get(seat, default))
            kept = {s: one for s, one in getattr(self.settings.rules, key).items() if s in who}
            kept |= {s: one for s, one in chosen.items() if s <= WIRED_SEATS and s not in who}
            changes[key] = {str(seat): value for seat, value in kept.items()}
        for person in self.party.people.values() if "level" in changes else ():
            person.level = None
        self.settings = self.settings.updated(changes)
        self.outbox.append(Chosen(self.settings.flat()))
        self.store()

    def resume(self, party: Party) -> None:
        party.seating = {seat: who for seat, who in party.seating.items() if seat in self.seats}
        self.party, self.match = party, Match(party.match_length, party.match_rounds)
        self.party_score, self._stored = party.score(), json.encode(party)

    def progress(self) -> Progress | None:
        """The party and the match, if they have changed since this was last asked."""
        party, match = self.party, Match(0) if self.match.over else self.match
        party.match_rounds = match.rounds
        party.match_length = match.length if match.rounds else 0
        if (state := json.encode(party)) == self._stored:
            return None
        self._stored, self.party_score = state, party.score()
        return Progress(party.number, state.decode())

    def store(self) -> None:
        self.outbox += filter(None, [self.progress()])

    def bots(self, people: Collection[int], rules: Rules) -> list[int]:
        """They take the first free seats, wired or not. One more may make up the numbers."""
        taken = {*people, *self.guests, *self.called}
        free = [seat for seat in range(1, WIRED_SEATS + 1) if seat not in taken]
        asked = self.bots_asked_for(people)
        for bots in (free[:asked], free[: asked + 1]):
            if not self.deck.obstacle(rules, sorted([*people, *bots])):
                return bots
        return free[:asked]

    def bots_asked_for(self, people: Collection[int]) -> int:
        if self.party.tournament and (heat := self.party.heat):
            return self.party.tournament.bots_in(heat)
        replaced = max(0, len(people) - 1) if self.bots_make_way else 0
        return max(0, self.settings.bots - replaced)

    def line_up(self, people: Collection[int], rules: Rules | None = None) -> dict[int, Player]:
        """Who would play if these seats joined, in their order round the table."""
        seats = sorted([*people, *self.bots(people, rules or self.settings.rules)])
        return {
            seat: Player(seat, self._name(seat, people), self.colour(seat), seat not in people)
            for seat in seats
        }

    def obstacle(self, rules: Rules, people: Collection[int]) -> str | None:
        if self.party.heat and (teams := has_teams(rules)):
            return f"a tournament cannot be played as {teams}"
        return self.deck.obstacle(rules, sorted([*people, *self.bots(people, rules)]))

    def for_people(self, rules: Rules) -> Rules:
        """A seat's level and head start are its person's, so a bot that sits there gets neither."""
        own = self.rules
        return replace(
            rules,
            head_start={seat: n for seat, n in own.head_start.items() if seat in self.joined},
            levels={seat: level for seat, level in own.levels.items() if seat in self.joined},
        )

    def score(self, in_round: bool) -> MatchScore | None:
        """Of the match that is on, or that has just ended."""
        match, length = self.match, self.settings.rules.rounds_played
        if match.length != length or (in_round and match.over):
            match = Match(length)
        if length == 1 or self.party.heat or not (in_round or match.played):
            return None
        rows = (MatchRow(row.rank, *row.who, row.places[1]) for row in match.standings)
        return MatchScore(match.played, match.length, tuple(rows))

    def _name(self, seat: int, people: Collection[int]) -> str:
        if seat in people:
            return self.name(seat)
        taken = {one.name.casefold() for one in self.seats.values()}
        name = f"Bot {seat}"
        while name.casefold() in taken or self.party.find(name):
            name += "*"
        return name


def has_teams(rules: Rules) -> str:
    """The title of the twist that makes them, if there is one."""
    return next((twist.title for twist in twists_of(rules) if Claim.TEAMS in twist.claims), "")
