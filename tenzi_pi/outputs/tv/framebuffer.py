"""Opens the kernel's framebuffer, and keeps the text console from drawing over it."""

import errno
import fcntl
import mmap
import os
import struct
import termios
from pathlib import Path
from time import monotonic

from tenzi_pi.outputs.tv import CHECK_EVERY_S, SERVICE_CONSOLE
from tenzi_pi.outputs.tv.picture import Geometry
from tenzi_pi.outputs.tv.visible import visible_size

_FBIOGET_VSCREENINFO, _FBIOPUT_VSCREENINFO, _FBIOGET_FSCREENINFO = 0x4600, 0x4601, 0x4602
_VARIABLE = struct.Struct("40I")
_WIDTH, _HEIGHT, _X_OFFSET, _Y_OFFSET, _BITS = 0, 1, 4, 5, 6
_CHANNELS, _ACTIVATE = (8, 11, 14), 21
_FB_ACTIVATE_FORCE = 128
_FIXED = struct.Struct("16sL4I3HI")  # as far as line_length

_KDSETMODE, _KD_TEXT, _KD_GRAPHICS = 0x4B3A, 0, 1
_VT_GETSTATE, _VT_ACTIVATE = 0x5603, 0x5606
_CONSOLE_MAJOR, _CONSOLES = 4, range(1, 64)


class Framebuffer:
    """The screen's memory, mapped for drawing. Opening it raises OSError if there is no screen."""

    def __init__(self, root: Path = Path("/")) -> None:
        self._root, self._visible, self._look_again_at = root, (0, 0), 0.0
        self._file = os.open(root / "dev/fb0", os.O_RDWR)
        try:
            # The console leaves a new screen switched off while it is hidden, so switch it on.
            settings = self._settings()
            settings[_X_OFFSET] = settings[_Y_OFFSET] = 0
            settings[_ACTIVATE] = _FB_ACTIVATE_FORCE
            fcntl.ioctl(self._file, _FBIOPUT_VSCREENINFO, _VARIABLE.pack(*settings))
            self.memory = mmap.mmap(self._file, self.geometry().stride * settings[_HEIGHT])
        except OSError:
            os.close(self._file)
            raise

    def geometry(self) -> Geometry:
        settings = self._settings()
        if settings[_BITS] not in (16, 24, 32):
            raise OSError(errno.ENOTSUP, f"{settings[_BITS]} bits a pixel are too few")
        fixed = fcntl.ioctl(self._file, _FBIOGET_FSCREENINFO, bytes(128))
        channels = tuple((settings[at], settings[at + 1]) for at in _CHANNELS)
        stride = _FIXED.unpack_from(fixed)[-1]
        if (now := monotonic()) >= self._look_again_at:  # too slow to do for every picture
            self._look_again_at = now + CHECK_EVERY_S
            self._visible = visible_size(settings[_WIDTH], settings[_HEIGHT], self._root)
        return Geometry(*self._visible, stride, settings[_BITS] // 8, channels)

    def close(self) -> None:
        self.memory.close()
        os.close(self._file)

    def _settings(self) -> list[int]:
        raw = fcntl.ioctl(self._file, _FBIOGET_VSCREENINFO, bytes(_VARIABLE.size))
        return list(_VARIABLE.unpack(raw))


class Console:
    """The text console on standard input, which is the only one that needs no privilege."""

    def __init__(self) -> None:
        device = os.fstat(0).st_rdev
        self._number = os.minor(device)
        if os.major(device) != _CONSOLE_MAJOR or self._number not in _CONSOLES:
            raise OSError(errno.ENOTTY, "standard input is not one of the screen's consoles")
        fcntl.ioctl(0, _KDSETMODE, _KD_GRAPHICS)
        if self._number == SERVICE_CONSOLE:  # or Ctrl-C on any keyboard would stop the box
            modes = termios.tcgetattr(0)
            modes[3] &= ~termios.ISIG
            termios.tcsetattr(0, termios.TCSANOW, modes)

    def come_forward(self) -> bool:
        """Bring this console to the front, which takes a moment. Return whether it is there."""
        front = struct.unpack("3H", fcntl.ioctl(0, _VT_GETSTATE, bytes(6)))[0]
        if front != self._number:
            fcntl.ioctl(0, _VT_ACTIVATE, self._number)
        return bool(front == self._number)

    def give_back(self) -> None:
        fcntl.ioctl(0, _KDSETMODE, _KD_TEXT)
        if self._number == SERVICE_CONSOLE:
            fcntl.ioctl(0, _VT_ACTIVATE, 1)
