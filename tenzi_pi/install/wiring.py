"""Writes a config's wiring as Markdown tables, which read well in a terminal and in the guide."""

from collections.abc import Sequence

from rich.cells import cell_len

from tenzi_pi.config.header import HEADER, header_pin
from tenzi_pi.config.panels import MOSI, SCLK, PanelConfig
from tenzi_pi.config.schema import Config
from tenzi_pi.install.boards import BOARDS
from tenzi_pi.install.boot.edit import boot_lines
from tenzi_pi.install.pins import (
    SCL,
    SDA,
    controller_pins,
    has_multiplexer,
    panels_by_bus,
    plan_buses,
    uses_header,
)


def place(panel: PanelConfig) -> str:
    if panel.cs is not None:
        return f"SPI, CS on {_pin(panel.cs)}"
    channel = "" if panel.channel is None else f" on channel {panel.channel}"
    bus = "" if panel.bus == 1 else f" of bus {panel.bus}"
    return f"0x{panel.address:02X}{channel}{bus}"


def wiring(config: Config) -> str:
    box = config.box
    seats = [
        (
            f"{number} {seat.name}",
            *("USB" if pin is None else _pin(pin) for pin in (seat.roll, seat.tenzi)),
            _pin(seat.led),
            place(seat.panel) if seat.panel else "television" if box.tv else "none",
        )
        for number, seat in config.seats.items()
    ]
    buses, shared = panels_by_bus(config), []
    if 1 in buses:
        parts = _on_bus(config, 1)
        shared += [("SDA", _pin(SDA), f"SDA of {parts}"), ("SCL", _pin(SCL), f"SCL of {parts}")]
    if config.spi:
        shared += [
            ("MOSI", _pin(MOSI), "SDA, DIN or D1 of every SPI panel"),
            ("SCLK", _pin(SCLK), "SCL, CLK or D0 of every SPI panel"),
            ("DC", _pin(config.spi.dc), "DC of every SPI panel"),
            ("Reset", _pin(config.spi.reset), "RES of every SPI panel"),
        ]
    if buses or config.spi:
        multiplexers = sum(has_multiplexer(config, bus) for bus in buses)
        also = {0: "", 1: ", and the multiplexer"}.get(multiplexers, ", and each multiplexer")
        shared.append(("3.3 V", _power("3.3 V"), f"every panel{also}"))
    shared += [
        ("Ground", _power("ground"), "every part"),
        ("Piezo", _pin(box.piezo), "220 Ω, the piezo, ground"),
        ("MENU", _pin(box.menu), "the button, ground"),
    ]
    table, plugs = _table(("Seat", "ROLL", "TENZI", "LED", "Panel"), seats), []
    if config.usb_seats:
        plugs.append("Plug USB buttons into any port. The box asks for each one when it starts.")
    if box.tv:
        plugs.append("Plug the television into HDMI. It shows every seat.")
    if not uses_header(config):
        return "\n\n".join([table, *plugs, "Nothing goes on the header."]) + "\n"
    paragraphs = [
        "Pins are GPIO (BCM) numbers, with the header pin in brackets. A button joins its pin\n"
        "to ground, and an LED goes from its pin through 330 Ω to ground.",
        table,
        *plugs,
        _table(("Shared", "Pin", "Goes to"), [row for row in shared if row[1] != "none"]),
        *(paragraph for bus in buses if bus != 1 for paragraph in _further_bus(config, bus)),
        "The installer adds this to /boot/firmware/config.txt:",
        "\n".join(["```ini", *boot_lines(config), "```"]),
    ]
    return "\n\n".join(paragraphs) + "\n"


def _on_bus(config: Config, bus: int) -> str:
    buses = panels_by_bus(config)
    parts = [f"seat {seat}'s panel" for seat, panel in buses[bus].items() if panel.channel is None]
    if has_multiplexer(config, bus):
        which = "the" if bus == 1 else "its own"
        parts.append(f"{which} multiplexer, at 0x{config.box.multiplexer:02X}")
    elif len(buses) == 1 and not config.spi:
        return "every panel"
    return " and ".join(parts)


def _further_bus(config: Config, number: int) -> list[str]:
    rows = []
    for board in BOARDS:
        if bus := plan_buses(config, board).get(number):
            driver = "a controller"
            if bus.in_software:
                pairs = [f"{sda} and {scl}" for sda, scl in controller_pins(number, board)]
                driver = "software, which is slower"
                driver += f"; a controller needs GPIO {', or '.join(pairs)} free" if pairs else ""
            rows.append((board.name, _pin(bus.sda), _pin(bus.scl), driver))
        else:
            rows.append((board.name, "none", "none", "nothing that the installer can set up"))
    return [
        f"Bus {number} goes to {_on_bus(config, number)}.\n"
        "Give its SDA and SCL a 4.7 kΩ pull-up each. If config.txt already makes this bus, the\n"
        "installer keeps that line, and its pins count instead of these.",
        _table((f"Bus {number} on", "SDA", "SCL", "Driven by"), rows),
    ]


def _pin(gpio: int | None) -> str:
    return "none" if gpio is None else f"{gpio} ({header_pin(gpio)})"


def _power(rail: str) -> str:
    return f"({', '.join(str(pin) for pin, use in enumerate(HEADER, 1) if use == rail)})"


def _table(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    cells = [[cell.replace("|", r"\|") for cell in row] for row in (headings, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    padded = (
        [cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)]
        for row in cells
    )
    return "\n".join(f"| {' | '.join(row)} |" for row in padded)
