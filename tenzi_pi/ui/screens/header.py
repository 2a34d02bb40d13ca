"""Draws the rows of a panel above the dice."""

from functools import lru_cache

from tenzi_pi.ui.screens import sprites
from tenzi_pi.ui.screens.bitmap import WIDTH, at, block, width
from tenzi_pi.ui.screens.goal import draw_goal
from tenzi_pi.ui.screens.text import BOLD, SMALL, fit, largest, write
from tenzi_pi.ui.view import SETTLING, Play

_MARK = 7  # the room for the mark that shows a ROLL was felt
_BESIDE_TOWER = 107


def draw_header(view: Play) -> int:
    # The mark goes as the dice settle, so that their landing need not rub it out.
    mark = view.rolls % 2 if view.sight.tumbling and view.spin != SETTLING else None
    count, goal = view.corner or view.progress.text, view.goal
    if not goal:
        if view.alert:
            return _alert(view.alert, count, mark)
        return _words(view.name, view.tag, view.advice, count, mark)
    header = 0 if mark is None else at(sprites.ROLL_MARKS[mark], WIDTH - 5, 1)
    if goal.is_picture:
        return header | _line(view.alert, view.advice, view.corner, WIDTH - _MARK)
    if view.alert and view.sight.complete:  # the goal has nothing left to say
        return _alert(view.alert, view.corner, mark)
    line = _line(view.alert, view.advice, view.corner, _BESIDE_TOWER if view.tower else WIDTH)
    return header | draw_goal(goal, WIDTH - _MARK + 1) | at(line, 0, 16)


@lru_cache(maxsize=32)
def _line(alert: str, advice: str, corner: str, room: int) -> int:
    """Draw the one line of words that goes with a goal. An alert is dark on light."""
    label = write(corner, SMALL)
    line = at(label, room - width(label), 0)
    room -= width(label) + 2 if corner else 0
    words = fit(alert or advice, SMALL, room - 2)
    return line | at(words, (room - width(words)) // 2, 0) ^ (block(room, 8) if alert else 0)


def _corner(text: str, mark: int | None) -> tuple[int, int]:
    """The header's right-hand end, and the room left of it. Nothing shifts as a count grows."""
    total = text.partition("/")[2]
    widest = f"{total}/{total}" if total else text.zfill(3) if text else ""
    room = WIDTH - width(write(widest, BOLD)) - 2
    count = write(text, BOLD)
    corner = at(count, WIDTH - width(count), 1)
    return corner if mark is None else corner | at(sprites.ROLL_MARKS[mark], room - 5, 1), room


@lru_cache(maxsize=64)
def _words(name: str, tag: str, advice: str, progress: str, mark: int | None) -> int:
    header, room = _corner(progress, mark)
    label = write(tag, SMALL)
    tag_x = room - 8 - width(label)
    header |= fit(name, SMALL, tag_x - 2 * bool(tag)) | at(label, tag_x, 0)
    return header | at(fit(advice, SMALL, room), 0, 8)


@lru_cache(maxsize=16)
def _alert(alert: str, progress: str, mark: int | None) -> int:
    """Draw the alert in the largest letters that fit. The count may have to make way."""
    header, room = _corner(progress, mark)
    if width(write(alert, BOLD)) > room - 11:
        header, room = _corner("", mark)
    inside = room - 11
    font = largest(alert, inside)
    words = fit(alert, font, inside)
    centred = at(words, 2 + (inside - width(words)) // 2, (16 - font.size) // 2)
    return header | block(room - _MARK, 15) ^ centred
