"""Pictures as integers: bit `64 * x + y` is the pixel at (x, y).

Placing a sprite is then one shift, and each byte is one byte of a panel's memory.
"""

from functools import cache

from PIL import Image

WIDTH, HEIGHT = 128, 64
SCREEN = (1 << WIDTH * HEIGHT) - 1


def at(sprite: int, x: int, y: int) -> int:
    return sprite << (x * HEIGHT + y)


def width(sprite: int) -> int:
    return -(-sprite.bit_length() // HEIGHT)


@cache
def block(wide: int, high: int) -> int:
    return int.from_bytes(((1 << high) - 1).to_bytes(8, "little") * wide, "little")


def from_image(image: Image.Image) -> int:
    columns = Image.new("1", (HEIGHT, image.width))
    columns.paste(image.transpose(Image.Transpose.TRANSPOSE))
    return int.from_bytes(columns.tobytes("raw", "1;R"), "little")


def to_image(frame: int) -> Image.Image:
    data = frame.to_bytes(WIDTH * HEIGHT // 8, "little")
    columns = Image.frombytes("1", (HEIGHT, WIDTH), data, "raw", "1;R")
    return columns.transpose(Image.Transpose.TRANSPOSE)


def from_rows(*rows: str) -> int:
    """A sprite drawn as text, with # for a lit pixel."""
    return sum(
        at(1, x, y) for y, row in enumerate(rows) for x, pixel in enumerate(row) if pixel == "#"
    )
