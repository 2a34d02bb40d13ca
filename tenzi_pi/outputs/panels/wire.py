"""Defines the wire that panels share, and drives an I2C one with or without a multiplexer."""

import errno
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any

from tenzi_pi.config.panels import Controller, PanelConfig
from tenzi_pi.outputs.panels import pieces
from tenzi_pi.outputs.panels.oled import Piece, likely_controller

I2C_DEVICES = Path("/sys/bus/i2c/devices")
NOBODY = 0x7F  # an address that I2C reserves
NO_ANSWER: int = getattr(errno, "EREMOTEIO", 121)  # only Linux has the name


class Wire(ABC):
    """A bus that carries bytes to panels. Its methods raise OSError when nothing answers."""

    times_stuck = 0

    @abstractmethod
    def write(self, panel: PanelConfig, *transfers: bytes) -> None:
        """Send transfers to a panel. Each starts with `oled.COMMANDS` or `oled.DATA`."""

    @abstractmethod
    def status(self, panel: PanelConfig) -> int: ...

    def controller(self, panel: PanelConfig) -> Controller | None:
        """Return the controller that a panel's status suggests, if it has one that is known."""
        try:
            return likely_controller(self.status(panel))
        except OSError:  # some clones cannot be read
            return None

    def cut(self, changed: bytes, area: Piece, row_pages: int) -> list[Piece]:
        """Cut what has changed in an area into the pieces that this wire sends best."""
        return pieces.cut(changed, area, row_pages)

    def require_free(self) -> None:  # noqa: B027
        """Raise OSError if a short may have swallowed what was written."""


class I2cWire(Wire):
    def __init__(self, multiplexer: int | None) -> None:
        self.multiplexer = multiplexer
        self._selected: int | None = None

    def write(self, panel: PanelConfig, *transfers: bytes) -> None:
        try:
            port = self._route(panel)
            for transfer in transfers:
                self.send(port, panel.address, transfer)
        except OSError:
            self._selected = None  # the multiplexer may have been reset too
            raise

    def status(self, panel: PanelConfig) -> int:
        try:
            status = self.ask(self._route(panel), panel.address)
        except OSError:
            self._selected = None
            raise
        if status == 0:
            self.require_free()
        return status

    def require_free(self) -> None:
        """Raise OSError if SDA is held low. Before the Pi 5, that acknowledges every address."""
        try:
            self.send(None, NOBODY, b"\0")
        except OSError:
            return
        self._selected = None
        self.times_stuck += 1
        raise OSError(errno.EBUSY, "SDA is held low")

    def kernel_port(self, channel: int) -> int | None:
        """Return the bus that the kernel's multiplexer driver made of a channel, if it is bound."""
        return None

    @abstractmethod
    def send(self, port: int | None, address: int, data: bytes) -> None:
        """Send one transfer, on a kernel channel's bus or with None on the wire's own."""

    @abstractmethod
    def ask(self, port: int | None, address: int) -> int:
        """Read a panel's status byte."""

    def _route(self, panel: PanelConfig) -> int | None:
        if panel.channel is None or self.multiplexer is None:
            return None
        port = self.kernel_port(panel.channel)
        if port is None and self._selected != panel.channel:
            self.send(None, self.multiplexer, bytes([1 << panel.channel]))
            self._selected = panel.channel
        return port


class LinuxWire(I2cWire):
    def __init__(self, bus: int, multiplexer: int | None) -> None:
        import smbus2  # needs fcntl, which Windows lacks

        super().__init__(multiplexer)
        self._smbus = smbus2
        self._bus = bus
        self._ports: dict[int, int | None] = {}
        self._open: dict[int, Any] = {}

    def kernel_port(self, channel: int) -> int | None:
        if channel not in self._ports:
            link = I2C_DEVICES / f"{self._bus}-{self.multiplexer:04x}" / f"channel-{channel}"
            name = link.resolve().name
            self._ports[channel] = int(name.removeprefix("i2c-")) if link.exists() else None
        return self._ports[channel]

    def send(self, port: int | None, address: int, data: bytes) -> None:
        try:
            self._device(port).i2c_rdwr(self._smbus.i2c_msg.write(address, data))
        except OSError:
            if address != NOBODY:
                self.close()  # the driver may have come or gone: look again next time
            raise

    def ask(self, port: int | None, address: int) -> int:
        return int(self._device(port).read_byte_data(address, 0))

    def close(self) -> None:
        self._ports.clear()
        while self._open:
            self._open.popitem()[1].close()

    def _device(self, port: int | None) -> Any:
        number = self._bus if port is None else port
        if number not in self._open:
            self._open[number] = self._smbus.SMBus(number)
        return self._open[number]
