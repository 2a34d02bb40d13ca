"""Checks that the panels can draw the config's names. A report may be public, so it quotes none."""

from collections.abc import Iterator

from tenzi_pi.config.schema import Config
from tenzi_pi.doctor.checks import Check
from tenzi_pi.ui.screens.text import is_drawable


def check_names(config: Config) -> Iterator[Check]:
    for number, seat in config.seats.items():
        if not is_drawable(seat.name):
            text = f"Seat {number}'s name: needs a font that is missing, so panels show patterns"
            fix = (
                "run `sudo apt install fonts-unifont libfribidi0` and restart the service; "
                "if you have both, spell the name without its rarest character"
            )
            yield Check("note", text, fix)
