"""Lays out a line that holds more than Latin, Greek and Cyrillic. Only such a line imports this."""

import re
from collections.abc import Iterator, Sequence
from unicodedata import category

from tenzi_pi.text import is_joiner
from tenzi_pi.ui.screens.bitmap import at, block, width
from tenzi_pi.ui.screens.unifont import draw_run, is_right_to_left, is_square

Glyph = tuple[int, int]  # pixels, and how far they move the pen

# What must be drawn in one piece, spelled in the letters of `_kind`. A right-to-left name takes
# in the gaps between its words and its ellipsis, so that they too come in its own order.
_RUN = re.compile("r([rmj]|-+r)*e?|[sm][smj]*|.")


def lay_out(text: str, bundled: Sequence[Glyph | None], size: int, scale: int) -> Iterator[Glyph]:
    """Yield a line's glyphs from left to right. `bundled` has the bundled font's, or None."""
    for found in _RUN.finditer("".join(map(_kind, text, bundled))):
        run, glyphs = text[slice(*found.span())], bundled[slice(*found.span())]
        is_bundled = all(glyphs) and not _is_thai(run[0])
        if not is_bundled and (pixels := draw_run(run, size, scale)):
            yield pixels, width(pixels) + scale
        else:
            each = [glyph or _mark(c, size, scale) for c, glyph in zip(run, glyphs, strict=True)]
            yield from reversed(each) if is_right_to_left(run[0]) else each


def has_marks(text: str, bundled: Sequence[Glyph | None], size: int) -> bool:
    """Say whether a line would have a mark in place of any of its characters."""
    marks = {_mark(character, size, 1) for character in text}
    return not marks.isdisjoint(lay_out(text, bundled, size, 1))


def _kind(character: str, glyph: Glyph | None) -> str:
    if is_joiner(character):
        return "j"
    if is_right_to_left(character):
        return "r"
    if glyph and not _is_thai(character):
        return "e" if character == "…" else "-" if character in " -'.\"" else "."
    if is_square(character):
        return "."
    return "m" if category(character)[0] == "M" else "s"


def _is_thai(character: str) -> bool:
    """Say whether a character is Thai, which one bundled font has but cannot stack."""
    return "\u0e00" <= character <= "\u0e7f"


def _mark(character: str, size: int, scale: int) -> Glyph:
    """Stand in for a character with an underlined pattern that no other character has."""
    bits = ord(character) * 0x9E3779 % 2**24 | 15 << 24  # an odd factor gives no two the same
    top, dot = (size - 7) // 2, block(scale, scale)
    lit = (divmod(bit, 4) for bit in range(28) if bits >> bit & 1)
    return sum(at(dot, x * scale, (top + y) * scale) for y, x in lit), 5 * scale
