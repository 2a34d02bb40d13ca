"""Draws a goal in one row: the wanted dice as outlines that fill, or a sum to reach."""

from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import product

from tenzi_pi.ui.goal import MOST_ADDED, MOST_OUTLINES, Outline, Progress, ShownGoal
from tenzi_pi.ui.screens import sprites
from tenzi_pi.ui.screens.bitmap import at, block, from_rows, width
from tenzi_pi.ui.screens.dice import SMALL_HIGH, small_die
from tenzi_pi.ui.screens.text import BODY, BOLD, SMALL, fit, largest, write

STEPS_WIDE, _STEPS_HIGH = 20, 30
_PLUS = at(from_rows("  #", "  #", "#####", "  #", "  #"), 0, 4)
_SLASH = from_rows(*["  #"] * 4, *[" #"] * 4, *["#"] * 4)


@lru_cache(maxsize=64)
def draw_goal(goal: ShownGoal, room: int) -> int:
    """Draw a goal that is no picture, in the middle of a row `room` wide."""
    if goal.total and not goal.groups:
        return _bar(goal, room)
    if goal.total:
        row = _equation(goal)
    else:
        row = next((row for row in _layouts(goal) if width(row) <= room), 0)
    row = row or fit(goal.words, largest(goal.words, room), room)
    return at(row, (room - width(row)) // 2, 0)


def draw_picture(goal: ShownGoal) -> int:
    """Draw a whole picture in two rows of tiny dice."""
    tiny = (
        at(_tiny(place.faces[0], goal.numerals) if place.faces else at(1, 3, 3), 8 * x, 8 * y)
        for y, row in enumerate(goal.groups)
        for x, place in enumerate(row)
    )
    return sum(tiny)


@lru_cache(maxsize=16)
def draw_steps(progress: Progress) -> int:
    """Draw a stair with a step for each stage, solid once it is met, and the count beneath."""
    done, of = progress
    stair = 0
    for step in range(of):
        left, right = (STEPS_WIDE * n // of for n in (step, step + 1))
        high = _STEPS_HIGH * (step + 1) // of
        column = block(right - left, high)
        if step >= done:  # only its tread and its riser
            column = block(right - left, 1) | block(1, high - _STEPS_HIGH * step // of + bool(step))
        stair |= at(column, left, _STEPS_HIGH - high)
    count = write(progress.text, SMALL)
    stair |= at(block(STEPS_WIDE, 1), 0, _STEPS_HIGH - 1)
    stair |= at(block(1, _STEPS_HIGH), STEPS_WIDE - 1, 0)
    # The last count of ten or more is too wide, and the solid stair says as much.
    fits = width(count) <= STEPS_WIDE
    return stair | at(count, (STEPS_WIDE - width(count)) // 2, _STEPS_HIGH + 1) if fits else stair


def _row(parts: Iterable[int], gap: int) -> int:
    row = 0
    for part in parts:
        row |= at(part, width(row) + gap if row else 0, 0)
    return row


def _layouts(goal: ShownGoal) -> Iterator[int]:
    """Yield the rows that could show a goal's outlines, with the clearest first."""
    for either, gap in product((goal.either, ""), (7, 4, 2, 1)):
        groups = ((_outline(one, goal.numerals, either) for one in group) for group in goal.groups)
        yield _row((_row(group, 1) for group in groups), gap)


def _outline(outline: Outline, numerals: bool, either: str = "") -> int:
    faces, have, of = outline
    if len(faces) > 1 or of > 2:
        dice = [small_die(face, have == of, numerals) for face in faces or (0,)]
        choice = _row([part for die in dice for part in (_SLASH, die)][1:], 1)
        if either and dice[1:]:
            choice = _row([_row(dice[:-1], 2), at(write(either, SMALL), 0, 2), dice[-1]], 3)
        if len(faces) > 1 and of <= MOST_OUTLINES:
            return _row([choice, _tally(have, of)], 6 if either else 2)
        return _row([choice, at(write(f"×{of - have or of}", BODY), 0, 1)], 1)
    die = small_die(sum(faces), have == of, numerals)
    boxes = (at(_box(n < have, 3), 6 * n, SMALL_HIGH + 1) for n in range(of))
    return die | sum(boxes) if of == 2 else die


def _box(solid: bool, high: int) -> int:
    return block(4, high) if solid else block(4, high) ^ at(block(2, high - 2), 1, 1)


def _tally(have: int, of: int) -> int:
    """Draw a small box to fill for each die, in two rows."""
    across, boxes = (of + 1) // 2, (_box(n < have, 4) for n in range(of))
    return sum(at(box, 5 * (n % across), 1 + 5 * (n // across)) for n, box in enumerate(boxes))


def _equation(goal: ShownGoal) -> int:
    dice = [_outline(outline, goal.numerals) for outline in goal.groups[0]]
    if len(dice) > MOST_ADDED:
        return _row([*dice, at(write(f"={goal.total}", SMALL), 0, 2)], 1)
    terms = [part for die in dice for part in (_PLUS, die)][1:]
    return _row([*terms, write(f"= {goal.total}", BOLD)], 2)


def _bar(goal: ShownGoal, room: int) -> int:
    target = _row([write(str(goal.total), BOLD), at(write(goal.bound, SMALL), 0, 4)], 3)
    left = width(write(str(goal.total), BODY)) + 3
    long = room - width(target) - left - 8
    inside = (long - 4) * min(goal.so_far, goal.total) // goal.total
    bar = block(long, 8) ^ at(block(long - 2, 6), 1, 1) | at(block(inside, 4), 2, 2)
    arrow = at(sprites.SYMBOLS["▶"], left + long + 1, 3)
    so_far = at(write(str(goal.so_far), BODY), 0, 2)
    return so_far | at(bar, left, 2) | arrow | at(target, room - width(target), 0)


@cache
def _tiny(face: int, numerals: bool) -> int:
    if numerals and face > 6:
        return at(write(str(face % 10), SMALL), 1, 0)  # a ten-sided die's 0 is 10
    return sprites.SYMBOLS[chr(ord("⚀") + face - 1)]
