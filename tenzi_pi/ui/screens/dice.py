"""Draws one die, with pips or a numeral."""

from functools import lru_cache

from tenzi_pi.ui.screens import sprites
from tenzi_pi.ui.screens.bitmap import at, width
from tenzi_pi.ui.screens.text import BODY, BOLD, write


@lru_cache(maxsize=128)
def die_sprite(face: int, size: int, solid: bool, numerals: bool) -> int:
    """The picture of a die. Face 0 is a blank one."""
    if not (face and numerals):
        return sprites.body(size, solid) ^ (sprites.pips(face, size) if face else 0)
    font = BOLD if size > 14 or face < 10 else BODY
    numeral = write(str(face), font)
    centred = at(numeral, (size - width(numeral)) // 2, (size - font.size + 1) // 2)
    return sprites.body(size, solid) ^ centred
