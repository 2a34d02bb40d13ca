"""Reads each seat's panel, on I2C or SPI, and the lines that SPI panels share."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from tenzi_pi.config import reader
from tenzi_pi.config.header import read_pin
from tenzi_pi.errors import InputError

PANEL_ADDRESSES = (0x3C, 0x3D)
MULTIPLEXER_ADDRESSES = range(0x70, 0x78)
SPI_BUS = -1  # its place among the I2C buses' numbers
MOSI, SCLK = 10, 11

I2C_KEYS = ("bus", "address", "channel")
_ONLY_SIZE = {"width": "128", "height": "64", "size": "128x64"}
_TOO_SMALL = (
    "a panel must be 128×64, because a name and two rows of dice take all 64 lines, and a 128×32 "
    "panel has half of them; fit a 128×64 panel"
)

Controller = Literal["auto", "ssd1306", "ssd1309", "sh1106"]


class PanelConfig(Struct, frozen=True, kw_only=True):
    controller: Controller = "auto"
    bus: Annotated[int, Meta(ge=0, le=255)] = 1
    address: int = 0x3C
    channel: int | None = None
    cs: int | None = None  # the chip select, which makes it an SPI panel
    rotate: Literal[0, 180] = 0


class SpiConfig(Struct, frozen=True, kw_only=True):
    dc: int = 25
    reset: int = 24
    mhz: Annotated[int, Meta(ge=1, le=10)] = 8


def read_panel(table: Any, key: str, seat: int, multiplexer: int | None) -> PanelConfig:
    def channel(value: Any, key: str) -> int:
        if multiplexer is None:
            raise reader.wrong(key, value, "box.multiplexer is false; remove one or the other")
        return int(reader.convert(value, key, Annotated[int, Meta(ge=0, le=7)]))

    table = _without_size(table, key)
    address = reader.address(PANEL_ADDRESSES, "0x3C or 0x3D, which boards print as 0x78 and 0x7A")
    given = reader.build(
        PanelConfig,
        table,
        f"{key}.",
        address=address,
        channel=reader.or_false(channel),
        cs=read_pin,
    )
    written = reader.keys(table)
    if given.cs is not None:
        for name, value in table.items():
            if name.strip().casefold() in I2C_KEYS:
                fix = "that is for I2C, and cs makes this an SPI panel; remove one or the other"
                raise reader.wrong(f"{key}.{name}", value, fix)
        return replace(given, bus=SPI_BUS)
    if multiplexer is not None:
        return given if "channel" in written else replace(given, channel=seat - 1)
    second = "address" not in written and seat == 2 and given.bus == 1
    return replace(given, address=PANEL_ADDRESSES[1]) if second else given


def read_spi(table: Any, panels: Mapping[int, PanelConfig]) -> SpiConfig | None:
    if any(panel.cs is not None for panel in panels.values()):
        table = {} if table is None else table
        return reader.build(SpiConfig, table, "spi.", dc=read_pin, reset=read_pin)
    if table is not None:
        fix = "no panel is on SPI; give a seat its chip select, like panel = { cs = 7 }"
        raise reader.wrong("spi", table, fix)
    return None


def spi_pins(spi: SpiConfig | None, panels: Mapping[int, PanelConfig]) -> dict[str, int]:
    """Return the pins that SPI panels use, each under the name that an error gives it."""
    if spi is None:
        return {}
    selects = {f"seat {n}: panel.cs": one.cs for n, one in panels.items() if one.cs is not None}
    shared = {"spi.dc": spi.dc, "spi.reset": spi.reset}
    return {"SPI's MOSI": MOSI, "SPI's SCLK": SCLK} | shared | selects


def check_addresses(panels: Mapping[int, PanelConfig]) -> None:
    on_i2c = [(number, panel) for number, panel in panels.items() if panel.cs is None]
    for index, (number, panel) in enumerate(on_i2c):
        for earlier, other in on_i2c[:index]:
            apart = None not in (panel.channel, other.channel) and panel.channel != other.channel
            if (panel.bus, panel.address) == (other.bus, other.address) and not apart:
                raise InputError(
                    f"seat {number}: panel address 0x{panel.address:02X} on bus {panel.bus} would "
                    f"answer together with seat {earlier}'s; give it another channel or address, "
                    "or set panel = false. With no [[seat]] tables a box has four seats"
                )


def _without_size(table: Any, key: str) -> Any:
    """Remove a panel's size, which other libraries ask for. Any but 128 by 64 is refused."""
    if not isinstance(table, dict):
        return table
    for name, value in table.items():
        said = re.sub(r"\s*[x×*]\s*", "x", str(value).strip().casefold())
        if "128x32" in said or said != _ONLY_SIZE.get(name.strip().casefold(), said):
            raise reader.wrong(f"{key}.{name}", value, _TOO_SMALL)
    return {name: v for name, v in table.items() if name.strip().casefold() not in _ONLY_SIZE}
