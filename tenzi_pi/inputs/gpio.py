"""Reads every button on the header, through a gpiozero device and a debouncer."""

import logging
from collections import deque
from collections.abc import Callable, Collection, Sequence
from functools import partial
from typing import Any

from gpiozero import InputDevice

from tenzi_pi.config.schema import Config
from tenzi_pi.errors import BoxError
from tenzi_pi.game.press import BOX, QUIET, Button
from tenzi_pi.inputs import Reading
from tenzi_pi.inputs.debounce import Debouncer, Debouncers
from tenzi_pi.inputs.factories import explain_rpi_gpio
from tenzi_pi.units import from_seconds

log = logging.getLogger(__name__)


class Buttons:
    """This input is the header's buttons. Any thread may report edges; only the loop may read."""

    resolution = 0  # `dead_heat_us` already allows for the pins

    def __init__(
        self, config: Config, factory: Any, clock: Callable[[], int], wake: Callable[[], None]
    ) -> None:
        self._inbox: deque[tuple[Debouncer, int, bool, int, int]] = deque()
        self._clock, self._wake = clock, wake
        self.seats: Collection[int] = config.seats.keys() - config.usb_seats
        # The kernel's factory has no thread, and is read from the loop. The others call `wake`.
        self.files: Sequence[Any] = [factory] if hasattr(factory, "drain") else []
        self._busy = Debouncers()
        self._devices: dict[Any, object] = {}  # each with its callback: gpiozero holds it weakly
        self._rolls: dict[int, Debouncer] = {}
        for number, seat in config.seats.items():
            if seat.roll is not None and seat.tenzi is not None:
                for kernel in self.files:
                    kernel.share_queue(seat.roll, seat.tenzi)
                self._rolls[number] = self._open(factory, seat.roll, number, "roll")
                self._open(factory, seat.tenzi, number, "tenzi")
        if config.box.menu is not None:
            try:
                self._open(factory, config.box.menu, BOX, "menu")
            except BoxError as error:
                log.warning("no MENU button: %s", error)

    def read(self, now: int) -> Reading:
        for factory in self.files:
            factory.drain()
        while self._inbox:
            debouncer, at, down, read_at, overwritten = self._inbox.popleft()
            # The count covers both of a seat's lines, and a faulty ROLL must win it no dead heat.
            if overwritten and (
                debouncer.button != "tenzi" or self._rolls[debouncer.seat].has_rattled(at)
            ):
                overwritten = 0
            self._busy.edge(debouncer, at, down, read_at, QUIET, overwritten)
        return self._busy.read(now)

    def close(self) -> None:
        for device in self._devices:
            device.close()

    def _open(self, factory: Any, pin: int, seat: int, button: Button) -> Debouncer:
        try:
            device = InputDevice(pin, pull_up=True, pin_factory=factory)
            debouncer = Debouncer(seat, button, down=device.is_active)
            changed = self._devices[device] = partial(self._changed, debouncer, device.pin)
            device.pin.when_changed = changed
        except RuntimeError as error:
            raise explain_rpi_gpio(error) from error
        if device.is_active:
            log.warning("%s on %r is down at start-up; is it stuck?", button.upper(), device.pin)
        return debouncer

    def _changed(self, debouncer: Debouncer, pin: Any, ticks: int | float, level: int) -> None:
        at = ticks if isinstance(ticks, int) else from_seconds(ticks)
        overwritten = getattr(pin, "overwritten", 0)  # only the kernel's pins can tell
        self._inbox.append((debouncer, at, not level, self._clock(), overwritten))
        self._wake()
