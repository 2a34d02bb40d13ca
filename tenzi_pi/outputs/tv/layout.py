"""Lays the seats' panels out on a screen."""

from math import ceil
from typing import NamedTuple

from tenzi_pi.ui.screens.bitmap import HEIGHT, WIDTH


class Tile(NamedTuple):
    """A seat's share of the screen, in panel pixels. Its panel is in the middle."""

    width: int  # a whole number of bytes
    height: int

    @property
    def margins(self) -> tuple[int, int]:
        return (self.width - WIDTH) // 2, (self.height - HEIGHT) // 2


FRAMED = Tile(WIDTH + 8, HEIGHT + 8)

_SAFE_SHARE = 0.95  # many televisions crop the rest
# A shrunken panel could not be read, so a crowd on a small screen gives up its borders instead:
# first their tops and bottoms, and then their sides, along with the screen's own margin.
_CHOICES = (
    (FRAMED, _SAFE_SHARE),
    (Tile(FRAMED.width, HEIGHT + 1), _SAFE_SHARE),
    (Tile(WIDTH, HEIGHT + 4), 1.0),
)


class TooSmall(Exception):
    """The screen cannot hold every seat's panel."""


class Layout(NamedTuple):
    tile: Tile
    scale: int
    corners: list[tuple[int, int]]  # each tile's top left


def lay_out(width: int, height: int, count: int) -> Layout:
    """Return the roomiest tiles that fit, at the largest whole scale."""
    for tile, share in _CHOICES:
        fit, across = max(
            (min(width / (n * tile.width), height / (ceil(count / n) * tile.height)), n)
            for n in range(1, count + 1)
        )
        if scale := int(share * fit):
            break
    else:
        raise TooSmall(f"{width} by {height} is too small for {count} seats")
    wide, high = tile.width * scale, tile.height * scale
    top = (height - ceil(count / across) * high) // 2
    corners = []
    for row, first in enumerate(range(0, count, across)):
        in_row = min(across, count - first)
        left = (width - in_row * wide) // 2
        corners += [(left + column * wide, top + row * high) for column in range(in_row)]
    return Layout(tile, scale, corners)
