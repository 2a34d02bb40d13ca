"""Checks that the SPI bus is there, and may be opened."""

import os
from collections.abc import Iterator

from tenzi_pi.doctor.checks import Check, Pi, check_access


def check_spi(pi: Pi, remedy: str) -> Iterator[Check]:
    node = pi.root / "dev/spidev0.0"
    if not node.exists():
        yield Check("FAIL", "SPI: there is no /dev/spidev0.0", remedy)
    else:
        yield check_access("SPI", node, os.W_OK, "spi")
        fix = "`tenzi-pi selftest` draws on each, so that you can see which work"
        yield Check("note", "SPI: its panels cannot be read, so they were not checked", fix)
