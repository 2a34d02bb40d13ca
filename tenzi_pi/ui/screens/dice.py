"""Draws one die, with pips or a numeral."""

from functools import lru_cache

from tenzi_pi.ui.screens import sprites
from tenzi_pi.ui.screens.bitmap import at, block, width
from tenzi_pi.ui.screens.text import BODY, BOLD, SMALL, write

SMALL_WIDE, SMALL_HIGH = 10, 12  # so that ten fit in a row, with pips that can still be counted


@lru_cache(maxsize=128)
def die_sprite(face: int, size: int, solid: bool, numerals: bool) -> int:
    """The picture of a die. Face 0 is a blank one."""
    if not (face and numerals):
        return sprites.body(size, solid) ^ (sprites.pips(face, size) if face else 0)
    font = BOLD if size > 14 or face < 10 else BODY
    numeral = write(str(face), font)
    centred = at(numeral, (size - width(numeral)) // 2, (size - font.size + 1) // 2)
    return sprites.body(size, solid) ^ centred


@lru_cache(maxsize=64)
def small_die(face: int, solid: bool, numerals: bool) -> int:
    """The picture of a die in a goal. Face 0 is a blank one."""
    wide, high = SMALL_WIDE, SMALL_HIGH
    body = at(block(wide, high - 2), 0, 1) | at(block(wide - 2, high), 1, 0)
    if not solid:
        body ^= at(block(wide - 2, high - 2), 1, 1)
    if not face:
        return body
    if not numerals:
        cells = (divmod(int(cell), 3) for cell in sprites.PIPS[face])
        return body ^ sum(at(block(2, 2), 2 + 2 * x, 2 + 3 * y) for y, x in cells)
    if face == 10:
        return body ^ (at(block(1, 6), 2, 3) | at(write("0", SMALL), 4, 2))
    return body ^ at(write(str(face), BODY), 2, 1)
