"""Works out exactly how many throws a goal takes on average, if every match is kept."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from math import comb, prod
from operator import mul

Counts = tuple[int, ...]  # of dice alike, largest first
Needs = tuple[tuple[int, int], ...]  # for each open set of faces, its width and the dice it lacks

_remembered = lru_cache(maxsize=2048)


def needs_of(sets: Iterable[tuple[int, int]]) -> Needs:
    """Put sets in order and drop the full ones, so that hands with the same odds are equal."""
    return tuple(sorted([one for one in sets if one[1]]))


def count_states(needs: Needs) -> int:
    """Return a bound on how many hands `throws_to_fill` must work out for these needs."""
    return prod(comb(lacks + alike, alike) for (_, lacks), alike in Counter(needs).items())


def throws_to_fill(needs: Needs, spare: int, sides: int) -> float:
    """Return the throws that fixed sets of faces take, with `spare` more dice than they lack."""
    return _filling(needs, spare, sides)[0]


@_remembered
def _filling(needs: Needs, spare: int, sides: int) -> list[float]:
    """Return the throws that will remain after this one, by how many of its dice have yet to land.

    Dice that land one by one are kept just as if they had landed together.
    """
    loose = spare + sum([lacks for _, lacks in needs])
    if not needs:
        return [0.0] * (loose + 1)
    hits, miss = [0.0] * loose, 1.0
    for index, (width, lacks) in enumerate(needs):
        after = needs_of((*needs[:index], (width, lacks - 1), *needs[index + 1 :]))
        chance, rest = width / sides, _filling(after, spare, sides)
        hits, miss = [a + chance * b for a, b in zip(hits, rest, strict=True)], miss - chance
    gains = [0.0]  # the part of each figure in which at least one die is kept
    for hit in hits:
        gains.append(hit + miss * gains[-1])
    throws = (1 + gains[-1]) / (1 - miss**loose)
    return [gain + miss**dice * throws for dice, gain in enumerate(gains)]


def best_kept(sizes: Counts, faces: list[int]) -> Counts:
    """Return how many of these faces each group keeps, at best."""
    return tuple(map(min, sizes, sorted(map(faces.count, set(faces)), reverse=True)))


class GroupOdds:
    """These are the odds of groups of dice alike, whose faces a throw chooses.

    If `switches`, every later throw chooses them afresh. Otherwise they then stay.
    """

    def __init__(self, sizes: Counts, dice: int, sides: int, switches: bool) -> None:
        self.sizes, self.dice, self.sides, self.switches = sizes, dice, sides, switches
        self._before: dict[Counts, float] = {sizes: 0.0}
        self._landings: dict[Counts, tuple[Counts, float, float]] = {}

    def before(self, kept: Counts) -> float:
        """Return the throws that remain, counting the one that is about to choose."""
        if kept not in self._before:
            gain, stay = self._one_group(kept) if len(self.sizes) == 1 else self._landing(kept)[1:]
            self._before[kept] = (
                (1 + gain) / (1 - stay) if self.switches else 1 + gain + stay * self.after(kept)
            )
        return self._before[kept]

    def after(self, kept: Counts) -> float:
        """Return the throws that remain once a throw has chosen, and kept these dice."""
        if self.switches:
            return self.before(kept)
        counts = kept + (0,) * (len(self.sizes) - len(kept))
        needs = needs_of((1, size - n) for size, n in zip(self.sizes, counts, strict=True))
        return throws_to_fill(needs, self.dice - sum(self.sizes), self.sides)

    def _landing(self, counts: Counts) -> tuple[Counts, float, float]:
        """Follow a throw die by die, from the point at which these counts are on the table.

        Returns what they keep, the throws that remain weighted over every way to keep more, and
        the chance of keeping no more.
        """
        kept, gain, stay = tuple(map(min, self.sizes, counts)), 0.0, 0.0
        if sum(counts) == self.dice or kept == self.sizes:
            return kept, 0.0, 1.0
        for more, chance in _one_die_more(counts, self.sides):
            if more not in self._landings:
                self._landings[more] = self._landing(more)
            then, its_gain, its_stay = self._landings[more]
            if then == kept:
                gain, stay = gain + chance * its_gain, stay + chance * its_stay
            else:
                gain += chance * (its_gain + its_stay * self.after(then))
        return kept, gain, stay

    def _one_group(self, kept: Counts) -> tuple[float, float]:
        """Return the last two figures of `_landing`, quickly enough for twenty dice."""
        held, size = sum(kept), self.sizes[0]
        loose = self.dice - held
        picks = [comb(loose, n) for n in range(loose + 1)]
        at_most = []  # the chance that no face then shows more than `most` times
        for most in range(held, size):
            others = _ways_within(most, self.dice, self.sides - 1)[loose::-1]
            at_most.append(sum(map(mul, picks[: most - held + 1], others)) / self.sides**loose)
        rises = zip(range(held + 1, size), at_most, at_most[1:], strict=False)
        return sum((high - low) * self.after((most,)) for most, low, high in rises), at_most[0]


group_odds = lru_cache(maxsize=32)(GroupOdds)


@lru_cache(maxsize=32)
def throws_in_team(thrown: int, together: int, sides: int) -> float:
    """Return the throws that make `thrown` dice show the face that a team's first throw chooses.

    That is the commonest face among the team's dice, of which there are `together`.
    """
    throws, below = 1.0, 0
    left = [throws_to_fill(needs_of([(1, thrown - n)]), 0, sides) for n in range(thrown + 1)]
    for most in range(-(-together // sides), together + 1):
        ways = _ways_within(most, together, sides)[together]
        shares = [comb(most, n) * comb(together - most, thrown - n) for n in range(thrown + 1)]
        chance = (ways - below) / sides**together
        throws, below = throws + chance * sum(map(mul, shares, left)) / sum(shares), ways
    return throws


@_remembered
def _one_die_more(counts: Counts, sides: int) -> list[tuple[Counts, float]]:
    """Return the counts that one more die can lead to, each with its chance."""
    grown = [((*counts, 1), 1 - len(counts) / sides)] if len(counts) < sides else []
    for count in set(counts):
        index = counts.index(count)
        more = (*counts[:index], count + 1, *counts[index + 1 :])
        grown.append((more, counts.count(count) / sides))
    return grown


@lru_cache(maxsize=128)
def _ways_within(most: int, dice: int, faces: int) -> list[int]:
    """Count the ways for 0 to `dice` dice to fall on some faces, with at most `most` on any."""
    ways, picks = [1] + [0] * dice, [comb(n, most) for n in range(most, dice)]
    for width in range(1, faces + 1):
        fewer, ways = ways, [width**n for n in range(min(most, dice) + 1)]
        # One more die may fall on any face, unless that face has its `most` already.
        for pick, rest in zip(picks, fewer, strict=False):
            ways.append(width * (ways[-1] - pick * rest))
    return ways
