"""Presses from web pages, which stamp them by their own estimate of the box's clock."""

from collections import deque
from collections.abc import Callable, Collection, Sequence
from typing import Any

from tenzi_pi.game.press import BOX, Button, Press
from tenzi_pi.inputs import Reading
from tenzi_pi.units import MS, NEVER, SECOND, US

OLDEST_PRESS = SECOND
FURTHEST_AHEAD = 100 * MS
GONE_AFTER = 2 * SECOND

Key = tuple[int, Button]


class BrowserSeat:
    """One seat's presses, on their way from a phone or the table's page to the game loop.

    The web server's thread calls `press` and `report`, and the game loop calls the rest.
    """

    def __init__(self, seat: int = 0) -> None:
        self.seat = seat
        self.heard = 0  # how many of its presses have been given to the table, or refused
        self._inbox: deque[tuple[int, Button | None, bool]] = deque()
        self._stamp = self._reported = self._spoke_at = -NEVER
        self._holds_tenzi = False

    def press(self, at: int, button: Button, down: bool, now: int) -> None:
        """Queue an edge. With a stamp out of range, a press is lost and a release counts now."""
        if now - OLDEST_PRESS <= at <= now + FURTHEST_AHEAD:
            self._stamp = max(at, self._stamp + US)  # so that a release sorts after its press
            self._inbox.append((self._stamp, button, down))
            self.report(at, now)
        else:
            self._inbox.append((now, None if down else button, down))

    def report(self, at: int, now: int) -> None:
        """Note that the page has sent every press up to `at`."""
        self._reported, self._spoke_at = max(self._reported, at), now

    def take(self, until: int) -> list[Press]:
        """Remove and return the presses that are stamped up to `until`."""
        presses = []
        while self._inbox and self._inbox[0][0] <= until:
            at, button, down = self._inbox.popleft()
            self.heard += 1
            if button:
                presses.append(Press(at, self.seat, button, down))
            if button == "tenzi":
                self._holds_tenzi = down
        return presses

    def let_go(self, now: int) -> list[Press]:
        """Take the last presses of a phone that has gone, and release TENZI if it held that."""
        presses = self.take(now)
        return [*presses, Press(now, self.seat, "tenzi", False)] if self._holds_tenzi else presses

    def complete_until(self, now: int) -> int:
        """Return the time up to which every press has been taken, or NEVER for a silent page."""
        reported = self._reported  # before the inbox, which the other thread fills first
        if now > self._spoke_at + GONE_AFTER:
            return NEVER
        return min(reported, self._inbox[0][0] - 1) if self._inbox else reported


class BrowserButtons:
    """The buttons of the table's pages, as one input. A button is down while any page holds it."""

    resolution = 100 * US  # of a page's clock
    files: Sequence[Any] = ()

    def __init__(self, seats: Collection[int], wake: Callable[[], None]) -> None:
        self.seats, self._wake = seats, wake
        self._queues = {seat: BrowserSeat(seat) for seat in (BOX, *seats)}
        self.holders: dict[Key, set[object]] = {(BOX, "menu"): set()}
        for seat in seats:
            self.holders |= {(seat, "roll"): set(), (seat, "tenzi"): set()}

    def move(self, page: object, key: Key, down: bool, at: int, now: int) -> None:
        """Press or release a button for a page. A stamp that is out of range is pulled into it."""
        holders, (seat, button) = self.holders[key], key
        was_down = bool(holders)
        (holders.add if down else holders.discard)(page)
        if bool(holders) != was_down:
            at = min(max(at, now - OLDEST_PRESS), now + FURTHEST_AHEAD)
            self._queues[seat].press(at, button, down, now)
            self._wake()

    def read(self, now: int) -> Reading:
        """Give every press so far. No place waits for these pages, which are on this machine."""
        presses = [press for queue in self._queues.values() for press in queue.take(NEVER)]
        return Reading(presses, (), now, NEVER)

    def close(self) -> None:
        """Do nothing, because the pages' sockets belong to the server."""
