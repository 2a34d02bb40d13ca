"""Things to plug into the guest. It needs only the standard library, so it also runs on a card."""

import fcntl
import os
import struct
import subprocess
import time
from contextlib import suppress
from pathlib import Path
from threading import Thread

MODULES = Path("/run/rig/modules")
DRIVERS = {
    "input": "evdev uinput",
    "usb": "usb-common usbcore uhci-hcd hid usbhid hid-generic uhid ff-memless hid-sony",
    "screen": "drm drm_kms_helper ttm drm_ttm_helper drm_vram_helper bochs",
    "sound": "soundcore snd snd-timer snd-pcm",
    "hdmi": "hdmi-sink",  # after the screen and sound
    "spi": "spi-sink",
    "radios": "ccm cmac libarc4 rfkill cfg80211 mac80211 mac80211_hwsim,radios=3",
}
ENCODER_NAME = "Generic USB Joystick"
ROLL, TENZI = 0x120, 0x121  # a joystick's first two buttons

_EV_SYN, _EV_KEY, _EV_ABS = 0, 1, 3
_UI_DEV_CREATE, _UI_DEV_DESTROY, _UI_DEV_SETUP, _UI_SET_PHYS = (
    0x5501,
    0x5502,
    0x405C5503,
    0x4008556C,
)
_UI_SET_EVBIT, _UI_SET_KEYBIT, _UI_SET_ABSBIT = 0x40045564, 0x40045565, 0x40045567
_BUS_USB = 3
_UHID_CREATE2, _UHID_INPUT2, _UHID_SET_REPORT, _UHID_SET_REPORT_REPLY = 11, 12, 13, 14
# A joystick with the two collections that hid-sony expects: 20 buttons, and 7 bytes of output.
_BUZZ_DESCRIPTOR = bytes.fromhex(
    "0501 0904 a101 a102 0509 1901 2914 1500 2501 7501 9514 8102 9504 8101 c0"
    "a102 0600ff 0902 26ff00 7508 9507 9102 c0 c0"
)


def load(what: str) -> None:
    """Loading its drivers is what plugs one of QEMU's own devices in."""
    for name, *options in (driver.split(",") for driver in DRIVERS[what].split()):
        subprocess.run([MODULES / "insmod", MODULES / f"{name}.ko", *options], check=True)


def plug_screen_into(port: int) -> None:
    """As far as sound can tell. The ports are 1 and 2, and 0 is neither."""
    Path("/sys/module/hdmi_sink/parameters/screen").write_text(str(port))


def heard_on(port: int) -> bytes:
    return Path(f"/sys/kernel/debug/hdmi-sink-{port}").read_bytes()


def devices_open_in(pid: int | str) -> list[str]:
    found = []
    for link in Path(f"/proc/{pid}/fd").iterdir():
        with suppress(OSError):  # it has just been closed
            found.append(str(link.readlink()))
    return [name for name in found if name.startswith("/dev/input/")]


class Encoder:
    """An arcade encoder, through uinput. Only its port tells it from another."""

    def __init__(self, port: str) -> None:
        self._port = port
        self.plug_in()

    def plug_in(self) -> None:
        self._file = file = os.open("/dev/uinput", os.O_WRONLY)
        for request, bit in (
            *((_UI_SET_EVBIT, kind) for kind in (_EV_KEY, _EV_ABS)),
            *((_UI_SET_KEYBIT, code) for code in range(ROLL, ROLL + 12)),
            (_UI_SET_ABSBIT, 0),
        ):
            fcntl.ioctl(file, request, bit)
        fcntl.ioctl(file, _UI_SET_PHYS, f"{self._port}\0".encode())
        identity = struct.pack("4H80sI", _BUS_USB, 0x79, 6, 1, ENCODER_NAME.encode(), 0)
        fcntl.ioctl(file, _UI_DEV_SETUP, identity)
        fcntl.ioctl(file, _UI_DEV_CREATE)

    def unplug(self) -> None:
        fcntl.ioctl(self._file, _UI_DEV_DESTROY)  # a child process may have the file too
        os.close(self._file)

    def hold(self, code: int, down: bool) -> None:
        self._report(_EV_KEY, code, down)

    def jitter(self, reports: int) -> None:
        """As a stick that is not connected does."""
        for report in range(reports):
            self._report(_EV_ABS, 0, 1 + report % 2)

    def _report(self, *event: int) -> None:
        events = (event, (_EV_SYN, 0, 0))
        os.write(self._file, b"".join(struct.pack("LLHHi", 0, 0, *one) for one in events))


class Buzz:
    """Four handsets, through uhid and the kernel's own hid-sony. Button 0 is the first red one."""

    def __init__(self, port: str) -> None:
        self._file = os.open("/dev/uhid", os.O_RDWR)
        self._buttons, self.lamps = 0, [False] * 4
        ids = (len(_BUZZ_DESCRIPTOR), _BUS_USB, 0x054C, 0x0002, 0, 0)
        head = struct.pack("=I128s64s64s2H4I", _UHID_CREATE2, b"Buzz", port.encode(), b"", *ids)
        os.write(self._file, head + _BUZZ_DESCRIPTOR)
        Thread(target=self._answer, daemon=True).start()

    def hold(self, button: int, down: bool) -> None:
        self._buttons = self._buttons & ~(1 << button) | down << button
        report = self._buttons.to_bytes(3, "little")
        os.write(self._file, struct.pack("=IH", _UHID_INPUT2, len(report)) + report)

    def _answer(self) -> None:
        """The driver sets the lamps with an output report, and waits for it to be answered."""
        while event := os.read(self._file, 4380):
            kind, request, _, _, size = struct.unpack_from("=IIBBH", event)
            if kind == _UHID_SET_REPORT:
                self.lamps = [bool(byte) for byte in event[12 : 12 + size][-7:][1:5]]
                os.write(self._file, struct.pack("=IIH", _UHID_SET_REPORT_REPLY, request, 0))


def tap(device: Encoder | Buzz, button: int, seconds: float = 0.1) -> None:
    for down in (True, False):
        device.hold(button, down)
        time.sleep(seconds)
