"""Writes what the finder found as a config, with only what differs from the defaults."""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import Any

import tomlkit

from tenzi_pi.config.editing import with_seats
from tenzi_pi.config.files import CONFIG_NAME, ConfigFiles, check_files
from tenzi_pi.config.panels import PanelConfig, read_panel
from tenzi_pi.config.schema import STANDARD_PINS, BoxConfig, Config, read_config
from tenzi_pi.errors import InputError
from tenzi_pi.setup.questions import FoundSeat
from tenzi_pi.setup.survey import Survey

_HEADING = """\
# The box wrote this file when it found its parts. You may edit it: see docs/configuration.md.
# Each [[seat]] is one seat, and pins are GPIO numbers. A key that is left out has its
# standard value, which `tenzi-pi check` prints.
"""


def valid_config(files: ConfigFiles) -> Config | None:
    with suppress(InputError):
        return check_files(files) if CONFIG_NAME in files else None
    return None


def found_config(
    seats: Sequence[FoundSeat], survey: Survey, free: Collection[int], old: ConfigFiles
) -> ConfigFiles:
    """Return the old files with this wiring, or else new ones. Raises InputError if that fails."""
    if not (config := valid_config(old)):
        old = old | {CONFIG_NAME: _HEADING}  # its challenges stay, unless they are what is broken
        old = old if valid_config(old) else {CONFIG_NAME: _HEADING}
        config = read_config({})
    spare = set(free).difference(*(seat[:2] for seat in seats))
    has_channels = any(seat.panel and seat.panel.channel is not None for seat in seats)
    multiplexer = survey.multiplexer if has_channels else None
    standard = BoxConfig()
    box = {"multiplexer": _unless(standard.multiplexer, multiplexer, in_hex=True)}
    for part in ("piezo", "menu"):
        pin = getattr(config.box, part)
        box[part] = _unless(getattr(standard, part), pin if pin in spare else None)
        spare.discard(pin)
    box |= {"tv": True} if survey.tv else {}
    changes = [
        _buttons(number, seat, config, spare)
        | {"panel": _panel(number, seat.panel, multiplexer, config)}
        for number, seat in enumerate(seats, 1)
    ]
    text = _without_spi(old[CONFIG_NAME])
    files = old | {CONFIG_NAME: with_seats(text, changes, box)}
    if not valid_config(files):  # an old seat may bear the name that a new one's colour gives it
        for number, seat in enumerate(changes, 1):
            seat |= {} if number in config.seats else {"name": f"Seat {number}"}
        files = old | {CONFIG_NAME: with_seats(text, changes, box)}
        check_files(files)
    if text == _HEADING:  # tomlkit leaves no empty line between the tables that it adds
        files[CONFIG_NAME] = re.sub(r"\n+\[", "\n\n[", files[CONFIG_NAME])
    return files


def _unless(default: int | None, value: int | None, in_hex: bool = False) -> Any:
    """Return a value as a config has it, or None if it need not be written."""
    if value == default:
        return None
    if value is None:
        return False
    return tomlkit.value(f"0x{value:02X}") if in_hex else value


def _buttons(number: int, seat: FoundSeat, old: Config, spare: set[int]) -> dict[str, Any]:
    """Return a seat's keys for its buttons and its LED, whose pin is then no longer spare."""
    if not (isinstance(seat.roll, int) and isinstance(seat.tenzi, int)):
        was = old.seats.get(number)
        led = was.led if was and was.buttons == "usb" and was.led in spare else None
        spare.difference_update([led])
        return {"buttons": "usb", "roll": None, "tenzi": None, "led": led}
    # An LED cannot be found without driving its pin, so one is assumed only beside known buttons.
    known = [*((one.roll, one.tenzi, one.led) for one in old.seats.values()), *STANDARD_PINS]
    led = next((led for *pair, led in known if set(pair) == set(seat[:2])), None)
    found = (seat.roll, seat.tenzi, led if led in spare else None)
    spare.difference_update(found)
    values = map(_unless, STANDARD_PINS[number - 1], found)
    return {"buttons": None, **dict(zip(("roll", "tenzi", "led"), values, strict=True))}


def _panel(number: int, panel: PanelConfig | None, multiplexer: int | None, old: Config) -> Any:
    if panel is None:
        return False
    standard, place = read_panel({}, "", number, multiplexer), (panel.address, panel.channel)
    before = (seat.panel for seat in old.seats.values() if seat.panel and seat.panel.bus == 1)
    rotate = next((one.rotate for one in before if (one.address, one.channel) == place), 0)
    keys = {
        "controller": None if panel.controller == "auto" else panel.controller,
        "address": _unless(standard.address, panel.address, in_hex=True),
        "channel": _unless(standard.channel, panel.channel),
        "rotate": rotate or None,
    }
    is_standard = all(value is None for value in keys.values())
    return None if is_standard else keys | {"bus": None, "cs": None}


def _without_spi(text: str) -> str:
    document = tomlkit.parse(text)
    for key in [key for key in document if key.strip().casefold() == "spi"]:
        del document[key]
    return tomlkit.dumps(document)
