"""A panel that exists only as a decoder of the real byte stream."""

import errno
import os
from pathlib import Path

from PIL import Image

from tenzi_pi.config.panels import Controller
from tenzi_pi.ui.screens.bitmap import HEIGHT, WIDTH, to_image
from tenzi_pi.units import US

TRANSFER_OVERHEAD = 40 * US  # an allowance for the system call and the driver

_ARGUMENTS = dict.fromkeys((0x81, 0x8D, 0xA8, 0xAD, 0xD3, 0xD5, 0xD9, 0xDA, 0xDB), 1)
_SSD_ARGUMENTS = {**_ARGUMENTS, 0x20: 1, 0x21: 2, 0x22: 2}


class EmulatedPanel:
    """An SSD1306, SSD1309 or SH1106, as far as what it shows is concerned."""

    def __init__(self, controller: Controller = "ssd1306") -> None:
        self.swap(controller)

    def swap(self, controller: Controller, readable: bool = True) -> None:
        """Plug another module in, in this one's place. Some clones' status is not `readable`."""
        self._sh1106, self._readable = controller == "sh1106", readable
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
        if not self._readable:
            raise OSError(errno.EIO, os.strerror(errno.EIO))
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
