"""Between rounds: joining, the last result, the menu, and dozing off."""

from functools import partial

from msgspec.structs import replace

from tenzi_pi.game.press import Press
from tenzi_pi.game.rules import LEVELS
from tenzi_pi.game.twist import title_of
from tenzi_pi.party.standings import Match
from tenzi_pi.table import hosting, party_cards, words
from tenzi_pi.table.countdown import Countdown
from tenzi_pi.table.events import PowerOff
from tenzi_pi.table.menu import Menu
from tenzi_pi.table.menu_entries import groups
from tenzi_pi.table.outcome import Outcome, champion_card, standings_card
from tenzi_pi.table.phase import Phase
from tenzi_pi.table.selftest import SelfTest
from tenzi_pi.table.snapshot import Snapshot, waiting_lanes
from tenzi_pi.table.state import TableState
from tenzi_pi.table.view import Card, Look
from tenzi_pi.units import NEVER, SECOND

RESULT_PAUSE = 2 * SECOND
CHANGE_OVER = 4 * SECOND  # or the last heat's mashing would answer for the next one's players
STANDINGS_AFTER = 4 * SECOND
MENU_HOLD = SECOND
MENU_IDLE = 15 * SECOND
CODE_IDLE = 60 * SECOND  # time to fetch a phone
DIM_AFTER = 120 * SECOND
BLANK_AFTER = 600 * SECOND
POWER_OFF_PATIENCE = 60 * SECOND


class Lobby(Phase):
    def __init__(self, state: TableState, at: int, outcome: Outcome | None = None) -> None:
        super().__init__(state)
        was_heat = bool(state.called and outcome)
        hosting.call_next(state)
        self._outcome = outcome
        self._on_result = set(outcome.players) if outcome else set()
        self._opened_at = self._pressed_at = self._menu_used_at = at
        self._ready_at = at + (CHANGE_OVER if was_heat else RESULT_PAUSE) if outcome else at
        self._holds: dict[int, int] = {}  # when each held ROLL opens the menu
        self._menu: Menu | None = None
        self._left_as = set(state.joined)

    @property
    def deadline(self) -> int:
        dozes = {"bright": DIM_AFTER, "dim": BLANK_AFTER, "off": NEVER}[self.brightness]
        closes = NEVER
        if self._menu:
            closes = self._menu_used_at + (CODE_IDLE if self._menu.card().qr else MENU_IDLE)
        calls = self._ready_at if self._outcome and self.state.party.heat else NEVER
        return min(self._pressed_at + dozes, closes, calls, *self._holds.values())

    def stir(self, at: int, new_game: bool) -> None:
        """Something has changed, other than by a press."""
        self._pressed_at, self.brightness = at, "bright"
        if new_game:
            self._outcome = None
        if self._menu:
            self._menu.refresh()

    def expire(self, at: int) -> Phase:
        if self._outcome and self.state.party.heat and at >= self._ready_at:
            self._outcome = None
        elif held := [seat for seat, opens in self._holds.items() if opens <= at]:
            self._open_menu(held[0], at)
        elif self._menu:
            self._menu = None
        else:
            self.brightness = "dim" if self.brightness == "bright" else "off"
        return self

    def press(self, press: Press) -> Phase:
        at, seat, button, down, _ = press
        if not down:
            if button == "roll":
                self._holds.pop(seat, None)
            return self
        if at < self._ready_at:  # for those who are still mashing
            if button == "roll" and seat in self.state.joined:
                self._hold(seat, max(at + MENU_HOLD, self._ready_at))
            return self
        self._pressed_at = at
        if self.brightness != "bright":
            self.brightness = "bright"
        elif button == "menu":
            self._toggle_menu(at)
        elif self._menu and self._menu.seat == seat:
            return self._work_menu(self._menu, press)
        elif button == "roll":
            if seat in self.state.called or not self.state.party.heat:
                self.state.joined.add(seat)
            self._on_result.discard(seat)
            self._hold(seat, at + MENU_HOLD)
        elif seat in self.state.joined and not self._menu:
            if not self._obstacle():
                return Countdown(self.state, at)
            self._on_result.clear()
        return self

    def look(self, seat: int, now: int) -> Look:
        joined = seat in self.state.joined
        if self._menu and self._menu.seat == seat:
            return Look(self._menu.card(), joined)
        if self._outcome and seat in self._on_result:
            card, led, until = self._result(self._outcome, seat, now)
        else:
            (card, until), led = self._waiting(seat, now), joined
        if self._menu and joined:  # so TENZI starts nothing
            lines = (f"{self.state.name(self._menu.seat)} is", "in the menu.")
            card = Card(title=card.title, badge=card.badge, lines=lines)
        return Look(card, led and self.brightness != "off", until)

    def snapshot(self) -> Snapshot:
        state = self.state
        # A result stays up until somebody joins or changes the game.
        if self._outcome and self._left_as == state.joined:
            snapshot = self._outcome.snapshot("result")
        else:
            snapshot = self._gathering()
        if self.brightness != "bright":
            return replace(snapshot, asleep=True)
        return replace(snapshot, menu=self._menu.seat if self._menu else None)

    def _gathering(self) -> Snapshot:
        state, rules = self.state, self.state.rules
        headline = "Press ROLL to join"
        detail = " ".join(words.summary(state.deck.certain(rules)))
        if state.party.heat and (score := state.party_score):
            headline = f"{score.title}: {words.listing(score.up)}"
            detail = self._obstacle() or "Press TENZI to start"
        elif state.joined and (obstacle := self._obstacle()):
            headline, detail = "Not ready", obstacle
        elif state.joined:
            room = not state.joined >= state.seats.keys()
            headline = "Press TENZI to start"
            detail = self._filler() or ("Friends can join with their own ROLL" if room else "")
        people = state.called or state.joined
        players = state.line_up(people) if people else {}
        lanes = waiting_lanes(players, state.for_people(rules))
        return Snapshot(
            phase="lobby", title=title_of(rules), headline=headline, detail=detail, lanes=lanes
        )

    def _waiting(self, seat: int, now: int) -> tuple[Card, int]:
        state = self.state
        if state.party.heat:
            return party_cards.calling_card(state, seat, self._obstacle()), NEVER
        if state.invitation and seat in state.seats and seat not in state.joined:
            card, until = party_cards.joining_card(state.invitation, now)
            return replace(card, roll="sit"), until
        return self._welcome(seat), NEVER

    def _welcome(self, seat: int) -> Card:
        state, wired = self.state, seat in self.state.seats
        name, rules = state.name(seat), state.rules
        if seat not in state.joined:
            return Card(title=name, big="TENZI", lines=(title_of(rules),), roll="to join")
        level = rules.level_of(seat).capitalize()
        playing = len(state.joined) + len(state.bots(state.joined, rules))
        card = Card(title=name, badge=f"{level}\n{playing} playing")
        if obstacle := self._obstacle():
            return replace(card, lines=(obstacle,), roll="hold for menu" if wired else "")
        start, match = rules.head_start.get(seat), state.score(in_round=False)
        news = [self._filler(), words.head_start(start) if start else ""]
        if match and match.played < match.length:
            news.append(f"Next: round {match.played + 1} of {match.length}")
        if not state.person(seat) and hosting.free_people(state, seat):
            news.append("Hold ROLL: your name")
        news = [*filter(None, news)][:2]
        lines = (title_of(rules), *news) if news else words.summary(state.deck.certain(rules))
        return replace(card, lines=lines, roll="hold:menu" if wired else "", tenzi="go")

    def _filler(self) -> str:
        state, people = self.state, self.state.joined
        extra = len(state.bots(people, state.settings.rules)) > state.bots_asked_for(people)
        return "A bot fills the gap" if extra else ""

    def _result(self, outcome: Outcome, seat: int, now: int) -> tuple[Card, bool, int]:
        match, standings_at = self.state.match, self._opened_at + STANDINGS_AFTER
        ranked = match.length > 1 and any(row.who[0] == seat for row in match.standings)
        crowned = not ranked and seat in outcome.champions
        if ranked and now >= standings_at:
            card, led, until = standings_card(match, seat, standings_at, now)
        elif crowned and now >= standings_at:
            card, led, until = champion_card(
                outcome.champions[seat], "won the final", standings_at, now
            )
        else:
            card, led, until = outcome.card(seat, now)
            card = replace(card, lines=(*card.lines, *self._what_next(outcome, seat)))
            until = min(until, standings_at if ranked or crowned else NEVER)
        if now < self._ready_at:
            return card, led, min(until, self._ready_at)
        if seat not in self.state.joined:
            return replace(card, roll="to join"), led, until
        return replace(card, tenzi="play again" if match.over else "next round"), led, until

    def _what_next(self, outcome: Outcome, seat: int) -> list[str]:
        rules, played = self.state.rules, outcome.round.plan.rules
        start = rules.head_start.get(seat, 0)
        if outcome.players[seat].bot or self.state.party.heat:
            return []
        if played.catch_up and start != played.head_start.get(seat, 0):
            return [words.head_start(start)]
        levels = LEVELS[:-1] if outcome.round.plan.tapper else LEVELS
        harder = levels[LEVELS.index(rules.level_of(seat)) + 1 :]
        won = outcome.round.places.get(seat) == 1
        how = "Hold ROLL: try" if seat in self.state.seats else "Next, try"
        return [f"{how} {harder[0].capitalize()}"] if won and harder else []

    def _obstacle(self) -> str | None:
        if awaited := party_cards.awaited(self.state):
            return f"Waiting for {words.listing(awaited)}"
        return self.state.obstacle(self.state.settings.rules, self.state.joined)

    def _hold(self, seat: int, opens_at: int) -> None:
        if not self._menu and seat in self.state.seats and self.state.seats[seat].has_panel:
            self._holds[seat] = opens_at

    def _open_menu(self, seat: int, at: int) -> None:
        self._menu = Menu(self.state, seat, partial(groups, self.state, seat))
        self._menu_used_at = at
        self._on_result.discard(seat)
        self._holds.clear()

    def _toggle_menu(self, at: int) -> None:
        panels = [number for number, seat in self.state.seats.items() if seat.has_panel]
        if self._menu:
            self._menu = None
        elif panels:
            self._open_menu(min(panels, key=lambda seat: seat not in self.state.joined), at)

    def _work_menu(self, menu: Menu, press: Press) -> Phase:
        self._menu_used_at, state = press.at, self.state
        if press.button == "roll":
            menu.next_entry()
            return self
        before, deed = state.settings, menu.change()
        if deed == "Self-test":
            return SelfTest(state, press.at, then=Lobby)
        if deed == "Power off":
            return PoweringOff(state, press.at)
        if deed == "Leave the table":
            state.joined.discard(menu.seat)
        elif deed == "Clear seats":
            state.joined &= {menu.seat}
        elif deed == "New match":
            state.match = Match(0)
        elif deed == "New party":
            hosting.new_party(state)
        elif deed == "End tournament":
            hosting.end_tournament(state)
        hosting.call_next(state)
        if deed:
            self._menu = None
        if state.settings != before or deed not in (None, "Done", "Scoreboard", "Guests", "Host"):
            self._outcome = None  # it was the result of another game
        return self


class PoweringOff(Phase):
    def __init__(self, state: TableState, at: int) -> None:
        super().__init__(state)
        self._gives_up_at = at + POWER_OFF_PATIENCE
        state.outbox.append(PowerOff())

    @property
    def deadline(self) -> int:
        return self._gives_up_at

    def expire(self, at: int) -> Phase:
        return Lobby(self.state, at)

    def look(self, seat: int, now: int) -> Look:
        lines = ("Unplug when the Pi's", "green light stays off,", "in about 15 seconds.")
        return Look(Card(title="Goodbye!", lines=lines))

    def snapshot(self) -> Snapshot:
        return Snapshot(phase="goodbye", title="Switching off", headline="Goodbye!")
