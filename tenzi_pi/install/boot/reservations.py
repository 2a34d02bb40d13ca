"""Works out which header pins each line of config.txt reserves, on one board."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tenzi_pi.install.boards import PI5
from tenzi_pi.install.boot.config_txt import Boot, BootSetting, Line, Overlay, as_number
from tenzi_pi.install.boot.overlays import I2S_PINS, SPI0_PINS, SPI_DEVICE, Kind, kind_of

_GPIOS = range(28)
_SERIAL_PORT = Kind("the serial port", (14, 15))
# Settings outside any overlay that take pins while they are on.
_SWITCHES = {
    "spi": Kind("SPI", SPI0_PINS),
    "i2s": Kind("I2S sound", I2S_PINS),
    "enable_uart": _SERIAL_PORT,
    "enable_jtag_gpio": Kind("JTAG", range(22, 28)),
}
_PI5_SWITCHES = {"uart0": _SERIAL_PORT, "uart0_console": _SERIAL_PORT}


class Reservation(NamedTuple):
    """The header pins that one line of config.txt takes."""

    line: Line
    kind: Kind
    pins: frozenset[int]
    overlay: Overlay | None = None


def reservations(boot: Boot) -> list[Reservation]:
    return [*(_of_overlay(boot, overlay) for overlay in boot.overlays), *_of_settings(boot)]


def numbers(boot: Boot, overlay: Overlay | None = None) -> dict[str, int | None]:
    return {name: as_number(setting.value) for name, setting in boot.final(overlay).items()}


def _of_overlay(boot: Boot, overlay: Overlay) -> Reservation:
    kind = kind_of(overlay.name, boot.board)
    given = {name: value for name, value in numbers(boot, overlay).items() if kind.takes(name)}
    pins = set(kind.pins)
    for name in given:
        if name.startswith("pins_"):
            pins = set(map(int, re.findall("[0-9]+", name)))
        elif kind.what == SPI_DEVICE and re.match("spi[1-9]", name):
            # That bus's own overlay reserves its pins.
            pins, kind = pins - set(SPI0_PINS), kind._replace(relies_on="")
    if given.get("ctsrts") or given.get("rs485"):
        pins |= {pin + 2 for pin in pins}
    if given.get("no_miso"):
        pins.discard(9)
    if given.get("bus"):
        kind = kind._replace(bus=given["bus"])
    moved = (given.get(name, default) for name, default in kind.movable.items())
    pins |= {pin for pin in moved if pin is not None}
    return Reservation(overlay.line, kind, frozenset(pins), overlay)


def _of_settings(boot: Boot) -> Iterator[Reservation]:
    switches = _SWITCHES | (_PI5_SWITCHES if boot.board.section == PI5.section else {})
    for name, setting in boot.final().items():
        value = as_number(setting.value)
        if name in switches and value:
            yield Reservation(setting.line, switches[name], frozenset(switches[name].pins))
        elif name in ("act_led_gpio", "pwr_led_gpio") and value is not None:
            yield Reservation(setting.line, Kind("a status LED"), frozenset({value}))
    # An input reserves nothing: the daemon sets its own pulls.
    driven: dict[int, BootSetting] = {}
    for setting in boot.gpio_lines:
        for mode in re.findall(r"\b(?:ip|op|a\d)\b", setting.value.lower()):
            for pin in _listed_pins(setting.name):
                driven.pop(pin, None)
                if mode != "ip":
                    driven[pin] = setting
    for setting in dict.fromkeys(driven.values()):
        pins = frozenset(pin for pin in driven if driven[pin] == setting)
        yield Reservation(setting.line, Kind("a pin setting"), pins)


def _listed_pins(listed: str) -> list[int]:
    """Return the GPIOs in a list such as 3-4,6."""
    spans = [(int(a), int(b or a)) for a, b in re.findall(r"([0-9]+)(?:-([0-9]+))?", listed)]
    return [pin for pin in _GPIOS if any(first <= pin <= last for first, last in spans)]
