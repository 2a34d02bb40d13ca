"""Turns one line's raw edges into presses that keep the time of their first edge."""

from dataclasses import dataclass

from tenzi_pi.game.press import QUIET, Button, Press
from tenzi_pi.inputs import Reading
from tenzi_pi.units import MS, NEVER

LONGEST_BOUNCE = 30 * MS  # round files hold raw edges too, so it must never change
_REMEMBERED_BURSTS = 64


@dataclass(slots=True)
class _Burst:
    first: int
    last: int
    down: bool  # the level that its last edge left
    closes_at: int
    reported: Press | None = None


class Debouncer:
    """A debouncer finds one button's presses. A late edge may revise those that it reported."""

    def __init__(self, seat: int, button: Button, down: bool) -> None:
        self.seat, self.button = seat, button
        self.closes_at = NEVER  # when `settle` next has something to say
        self.open_since = NEVER  # the earliest time that a press may yet be reported for
        self._bursts = [_Burst(-NEVER, -NEVER, down, 0)]
        self._settled = 1
        self._withdrawn: list[Press] = []

    def edge(self, at: int, down: bool, read_at: int, wait: int = QUIET) -> None:
        """Take one raw edge, and hold its burst back for `wait` in case more of it comes."""
        bursts = self._bursts
        end = len(bursts)
        while end > 1 and bursts[end - 1].first - at >= QUIET:
            end -= 1
        start = end
        while start > 1 and at - bursts[start - 1].last < QUIET:
            start -= 1
        # Waiting from the reading, not the stamp, lets the rest of a delayed burst arrive.
        merged = _Burst(at, at, down, max(at, read_at) + wait)
        for old in bursts[start:end]:
            merged.first = min(merged.first, old.first)
            if old.last > merged.last:
                merged.last, merged.down = old.last, old.down
            if merged.reported and old.reported:
                self._withdrawn.append(old.reported)
            merged.reported = merged.reported or old.reported
        bursts[start:end] = [merged]
        self._settled = min(self._settled, start)

    def settle(self, now: int, presses: list[Press], retractions: list[Press]) -> None:
        """Report the bursts that have gone quiet."""
        bursts = self._bursts
        if self._withdrawn:
            retractions += self._withdrawn
            self._withdrawn.clear()
        while self._settled < len(bursts):
            burst = bursts[self._settled]
            if burst.closes_at > now:
                chatter = burst.last - burst.first > LONGEST_BOUNCE
                self.closes_at = burst.closes_at
                self.open_since = burst.last if chatter else burst.first
                return
            press, old = self._meaning(burst, bursts[self._settled - 1].down), burst.reported
            if not (press and old and press[:4] == old[:4]):
                retractions += [old] if old else []
                presses += [press] if press else []
                burst.reported = press
            self._settled += 1
        self.closes_at = self.open_since = NEVER
        if len(bursts) > 2 * _REMEMBERED_BURSTS:
            del bursts[:-_REMEMBERED_BURSTS]
            self._settled = len(bursts)

    def _meaning(self, burst: _Burst, was_down: bool) -> Press | None:
        bounce = burst.last - burst.first
        if burst.down == was_down:
            return None
        if bounce <= LONGEST_BOUNCE:
            return Press(burst.first, self.seat, self.button, burst.down, bounce)
        # Chatter presses nothing, but a button that it leaves up is no longer held.
        return None if burst.down else Press(burst.last, self.seat, self.button, False, bounce)


class Debouncers:
    """This holds one input's debouncers that have a burst open, so a reading skips the rest."""

    def __init__(self) -> None:
        self._busy: dict[Debouncer, None] = {}

    def edge(
        self, debouncer: Debouncer, at: int, down: bool, read_at: int, wait: int = QUIET
    ) -> None:
        debouncer.edge(at, down, read_at, wait)
        self._busy[debouncer] = None

    def read(self, now: int) -> Reading:
        presses: list[Press] = []
        retractions: list[Press] = []
        closes_at = open_since = NEVER
        for debouncer in tuple(self._busy):
            debouncer.settle(now, presses, retractions)
            if debouncer.closes_at == NEVER:
                del self._busy[debouncer]
            else:
                closes_at = min(closes_at, debouncer.closes_at)
                open_since = min(open_since, debouncer.open_since)
        return Reading(presses, retractions, min(now, open_since - 1), closes_at)
