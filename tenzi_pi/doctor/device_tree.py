"""Reads what the running kernel was told at boot, whether by config.txt or by a HAT."""

import os
import re
import struct
from collections.abc import Iterator
from pathlib import Path

from tenzi_pi.install.boards import DEVICE_TREE

_HEADER_CHIPS = re.compile(rb"(brcm,bcm2835|brcm,bcm2711|raspberrypi,rp1)-gpio\0")


def pin_holders(root: Path) -> dict[int, list[str]] | None:
    """Return the enabled devices that each header pin is routed to, or None with no tree to ask."""
    nodes = list(_enabled(root / DEVICE_TREE))
    chips = [node for node in nodes if _HEADER_CHIPS.search(_read(node / "compatible"))]
    if not chips:
        return None
    groups = {handle: node for node in _enabled(chips[0]) for handle in _cells(node / "phandle")}
    holders: dict[int, list[str]] = {}
    for node in nodes:
        for handle in _cells(node / "pinctrl-0"):
            for pin in _pins(groups[handle]) if handle in groups else ():
                holders.setdefault(pin, []).append(node.name)
    return holders


def bus_hertz(bus: int, root: Path) -> int | None:
    told = _cells(root / f"sys/bus/i2c/devices/i2c-{bus}/of_node/clock-frequency")
    return told[0] if told else None


def _enabled(top: Path) -> Iterator[Path]:
    for folder, children, _ in os.walk(top):
        if _read(Path(folder, "status")) in (b"", b"okay\0", b"ok\0"):
            yield Path(folder)
        else:
            children.clear()


def _pins(group: Path) -> Iterator[int]:
    """Yield a pin group's GPIOs. A Pi 5 names them, and older models and overlays number them."""
    for node in _enabled(group):
        if (node / "brcm,pins").exists():  # with both, the driver takes the numbers
            yield from _cells(node / "brcm,pins")
        else:
            yield from map(int, re.findall(rb"gpio(\d+)", _read(node / "pins")))


def _cells(path: Path) -> list[int]:
    data = _read(path)
    return list(struct.unpack_from(f">{len(data) // 4}I", data))


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError:
        return b""
