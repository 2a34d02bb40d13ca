"""Lays the seats' panels out on a screen, and works out which of its bytes must change."""

import colorsys
import errno
import random
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from itertools import zip_longest
from math import ceil
from mmap import mmap
from typing import NamedTuple

from PIL import Image, ImageColor, ImageDraw

from tenzi_pi.outputs.panels.frames import draw
from tenzi_pi.table.phase import Brightness
from tenzi_pi.ui.screens.bitmap import HEIGHT, WIDTH, to_image
from tenzi_pi.ui.view import View

MARGIN = 4  # panel pixels on each side, which hold the border
TILE_WIDTH, TILE_HEIGHT = WIDTH + 2 * MARGIN, HEIGHT + 2 * MARGIN

_ROW_BYTES = TILE_WIDTH // 8
_TILE_BYTES = _ROW_BYTES * TILE_HEIGHT
_SAFE_SHARE = 0.95  # many televisions crop the rest
_LEAST_LIGHTNESS = 0.55  # a darker colour could not be read on black
_LEVELS = {"bright": 1.0, "dim": 0.35, "off": 0.0}

Stroke = tuple[int, bytes]  # where in memory one row of a panel's pixels starts, and a line of it


class Geometry(NamedTuple):
    width: int
    height: int
    stride: int  # bytes from one line to the next
    pixel_bytes: int
    channels: tuple[tuple[int, int], ...]  # the first bit and the length of red, green and blue


class TvScene(NamedTuple):
    seats: Mapping[int, tuple[View, bool]]  # each one's view, and whether its LED is lit
    brightness: Brightness


class TvPicture:
    """A record of what is on a screen that began black."""

    def __init__(self, geometry: Geometry, colours: Mapping[int, str]) -> None:
        self.geometry, self._colours = geometry, colours
        self.scale, corners = lay_out(geometry, len(colours))
        self.corners = dict(zip(colours, corners, strict=True))
        self._scene = TvScene({}, "off")
        self._tiles: dict[int, int] = {}

    def strokes(self, scene: TvScene) -> list[Stroke]:
        """Return the strokes that change the picture into a scene, with no seat's ahead."""
        by_seat, recolours = [], scene.brightness != self._scene.brightness
        for seat, shown in scene.seats.items():
            if recolours or shown != self._scene.seats.get(seat):
                old, new = self._tiles.get(seat, 0), _tile(*shown)
                changed = old | new if recolours else old ^ new
                by_seat.append(self._redraw(seat, new, changed, scene.brightness))
                self._tiles[seat] = new
        self._scene = scene
        # The seats take a row each in turn, so that they end together. The order is by lot, since
        # a rota could fall into step with the pictures of a throw.
        random.shuffle(by_seat)
        turns = [*zip_longest(*map(reversed, by_seat))]
        return [stroke for turn in reversed(turns) for stroke in turn if stroke]

    def paint(self, strokes: Iterable[Stroke], memory: mmap | bytearray) -> None:
        stride = self.geometry.stride
        height = self.scale * stride
        for first, line in strokes:
            length = len(line)
            for start in range(first, first + height, stride):
                memory[start : start + length] = line

    def _redraw(self, seat: int, new: int, stale: int, brightness: Brightness) -> list[Stroke]:
        tile, changed = new.to_bytes(_TILE_BYTES), stale.to_bytes(_TILE_BYTES)
        geometry, scale, (left, top) = self.geometry, self.scale, self.corners[seat]
        runs = _runs(_pixel(geometry, self._colours[seat], brightness) * scale)
        strokes = []
        for y, start in enumerate(range(0, len(tile), _ROW_BYTES)):
            row = changed[start : start + _ROW_BYTES]
            if end := len(row.rstrip(b"\0")):
                first = _ROW_BYTES - len(row.lstrip(b"\0"))
                at = (top + y * scale) * geometry.stride
                at += (left + 8 * first * scale) * geometry.pixel_bytes
                strokes.append((at, b"".join([runs[b] for b in tile[start + first : start + end]])))
        return strokes


def lay_out(geometry: Geometry, count: int) -> tuple[int, list[tuple[int, int]]]:
    """Return the largest whole scale at which the tiles fit, and each one's top left corner."""
    width, height = geometry.width, geometry.height

    def fit(across: int) -> float:
        down = ceil(count / across)
        return _SAFE_SHARE * min(width / (across * TILE_WIDTH), height / (down * TILE_HEIGHT))

    across = max(range(count, 0, -1), key=fit)
    if not (scale := int(fit(across))):
        raise OSError(errno.ENOTSUP, f"{width}×{height} is too small for {count} seats")
    wide, high = TILE_WIDTH * scale, TILE_HEIGHT * scale
    top = (height - ceil(count / across) * high) // 2
    corners = []
    for row, first in enumerate(range(0, count, across)):
        in_row = min(across, count - first)
        left = (width - in_row * wide) // 2
        corners += [(left + column * wide, top + row * high) for column in range(in_row)]
    return scale, corners


def _tile(view: View, lit: bool) -> int:
    """Draw a seat's tile as a bit for each pixel, by rows, with the top left one highest."""
    rows = to_image(draw(view)).tobytes("raw", "1", _ROW_BYTES)
    return int.from_bytes(rows) << (MARGIN * TILE_WIDTH - MARGIN) | _border(lit)


@cache
def _border(lit: bool) -> int:
    """Draw a tile's border. A thick one stands in for the seat's lit LED."""
    tile = Image.new("1", (TILE_WIDTH, TILE_HEIGHT))
    ImageDraw.Draw(tile).rectangle((1, 1, TILE_WIDTH - 2, TILE_HEIGHT - 2), None, 1, 1 + lit)
    return int.from_bytes(tile.tobytes())


@lru_cache(maxsize=32)
def _pixel(geometry: Geometry, colour: str, brightness: Brightness) -> bytes:
    red, green, blue = (part / 255 for part in ImageColor.getrgb(colour)[:3])
    hue, lightness, saturation = colorsys.rgb_to_hls(red, green, blue)
    parts = colorsys.hls_to_rgb(hue, max(lightness, _LEAST_LIGHTNESS), saturation)
    value = 0
    for part, (first, length) in zip(parts, geometry.channels, strict=True):
        value |= round(part * _LEVELS[brightness] * ((1 << length) - 1)) << first
    return value.to_bytes(geometry.pixel_bytes, "little")


@lru_cache(maxsize=32)
def _runs(lit: bytes) -> list[bytes]:
    """Return the screen's bytes for each possible byte of a tile."""
    dark = bytes(len(lit))
    return [b"".join(lit if n >> bit & 1 else dark for bit in range(7, -1, -1)) for n in range(256)]
