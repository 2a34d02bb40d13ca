"""Draws the two rows of a panel above the dice."""

from collections.abc import Iterator
from functools import lru_cache

from msgspec.structs import replace

from tenzi_pi.game.goal import Need
from tenzi_pi.ui.screens import sprites
from tenzi_pi.ui.screens.bitmap import WIDTH, at, block, width
from tenzi_pi.ui.screens.dice import die_sprite
from tenzi_pi.ui.screens.text import BODY, BOLD, SMALL, fit, write
from tenzi_pi.ui.view import SETTLING, Play

_ICON = 14
_MARK = 7  # the room for the mark that shows a ROLL was felt

_Cell = tuple[int, int]  # a sprite, and the room that it keeps however its count changes


def draw_header(view: Play) -> int:
    # The mark goes as the dice settle, so that their landing need not rub it out.
    mark = view.rolls % 2 if view.sight.tumbling and view.spin != SETTLING else None
    if view.alert:
        return _alert(view.alert, view.corner or view.progress, mark)
    if view.needs and (
        header := _needs(view.needs, view.numerals, view.corner, view.progress, mark)
    ):
        return header
    return _words(view.name, view.tag, view.hint, view.corner or view.progress, mark)


def _corner(text: str, mark: int | None) -> tuple[int, int]:
    """The header's right-hand end, and the room left of it. Nothing shifts as a count grows."""
    total = text.partition("/")[2]
    widest = f"{total}/{total}" if total else text.zfill(3) if text else ""
    room = WIDTH - width(write(widest, BOLD)) - 2
    count = write(text, BOLD)
    corner = at(count, WIDTH - width(count), 1)
    return corner if mark is None else corner | at(sprites.ROLL_MARKS[mark], room - 5, 1), room


@lru_cache(maxsize=64)
def _words(name: str, tag: str, hint: str, progress: str, mark: int | None) -> int:
    header, room = _corner(progress, mark)
    label = write(tag, SMALL)
    tag_x = room - 8 - width(label)
    header |= fit(name, SMALL, tag_x - 2) | at(label, tag_x, 0)
    return header | at(fit(hint, SMALL, room), 0, 8)


@lru_cache(maxsize=16)
def _alert(alert: str, progress: str, mark: int | None) -> int:
    """Draw the alert in the largest letters that fit. The count may have to make way."""
    header, room = _corner(progress, mark)
    if width(write(alert, BOLD)) > room - 11:
        header, room = _corner("", mark)
    inside = room - 11
    font = next((font for font in (BOLD, BODY) if width(write(alert, font)) <= inside), SMALL)
    words = fit(alert, font, inside)
    centred = at(words, 2 + (inside - width(words)) // 2, (16 - font.size) // 2)
    return header | block(room - _MARK, 15) ^ centred


@lru_cache(maxsize=64)
def _needs(
    needs: tuple[Need, ...], numerals: bool, corner: str, progress: str, mark: int | None
) -> int | None:
    """Draw the wanted dice as plainly as fits. The progress makes way, but `corner` does not."""
    for cells in _layouts(needs, numerals):
        for text in [corner] if corner else [progress, ""]:
            header, room = _corner(text, mark)
            if cells and sum(wide for _, wide in cells) <= room - _MARK + 2:
                x = 0
                for sprite, wide in cells:
                    header, x = header | at(sprite, x, 1), x + wide
                return header
    return None


def _layouts(needs: tuple[Need, ...], numerals: bool) -> Iterator[list[_Cell]]:
    """Ways to lay out the needs. Each stays put if it can, so a landing has little to send."""
    label = write("need", BODY)
    counted = [_counted(need, numerals, "×") for need in needs]
    if len(needs) < 3 and needs[0].faces:
        yield [(at(label, 0, 3), width(label) + 3), *counted]
    yield counted
    if not numerals:  # beside a numeral, a bare count would be misread
        yield [_counted(need, numerals, "") for need in needs]
    yield _listed(needs)
    yield [_counted(need, numerals, "×") for need in needs if need.left]
    yield _listed(tuple(replace(need, of=need.left) for need in needs))
    sets = (write(f"{' '.join(map(str, need.faces))} ×{need.left}", BODY) for need in needs)
    yield [(at(sprite, 0, 3), width(sprite) + 6) for sprite in sets]


def _counted(need: Need, numerals: bool, times: str) -> _Cell:
    if need.words:
        return write(need.words, BOLD) if need.left else 0, width(write("≥00 from 00", BOLD))
    dice = sum(
        at(die_sprite(face, _ICON, bool(face), numerals), (_ICON + 1) * index, 0)
        for index, face in enumerate(need.faces)
    )
    dice |= at(write(times, BODY), width(dice) + 1, 3)
    count_x = width(dice) + 1
    sprite = dice | at(write(str(need.left), BOLD), count_x, 1)
    return sprite if need.left else 0, count_x + width(write("0" * len(str(need.of)), BOLD)) + 3


def _listed(needs: tuple[Need, ...]) -> list[_Cell]:
    if any(len(need.faces) != 1 for need in needs):
        return []
    cells = []
    for need in needs:
        numeral = write(str(need.faces[0] or "?"), BOLD)
        wide = 7 * len(str(need.faces[0])) + 3
        cells += [(numeral if index < need.left else 0, wide) for index in range(need.of)]
    return cells
