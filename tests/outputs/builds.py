from pathlib import Path

from PIL import Image

from tenzi_pi.outputs.tv.layout import lay_out
from tenzi_pi.outputs.tv.picture import TvScene
from tenzi_pi.ui.screens.bitmap import HEIGHT, WIDTH, from_image
from tenzi_pi.ui.screens.render import render
from tenzi_pi.ui.view import Card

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


def crowd(seats, lit=False):
    """A card for each seat, with ink at its edges."""
    card = {"badge": "9 wins", "big": "Go", "roll": "again", "tenzi": "start"}
    return TvScene(
        {n: (Card(title=f"Seat {n}", **card), lit) for n in range(1, seats + 1)}, "bright"
    )


def paint(television, scene):
    television.scene = scene
    television.paint()


def shows(screen, scene):
    image, count = screen.image, len(scene.seats)
    return all(
        frame_of(cut_out(image, screen.geometry(), count, seat)) == render(view)
        for seat, (view, _) in scene.seats.items()
    )
