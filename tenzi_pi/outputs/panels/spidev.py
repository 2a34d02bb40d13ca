"""Drives SPI panels through the kernel's spidev driver."""

import errno
import fcntl
import os
import struct
import time
from collections.abc import Iterable
from typing import Any

from tenzi_pi.config.panels import PanelConfig, SpiConfig
from tenzi_pi.errors import BoxError
from tenzi_pi.outputs.panels.spi import SpiWire

DEVICE = "/dev/spidev0.0"

_SPI_IOC_WR_MODE, _SPI_IOC_WR_MAX_SPEED_HZ = 0x40016B01, 0x40046B04
_RESET_S = 0.1  # a module's own capacitor on RES can be that slow


class LinuxSpiWire(SpiWire):
    """A Pi's own SPI bus. Its other pins are on `factory`, whose owner closes them."""

    def __init__(self, spi: SpiConfig, panels: Iterable[PanelConfig], factory: Any) -> None:
        super().__init__(spi, panels)
        self._factory = factory
        self._pins: dict[int, Any] = {}
        self._device: int | None = None

    def drive(self, pin: int, high: bool) -> None:
        if pin in self._pins:
            self._pins[pin].state = high
            return
        try:
            line = self._factory.pin(pin)
            line.pull = "up"  # once it is let go, so that the goodbye is not reset away
            line.output_with_state(high)
        except BoxError as error:
            raise OSError(errno.EBUSY, str(error)) from error
        self._pins[pin] = line

    def send(self, data: bytes) -> None:
        if self._device is None:
            self._device = self._open()
        os.write(self._device, data)

    def pause(self) -> None:
        time.sleep(_RESET_S)

    def _open(self) -> int:
        device = os.open(DEVICE, os.O_WRONLY)
        try:
            fcntl.ioctl(device, _SPI_IOC_WR_MODE, b"\0")
            fcntl.ioctl(device, _SPI_IOC_WR_MAX_SPEED_HZ, struct.pack("I", self.spi.mhz * 10**6))
        except OSError:
            os.close(device)
            raise
        return device
