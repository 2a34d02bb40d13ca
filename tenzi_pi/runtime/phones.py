"""Phones as seats: an input, and a watcher that works out what each one is to show."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from tenzi_pi.game.hand import Hand
from tenzi_pi.game.press import Press
from tenzi_pi.game.rules import Level
from tenzi_pi.inputs import Reading
from tenzi_pi.inputs.browser import BrowserSeat
from tenzi_pi.runtime.daemon import Daemon
from tenzi_pi.table.phase import Phase
from tenzi_pi.table.playing import Playing
from tenzi_pi.table.state import TOUCH_RESOLUTION
from tenzi_pi.table.table import Table
from tenzi_pi.table.view import Frame
from tenzi_pi.units import MS, NEVER

# In a round, phones never wake the loop. It comes for their presses this often.
BEAT = 25 * MS
REFRESH = 125 * MS  # of a screen whose own hand has not changed
IDLE_REFRESH = 500 * MS


class Screen(NamedTuple):
    seat: int
    name: str
    colour: str
    level: Level
    sound: bool
    in_round: bool
    heard: int
    rethrows: bool  # whether ROLL throws dice that are in the air
    frames: list[Frame]


@dataclass
class _Line:
    phone: BrowserSeat
    show: Callable[[Screen | str], None]  # with words, it is the last call
    screen: Screen | None = None
    hand: Hand | None = None
    stale_at: int = 0


class Phones:
    """All of it runs on the game loop."""

    resolution = TOUCH_RESOLUTION
    files: Sequence[Any] = ()
    seats: Collection[int] = ()

    def __init__(self, daemon: Daemon) -> None:
        self._daemon, self._table = daemon, daemon.table
        self._lines: dict[int, _Line] = {}
        self._last_presses: list[Press] = []
        self._phase: Phase | None = None
        self._beats_at = 0
        daemon.inputs.append(self)
        daemon.watchers.append(self._watch)

    @property
    def keeps_time(self) -> bool:
        """Whether the loop will soon come by without being woken. Safe from any thread."""
        return self._table.phase.in_round

    def connect(
        self, phone: BrowserSeat, seat: int, show: Callable[[Screen | str], None], now: int
    ) -> None:
        if seat in self._lines:
            self._hang_up(seat, "Your seat is now open on another page.", now)
        state, phone.seat = self._table.state, seat
        self._lines[seat] = _Line(phone, show)
        if not (self._table.phase.in_round or state.party.heat):
            state.joined.add(seat)
        self._table.rearrange(now)

    def is_connected(self, phone: BrowserSeat) -> bool:
        return phone.seat in self._lines and self._lines[phone.seat].phone is phone

    def disconnect(self, phone: BrowserSeat, now: int) -> None:
        if self.is_connected(phone):
            self._hang_up(phone.seat, "", now)
            if phone.seat in self._table.state.guests:
                self._table.state.away.add(phone.seat)
            self._table.rearrange(now, wakes=False)

    def read(self, now: int) -> Reading:
        presses, self._last_presses = self._last_presses, []
        if not self.keeps_time:  # between rounds, a press counts from when it arrives
            presses += [p for line in self._lines.values() for p in line.phone.take(now)]
            return Reading([press._replace(at=now) for press in presses], (), now, NEVER)
        if now >= self._beats_at:
            presses += [p for line in self._lines.values() for p in line.phone.take(now)]
        return Reading(presses, (), now, NEVER, self._reported)

    def close(self) -> None:
        """Their seats are given back when they come again."""
        state = self._table.state
        if self in self._daemon.inputs:
            self._daemon.inputs = [one for one in self._daemon.inputs if one is not self]
            self._daemon.watchers.remove(self._watch)
        state.joined -= state.guests.keys()
        state.guests, state.away, self._lines = {}, set(), {}

    def _reported(self, now: int) -> dict[int, int]:
        return {seat: line.phone.complete_until(now) for seat, line in self._lines.items()}

    def _hang_up(self, seat: int, why: str, now: int) -> None:
        line = self._lines.pop(seat)
        self._last_presses += line.phone.let_go(now)
        if why:
            line.show(why)

    def _watch(self, table: Table, now: int) -> int:
        phase, state = table.phase, table.state
        is_new, self._phase = phase is not self._phase, phase
        if not self._lines:
            return NEVER
        if now < self._beats_at and not is_new:
            return self._beats_at
        self._beats_at = now + (BEAT if phase.in_round else REFRESH)
        for seat in self._lines.keys() - state.guests.keys():
            self._hang_up(seat, "You are no longer in this party.", now)
        hands = phase.round.hands if isinstance(phase, Playing) else {}
        for seat, line in self._lines.items():
            is_behind = line.screen is None or line.screen.heard != line.phone.heard
            if is_new or is_behind or line.hand is not hands.get(seat) or now >= line.stale_at:
                line.hand, line.stale_at = hands.get(seat), now + REFRESH
                if (screen := self._screen(seat, line.phone, now)) != line.screen:
                    line.screen = screen
                    line.show(screen)
        if phase.in_round:
            return self._beats_at
        return NEVER if phase.brightness == "off" else now + IDLE_REFRESH

    def _screen(self, seat: int, phone: BrowserSeat, now: int) -> Screen:
        phase, state = self._table.phase, self._table.state
        person = state.person(seat)
        assert person
        level = person.level or state.settings.rules.level_of(None)
        playing = phase.round.plan.levels if isinstance(phase, Playing) else {}
        return Screen(
            seat,
            person.name,
            state.colour(seat),
            level,
            state.settings.sound,
            phase.in_round,
            phone.heard,
            playing.get(seat, "easy") != "easy",
            phase.foresee(seat, now),
        )
