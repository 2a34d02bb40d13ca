"""Tells a player that one of their buttons is faulty."""

import logging
from collections.abc import Callable

from msgspec.structs import replace

from tenzi_pi.game.press import Button
from tenzi_pi.ui.view import Look, Play
from tenzi_pi.ui.words import say
from tenzi_pi.units import SECOND

log = logging.getLogger(__name__)

SHOWN_FOR = 10 * SECOND


class ButtonFaults:
    """The buttons that have lately rattled or spiked. Each seat's is said in place of its name."""

    def __init__(self) -> None:
        self._shown: dict[int, tuple[Button, int]] = {}  # by seat, with until when
        self._logged: set[tuple[int, Button]] = set()

    def note(self, seat: int, button: Button, now: int) -> None:
        self._shown[seat] = button, now + SHOWN_FOR
        if (seat, button) not in self._logged:
            self._logged.add((seat, button))
            where = f"seat {seat}'s" if seat else "the box's"
            log.warning("%s %s is faulty; check its switch and its wires", where, button.upper())

    def marked(self, look: Look, seat: int, name: Callable[[int], str], now: int) -> Look:
        """Return a seat's look, with its fault if it has one."""
        if seat not in self._shown or now >= self._shown[seat][1]:
            return look
        (button, until), view = self._shown[seat], look.view
        if isinstance(view, Play):
            view = replace(view, name=say("fault.button", button=button.upper()))
            if button == "tenzi" and view.alert == say("hand.call"):  # which hides the name
                view = replace(view, alert=say("fault.call"))
        elif view.title == name(seat):
            narrow = "".join(view.badge.partition("\n")[:2])  # a second line leaves no room
            view = replace(view, title=say("fault.title"), badge=narrow)
        return Look(view, look.led, min(look.until, until))
