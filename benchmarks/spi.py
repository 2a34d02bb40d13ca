"""How soon a first throw has landed on four panels, on each bus. Computed in virtual time."""

from typing import Any

from luma.oled import device as luma

from benchmarks.figures import table
from benchmarks.probe import Probe, keep_everyone_rolling, mashing
from benchmarks.stock import Recorder
from tenzi_pi.config.schema import Config, read_config
from tenzi_pi.game.rules import Rules
from tenzi_pi.ui.screens.bitmap import to_image
from tenzi_pi.units import MS, SECOND
from tenzi_pi.virtual.box import VirtualBox
from tenzi_pi.virtual.wires import emulate

TARGET_MS = 8
SELECTS = (7, 12, 20, 21)
BUILDS = (("ssd1309", 8), ("ssd1306", 8), ("sh1106", 8), ("sh1106", 4), ("ssd1306", None))


def _config(controller: str, mhz: int | None) -> Config:
    if mhz is None:
        return read_config({"seat": [{"panel": {"controller": controller}}] * len(SELECTS)})
    seats = [{"panel": {"controller": controller, "cs": pin}} for pin in SELECTS]
    return read_config({"spi": {"mhz": mhz}, "seat": seats})


def _first_throw_ms(config: Config, seconds: int) -> float:
    box = VirtualBox(config)
    box.run(SECOND)
    (wire,) = box.wires.values()
    probe = Probe(box.daemon, box.panels, wire, lambda: box.now + wire.busy_for)
    keep_everyone_rolling(box.daemon, Rules())
    for at, seat, down in mashing(len(SELECTS), seconds):
        box.edge(seat, "roll", down, box.now + at)
    box.run(box.now + (seconds + 1) * SECOND)
    firsts = [change for change in probe.changes if change.landing and change.first_throw]
    assert all(change.shown_at for change in firsts)
    return max(change.delay for change in firsts) / MS


def _stock_ms(config: Config, controller: str) -> float:
    """luma's own transfers for one whole frame on each panel, on the same emulated wire."""
    serial = Recorder()
    device = getattr(luma, controller)(serial)
    set_up, serial.transfers = serial.transfers, []
    device.display(to_image(0))
    (wire,) = emulate(config)[1].values()
    for transfers in (set_up, serial.transfers):
        wire.busy_for = 0
        for seat in config.seats.values():
            wire.write(seat.panel, *transfers)
    return float(wire.busy_for / MS)


def measure(quick: bool) -> dict[str, Any]:
    rows = []
    for controller, mhz in BUILDS:
        config = _config(controller, mhz)
        ours = _first_throw_ms(config, 10 if quick else 60)
        rows.append((controller, mhz, ours, _stock_ms(config, controller)))
    return {"rows": rows}


def report(figures: dict[str, Any]) -> str:
    rows = [
        [
            controller.upper(),
            f"SPI at {mhz} MHz" if mhz else "I2C at 400 kHz",
            f"{ours:.1f} ms" + (", **missed**" if mhz and ours > TARGET_MS else ""),
            f"{stock:.1f} ms",
            f"{TARGET_MS} ms" if mhz else "",
        ]
        for controller, mhz, ours, stock in figures["rows"]
    ]
    return table(["Four panels", "Bus", "All landed, worst", "luma's `display()`", "Target"], rows)
