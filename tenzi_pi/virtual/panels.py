"""Panels and an I2C wire that exist only as decoders of the real byte stream."""

import errno
import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, Literal, NamedTuple

from PIL import Image

from tenzi_pi.config.panels import SPI_BUS, Controller, PanelConfig
from tenzi_pi.config.schema import Config
from tenzi_pi.outputs.panels.wire import NO_ANSWER, I2cWire, Wire
from tenzi_pi.ui.screens.bitmap import HEIGHT, WIDTH, to_image
from tenzi_pi.units import MS, SECOND, US

TRANSFER_OVERHEAD = 40 * US  # an allowance for the system call and the driver

_ARGUMENTS = dict.fromkeys((0x81, 0x8D, 0xA8, 0xAD, 0xD3, 0xD5, 0xD9, 0xDA, 0xDB), 1)
_SSD_ARGUMENTS = {**_ARGUMENTS, 0x20: 1, 0x21: 2, 0x22: 2}


def transfer_time(data_bytes: int, khz: int = 400) -> int:
    """Nine clocks for the address and for each byte, and one each for start and stop."""
    return ((1 + data_bytes) * 9 + 2) * MS // khz + TRANSFER_OVERHEAD


class EmulatedPanel:
    """An SSD1306, SSD1309 or SH1106, as far as what it shows is concerned."""

    def __init__(self, controller: Controller = "ssd1306") -> None:
        self._sh1106 = controller == "sh1106"
        self._columns = 132 if self._sh1106 else WIDTH
        self._errno = 0
        self.reset()

    def reset(self) -> None:
        """Brown out: it goes dark and forgets everything, but still accepts writes."""
        self.on = False
        self.contrast = 0x7F
        self._memory = bytearray(b"\x55\xa3\x1c" * self._columns * 3)[: 8 * self._columns]
        self._paged = True
        self._column = self._page = 0
        self._window = (0, WIDTH - 1, 0, 7)
        self._mirrored = self._flipped = True  # modules are mounted for 0xA1 and 0xC8
        self._pumped = self._sh1106

    def unplug(self, error: int = errno.EIO) -> None:
        """Fail every transfer with this errno, until `plug_in`."""
        self._errno = error
        self.reset()

    def plug_in(self) -> None:
        self._errno = 0

    @property
    def image(self) -> Image.Image:
        """What the glass shows: 128 by 64, one bit deep."""
        image = to_image(self._frame() if self.on and self._pumped else 0)
        if self._mirrored:
            image = image.transpose(Image.Transpose.FLIP_LEFT_RIGHT)
        return image.transpose(Image.Transpose.FLIP_TOP_BOTTOM) if self._flipped else image

    def pixel(self, x: int, y: int) -> bool:
        return bool(self.image.getpixel((x, y)))

    def save(self, path: str | Path, scale: int = 4) -> None:
        self.image.resize((WIDTH * scale, HEIGHT * scale)).save(path)

    def write(self, transfer: bytes) -> None:
        """Take one I2C write: a control byte, then commands or data."""
        self._answer()
        if transfer[0] & 0x40:
            self._store(transfer[1:])
            return
        stream = iter(transfer[1:])
        for command in stream:
            count = (_ARGUMENTS if self._sh1106 else _SSD_ARGUMENTS).get(command, 0)
            self._obey(command, [next(stream) for _ in range(count)])

    def _answer(self) -> None:
        if self._errno:
            raise OSError(self._errno, os.strerror(self._errno))

    def _status(self) -> int:
        self._answer()
        return (0x08 if self._sh1106 else 0x03) | (0 if self.on else 0x40)

    def _frame(self) -> int:
        margin = (self._columns - WIDTH) // 2
        return int.from_bytes(self._memory[8 * margin : 8 * (margin + WIDTH)], "little")

    def _obey(self, command: int, arguments: list[int]) -> None:
        match command, arguments:
            case 0x20, [mode]:
                self._paged = mode & 3 == 2
            case 0x21, [first, last]:
                self._window, self._column = (first, last, *self._window[2:]), first
            case 0x22, [first, last]:
                self._window, self._page = (*self._window[:2], first, last), first
            case 0x81, [contrast]:
                self.contrast = contrast
            case 0x8D, [pump]:
                self._pumped = bool(pump & 4)
            case 0xAE | 0xAF, _:
                self.on = command == 0xAF
            case 0xA0 | 0xA1, _:
                self._mirrored = command == 0xA0
            case 0xC0 | 0xC8, _:
                self._flipped = command == 0xC0
            case _ if self._paged and command <= 0x0F:
                self._column = self._column & 0xF0 | command
            case _ if self._paged and command <= 0x1F:
                self._column = self._column & 0x0F | (command & 0x0F) << 4
            case _ if self._paged and 0xB0 <= command <= 0xB7:
                self._page = command & 7

    def _store(self, data: bytes) -> None:
        left, right, top, bottom = (0, self._columns - 1, 0, 7) if self._paged else self._window
        while data:
            self._column = self._column if self._column <= right else left
            row, data = data[: right + 1 - self._column], data[right + 1 - self._column :]
            start = 8 * self._column + self._page
            self._memory[start : start + 8 * len(row) - 7 : 8] = row
            self._column += len(row)
            if self._column > right and not self._paged:
                self._column, self._page = left, self._page + 1 if self._page < bottom else top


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
        """A short on a channel reaches the bus once that channel is selected, and then stays."""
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
