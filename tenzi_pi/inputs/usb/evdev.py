"""Finds and reads USB devices through the kernel's input layer."""

import ctypes
import fcntl
import os
import re
import struct
import time
from collections import Counter
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from tenzi_pi.inputs.usb import EV_KEY, UNKNOWN_INTERVAL, Address, RawEvent
from tenzi_pi.units import MS, SECOND, US

_EVENT = struct.Struct("LLHHi")
_KEY_BYTES = 96
_EVIOCGKEY, _EVIOCGRAB = 0x80004518 | _KEY_BYTES << 16, 0x40044590
_EVIOCSMASK, _EVIOCSCLOCKID = 0x40104593, 0x400445A0
_BUS_USB = 3
_FIRST_BUZZ_KEY, _KEYS_A_HANDSET = 0x2C0, 5


class KernelDevice:
    def __init__(self, node: Path, folder: Path) -> None:
        self.interval = polling_interval(folder)
        self._lamps = {lamp.name[-1]: lamp / "brightness" for lamp in lamps(folder)}
        self._file = os.open(node, os.O_RDONLY | os.O_NONBLOCK)
        try:
            fcntl.ioctl(self._file, _EVIOCGRAB, 1)
            fcntl.ioctl(self._file, _EVIOCSCLOCKID, struct.pack("i", time.CLOCK_MONOTONIC))
            # A jittering stick would wake the loop, and push presses out of the kernel's queue.
            kinds = ctypes.c_uint64(1 << EV_KEY)
            fcntl.ioctl(self._file, _EVIOCSMASK, struct.pack("IIQ", 0, 8, ctypes.addressof(kinds)))
        except OSError:
            self.close()
            raise

    def fileno(self) -> int:
        return self._file

    def events(self) -> list[RawEvent]:
        data = b""
        with suppress(BlockingIOError):
            while chunk := os.read(self._file, 256 * _EVENT.size):
                data += chunk
        return [RawEvent(s * SECOND + us * US, *rest) for s, us, *rest in _EVENT.iter_unpack(data)]

    def held(self) -> list[int]:
        bits = int.from_bytes(fcntl.ioctl(self._file, _EVIOCGKEY, bytes(_KEY_BYTES)), "little")
        return [code for code in range(bits.bit_length()) if bits >> code & 1]

    def light(self, code: int, on: bool) -> None:
        handset = 1 + (code - _FIRST_BUZZ_KEY) // _KEYS_A_HANDSET
        if lamp := self._lamps.get(str(handset)):
            lamp.write_text(str(int(on)))

    def close(self) -> None:
        os.close(self._file)


class KernelPorts:
    """This finds and opens USB devices. A scan reads only sysfs, since opening one takes 50 ms."""

    def __init__(self, root: Path = Path("/")) -> None:
        self._root = root
        self._found: dict[Address, Path] = {}

    def scan(self) -> Collection[Address]:
        self._found = {}
        twins: Counter[tuple[str, str]] = Counter()
        folders = (event.resolve() for event in self._root.glob("sys/class/input/event*"))
        # Event numbers are used again, but those of their parents give the order of arrival.
        for event in sorted(folders, key=lambda one: (len(one.parent.name), one.parent.name)):
            with suppress(OSError, ValueError):  # it has just been unplugged
                port, name, bus, kinds = (
                    (event.parent / file).read_text(errors="replace").strip()
                    for file in ("phys", "name", "id/bustype", "capabilities/ev")
                )
                if int(bus, 16) == _BUS_USB and int(kinds, 16) >> EV_KEY & 1:
                    self._found[Address(port, name, twins[port, name])] = event
                    twins[port, name] += 1
        return self._found.keys()

    def node(self, address: Address) -> Path:
        return self._root / "dev/input" / self._found[address].name

    def folder(self, address: Address) -> Path:
        return self._found[address].parent

    def open(self, address: Address) -> KernelDevice:
        return KernelDevice(self.node(address), self.folder(address))


def lamps(folder: Path) -> list[Path]:
    return sorted(folder.glob("device/leds/*::buzz[1-4]"))


def polling_interval(folder: Path) -> int:
    """Return how often a device asks to be polled. A host may poll more often, but never less."""
    for parent in folder.parents:
        for endpoint in sorted(parent.glob("ep_8?")):  # those that send to the host
            with suppress(OSError):
                if found := re.match(r"([1-9]\d*)([mu])s", (endpoint / "interval").read_text()):
                    return int(found[1]) * (MS if found[2] == "m" else US)
        if (parent / "bInterfaceNumber").exists():  # those further up are the hubs'
            break
    return UNKNOWN_INTERVAL
