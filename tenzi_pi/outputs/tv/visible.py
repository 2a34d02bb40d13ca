"""Finds how much of the framebuffer a screen shows."""

import re
from contextlib import suppress
from pathlib import Path

FOLDER = "sys/class/graphics/fb0"


def visible_size(width: int, height: int, root: Path) -> tuple[int, int]:
    """Return the size of the top left part that every screen shows, of a framebuffer this large.

    A framebuffer keeps the size of its first screen. The kernel gives a later screen the first of
    its modes that fits, and scales nothing.
    """
    sizes = [(width, height)]
    with suppress(OSError):  # the driver is going away
        for modes in (root / FOLDER).glob("device/drm/card*/card*/modes"):
            if modes.with_name("enabled").read_text() == "enabled\n":
                listed = [
                    (int(w), int(h)) for w, h in re.findall(r"(\d+)x(\d+)", modes.read_text())
                ]
                sizes += [(w, h) for w, h in listed if w <= width and h <= height][:1]
    return min(w for w, _ in sizes), min(h for _, h in sizes)


def is_connected(root: Path) -> bool:
    """Say whether a screen is plugged in. A Pi may have a framebuffer without one."""
    with suppress(OSError):  # the driver is going away
        for status in (root / FOLDER).glob("device/drm/card*/card*/status"):
            # That connector writes to memory, and may say that it is connected.
            if "Writeback" not in status.parent.name and status.read_text() == "connected\n":
                return True
    return False
