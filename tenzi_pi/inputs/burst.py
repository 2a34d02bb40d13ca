"""Reads one burst of a line's edges as a finger, a spike or a fault.

Round files hold raw edges too, so a change to a constant here changes how they play.
"""

from bisect import insort
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from tenzi_pi.game.press import Press
from tenzi_pi.units import MS, NEVER, US

LONGEST_BOUNCE = 30 * MS  # of a sound switch
LONGEST_WEAR = 200 * MS  # anything longer is chatter, and presses nothing
LONGEST_HOP = 1500 * US  # that a contact stays open in an ordinary bounce
SHORTEST_CONTACT = 10 * US  # that metal makes
LONGEST_SPIKE = 100 * US
_LOPSIDED = 20  # no bounce leaves a contact open for this many times as long as it was closed
_KEPT_EDGES = 128


@dataclass(slots=True)
class Burst:
    """A burst is a run of edges with no quiet between them. It keeps only its first few."""

    edges: list[tuple[int, bool]]
    last: int
    down: bool  # the level that its last edge left
    closes_at: int
    overwritten: int = 0  # how many edges the kernel lost before the first
    reported: Press | None = None

    @property
    def first(self) -> int:
        return self.edges[0][0]

    @property
    def earliest(self) -> int:
        """Return when the burst may have begun, since a lost edge was part of the same bounce."""
        return self.edges[0][0] - self.overwritten * LONGEST_HOP

    @property
    def length(self) -> int:
        return self.last - self.edges[0][0]

    @property
    def is_spike(self) -> bool:
        """Say whether every contact was so brief that it may have been electrical noise."""
        return all(opens - closes < LONGEST_SPIKE for closes, opens in self._contacts())

    def absorb(self, other: "Burst") -> None:
        """Take in the edges of a burst that was read earlier."""
        if other.first <= self.first:
            self.overwritten = other.overwritten
        if other.last > self.last:
            self.last, self.down = other.last, other.down
        ours, self.edges = self.edges, other.edges
        for edge in ours:
            insort(self.edges, edge, key=lambda edge: edge[0])
        del self.edges[_KEPT_EDGES:]

    def first_sure_contact(self, noisy: bool) -> int:
        """Return the time of the first contact that was no spike.

        On a `noisy` line, any brief contact may be one.
        """
        sure, longest = self.first, 0
        for (closes, opens), (again, _) in pairwise(self._contacts()):
            longest, opening = max(longest, opens - closes), again - opens
            if longest < (LONGEST_SPIKE if noisy else SHORTEST_CONTACT) or (
                opening > LONGEST_HOP and longest < max(LONGEST_SPIKE, opening // _LOPSIDED)
            ):
                sure = again
        return sure

    def _contacts(self) -> Iterator[tuple[int, int]]:
        """Yield when each contact closed and opened, in a burst that began with the button up.

        The kernel reads an edge's level a little after its time, so a closing can read as up.
        """
        closes = None
        for (at, down), (_, next_down) in pairwise([*self.edges, (NEVER, True)]):
            if closes is None and (down or not next_down):
                closes = at
            elif not down:
                yield at if closes is None else closes, at
                closes = None
        if closes is not None:
            yield closes, NEVER
        elif self.last > self.edges[-1][0]:
            yield self.last, NEVER
