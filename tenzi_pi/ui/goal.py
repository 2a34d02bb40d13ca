"""A hand's goal and its progress, as the panels and the pages draw them."""

from collections.abc import Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from msgspec import Struct

from tenzi_pi.game.goal import (
    NO_AIM,
    Aim,
    Goal,
    Groups,
    Picture,
    Runs,
    Slots,
    Total,
    die_symbol,
    runs_by_aim,
)
from tenzi_pi.game.hand import Hand, Hands
from tenzi_pi.game.plan import Plan
from tenzi_pi.ui.words import say

MOST_OUTLINES = 10  # in one row of a panel
_MOST_SETS = 5  # with a gap between them
MOST_ADDED = 5  # dice with plus signs between them
_BOUNDS = {1: "goal.or_more", 0: "goal.exactly", -1: "goal.or_less"}


class Progress(NamedTuple):
    """How far a hand has come: in stages if its goal has several, and otherwise in dice."""

    done: int
    of: int

    @property
    def text(self) -> str:
        return f"{self.done}/{self.of}"


class Outline(NamedTuple):
    """A wanted die. It stands for `of` dice, of which `have` are kept."""

    faces: tuple[int, ...]  # any one of these, or none if the face is still open
    have: int = 0
    of: int = 1


class ShownGoal(Struct, frozen=True, kw_only=True):
    """One stage's goal. A sum with no outlines is drawn as a bar, from `so_far` up to `total`."""

    groups: tuple[tuple[Outline, ...], ...] = ()  # a picture's two rows, or sets side by side
    is_picture: bool = False  # each outline then belongs to the die in the same place
    total: int = 0
    so_far: int = 0
    bound: str = ""  # beside a bar's total, such as "or more"
    either: str = ""  # the word "or", between the faces of an outline that has several
    numerals: bool = False

    @property
    def words(self) -> str:
        """What is still wanted, for whoever cannot see the drawing."""
        if self.total:
            return f"{self.so_far} → {self.total} {self.bound}".strip()
        name = str if self.numerals else partial(die_symbol, sides=6)
        if self.is_picture:
            rows = ([name(*one.faces) if one.of else "-" for one in row] for row in self.groups)
            return ", ".join(map(" ".join, rows))
        left: dict[tuple[int, ...], int] = {}
        for faces, have, of in (outline for group in self.groups for outline in group):
            left[faces] = left.get(faces, 0) + of - have
        wanted = [(faces, count) for faces, count in left.items() if faces and count]
        return " ".join(f"{'/'.join(map(name, one))}×{n}" for one, n in wanted)


def progress(plan: Plan, hands: Hands, hand: Hand) -> Progress:
    if (stages := len(plan.steps)) > 1:
        is_met = hand.stage_is_met or hand.complete
        return Progress(stages - hand.stages_left - 1 + is_met, stages)
    if plan.pooled:
        return Progress(sum(len(one.kept) for one in hands.values()), plan.dice * len(hands))
    return Progress(min(len(hand.kept), plan.sizes[0]), plan.sizes[0])


def shown_goal(plan: Plan, hands: Hands, hand: Hand) -> ShownGoal | None:
    """Return the goal of a hand's present stage, or None if it is only to match every die."""
    if plan.one_number:
        return None
    goal, stage = plan.steps[-1 - hand.stages_left].goal, len(plan.steps) - 1 - hand.stages_left
    kept = hand.kept[hand.gone :][: plan.sizes[stage]]  # a finished hand keeps its spare dice too
    faces = [hand.faces[die] for die in kept]
    if plan.pooled:
        faces = [one.faces[die] for one in hands.values() for die in one.kept]
    return _shown(goal, hand.aim, kept, faces, plan.sides)


@lru_cache(maxsize=16)
def _example(goal: Goal, sides: int) -> tuple[Aim, dict[int, int]]:
    aim = goal.aim((), NO_AIM, sides)
    return aim, aim.example()


def finished_example(goal: Goal, sides: int) -> ShownGoal:
    """Return one way to meet a goal, with every die in its place."""
    aim, dice = _example(goal, sides)
    faces = list(dice.values())
    if len(faces) > MOST_OUTLINES or isinstance(aim, Picture) or not _mixes_faces(aim):
        return _shown(goal, aim, list(dice), faces, sides)
    total = sum(faces) if isinstance(aim, Total) else 0
    row = tuple(Outline((face,), 1) for face in (faces if total else reversed(faces)))
    return ShownGoal(groups=(row,), total=total, so_far=total, numerals=sides > 6)


def _mixes_faces(aim: Aim) -> bool:
    """Say whether a die of this aim could show any of several faces."""
    return not isinstance(aim, Slots) or any(faces[1:] for faces, _ in aim.wanted)


def _shown(goal: Goal, aim: Aim, kept: Sequence[int], faces: list[int], sides: int) -> ShownGoal:
    numerals = sides > 6
    if isinstance(aim, Picture):
        places = [Outline((f,) * bool(f), d in kept, bool(f)) for d, f in enumerate(aim.wanted)]
        rows = tuple(places[:5]), tuple(places[5:])
        return ShownGoal(groups=rows, is_picture=True, numerals=numerals)
    if isinstance(aim, Total):
        is_bar = aim.bound or aim.dice > MOST_ADDED
        row = [Outline((face,), 1) for face in faces] + [Outline(())] * (aim.dice - len(faces))
        return ShownGoal(
            groups=() if is_bar else (tuple(row),),
            total=aim.total,
            so_far=sum(faces),
            bound=say(_BOUNDS[aim.bound]) if is_bar else "",
            numerals=numerals,
        )
    is_open = aim == NO_AIM
    chosen = _example(goal, sides)[0] if is_open else aim
    assert isinstance(chosen, Slots)
    groups = _outlines(_sets(goal, chosen, sides), faces, is_open)
    return ShownGoal(groups=groups, either=say("goal.either"), numerals=numerals)


_Set = Sequence[tuple[tuple[int, ...], int]]  # dice that belong together: their faces, and how many


def _sets(goal: Goal, aim: Slots, sides: int) -> list[_Set]:
    if isinstance(goal, Runs):
        return [[((face,), goal.each) for face in run] for run in runs_by_aim(goal, sides)[aim]]
    if len(aim.wanted) > _MOST_SETS or all(count == 1 for _, count in aim.wanted):
        return [aim.wanted]
    is_by_size = isinstance(goal, Groups)  # so that the sets stay put when their faces change
    return [[one] for one in sorted(aim.wanted, key=lambda one: -one[1] * is_by_size)]


def _outlines(sets: list[_Set], kept: list[int], is_open: bool) -> tuple[tuple[Outline, ...], ...]:
    """Give each die an outline. If the row is too short, one stands for two, or else for all."""
    counts = [count for one in sets for _, count in one]
    shares = (n for n in (1, 2) if sum(counts) <= n * MOST_OUTLINES)
    each = next((n for n in shares if not any(count % n for count in counts)), 0)
    groups = []
    for one in sets:
        group = []
        for faces, count in one:
            of = each if each and not faces[1:] else count
            for _ in range(count // of if of else 0):
                filling = [face for face in kept if face in faces][:of]
                for face in filling:
                    kept.remove(face)
                group.append(Outline(() if is_open else faces, len(filling), of))
        groups.append(tuple(group))
    return tuple(groups)
