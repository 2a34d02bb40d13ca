"""Dice, the trophy and the small symbols."""

import math
from functools import cache

from PIL import Image, ImageDraw

from tenzi_pi.ui.screens.bitmap import at, block, from_image, from_rows

# Pips on a three by three grid, numbered across from the top left.
PIPS = {1: "4", 2: "26", 3: "246", 4: "0268", 5: "02468", 6: "023568"}
# By the die's size: the first pip's offset, the pitch, and the pip.
_ROUND_PIP = from_rows(" ## ", "####", "####", " ## ")
_PIP_GRID = {
    22: (3, 6, _ROUND_PIP),
    18: (3, 5, block(2, 2)),
    17: (3, 4, block(3, 3)),
    14: (2, 4, block(2, 2)),
    7: (1, 2, 1),
}
_TILTS = (20, 45, 70)


@cache
def body(size: int, solid: bool) -> int:
    image = Image.new("1", (size, size))
    box = (0, 0, size - 1, size - 1)
    ImageDraw.Draw(image).rounded_rectangle(box, size // 7, fill=int(solid), outline=1)
    return from_image(image)


@cache
def pips(face: int, size: int) -> int:
    first, pitch, pip = _PIP_GRID[size]
    cells = (divmod(int(cell), 3) for cell in PIPS[face])
    return sum(at(pip, first + pitch * column, first + pitch * row) for row, column in cells)


@cache
def tumbling(size: int, step: int) -> int:
    """A tilted die with a streak for a face, so that it gives nothing away."""
    image = Image.new("1", (size, size))
    pen, centre = ImageDraw.Draw(image), (size - 1) / 2

    def point(degrees: float, radius: float) -> tuple[int, int]:
        angle = math.radians(degrees + _TILTS[step] + 45)
        return round(centre + radius * math.cos(angle)), round(centre + radius * math.sin(angle))

    pen.polygon([point(corner, centre) for corner in range(0, 360, 90)], outline=1)
    pen.line([point(0, centre / 3), point(180, centre / 3)], fill=1, width=2)
    return from_image(image)


@cache
def trophy() -> int:
    image = Image.new("1", (30, 32))
    pen = ImageDraw.Draw(image)
    pen.arc((0, 3, 12, 15), 80, 290, fill=1, width=2)
    pen.arc((17, 3, 29, 15), 250, 100, fill=1, width=2)
    pen.pieslice((6, -20, 23, 20), 0, 180, fill=1)
    pen.rectangle((13, 19, 16, 26), fill=1)
    pen.rectangle((10, 26, 19, 27), fill=1)
    pen.rectangle((7, 29, 22, 31), fill=1)
    star = from_rows("   ##", "   ##", "########", " ######", "  ####", " ######", " #    #")
    return from_image(image) ^ at(star, 11, 5)


CONFETTI = (from_rows(" # ", "###", " # "), from_rows("##", "##"), from_rows("# #", " # ", "# #"))

# Two shapes, so that one roll's mark never looks like the last one's.
ROLL_MARKS = (
    from_rows("  #  ", " ### ", "#####", " ### ", "  #  "),
    from_rows("#####", "#####", "## ##", "#####", "#####"),
)

SYMBOLS = {
    **{chr(ord("⚀") + face - 1): block(7, 7) ^ pips(face, 7) for face in PIPS},
    "◀": from_rows("   #", "  ##", " ###", "####", " ###", "  ##", "   #"),
    "▶": from_rows("#", "##", "###", "####", "###", "##", "#"),
    "★": from_rows("   #", "  ###", "#######", " #####", "  ###", " ## ##", " #   #"),
    "☆": from_rows("   #", "  # #", "##   ##", " #   #", " # # #", " ## ##", " #   #"),
    "…": from_rows("", "", "", "", "", "", "# # #"),
}
