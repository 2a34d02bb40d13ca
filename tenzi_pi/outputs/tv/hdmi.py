"""Opens the kernel's sound device for the HDMI port that has a screen."""

import errno
import fcntl
import os
import select
import struct
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from tenzi_pi.outputs.tv.subframes import CHANNELS, PERIOD, RATE

NO_SOUND_IN_SCREEN = 524  # ENOTSUPP, which vc4 gives unless the screen says that it is HDMI
_CARD_IDS = {"1": ("vc4hdmi0", "vc4hdmi"), "2": ("vc4hdmi1",)}  # by port; a Pi 3 has only one
PERIODS = 3  # in the kernel's buffer. More would make every sound later
_STUCK_MS = 500

# struct snd_pcm_hw_params: flags, 8 masks, 21 intervals, the ones to refine, and the answers.
_HW_PARAMS = struct.Struct("I64I63II20xL64x")
_IOCTL_HW_PARAMS, _IOCTL_PREPARE = 0xC0004111 | _HW_PARAMS.size << 16, 0x4140
_RW_INTERLEAVED, _IEC958_SUBFRAME_LE, _STANDARD = 3, 18, 0
_INTERVALS = {2: CHANNELS, 3: RATE, 5: PERIOD, 7: PERIODS}
_ANY = 0xFFFFFFFF


class HdmiPort:
    """The sound of one HDMI port, ready to be written. Opening it may raise OSError."""

    def __init__(self, connector: Path, root: Path) -> None:
        self.name = f"HDMI {int(connector.name[-1]) - 1}"  # as it is printed on the board
        with ExitStack() as files:
            self._status = files.enter_context((connector / "status").open("rb", 0)).fileno()
            self._file = os.open(_node(connector, root), os.O_WRONLY | os.O_NONBLOCK)
            files.callback(os.close, self._file)
            fcntl.ioctl(self._file, _IOCTL_HW_PARAMS, _hardware_parameters())
            fcntl.ioctl(self._file, _IOCTL_PREPARE)
            self.close = files.pop_all().close
        self._room = select.poll()
        self._room.register(self._file, select.POLLOUT)

    def feed(self, next_period: Callable[[], bytes]) -> None:
        """Wait until there is room for a period, and only then make it, so that it is fresh."""
        if not self._room.poll(_STUCK_MS):
            raise OSError(errno.ETIMEDOUT, "the sound device has stopped")
        if os.pread(self._status, 16, 0) != b"connected\n":  # vc4 would play on regardless
            raise OSError(errno.ENOLINK, "the screen was unplugged")
        period = next_period()
        try:
            os.write(self._file, period)
        except BrokenPipeError:  # the buffer ran dry
            fcntl.ioctl(self._file, _IOCTL_PREPARE)
            os.write(self._file, period)


def open_port(root: Path) -> HdmiPort:
    """Open the first port whose screen takes sound, or raise the last one's OSError."""
    failure = OSError(errno.ENOLINK, "no screen is on an HDMI port")
    for connector in sorted(root.glob("sys/class/drm/card*-HDMI-A-[12]")):
        # vc4 sends sound only along with a picture, so it must have begun to drive the screen.
        state = [(connector / name).read_text() for name in ("status", "enabled")]
        if state == ["connected\n", "enabled\n"]:
            try:
                return HdmiPort(connector, root)
            except OSError as error:
                failure = error
    if failure.errno == NO_SOUND_IN_SCREEN:
        raise OSError(NO_SOUND_IN_SCREEN, "the screen takes no sound")
    raise failure


def _node(connector: Path, root: Path) -> Path:
    for card in root.glob("sys/class/sound/card*"):
        if (card / "id").read_text().strip() in _CARD_IDS[connector.name[-1]]:
            return root / f"dev/snd/pcmC{card.name.removeprefix('card')}D0p"
    raise OSError(errno.ENODEV, "the screen's port has no sound device")


def _hardware_parameters() -> bytes:
    masks = [0] * 64
    masks[0:24:8] = (1 << _RW_INTERLEAVED, 1 << _IEC958_SUBFRAME_LE, 1 << _STANDARD)
    ranges = ((_INTERVALS.get(n, 0), _INTERVALS.get(n, _ANY), 0) for n in range(21))
    return _HW_PARAMS.pack(0, *masks, *(word for one in ranges for word in one), _ANY, 0)
