"""Seats with USB buttons: an input that the table teaches, and an output for handsets' lamps."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial
from itertools import takewhile

from tenzi_pi.inputs import Reading
from tenzi_pi.inputs.usb import UNKNOWN_INTERVAL, Device, Key, Ports, Slot
from tenzi_pi.inputs.usb.buttons import HandOff, UsbButtons
from tenzi_pi.table.learning import Learning
from tenzi_pi.table.lobby import Lobby
from tenzi_pi.table.phase import Phase
from tenzi_pi.table.selftest import SelfTest
from tenzi_pi.table.table import Table
from tenzi_pi.ui.learning import LearningDisplay
from tenzi_pi.ui.presenter import DISPLAYS
from tenzi_pi.ui.view import Look

DISPLAYS[Learning] = LearningDisplay


class UsbSeats:
    """The seats whose buttons are on USB. With no way to `save`, the self-test learns none."""

    resolution = UNKNOWN_INTERVAL  # each seat is then given its own device's

    def __init__(
        self,
        table: Table,
        seats: Sequence[int],
        ports: Ports,
        learned: Mapping[Slot, Key],
        save: Callable[[Mapping[Slot, Key]], None] | None,
        hand_off: HandOff,
        wake: Callable[[], None],
    ) -> None:
        self.seats: Collection[int] = seats
        self._table, self._save, self._hand_off = table, save, hand_off
        self._buttons = UsbButtons(seats, ports, learned, hand_off, wake)
        self._is_new = not self._buttons.keys

    @property
    def files(self) -> list[Device]:
        return list(self._buttons.devices.values())

    def read(self, now: int) -> Reading:
        table, buttons = self._table, self._buttons
        known = buttons.keys
        buttons.ask(self._asks(table.phase))
        reading = buttons.read(now)
        if buttons.keys != known and self._save:
            self._hand_off(partial(self._save, buttons.keys))
        # A strange button, while a seat has none that work, is one that has moved or is new.
        wants_in = (buttons.stray or self._is_new) and isinstance(table.phase, Lobby)
        if wants_in and (lacking := buttons.lacking()):
            table.enter(Learning(table.state, now, lacking), now)
        self._is_new = False
        seats = table.state.seats
        for seat in self.seats:
            if seats[seat].resolution != (resolution := buttons.resolution(seat)):
                seats = {**seats, seat: seats[seat]._replace(resolution=resolution)}
        table.state.seats = seats
        return reading

    def show(self, looks: Mapping[int, Look], phase: Phase, now: int) -> None:
        for seat in self.seats:
            self._buttons.light(seat, looks[seat].led)

    def close(self) -> None:
        self._buttons.close()

    def _asks(self, phase: Phase) -> list[Slot]:
        if isinstance(phase, SelfTest) and not self._save:
            return list(takewhile(lambda slot: not self._buttons.works(slot), phase.asks))
        return list(phase.asks) if isinstance(phase, SelfTest | Learning) else []
