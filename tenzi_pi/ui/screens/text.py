"""Draws proportional text. The bundled bitmap fonts cover Latin, Greek and Cyrillic."""

import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont

from tenzi_pi.text import is_joiner
from tenzi_pi.ui.screens import sprites
from tenzi_pi.ui.screens.bitmap import HEIGHT, at, block, from_image, width


class Font(NamedTuple):
    file: str
    size: int
    scale: int = 1


SMALL = Font("5x8", 8)
BODY = Font("6x10", 10)
BOLD = Font("7x13B", 13)
BIG = Font("7x13B", 13, scale=2)

_NO_SUCH_CHARACTER = "\uffff"
_HEBREW, _PAST_THAI = "\u0590", "\u0e80"  # these scripts are not simply one letter after another


@lru_cache(maxsize=256)
def write(text: str, font: Font) -> int:
    bundled = [_glyph(character, font) for character in text]
    glyphs: Iterable[tuple[int, int]] = filter(None, bundled)
    if None in bundled or any(_HEBREW <= character < _PAST_THAI for character in text):
        from tenzi_pi.ui.screens.scripts import lay_out

        glyphs = lay_out(text, bundled, font.size, font.scale)
    line = x = 0
    for glyph, advance in glyphs:
        line |= at(glyph, x, 0)
        x += advance
    return line


def fit(text: str, font: Font, room: int) -> int:
    """The text, cut short with an ellipsis if it is wider than `room`."""
    line = write(text, font)
    while width(line) > room and text:
        text = text[:-1]
        line = write(text.rstrip() + "…", font)
    return line


def largest(text: str, room: int) -> Font:
    """Return the largest font, short of the doubled one, in which a text fits `room`."""
    return next((font for font in (BOLD, BODY) if width(write(text, font)) <= room), SMALL)


def wrap(text: str, font: Font, room: int) -> list[str]:
    lines = [""]
    for word in text.replace("+", "+\0").replace(" ", " \0").split("\0"):
        if lines[-1] and width(write((lines[-1] + word).rstrip(), font)) > room:
            lines.append("")
        lines[-1] += word
    return [line.rstrip() for line in lines]


def is_drawable(text: str) -> bool:
    """Say whether this system's fonts can draw a text in its own script, at every size."""
    from tenzi_pi.ui.screens.scripts import has_marks

    fonts = (SMALL, BODY, BOLD)
    return not any(has_marks(text, [_glyph(c, font) for c in text], font.size) for font in fonts)


def has_glyph(character: str, font: Font) -> bool:
    """Say whether the bundled font or a sprite draws this very character, with no stand-in."""
    missing = _pixels(_NO_SUCH_CHARACTER, font)
    return character in sprites.SYMBOLS or _pixels(character, font) != missing


@lru_cache(maxsize=1024)
def _glyph(character: str, font: Font) -> tuple[int, int] | None:
    """Return a character's pixels and how far it moves the pen, or None if the font lacks it."""
    if character == " ":
        return 0, 3 * font.scale
    if is_joiner(character):
        return 0, 0
    if symbol := sprites.SYMBOLS.get(character):
        return at(symbol, 0, (font.size - 7) // 2), width(symbol) + 1
    if character in ".:" and font in (SMALL, BODY):  # these fonts draw a dot as a plus sign
        baseline = 7 if font == BODY else 6
        return at(1, 0, baseline) | at(character == ":", 0, baseline - 3), 2
    if character == ".":  # and so does the bold one, where it ends a place such as "2."
        return at(block(2 * font.scale, 2 * font.scale), 0, 9 * font.scale), 3 * font.scale
    if not has_glyph(character, font):
        plain = unicodedata.normalize("NFKD", character)[0]
        return _glyph(plain, font) if plain != character else None
    pixels = _pixels(character, font)
    if character in "¡¿":  # on the baseline, the first would be read as an i
        pixels <<= font.scale * (1 if font == SMALL else 2)
    # Digits keep one width, so that a changing number moves nothing beside it.
    if character.isdigit():
        return pixels, width(_pixels("0", font)) + font.scale
    blank_columns = ((pixels & -pixels).bit_length() - 1) // HEIGHT if pixels else 0
    pixels >>= blank_columns * HEIGHT
    return pixels, width(pixels) + font.scale


@lru_cache(maxsize=16)
def _pixels(character: str, font: Font) -> int:
    image = Image.new("1", (8, font.size))
    ImageDraw.Draw(image).text((0, 0), character, font=_load(font.file, font.size), fill=1)
    return from_image(image.resize((8 * font.scale, font.size * font.scale)))


@cache
def _load(file: str, size: int) -> ImageFont.FreeTypeFont:
    path = Path(__file__).with_name("fonts") / f"{file}.pcf"
    return ImageFont.truetype(path, size, layout_engine=ImageFont.Layout.BASIC)
