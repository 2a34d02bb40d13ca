"""Deals people into heats that are even in size, and that mix the opponents."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from math import ceil

from tenzi_pi.game.dice import shuffled

_EFFORT = 6000  # tries at a draw, times the square of the number of people

Heats = Sequence[tuple[int, ...]]


def draw_heats(owed: Mapping[int, int], before: Heats, at_once: int, seed: int) -> Heats:
    """The best of several draws that give each person the heats that they are `owed`."""
    tries = range(1 + _EFFORT // max(16, len(owed)) ** 2)
    draws = (list(_draw(dict(owed), before, at_once, seed + attempt)) for attempt in tries)
    return min(draws, key=lambda draw: sum(times**2 for times in _meetings(draw).values()))


def _draw(
    owed: dict[int, int], before: Heats, at_once: int, seed: int
) -> Iterator[tuple[int, ...]]:
    """One draw. Those with most heats still to play go first, and then those who have met least."""
    met, last, total = _meetings(before), before[-1] if before else (), sum(owed.values())
    count = max([ceil(total / at_once), *owed.values()])
    for index in range(count):
        free = list(shuffled(seed, f"heat{index}", tuple(owed)))
        heat: list[int] = []
        for _ in range((total + count - 1 - index) // count):
            most = max(owed[person] for person in free)
            due = (person for person in free if owed[person] == most)
            heat.append(min(due, key=lambda p: (sum(met[p, q] for q in heat), p in last)))
            free.remove(heat[-1])
            owed[heat[-1]] -= 1
        last = tuple(heat)
        met.update(_meetings([last]))
        yield last


def _meetings(heats: Heats) -> Counter[tuple[int, int]]:
    pairs = (pair for heat in heats for pair in combinations(heat, 2))
    return Counter(either for one, other in pairs for either in ((one, other), (other, one)))
