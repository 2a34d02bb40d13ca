"""Which faces to go for, and which dice that keeps."""

from collections.abc import Iterable, Sequence

Goal = tuple[int, ...]  # how many dice of each face are wanted; the first is for ones


def goal_of(face: int, dice: int, faces: int) -> Goal:
    return tuple(dice * (face == other) for other in range(1, faces + 1))


def best_goal(showing: Sequence[int], groups: Sequence[int], now: Goal) -> Goal:
    """The goal that keeps most of `showing`; `now` stays unless another keeps strictly more."""
    counts = [showing.count(face) for face in range(1, len(now) + 1)]
    ranked = sorted(zip(counts, now, range(len(now)), strict=True), reverse=True)
    best = [0] * len(now)
    for (_, _, face), size in zip(ranked, groups, strict=False):
        best[face] = size
    if any(now) and sum(map(min, counts, best)) <= sum(map(min, counts, now)):
        return now
    return tuple(best)


def fill(slots: list[int], faces: Sequence[int], dice: Iterable[int]) -> tuple[int, ...]:
    """Those of `dice` that find an open slot, in order. Uses the slots up."""
    placed = []
    for die in dice:
        if slots[faces[die] - 1] > 0:
            slots[faces[die] - 1] -= 1
            placed.append(die)
    return tuple(placed)
