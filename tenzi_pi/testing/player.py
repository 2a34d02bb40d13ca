"""One seat of the harness."""

from collections.abc import Callable
from typing import Any, Literal, cast

from tenzi_pi.storage.roundfile import TAP_S
from tenzi_pi.testing.presses import ahead, tap
from tenzi_pi.ui.view import Card, Play
from tenzi_pi.units import from_seconds
from tenzi_pi.virtual.box import VirtualBox
from tenzi_pi.virtual.panels import EmulatedPanel
from tenzi_pi.virtual.usb import Encoder


class Player:
    """One seat: its two buttons, its panel and its LED."""

    def __init__(self, box: Callable[[], VirtualBox], seat: int) -> None:
        self.seat = seat
        self._current_box = box  # a restart makes another

    def roll(
        self, at: float | None = None, *, hold: float = TAP_S, late: float = 0, bounce: float = 0
    ) -> None:
        """Tap ROLL at `at`. Without `at`, tap it now and run the clock until the tap is over."""
        tap(self._box, self.seat, "roll", at, hold, late, bounce)

    def tenzi(
        self, at: float | None = None, *, hold: float = TAP_S, late: float = 0, bounce: float = 0
    ) -> None:
        """Tap TENZI, as `roll` taps ROLL."""
        tap(self._box, self.seat, "tenzi", at, hold, late, bounce)

    def edge(
        self,
        button: Literal["roll", "tenzi"],
        edge: Literal["down", "up"],
        at: float,
        *,
        late: float = 0,
    ) -> None:
        """Send one raw edge. It is delivered even if it repeats the level."""
        button, edge = cast(Any, button.lower()), cast(Any, edge.lower())
        if button not in ("roll", "tenzi") or edge not in ("down", "up"):
            raise ValueError(f'expected "roll" or "tenzi" and "down" or "up": {button!r}, {edge!r}')
        stamp = ahead(self._box, at, late)
        self._box.edge(self.seat, button, edge == "down", stamp, from_seconds(late))

    def unplug(self) -> None:
        """Pull out the USB lead of this seat's buttons."""
        self._encoder.unplug()

    def plug_in(self) -> None:
        self._encoder.plug_in()

    @property
    def dice(self) -> list[int]:
        """The faces on show, with 0 for a die in the air. Empty when no dice are on show."""
        view = self._view
        return list(view.sight.faces) if isinstance(view, Play) else []

    @property
    def kept(self) -> list[int]:
        """The positions of the kept dice, from 0."""
        view = self._view
        return sorted(view.sight.kept) if isinstance(view, Play) else []

    @property
    def text(self) -> str:
        """The words on the panel, a line for each part."""
        view = self._view
        if isinstance(view, Play):
            words = [view.alert] if view.alert else [view.name, view.tag, view.corner, view.advice]
            words += [view.goal.words if view.goal else "", view.progress.text]
        else:
            words = [view.title, view.badge, view.big, *view.lines]
            words += map(" ".join, view.buttons)
        return "\n".join(filter(None, words))

    @property
    def led(self) -> bool:
        if (pin := self._box.config.seats[self.seat].led) is not None:
            return bool(self._box.pins.pin(pin).state)
        return self.seat in self._box.encoders and bool(self._box.encoders[self.seat].lit)

    @property
    def panel(self) -> EmulatedPanel:
        return self._box.panels[self.seat]

    @property
    def _encoder(self) -> Encoder:
        if self.seat not in self._box.encoders:
            raise ValueError(f'seat {self.seat} has no USB lead: its config lacks buttons = "usb"')
        return self._box.encoders[self.seat]

    @property
    def _box(self) -> VirtualBox:
        return self._current_box()

    @property
    def _view(self) -> Card | Play:
        self._box.run(self._box.now)
        return self._box.daemon.presenter.looks([self.seat], self._box.now)[self.seat].view
