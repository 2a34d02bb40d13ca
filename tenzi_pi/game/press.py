"""Defines a press, which is what a button did once its bounce is gone."""

from typing import Literal, NamedTuple

from tenzi_pi.units import MS

Button = Literal["roll", "tenzi", "menu"]

BOX = 0  # the "seat" that the MENU button belongs to
# Edges closer together than this are one movement of the button. Round files hold raw edges too,
# so it must never change.
QUIET = 5 * MS
# No press reaches back further than a place waits to be announced.
LONGEST_DOUBT = 50 * MS


class Press(NamedTuple):
    """A press is a button going down, or coming up again. Presses sort by time.

    The rules go by `at`. In a race, it may have begun as much as `before` or `after` that.
    """

    at: int
    seat: int
    button: Button
    down: bool = True
    bounce: int = 0
    before: int = 0
    after: int = 0

    def since(self, go: int) -> "Press":
        """Return the press as a round has it: timed from Go, and with no note of its bounce."""
        at, seat, button, down, _, before, after = self
        return Press(at - go, seat, button, down, 0, before, after)
