"""Draws the guide's pictures from the code's own pin map: `python hardware/draw.py`."""

# schemdraw leaves some of its constructors unannotated.
# mypy: allow-untyped-calls

from itertools import pairwise
from pathlib import Path
from typing import Any

import schemdraw
from schemdraw import elements as elm

from tenzi_pi.config.header import HEADER, header_pin
from tenzi_pi.config.schema import standard_config
from tenzi_pi.install.pins import SCL, SDA, pin_uses
from tenzi_pi.table.settings import COLOURS

CONFIG = standard_config(8)
_POWER_COLOURS = {"3.3 V": "#ffb066", "5 V": "#d9534f", "ground": "#333333"}
_SHARED, _UNUSED = "#7fd4d4", "#dddddd"

Point = tuple[float, float]


def header() -> schemdraw.Drawing:
    uses = pin_uses(CONFIG) | {SDA: "SDA", SCL: "SCL"}
    colours = {
        pin: COLOURS[seat.colour]
        for seat in CONFIG.seats.values()
        for pin in (seat.roll, seat.tenzi, seat.led)
    }
    drawing = _drawing()
    _text(drawing, (0, 1.6), "Seen from above, the SD card's end at the top")
    _text(drawing, (0, 1.0), "and the board's edge on the right")
    for index, pin in enumerate(HEADER):
        side, y = (1 if index % 2 else -1), -0.8 * (index // 2)
        if isinstance(pin, str):
            fill, name = _POWER_COLOURS[pin], pin
            use = {"5 V": "button lamps only", "3.3 V": "panels, multiplexer"}.get(pin, "")
        else:
            fill = colours.get(pin, _SHARED) if pin in uses else _UNUSED
            name, use = f"GPIO {pin}", uses.get(pin, "").removeprefix("the ")
        drawing.add(elm.Dot(radius=0.33, lw=0.8).at((0.42 * side, y)).fill(fill).zorder(1))
        ink = "white" if pin == "ground" else "black"
        _text(drawing, (0.42 * side, y), str(index + 1), color=ink)
        align = "left" if side > 0 else "right"
        _text(drawing, (1.0 * side, y), name, halign=align, color="#555555")
        _text(drawing, (2.9 * side, y), use, halign=align)
    return drawing


def schematic() -> schemdraw.Drawing:
    """Seat 1 and the shared parts of the standard build."""
    seat, box = CONFIG.seats[1], CONFIG.box
    drawing = _drawing()
    rows = {
        0: f"3.3 V ({HEADER.index('3.3 V') + 1})",
        -1: _named(SDA),
        -2: _named(SCL),
        -3: f"Ground ({HEADER.index('ground') + 1})",
        -7: _named(seat.roll),
        -9: _named(seat.tenzi),
        -11: _named(seat.led),
        -13: _named(box.menu),
        -15: _named(box.piezo),
    }
    _block(drawing, -3.6, 0, -15.6, "Raspberry Pi", right=rows)
    inputs = {0: "VIN", -1: "SDA", -2: "SCL", -3: "GND", -4: "A0, A1, A2"}
    _block(drawing, 3, 7.5, -4.6, "TCA9548A", left=inputs, right={-1: "SD0", -2: "SC0"})
    pins = {0: "VCC", -1: "SDA", -2: "SCL", -3: "GND"}
    _block(drawing, 13.5, 16.5, -3.6, "Seat 1's panel", left=pins)
    for y in range(0, -4, -1):
        _wire(drawing, (0, y), (3, y))
    _wire(drawing, (1.5, -3), (1.5, -4), (3, -4))
    _wire(drawing, (1.5, 0), (1.5, 2.6), (12.5, 2.6), (12.5, 0), (13.5, 0))
    _wire(drawing, (13.5, -3), (12.5, -3), (12.5, -4))
    for x, y in ((9, -1), (11, -2)):
        _wire(drawing, (7.5, y), (13.5, y))
        drawing.add(elm.Resistor().endpoints((x, 2.6), (x, 0)).idot().label("4.7 kΩ"))
        _wire(drawing, (x, 0), (x, y))
        drawing.add(elm.Dot().at((x, y)))
    for point in ((1.5, 0), (1.5, -3), (1.5, -4)):
        drawing.add(elm.Dot().at(point))
    for point in ((1.5, -4), (12.5, -4), (10, -15)):
        drawing.add(elm.Ground().at(point).theta(0))

    for y, name in ((-7, "seat 1's ROLL"), (-9, "seat 1's TENZI"), (-13, "MENU")):
        _wire(drawing, (0, y), (6, y))
        drawing.add(elm.Button().endpoints((6, y), (10, y)).dot().label(name))
    for y in (-7, -9):
        drawing.add(elm.Dot().at((1, y)))
        _wire(drawing, (1, y), (1, y + 0.7))
        drawing.add(elm.Resistor().endpoints((1, y + 0.7), (3.6, y + 0.7)).dot(open=True))
        _text(drawing, (2.3, y + 1.25), "4.7 kΩ")
        _text(drawing, (3.9, y + 0.7), "3.3 V", halign="left")
    drawing.add(elm.Resistor().endpoints((0, -11), (6, -11)).label("330 Ω"))
    drawing.add(elm.LED().endpoints((6, -11), (10, -11)).dot())
    _text(drawing, (6.3, -10.6), "seat 1's LED")
    drawing.add(elm.Resistor().endpoints((0, -15), (6, -15)).label("220 Ω"))
    drawing.add(elm.Crystal().endpoints((6, -15), (10, -15)).dot().label("passive piezo"))
    _wire(drawing, (10, -7), (10, -15))
    note = "The other seats are alike,\neach on its own pins.\nHeader pins are in brackets."
    _text(drawing, (11, -10), note, halign="left")
    return drawing


def lamp() -> schemdraw.Drawing:
    """A lit arcade button as seat 1's TENZI, with its lamp in place of the seat's LED."""
    seat = CONFIG.seats[1]
    drawing = _drawing()
    rows = {
        0: f"5 V ({HEADER.index('5 V') + 1})",
        -5: _named(seat.led),
        -8: _named(seat.tenzi),
        -10: f"Ground ({HEADER.index('ground') + 1})",
    }
    _block(drawing, -3.6, 0, -10.6, "Raspberry Pi", right=rows)
    _wire(drawing, (0, 0), (7, 0))
    drawing.add(elm.Lamp2().endpoints((7, 0), (7, -3.5)))
    _text(drawing, (7.8, -1.75), "the button's 5 V lamp,\nwith its + at the top", halign="left")
    transistor = drawing.add(elm.BjtNpn(circle=True).theta(0).anchor("collector").at((7, -4.3)))
    _wire(drawing, (7, -3.5), (7, -4.3))
    drawing.add(elm.Resistor().endpoints((0, -5), (4, -5)).label("1 kΩ"))
    _wire(drawing, (4, -5), transistor.base)
    _text(drawing, (7.8, -5), "NPN transistor,\nsuch as a BC337", halign="left")
    for at, leg in (((6.6, -4), "C"), ((5.6, -4.7), "B"), ((6.6, -6), "E")):
        _text(drawing, at, leg, color="#555555")
    _wire(drawing, transistor.emitter, (7, -10), (0, -10))
    _wire(drawing, (0, -8), (1.5, -8))
    drawing.add(elm.Button().endpoints((1.5, -8), (7, -8)).dot().label("the button's switch"))
    _text(drawing, (3.3, -8.5), "NO", color="#555555")
    _text(drawing, (5.2, -8.5), "COM", color="#555555")
    note = "The switch keeps its pull-up\nto 3.3 V, and never meets 5 V."
    _text(drawing, (7.8, -8), note, halign="left")
    return drawing


def _drawing() -> schemdraw.Drawing:
    return schemdraw.Drawing(canvas="svg", show=False, bgcolor="white", fontsize=13, margin=0.6)


def _named(gpio: int | None) -> str:
    assert gpio is not None
    return f"GPIO {gpio} ({header_pin(gpio)})"


def _text(drawing: schemdraw.Drawing, at: Point, text: str, **style: Any) -> None:
    style = {"halign": "center", "valign": "center"} | style
    drawing.add(elm.Label().at(at).theta(0).label(text, ofst=(-0.1, -0.08), **style))


def _wire(drawing: schemdraw.Drawing, *points: Point) -> None:
    for ends in pairwise(points):
        drawing.add(elm.Line().endpoints(*ends))


def _block(
    drawing: schemdraw.Drawing, x0: float, x1: float, bottom: float, title: str, **pins: Any
) -> None:
    _wire(drawing, (x0, 0.6), (x1, 0.6), (x1, bottom), (x0, bottom), (x0, 0.6))
    _text(drawing, ((x0 + x1) / 2, 1.1), title)
    for side, names in pins.items():
        for y, name in names.items():
            _text(drawing, (x0 + 0.2 if side == "left" else x1 - 0.2, y), name, halign=side)


if __name__ == "__main__":
    for draw in (header, schematic, lamp):
        draw().save(str(Path(__file__).with_name(f"{draw.__name__}.svg")))
