"""Reads and writes the config, which says how a box is wired and how it plays at first."""

import re
from functools import partial
from itertools import product
from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct
from msgspec.structs import asdict, replace

from tenzi_pi.config import reader, toml
from tenzi_pi.config.challenges import deck_with, read_own
from tenzi_pi.config.header import read_pin
from tenzi_pi.config.mqtt import MqttConfig, quoting_no_password, read_mqtt
from tenzi_pi.config.panels import (
    I2C_KEYS,
    MULTIPLEXER_ADDRESSES,
    PanelConfig,
    SpiConfig,
    check_addresses,
    read_panel,
    read_spi,
    spi_pins,
)
from tenzi_pi.config.rules import read_rules, require, rules_table
from tenzi_pi.errors import InputError
from tenzi_pi.game.challenge import Challenge
from tenzi_pi.party.people import WIRED_SEATS, NamedSeat
from tenzi_pi.table.settings import COLOURS, BotCount, Settings, Speed, Volume
from tenzi_pi.ui.languages import languages

MAX_BYTES = 256 * 1024
RPI_GPIO_DEAD_HEAT_US = 2000
PWM_PINS = (12, 13, 18, 19)

# ROLL, TENZI and LED for each seat of the standard build.
STANDARD_PINS = (
    (17, 27, 4), (22, 23, 5), (6, 13, 8), (19, 16, 11),
    (24, 25, None), (12, 7, None), (20, 21, None), (10, 9, None),
)  # fmt: skip
_host = reader.matching(
    r"[\w.-]+|[0-9a-fA-F]*(:[\w.%]*){2,}", 'an address to listen on, like "0.0.0.0", not a URL'
)


class SeatConfig(Struct, frozen=True, kw_only=True):
    name: str = ""
    colour: str = ""
    buttons: Literal["gpio", "usb"] = "gpio"
    roll: int | None = None
    tenzi: int | None = None
    led: int | None = None
    panel: PanelConfig | None = None


class BoxConfig(Struct, frozen=True, kw_only=True):
    pin_factory: Literal["gpiod", "rpi.gpio"] = "gpiod"
    multiplexer: int | None = 0x70
    i2c_khz: Annotated[int, Meta(ge=50, le=400)] = 400
    piezo: int | None = 18
    menu: int | None = 26
    tv: bool = False


class ScoreboardConfig(Struct, frozen=True, kw_only=True):
    enabled: bool = False
    host: str = "127.0.0.1"
    port: Annotated[int, Meta(ge=1024, le=65535)] = 8710
    names: tuple[str, ...] = ()


class _TableConfig(Struct, frozen=True, kw_only=True):
    bots: BotCount = 0
    bot_speed: Speed = "ordinary"
    sound: bool = True
    volume: Volume = "high"
    phones: bool = False
    language: str = "en"


class _ConfigFile(Struct):
    box: Any = {}
    spi: Any = None
    seat: Any = None
    table: Any = {}
    rules: Any = {}
    challenge: Any = []
    scoreboard: Any = {}
    mqtt: Any = None


class Config(Struct, frozen=True, kw_only=True):
    box: BoxConfig
    spi: SpiConfig | None = None
    seats: dict[int, SeatConfig]
    settings: Settings
    scoreboard: ScoreboardConfig
    mqtt: MqttConfig | None = None
    challenges: tuple[Challenge, ...] = ()  # the user's own

    @property
    def usb_seats(self) -> list[int]:
        return [number for number, seat in self.seats.items() if seat.buttons == "usb"]

    @property
    def holds_pins(self) -> bool:
        """Say whether the box needs the GPIO chip. I2C and the piezo have their own drivers."""
        own = (pin for seat in self.seats.values() for pin in (seat.roll, seat.led))
        return any((self.spi, self.box.menu, *own))

    def named_seat(self, number: int) -> NamedSeat | None:
        """Return a seat's regular. A name of the kind that the box gives is nobody's."""
        name, rules = self.seats[number].name, self.settings.rules
        if name.casefold() in COLOURS or re.fullmatch(r"Seat \d", name):
            return None
        return NamedSeat(number, name, rules.levels.get(number), rules.head_start.get(number, 0))

    def plain_name(self, number: int) -> str:
        """Return what a seat goes by while nobody is named at it."""
        seat, others = self.seats[number], [one for n, one in self.seats.items() if n != number]
        if not self.named_seat(number):
            return seat.name
        taken = {word.casefold() for one in others for word in (one.name, one.colour)}
        has_own_colour = seat.colour in COLOURS.keys() - taken
        return seat.colour.capitalize() if has_own_colour else f"Seat {number}"


def load_config(path: Path | None) -> Config:
    """Read the config in a file. With no file, return the standard four-seat build."""
    if path is None:
        return read_config({})
    with reader.naming(path):
        text = toml.read_text(path, MAX_BYTES)
        with quoting_no_password(text):
            return read_config(toml.parse(text), path.parent)


def standard_config(seats: int) -> Config:
    return read_config({"seat": [{}] * seats})


def read_config(document: dict[str, Any], folder: Path | None = None) -> Config:
    file = reader.build(_ConfigFile, document, "")
    address = reader.address(MULTIPLEXER_ADDRESSES, "from 0x70 to 0x77, or false for none")
    box = reader.build(
        BoxConfig,
        file.box,
        "box.",
        multiplexer=reader.or_false(address),
        piezo=reader.or_false(_pwm_pin),
        menu=reader.or_false(read_pin),
    )
    tables = [{}] * 4 if file.seat is None else file.seat
    if not reader.listed(tables, "seat", WIRED_SEATS, "[[seat]] above each seat's keys"):
        raise InputError("seat = []: a box needs at least one [[seat]]")
    seats = {number: _seat(table, number, box) for number, table in enumerate(tables, 1)}
    seats = _share_out_colours(seats)
    panels = {number: seat.panel for number, seat in seats.items() if seat.panel}
    spi = read_spi(file.spi, panels)
    written = [reader.keys(table) for table in (file.box, *tables)]
    box, seats = _share_out_pins(box, seats, written, spi_pins(spi, panels))
    check_addresses(panels)
    _check_names(seats)

    everyone = range(1, WIRED_SEATS + 1)
    challenges = read_own(file.challenge, folder)
    deck = deck_with(challenges)
    rules = read_rules(file.rules, everyone, deck)
    require(rules, deck, list(seats), rules.teamed or everyone, *(everyone[:n] for n in everyone))
    if box.pin_factory == "rpi.gpio" and "dead_heat_us" not in reader.keys(file.rules):
        rules = replace(rules, dead_heat_us=RPI_GPIO_DEAD_HEAT_US)
    language = partial(reader.one_of, words=list(languages()))
    table = reader.build(_TableConfig, file.table, "table.", language=language)
    return Config(
        box=box,
        spi=spi,
        seats=seats,
        challenges=challenges,
        settings=Settings(rules=rules, **asdict(table)),
        scoreboard=reader.build(ScoreboardConfig, file.scoreboard, "scoreboard.", host=_host),
        mqtt=None if file.mqtt is None else read_mqtt(file.mqtt, folder or Path()),
    )


def write_config(config: Config) -> str:
    """Return TOML that spells out every setting, and reads back as the same config."""
    document = {
        "box": _spelled(config.box),
        "spi": config.spi,
        "seat": [_spelled(seat) for seat in config.seats.values()],
        "table": {key: getattr(config.settings, key) for key in _TableConfig.__struct_fields__},
        "rules": rules_table(config.settings.rules),
        "challenge": config.challenges or None,
        "scoreboard": config.scoreboard,
        "mqtt": config.mqtt and _spelled(config.mqtt),
    }
    in_hex = r"(?m)^(multiplexer|address) = (\d+)"
    return re.sub(in_hex, lambda found: f"{found[1]} = 0x{int(found[2]):02X}", toml.write(document))


def _spelled(value: Any) -> Any:
    """Return a part as a config has it: false for None, and no key that its wiring rules out."""
    if not isinstance(value, Struct):
        return False if value is None else value
    unused: tuple[str, ...] = ()
    if isinstance(value, SeatConfig):
        unused = ("roll", "tenzi") if value.buttons == "usb" else ("buttons",)
    elif isinstance(value, PanelConfig):
        unused = ("cs",) if value.cs is None else I2C_KEYS
    return {key: _spelled(entry) for key, entry in asdict(value).items() if key not in unused}


def _pwm_pin(value: Any, key: str) -> int:
    if (pin := read_pin(value, key)) not in PWM_PINS:
        raise reader.wrong(key, value, f"a piezo needs hardware PWM: one of GPIO {PWM_PINS}")
    return pin


def _colour(value: Any, key: str) -> str:
    word = str(value).strip().casefold()
    if word not in COLOURS and not re.fullmatch("#[0-9a-f]{6}", word):
        fix = f'not a colour; {reader.nearest(word, COLOURS)} (or write one like "#00c8c8")'
        raise reader.wrong(key, value, fix)
    return word


def _seat(table: Any, number: int, box: BoxConfig) -> SeatConfig:
    def panel(value: Any, key: str) -> PanelConfig:
        return read_panel(value, key, number, box.multiplexer)

    seat = reader.build(
        SeatConfig,
        table,
        f"seat {number}: ",
        name=reader.name,
        colour=_colour,
        roll=read_pin,
        tenzi=read_pin,
        led=reader.or_false(read_pin),
        panel=reader.or_false(panel),
    )
    roll, tenzi, led = STANDARD_PINS[number - 1]
    standard: dict[str, Any] = {"panel": panel({}, "")}
    if seat.buttons == "gpio":
        standard |= {"roll": roll, "tenzi": tenzi, "led": led}
    elif pin := seat.roll or seat.tenzi:
        key = f"seat {number}: {'roll' if seat.roll else 'tenzi'}"
        raise reader.wrong(key, pin, 'buttons = "usb" needs no pin; remove one or the other')
    return replace(seat, **{key: standard[key] for key in standard.keys() - reader.keys(table)})


def _share_out_colours(seats: dict[int, SeatConfig]) -> dict[int, SeatConfig]:
    """Give each seat a colour and a name. It keeps its usual colour unless another took that."""
    standard = dict(enumerate(COLOURS, 1))
    asked = {seat.colour for seat in seats.values()}
    kept = {standard[number] for number, seat in seats.items() if not seat.colour}
    spare = (colour for colour in COLOURS if colour not in asked | kept)
    named = {}
    for number, seat in seats.items():
        colour = seat.colour or (next(spare) if standard[number] in asked else standard[number])
        name = seat.name or (colour.capitalize() if colour in COLOURS else f"Seat {number}")
        named[number] = replace(seat, colour=colour, name=name)
    return named


def _share_out_pins(
    box: BoxConfig, seats: dict[int, SeatConfig], written: list[set[str]], spi: dict[str, int]
) -> tuple[BoxConfig, dict[int, SeatConfig]]:
    """Refuse a pin used twice. An optional part that nobody asked for gives its pin up."""
    parts: dict[int, Any] = {0: box, **seats}
    uses = [(0, "piezo"), (0, "menu"), *product(seats, ("roll", "tenzi", "led"))]
    optional = [(n, key) for n, key in uses if key not in ("roll", "tenzi", *written[n])]
    users: dict[int, str] = {}

    def claim(label: str, pin: int) -> None:
        if pin in users:
            raise InputError(
                f"{label} = {pin}: GPIO {pin} is used twice, here and by "
                f"{users[pin].replace(':', '')}; give one of them another pin"
            )
        users[pin] = label

    for label, pin in spi.items():
        claim(label, pin)
    for number, key in sorted(uses, key=lambda use: use in optional):
        pin = getattr(parts[number], key)
        label = f"seat {number}: {key}" if number else f"box.{key}"
        if pin in users and (number, key) in optional:
            parts[number] = replace(parts[number], **{key: None})
        elif pin is not None:
            claim(label if key in written[number] else f"{label} (by default)", pin)
    return parts.pop(0), parts


def _check_names(seats: dict[int, SeatConfig]) -> None:
    first: dict[str, int] = {}
    for number, seat in seats.items():
        if first.setdefault(seat.name, number) != number:
            fix = f"seat {first[seat.name]} has it too, and history goes by name; change one"
            raise reader.wrong(f"seat {number}: name", seat.name, fix)
