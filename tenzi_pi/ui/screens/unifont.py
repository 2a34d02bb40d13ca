"""Draws text with the system's GNU Unifont, which has nearly every script at 16 pixels high."""

from functools import cache, lru_cache
from itertools import groupby
from unicodedata import bidirectional, category, east_asian_width

from PIL import Image, ImageDraw, ImageFont, features

from tenzi_pi.text import is_joiner
from tenzi_pi.ui.screens.bitmap import from_image

# Pillow looks for these in the system's font folders. The second has the characters from U+10000.
FILES = ("unifont.otf", "unifont_upper.otf")

_SIZE, _ASCENT = 16, 14
_TURN = Image.Transpose.TRANSPOSE
_NO_SUCH_CHARACTER = "\U0010ffff"


def is_right_to_left(character: str) -> bool:
    return bidirectional(character) in ("R", "AL")


def is_square(character: str) -> bool:
    """Say whether a character stands alone in a square, as in Chinese, Korean and emoji."""
    return east_asian_width(character) == "W"


@lru_cache(maxsize=256)
def draw_run(run: str, size: int, scale: int) -> int | None:
    """Draw characters of one script within `size` rows, or return None if this system cannot."""
    if not features.check_feature("raqm"):  # it needs the system's libfribidi
        run = "".join(c for c in run if not is_joiner(c))
        if any(is_right_to_left(c) or category(c)[0] == "M" for c in run):
            return None
    font = _load(FILES[run[0] > "\uffff"])
    if not font or not all(is_joiner(c) or _has(font, c) for c in run):
        return None
    left, top, right, bottom = map(int, font.getbbox(run, mode="1", anchor="ls"))
    image = Image.new("1", (right - left, bottom - top))
    ImageDraw.Draw(image).text((-left, -top), run, font=font, fill=1, anchor="ls")
    if not (box := image.getbbox()):
        return None
    image = _image(_squeeze(_rows(image.crop(box)), size), box[2] - box[0])
    columns = _rows(image.transpose(_TURN))
    columns = _squeeze(columns, min(size + 3, 13)) if is_square(run[0]) else _tighten(columns)
    image = _image(columns, image.height).transpose(_TURN)
    y = max(0, min(size * _ASCENT // _SIZE + top + box[1], size - image.height))
    return from_image(image.resize((image.width * scale, image.height * scale))) << y * scale


def _squeeze(rows: list[int], most: int) -> list[int]:
    """Merge the rows that matter least until `most` are left. Scaling would lose whole strokes."""
    merged = [1] * len(rows)

    def harm(index: int) -> int:
        above, upper, lower, below = [0, *rows, 0][index : index + 4]
        gaps_closed = (above & ~upper & lower | upper & ~lower & below).bit_count()
        tips_lost = (_tips(upper, lower) & ~above | _tips(lower, upper) & ~below).bit_count()
        unevenness = merged[index] + merged[index + 1]
        return 8 * (gaps_closed + tips_lost + unevenness) + (upper ^ lower).bit_count()

    while len(rows) > most:
        index = min(range(len(rows) - 1), key=harm)
        rows[index] |= rows.pop(index + 1)
        merged[index] += merged.pop(index + 1)
    return rows


def _tips(row: int, beside: int) -> int:
    """Return the lone pixels of a row that stand out from a level stroke in the row beside it."""
    return row & ~(row << 1 | row >> 1) & beside & (beside << 1 | beside >> 1)


def _tighten(columns: list[int]) -> list[int]:
    """Shorten gaps and level strokes by about half, since Unifont pads each letter to a cell."""
    return [column for column, same in groupby(columns) for _ in range(1 + len([*same]) // 2)]


def _rows(image: Image.Image) -> list[int]:
    data, step = image.tobytes(), -(-image.width // 8)
    return [int.from_bytes(data[start : start + step]) for start in range(0, len(data), step)]


def _image(rows: list[int], wide: int) -> Image.Image:
    data = b"".join(row.to_bytes(-(-wide // 8)) for row in rows)
    return Image.frombytes("1", (wide, len(rows)), data)


@lru_cache(maxsize=256)
def _has(font: ImageFont.FreeTypeFont, character: str) -> bool:
    return bytes(font.getmask(character, "1")) != bytes(font.getmask(_NO_SUCH_CHARACTER, "1"))


@cache
def _load(file: str) -> ImageFont.FreeTypeFont | None:
    try:
        return ImageFont.truetype(file, _SIZE)
    except OSError:
        return None
