"""The wires to a config's emulated panels. Each counts the time that its transfers would take."""

import errno
import os
from collections.abc import Callable, Iterable
from typing import Any, Literal, NamedTuple

from tenzi_pi.config.panels import SPI_BUS, PanelConfig
from tenzi_pi.config.schema import Config
from tenzi_pi.outputs.panels.wire import NO_ANSWER, I2cWire, Wire
from tenzi_pi.units import MS, SECOND
from tenzi_pi.virtual.panels import TRANSFER_OVERHEAD, EmulatedPanel


def transfer_time(data_bytes: int, khz: int = 400) -> int:
    """How long a write takes: nine clocks a byte, with the address, and two to start and stop."""
    return ((1 + data_bytes) * 9 + 2) * MS // khz + TRANSFER_OVERHEAD


class Driver(NamedTuple):
    """The errno that a kernel's I2C driver gives while a line is held low, if it notices."""

    sda_low: int | None
    scl_low: int
    scl_wait: int


# i2c-bcm2835, on a Pi 3, 4 or Zero 2, does not watch SDA. It gives a held clock 35 ms.
BCM2835 = Driver(sda_low=None, scl_low=errno.EIO, scl_wait=35 * MS)
# i2c-designware, on a Pi 5, loses arbitration. By kernel, it may also give EIO or time out.
DESIGNWARE = Driver(sda_low=errno.EAGAIN, scl_low=errno.ETIMEDOUT, scl_wait=0)


class EmulatedWire(I2cWire):
    """A bus with a multiplexer that the kernel has not bound. It counts the time it would take."""

    def __init__(
        self,
        multiplexer: int | None,
        panels: Iterable[tuple[PanelConfig, EmulatedPanel]],
        khz: int = 400,
    ) -> None:
        super().__init__(multiplexer)
        self.driver = BCM2835
        self.busy_for = 0
        self.bytes_sent = 0  # addresses included
        self.on_write: Callable[[EmulatedPanel, bytes], None] | None = None
        self._panels = list(panels)
        self._khz = khz
        self._channels = 0
        self._short: tuple[str, int | None] | None = None

    def hold_low(self, line: Literal["SDA", "SCL"], channel: int | None = None) -> None:
        """Short a line. A channel's short reaches the bus once it is selected, and stays."""
        self._short = line, channel

    def release(self) -> None:
        self._short = None

    def send(self, port: int | None, address: int, data: bytes) -> None:
        if self._swallowed():
            self._spend(len(data))
        elif address == self.multiplexer:
            self._channels = data[-1]
            self._spend(len(data))
        else:
            for panel in self._listening(address):
                panel.write(data)
                self._spend(len(data))
                if self.on_write:
                    self.on_write(panel, data)

    def ask(self, port: int | None, address: int) -> int:
        status = 0 if self._swallowed() else self._listening(address)[0]._status()
        self._spend(3)
        return status

    def _swallowed(self) -> bool:
        """Whether a short keeps this transfer from arriving, and the driver does not notice."""
        if self._short is None or not self._reaches(self._short[1]):
            return False
        if self._short[0] == "SCL":
            self.busy_for += self.driver.scl_wait
            raise self._failure(self.driver.scl_low)
        if self.driver.sda_low:
            raise self._failure(self.driver.sda_low)
        return True

    def _reaches(self, channel: int | None) -> bool:
        return channel is None or bool(self._channels >> channel & 1)

    def _spend(self, data_bytes: int) -> None:
        self.busy_for += transfer_time(data_bytes, self._khz)
        self.bytes_sent += 1 + data_bytes

    def _failure(self, error: int) -> OSError:
        self._spend(0)
        if error == errno.ETIMEDOUT:
            self.busy_for += SECOND
        return OSError(error, os.strerror(error))

    def _listening(self, address: int) -> list[EmulatedPanel]:
        panels = [
            panel
            for config, panel in self._panels
            if config.address == address and self._reaches(config.channel)
        ]
        errors = [panel._errno for panel in panels if panel._errno] if panels else [NO_ANSWER]
        if errors:
            raise self._failure(errors[0])
        return panels


def emulate(config: Config) -> tuple[dict[int, EmulatedPanel], dict[int, Any]]:
    """A config's panels by seat, and its wires by bus."""
    wiring = {number: seat.panel for number, seat in config.seats.items() if seat.panel}
    panels = {number: EmulatedPanel(panel.controller) for number, panel in wiring.items()}

    def wire(bus: int) -> Wire:
        on_it = [(panel, panels[number]) for number, panel in wiring.items() if panel.bus == bus]
        if config.spi and bus == SPI_BUS:
            from tenzi_pi.virtual.spi import EmulatedSpiWire

            return EmulatedSpiWire(config.spi, on_it)
        return EmulatedWire(config.box.multiplexer, on_it, config.box.i2c_khz)

    return panels, {bus: wire(bus) for bus in {panel.bus for panel in wiring.values()}}
