"""Works out which of a screen's bytes must change, to show the seats' panels."""

import colorsys
import random
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from itertools import zip_longest
from mmap import mmap
from typing import NamedTuple

from PIL import Image, ImageColor, ImageDraw

from tenzi_pi.outputs.panels.frames import draw
from tenzi_pi.outputs.tv.layout import Tile, lay_out
from tenzi_pi.table.phase import Brightness
from tenzi_pi.ui.screens.bitmap import HEIGHT, WIDTH, to_image
from tenzi_pi.ui.view import View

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
        self._tile, self.scale, corners = lay_out(geometry.width, geometry.height, len(colours))
        self.corners = dict(zip(colours, corners, strict=True))
        self._scene = TvScene({}, "off")
        self._drawn: dict[int, int] = {}

    def strokes(self, scene: TvScene) -> list[Stroke]:
        """Return the strokes that change the picture into a scene, with no seat's ahead."""
        by_seat, recolours = [], scene.brightness != self._scene.brightness
        for seat, shown in scene.seats.items():
            if recolours or shown != self._scene.seats.get(seat):
                old, new = self._drawn.get(seat, 0), _bits(self._tile, *shown)
                changed = old | new if recolours else old ^ new
                by_seat.append(self._redraw(seat, new, changed, scene.brightness))
                self._drawn[seat] = new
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
        row_bytes = self._tile.width // 8
        tile, changed = (bits.to_bytes(row_bytes * self._tile.height) for bits in (new, stale))
        geometry, scale, (left, top) = self.geometry, self.scale, self.corners[seat]
        runs = _runs(_pixel(geometry, self._colours[seat], brightness) * scale)
        strokes = []
        for y, start in enumerate(range(0, len(tile), row_bytes)):
            row = changed[start : start + row_bytes]
            if end := len(row.rstrip(b"\0")):
                first = row_bytes - len(row.lstrip(b"\0"))
                at = (top + y * scale) * geometry.stride
                at += (left + 8 * first * scale) * geometry.pixel_bytes
                strokes.append((at, b"".join([runs[b] for b in tile[start + first : start + end]])))
        return strokes


def _bits(tile: Tile, view: View, lit: bool) -> int:
    """Draw a seat's tile as a bit for each pixel, by rows, with the top left one highest."""
    rows = to_image(draw(view)).tobytes("raw", "1", tile.width // 8)
    left, top = tile.margins
    below = tile.height - HEIGHT - top
    return int.from_bytes(rows) << below * tile.width >> left | _border(tile, lit)


@cache
def _border(tile: Tile, lit: bool) -> int:
    """Draw as much of a border as a tile has room for. A thick one stands for a lit LED."""
    image = Image.new("1", tile)
    left, top = tile.margins
    box = (left - 3, top - 3, left + WIDTH + 2, top + HEIGHT + 2)
    ImageDraw.Draw(image).rectangle(box, None, 1, 1 + lit)
    return int.from_bytes(image.tobytes())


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
