"""Defines a challenge as it is written, and turns it into the goals of a round."""

from collections import Counter
from typing import Annotated, NamedTuple

from msgspec import Meta, Struct

from tenzi_pi.game.goal import NO_AIM, Goal, Groups, Picture, Runs, Slots, Total

HAND = 10
MAX_STAGES = 12

_Face = Annotated[int, Meta(ge=1, le=10)]
_Dice = Annotated[int, Meta(ge=1, le=HAND)]
_Sum = Annotated[int, Meta(ge=1, le=1000)]
KINDS = ("faces", "any_of", "groups", "runs", "total", "at_least", "at_most", "picture")


class Stage(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A stage is one part of a challenge's goal. It must give exactly one of the `KINDS`."""

    faces: tuple[_Face, ...] = ()
    any_of: tuple[tuple[_Face, ...], ...] = ()
    groups: tuple[_Dice, ...] = ()
    runs: tuple[_Face, ...] = ()
    total: _Sum | None = None
    at_least: _Sum | None = None
    at_most: _Sum | None = None
    picture: tuple[Annotated[int, Meta(ge=0, le=10)], ...] = ()
    dice: _Dice | None = None  # how many a set or a total takes, if not all that are left
    leave: bool = False


class Challenge(Struct, frozen=True, kw_only=True, omit_defaults=True):
    name: str
    family: str
    lesson: str
    goal: tuple[Stage, ...]
    sides: Annotated[int, Meta(ge=2, le=10)] = 6


class Step(NamedTuple):
    goal: Goal
    leave: bool = False  # whether its dice leave the hand once it is met


def steps_of(challenge: Challenge, dice: int = HAND) -> list[Step]:
    """Return a challenge's goals, doubled for 20 dice. Raises ValueError if one is impossible."""
    if not 0 < len(challenge.goal) <= MAX_STAGES:
        raise ValueError(f"a goal has from 1 to {MAX_STAGES} stages")
    steps, left, times = [], dice, dice // HAND
    for number, stage in enumerate(challenge.goal, 1):
        try:
            if not left:
                raise ValueError("no dice are left for it")
            goal = _goal(stage, left, times, challenge.sides)
            size = goal.aim((), NO_AIM, challenge.sides).size
            if size > left:
                raise ValueError(f"it takes {size} dice, but the hand has {left}")
        except ValueError as error:
            where = f"stage {number}: " if len(challenge.goal) > 1 else ""
            raise ValueError(f"{where}{error}") from None
        steps.append(Step(goal, stage.leave))
        if stage.leave:
            left -= size
    return steps


def _goal(stage: Stage, left: int, times: int, sides: int) -> Goal:
    if sum(bool(getattr(stage, kind)) for kind in KINDS) != 1:
        raise ValueError(f"give exactly one of {', '.join(KINDS)}")
    allowed = [face for faces in stage.any_of for face in faces]
    if (highest := max((*stage.faces, *allowed, *stage.picture), default=0)) > sides:
        raise ValueError(f"a die of {sides} sides has no {highest}")
    total = stage.total or stage.at_least or stage.at_most
    if stage.dice and not (total or stage.any_of):
        raise ValueError("dice goes only with any_of or a total")
    dice = stage.dice * times if stage.dice else left
    if stage.faces:
        return Slots.of(Counter(stage.faces * times))
    if stage.any_of:
        if len(set(allowed)) < len(allowed) or not all(stage.any_of):
            raise ValueError("any_of must name each face once, and no set may be empty")
        if dice % len(stage.any_of):
            raise ValueError(f"{dice} dice cannot be shared equally by {len(stage.any_of)} sets")
        return Slots(tuple((faces, dice // len(stage.any_of)) for faces in stage.any_of))
    if stage.groups:
        if len(stage.groups) > sides:
            raise ValueError(f"{len(stage.groups)} groups need more faces than a die's {sides}")
        return Groups(tuple(sorted((size * times for size in stage.groups), reverse=True)))
    if stage.runs:
        if max(stage.runs) > sides or len(stage.runs) > 3:
            raise ValueError(f"there may be up to 3 runs, none longer than a die's {sides} sides")
        return Runs(stage.runs, times)
    if total:
        if not dice <= total * times <= dice * sides:
            raise ValueError(f"{dice} dice add up to between {dice} and {dice * sides}")
        return Total(total * times, dice, sides, bool(stage.at_least) - bool(stage.at_most))
    if left != HAND or times > 1:
        raise ValueError(f"a picture needs a hand of {HAND} dice")
    if len(stage.picture) != HAND or not any(stage.picture):
        raise ValueError("a picture is two rows of five faces, with 0 where any will do")
    return Picture(stage.picture)
