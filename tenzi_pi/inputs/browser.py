"""Presses from web pages, which stamp them by their own estimate of the box's clock."""

from collections import deque
from collections.abc import Callable, Collection, Sequence
from typing import Any, NamedTuple

from tenzi_pi.game.press import BOX, Button, Press
from tenzi_pi.inputs import Reading
from tenzi_pi.units import MS, NEVER, SECOND, US

OLDEST_PRESS = SECOND
FURTHEST_AHEAD = 100 * MS
GONE_AFTER = 2 * SECOND

Key = tuple[int, Button]


class Claim(NamedTuple):
    """A claim is a page's press, with the time that the page gave for it."""

    press: Press
    stamp: int
    is_first: bool = False  # of its connection


class BrowserSeat:
    """One seat's presses, on their way from a phone or the table's page to the game loop.

    The web server's thread calls `press` and `report`, and the game loop calls the rest.
    """

    def __init__(self, seat: int = 0) -> None:
        self.seat = seat
        self.heard = 0  # how many of its presses have been taken
        self._inbox: deque[tuple[int, Button, bool, int]] = deque()
        self._reported = self._spoke_at = -NEVER
        self._holds: dict[Button, bool] = {}

    def press(self, at: int, button: Button, down: bool, now: int) -> None:
        """Queue an edge. One that is too late for its stamp counts from as early as it can."""
        stamp = at if at <= now + FURTHEST_AHEAD else now
        at = max(stamp, now - OLDEST_PRESS, self._reported + US)
        self._inbox.append((at, button, down, stamp))
        self._reported, self._spoke_at = at, now

    def report(self, at: int, now: int) -> None:
        """Note that the page has sent every press up to `at`. It is held to that."""
        self._reported, self._spoke_at = max(self._reported, min(at, now)), now

    def take(self, until: int) -> list[Claim]:
        """Remove and return the presses that count from no later than `until`."""
        claims = []
        while self._inbox and self._inbox[0][0] <= until:
            at, button, down, stamp = self._inbox.popleft()
            self.heard += 1
            claims.append(Claim(Press(at, self.seat, button, down), stamp, self.heard == 1))
            self._holds[button] = down
        return claims

    def let_go(self, now: int) -> list[Claim]:
        """Take the last presses of a phone that has gone, and release whatever it held."""
        claims = self.take(now)
        held = (button for button, down in self._holds.items() if down)
        return claims + [Claim(Press(now, self.seat, button, False), now) for button in held]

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
        """Press or release a button for a page."""
        holders, (seat, button) = self.holders[key], key
        was_down = bool(holders)
        (holders.add if down else holders.discard)(page)
        if bool(holders) != was_down:
            self._queues[seat].press(at, button, down, now)
            self._wake()

    def read(self, now: int) -> Reading:
        """Give every press so far. No place waits for these pages, which are on this machine."""
        presses = [press for queue in self._queues.values() for press, *_ in queue.take(NEVER)]
        return Reading(presses, (), now, NEVER)

    def close(self) -> None:
        """Do nothing, because the pages' sockets belong to the server."""
