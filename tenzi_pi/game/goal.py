"""Defines the goals that complete a hand.

A goal may leave the faces open, as `Groups` and `Runs` do. Its `aim` makes those choices.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import product

from msgspec import Struct

Faces = tuple[int, ...]


class Aim(Struct, frozen=True, gc=False):
    """An aim is a goal with no choice of faces left in it."""

    def aim(self, showing: Sequence[int], now: "Aim", sides: int) -> "Aim":
        return self

    @property
    def size(self) -> int:
        """Return how many dice the aim takes. Any others in the hand are spare."""
        return len(self.example())

    def match(self, faces: Sequence[int], kept: Sequence[int], loose: Sequence[int]) -> Faces:
        """Return the dice that count towards the aim, with those already kept first."""
        raise NotImplementedError

    def example(self) -> dict[int, int]:
        """Return faces by position that meet the aim, in the order that a head start gives."""
        raise NotImplementedError


class Slots(Aim, frozen=True, gc=False):
    """This aim wants so many dice from each of several sets of faces. No face is in two sets."""

    wanted: tuple[tuple[Faces, int], ...] = ()

    @classmethod
    def of(cls, counts: Mapping[int, int]) -> "Slots":
        """Make the aim that wants so many dice of each face."""
        return cls(tuple(((face,), counts[face]) for face in sorted(counts) if counts[face]))

    @property
    def size(self) -> int:
        return sum([count for _, count in self.wanted])

    def match(self, faces: Sequence[int], kept: Sequence[int], loose: Sequence[int]) -> Faces:
        if len(self.wanted) == 1:  # the usual case, and much quicker
            ((allowed, count),) = self.wanted
            return tuple([die for die in (*kept, *loose) if faces[die] in allowed][:count])
        room, placed = dict(self.wanted), []
        for die in (*kept, *loose):
            for allowed, count in room.items():
                if count and faces[die] in allowed:
                    room[allowed] = count - 1
                    placed.append(die)
                    break
        return tuple(placed)

    def less(self, kept: Sequence[int]) -> "Slots":
        """Return the slots that are still open once these faces are kept."""
        return Slots(tuple((one, n - sum(map(kept.count, one))) for one, n in self.wanted))

    def example(self) -> dict[int, int]:
        faces = [one[n % len(one)] for one, count in self.wanted for n in range(count)]
        return dict(enumerate(reversed(faces)))


class Picture(Aim, frozen=True, gc=False):
    """This aim wants a certain face at each position, with 0 where any will do."""

    wanted: Faces

    def match(self, faces: Sequence[int], kept: Sequence[int], loose: Sequence[int]) -> Faces:
        return tuple(die for die in (*kept, *loose) if faces[die] == self.wanted[die])

    def example(self) -> dict[int, int]:
        return {die: face for die, face in enumerate(self.wanted) if face}


class Total(Aim, frozen=True, gc=False):
    """This aim wants dice that add up to `total`. A `bound` of 1 means at least, -1 at most."""

    total: int
    dice: int
    sides: int
    bound: int = 0

    @property
    def size(self) -> int:
        return self.dice

    def match(self, faces: Sequence[int], kept: Sequence[int], loose: Sequence[int]) -> Faces:
        """Return dice that make an exact sum or keep it in reach, or do their share of a bound."""
        need, left = self.total - sum(faces[die] for die in kept), self.dice - len(kept)
        if not self.bound and (finish := _adding_up(faces, loose, need, left)):
            return (*kept, *finish)
        placed, rest = list(kept), list(loose)
        while left and rest:
            if self.bound:
                die = max(rest, key=lambda die: self.bound * faces[die])
                fits = self.bound * (faces[die] * left - need) >= 0
            else:
                die = min(rest, key=lambda die: abs(faces[die] * left - need))
                fits = left - 1 <= need - faces[die] <= (left - 1) * self.sides
            if not fits:
                break
            placed.append(die)
            rest.remove(die)
            need, left = need - faces[die], left - 1
        return tuple(placed)

    def fitting(self, kept: Sequence[int]) -> list[int]:
        """Return the faces that would count, once these faces are kept."""
        faces, placed = range(1, self.sides + 1), range(len(kept))
        return [f for f in faces if len(self.match([*kept, f], placed, [len(kept)])) > len(kept)]

    def example(self) -> dict[int, int]:
        each, over = divmod(self.total, self.dice)
        return {die: each + (die < over) for die in range(self.dice)}


def _adding_up(faces: Sequence[int], dice: Sequence[int], total: int, count: int) -> Faces:
    """Return `count` of these dice that add up to `total`, or none if that is impossible."""
    ways: dict[tuple[int, int], Faces] = {(0, 0): ()}
    for die in dice:
        for (used, so_far), chosen in tuple(ways.items()):
            if used < count and so_far + faces[die] <= total:
                ways.setdefault((used + 1, so_far + faces[die]), (*chosen, die))
    return ways.get((count, total), ())


class Groups(Struct, frozen=True):
    """This goal wants groups of dice alike, of these sizes, largest first. Any faces will do."""

    sizes: tuple[int, ...]

    def aim(self, showing: Sequence[int], now: Aim, sides: int) -> Aim:
        """Choose the faces that keep most of `showing`. In a tie, the aim `now` stays."""
        before = {one[0]: count for one, count in now.wanted} if isinstance(now, Slots) else {}
        if len(before) == 1 and 2 * showing.count(*before) >= len(showing):
            return now  # no other face can outnumber half the dice
        ranked = [(showing.count(face), before.get(face, 0), face) for face in range(1, sides + 1)]
        ranked.sort(reverse=True)
        best = list(zip(ranked, self.sizes, strict=False))
        keeps = sum(min(count, size) for (count, _, _), size in best)
        if before and keeps <= sum(min(count, wanted) for count, wanted, _ in ranked):
            return now
        return Slots.of({face: size for (_, _, face), size in best})


class Runs(Struct, frozen=True):
    """This goal wants runs of these lengths, with `each` dice to a face. Runs may overlap."""

    lengths: tuple[int, ...]
    each: int = 1

    def aim(self, showing: Sequence[int], now: Aim, sides: int) -> Aim:
        counts = Counter(showing)
        return max(
            runs_by_aim(self, sides),
            key=lambda aim: (sum(min(counts[one[0]], n) for one, n in aim.wanted), aim == now),
        )


@cache
def runs_by_aim(runs: Runs, sides: int) -> dict[Slots, tuple[range, ...]]:
    """Return every aim that meets a goal of runs, with the runs that it is made of."""
    choices = [
        [range(low, low + length) for low in range(1, sides - length + 2)]
        for length in runs.lengths
    ]
    aims: dict[Slots, tuple[range, ...]] = {}
    for chosen in product(*choices):
        faces = [face for run in chosen for face in run] * runs.each
        aims.setdefault(Slots.of(Counter(faces)), chosen)
    return aims


Goal = Aim | Groups | Runs
NO_AIM = Slots()


def die_symbol(face: int, sides: int) -> str:
    return chr(ord("⚀") + face - 1) if sides <= 6 else f"[{face}]"
