"""Describes the Pi's 40-pin header, and reads a pin however it is written."""

import re
from typing import Any

from tenzi_pi.config.reader import wrong

# From header pin 1 on: a BCM number, or the power that the pin carries.
HEADER: tuple[int | str, ...] = (
    "3.3 V", "5 V", 2, "5 V", 3, "ground", 4, 14, "ground", 15,
    17, 18, 27, "ground", 22, 23, "3.3 V", 24, 10, "ground",
    9, 25, 11, 8, "ground", 7, 0, 1, 5, "ground",
    6, 12, 13, "ground", 19, 16, 26, 20, "ground", 21,
)  # fmt: skip
RESERVED = {
    0: "the HAT EEPROM's I2C data line",
    1: "the HAT EEPROM's I2C clock",
    2: "the panels' I2C data line (SDA)",
    3: "the panels' I2C clock (SCL)",
}


def header_pin(gpio: int) -> int:
    return HEADER.index(gpio) + 1


def read_pin(value: Any, key: str) -> int:
    """Return the BCM number of a pin that is written like 17, "GPIO17" or "BOARD11"."""
    written = re.fullmatch(r"(gpio|bcm|board|)[ _-]?([0-9]{1,3})", str(value).strip().casefold())
    if not written:
        raise wrong(key, value, 'not a pin; write it like 17, "GPIO17" or "BOARD11"')
    pin: int | str = int(written[2])
    if written[1] == "board":
        if not 1 <= int(pin) <= len(HEADER):
            raise wrong(key, value, "the header's pins go from BOARD1 to BOARD40")
        pin = HEADER[int(pin) - 1]
    fix = "choose a GPIO from 4 to 27"
    if isinstance(pin, str):
        raise wrong(key, value, f"that is a power pin ({pin}); {fix}")
    if pin in RESERVED:
        raise wrong(key, value, f"GPIO {pin} is {RESERVED[pin]}; {fix}")
    if pin not in HEADER:
        raise wrong(key, value, f'no such GPIO; {fix}, or write a header pin like "BOARD11"')
    return pin
