"""Between rounds: joining, the last result, the menu, and dozing off."""

from typing import NamedTuple

from tenzi_pi.game.press import Press
from tenzi_pi.message import Wording, message
from tenzi_pi.party.commands import Command
from tenzi_pi.party.seating import DisconnectPhones, Join, Leave
from tenzi_pi.table.commands import carry_out
from tenzi_pi.table.countdown import Countdown
from tenzi_pi.table.events import OwnerPageWanted, PowerOff
from tenzi_pi.table.menu import Menu, Taken
from tenzi_pi.table.menu_tree import Action
from tenzi_pi.table.offers import Offers
from tenzi_pi.table.outcome import Outcome
from tenzi_pi.table.phase import Phase
from tenzi_pi.table.selftest import SelfTest
from tenzi_pi.table.state import TableState
from tenzi_pi.units import NEVER, SECOND

RESULT_PAUSE = 2 * SECOND
CHANGE_OVER = 4 * SECOND  # or the last heat's mashing would answer for the next one's players
MENU_HOLD = SECOND
MENU_IDLE = 15 * SECOND
NEWS_TIME = 4 * SECOND
CODE_IDLE = 60 * SECOND  # time to fetch a phone, or to ask how a name is spelled
OWNER_CODE_IDLE = 300 * SECOND  # time to move the box and the phone to another network, too
DIM_AFTER = 120 * SECOND
BLANK_AFTER = 600 * SECOND
EVENING_ENDS_AFTER = 3 * 3600 * SECOND  # regulars then leave, as others may take their chairs
POWER_OFF_PATIENCE = 60 * SECOND


def heat_obstacle(state: TableState) -> Wording | None:
    """Whom the heat that is being called still lacks, or None if it lacks nobody."""
    party = state.party
    people = party.heat.people if party.heat else ()
    if unseated := [person for person in people if person not in party.called.values()]:
        kind = "obstacle.no_phone" if state.settings.phones else "obstacle.no_seat"
        return message(kind, names=party.names(unseated))
    ready = {party.seated.get(seat) for seat in party.joined}
    awaited = [person for person in people if person not in ready]
    return message("obstacle.awaited", names=party.names(awaited)) if awaited else None


class News(NamedTuple):
    """What a seat has just done in the menu, which the lobby tells for a few seconds."""

    seat: int
    taken: Taken
    until: int


class Lobby(Phase):
    """The phase in which ROLL joins and TENZI starts. It may begin with a round's `outcome`."""

    def __init__(self, state: TableState, at: int, outcome: Outcome | None = None) -> None:
        super().__init__(state)
        self.outcome = outcome
        self._moved_on: set[int] = set()  # the seats of that round whose players have left it
        self.joined_before = state.party.joined
        self.opened_at = self._pressed_at = self._menu_used_at = at
        self.ready_at = at + (CHANGE_OVER if outcome.was_heat else RESULT_PAUSE) if outcome else at
        self.menu: Menu | None = None
        self.news: News | None = None
        self.offers = Offers(state)
        self._holds: dict[int, int] = {}  # when each held ROLL opens the menu, or goes back in it

    @property
    def deadline(self) -> int:
        ends = EVENING_ENDS_AFTER if self.brightness == "off" and self._overnight_leavers else NEVER
        dozes = {"bright": DIM_AFTER, "dim": BLANK_AFTER, "off": ends}[self.brightness]
        closes = NEVER
        if self.menu and self.menu.shows_owner_code:
            dozes, closes = NEVER, self._menu_used_at + OWNER_CODE_IDLE
        elif self.menu:
            shows_code = self.menu.entry.id in ("guests", "host") and self.state.invitation
            idle = CODE_IDLE if shows_code or self.menu.speller else MENU_IDLE
            closes = self._menu_used_at + idle
        calls = self.ready_at if self.outcome and self.state.party.heat else NEVER
        stale = min(self.news.until if self.news else NEVER, self.offers.until)
        return min(self._pressed_at + dozes, closes, calls, stale, *self._holds.values())

    def obstacle(self) -> Wording | None:
        """Why TENZI cannot start a round now, or None if it can."""
        state = self.state
        return heat_obstacle(state) or state.obstacle(state.settings.rules, state.party.joined)

    def result_at(self, seat: int) -> int | None:
        """The seat of the last round whose result this one shows. A phone shows its owner's."""
        party, players = self.state.party, self.outcome.players if self.outcome else {}
        if person := party.phones.get(seat):
            played = next((s for s, who in players.items() if who == person), None)
        else:
            played = seat if seat in players else None
        return None if played in self._moved_on else played

    def follow(self, command: Command, at: int) -> Phase:
        party = self.state.party
        if not isinstance(command, DisconnectPhones):
            self._pressed_at, self.brightness = at, "bright"
        if command.changes_game:
            self.outcome = self.news = None
        if outcome := self.outcome:
            outcome.take_names(party)
        if self.menu and self.menu.seat not in party.own_seats:
            self._close_menu()
        if self.menu:
            self.menu.refresh()
        return self

    def expire(self, at: int) -> Phase:
        if self.outcome and self.state.party.heat and at >= self.ready_at:
            self.outcome = None
        elif held := [seat for seat, opens in self._holds.items() if opens <= at]:
            self._end_hold(held[0], at)
        elif self.news and at >= self.news.until:
            self.news = None
        elif at >= self.offers.until:
            self.offers.withdraw()
        elif self.menu:
            self._close_menu()
        elif self.brightness == "off":
            self.state.apply(Leave(self._overnight_leavers))
            self.outcome = None
        else:
            self.brightness = "dim" if self.brightness == "bright" else "off"
        return self

    def press(self, press: Press) -> Phase:
        at, seat, button, down, *_ = press
        has_joined = seat in self.state.party.joined
        if not down:
            if button == "roll":
                self._holds.pop(seat, None)
            return self
        if at < self.ready_at:  # for those who are still mashing
            if button == "roll" and has_joined:
                self._hold(seat, max(at + MENU_HOLD, self.ready_at))
            return self
        self._pressed_at = at
        was_dozing, self.brightness = self.brightness != "bright", "bright"
        if was_dozing and seat not in self.state.party.phones:  # a phone's screen never dozes
            return self
        if button == "menu":
            self._toggle_menu(at)
        elif self.menu and self.menu.seat == seat:
            return self._work_menu(self.menu, press)
        elif button == "roll":
            self.offers.accept(seat)
            self.state.apply(Join(seat))
            self._move_on(seat)
            self._hold(seat, at + MENU_HOLD)
            if self.menu and not has_joined:  # its entries depend on who has joined
                self.menu.refresh()
        elif has_joined and not self.menu:
            if not self.obstacle():
                return Countdown(self.state, at)
            self._moved_on.update(self.outcome.players if self.outcome else ())
            self.news = None  # so that the obstacle shows
        elif not self.result_at(seat):
            self.offers.offer_next(seat, at)
        return self

    def _move_on(self, seat: int) -> None:
        if played := self.result_at(seat):
            self._moved_on.add(played)

    @property
    def _overnight_leavers(self) -> frozenset[int]:
        """The wired seats that must join again after a night, if the box has regulars."""
        party = self.state.party
        return party.joined.intersection(party.own_seats if party.regulars else ())

    @property
    def _menu_seats(self) -> list[int]:
        return [seat for seat in self.state.party.own_seats if self.state.seats[seat].has_panel]

    def _hold(self, seat: int, opens_at: int) -> None:
        if not self.menu and seat in self._menu_seats:
            self._holds[seat] = opens_at

    def _end_hold(self, seat: int, at: int) -> None:
        self._holds.clear()
        if not self.menu:
            self._open_menu(seat, at)
        elif not self.menu.back():
            self._close_menu()

    def _open_menu(self, seat: int, at: int) -> None:
        self.menu, self._menu_used_at, self.news = Menu(self.state, seat), at, None
        self._move_on(seat)
        self._holds.clear()

    def _close_menu(self) -> None:
        self.menu = None
        self._holds.clear()

    def _toggle_menu(self, at: int) -> None:
        if self.menu:
            self._close_menu()
        elif panels := self._menu_seats:
            self._open_menu(min(panels, key=lambda seat: seat not in self.state.party.joined), at)

    def _work_menu(self, menu: Menu, press: Press) -> Phase:
        at, state = press.at, self.state
        self._menu_used_at = at
        self._holds.clear()
        if press.button == "roll":
            menu.next_entry()
            self._holds[menu.seat] = at + MENU_HOLD
            return self
        before = state.settings
        if not (taken := menu.select()):
            return self
        if state.settings != before:
            self.outcome = None  # it was the result of another game
        if state.settings.phones and not before.phones:
            menu.go_on()  # to the codes
            return self
        entry = taken.entry
        if entry.id == "owner" and not menu.shows_owner_code:
            menu.shows_owner_code, state.owner_access = True, message("owner.opening")
            state.outbox.append(OwnerPageWanted())
            return self
        self._close_menu()
        if isinstance(entry, Action):
            if entry.id == "selftest":
                return SelfTest(state, at)
            if entry.id == "power_off":
                return PoweringOff(state, at)
            if not entry.command:
                return self
            carry_out(state, entry.command)
            self.follow(entry.command, at)
        self.news = News(menu.seat, taken, at + NEWS_TIME)
        return self


class PoweringOff(Phase):
    """The phase that says goodbye. It gives up if the box is still on after a minute."""

    def __init__(self, state: TableState, at: int) -> None:
        super().__init__(state)
        self._gives_up_at = at + POWER_OFF_PATIENCE
        state.outbox.append(PowerOff())

    @property
    def deadline(self) -> int:
        return self._gives_up_at
