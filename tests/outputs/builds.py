from pathlib import Path

from PIL import Image

from tenzi_pi.outputs.tv.layout import lay_out
from tenzi_pi.ui.screens.bitmap import HEIGHT, WIDTH, from_image

HARDWARE = Path(__file__).parents[2] / "hardware"
SPI_PANELS, USB_AND_TV = HARDWARE / "spi-panels.toml", HARDWARE / "usb-and-tv.toml"


def cut_out(image, geometry, seats, seat):
    """A seat's panel in a picture of a television, back at 128 by 64."""
    tile, scale, corners = lay_out(geometry.width, geometry.height, seats)
    left, top = (
        edge + margin * scale for edge, margin in zip(corners[seat - 1], tile.margins, strict=True)
    )
    panel = image.crop((left, top, left + WIDTH * scale, top + HEIGHT * scale))
    return panel.resize((WIDTH, HEIGHT), Image.Resampling.NEAREST)


def frame_of(panel):
    return from_image(panel.convert("L").point(lambda level: 255 * (level > 0), "1"))
