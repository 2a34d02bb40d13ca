"""Checks that the SPI bus is there and may be opened, and that a Pi 5's kernel can drive it."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime

from tenzi_pi.doctor.checks import Check, Pi, check_access
from tenzi_pi.install.boards import PI5, this_board

# Until then, the Pi 5's driver could end a write before its last bits had gone out. The fix went
# into several series of kernel, so only a date can tell, and not a release number.
_FIXED_ON = date(2025, 2, 4)
# A kernel that knows the Pi 5 and claims an earlier year has a made-up date, such as 1970.
_FIRST_YEAR = 2023
_UPGRADE = "run `sudo apt update && sudo apt full-upgrade`, and reboot"


def check_spi(pi: Pi, remedy: str) -> Iterator[Check]:
    if (board := this_board(pi.root)) and board.name == PI5.name:
        yield from _check_kernel(pi)
    node = pi.root / "dev/spidev0.0"
    if not node.exists():
        yield Check("FAIL", "SPI: there is no /dev/spidev0.0", remedy)
    else:
        yield check_access("SPI", node, os.W_OK, "spi")
        fix = "`tenzi-pi selftest` draws on each, so that you can see which work"
        yield Check("note", "SPI: its panels cannot be read, so they were not checked", fix)


def _check_kernel(pi: Pi) -> Iterator[Check]:
    """Name a kernel that is too old. A later build may be of old source, so none is called good."""
    needs = f"SPI: a Pi 5 needs a kernel from {_FIXED_ON} or later"
    built = _build_date(pi)
    if not built or built.year < _FIRST_YEAR:
        fix = f"if a panel is dark or has noise in it, {_UPGRADE}"
        yield Check("note", f"{needs}, and this one's date is not known", fix)
    elif built < _FIXED_ON:
        yield Check("FAIL", f"{needs}, and this one is too old, from {built}", _UPGRADE)


def _build_date(pi: Pi) -> date | None:
    """Read the date that `uname -v` prints, in Debian's form or in the kernel's own."""
    with suppress(OSError, ValueError):
        version = (pi.root / "proc/sys/kernel/version").read_text()
        if found := re.search(r"\((\d{4}-\d\d-\d\d)\)", version):
            return date.fromisoformat(found[1])
        if found := re.search(r"(\w{3}) +(\d+) \d\d:\d\d:\d\d \S+ (\d{4})", version):
            return datetime.strptime(" ".join(found.groups()), "%b %d %Y").date()
    return None
