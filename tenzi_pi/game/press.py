"""Defines a press, which is what a button did once its bounce is gone."""

from typing import Literal, NamedTuple

from tenzi_pi.units import MS

Button = Literal["roll", "tenzi", "menu"]

BOX = 0  # the "seat" that the MENU button belongs to
# Edges closer together than this are one movement of the button. Round files hold raw edges too,
# so it must never change.
QUIET = 5 * MS


class Press(NamedTuple):
    """A press is a button going down, or coming up again. Presses sort by time."""

    at: int
    seat: int
    button: Button
    down: bool = True
    bounce: int = 0
