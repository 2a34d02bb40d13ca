"""The daemon on a Pi's own pins, panels and piezo."""

from collections.abc import Iterable
from contextlib import suppress
from itertools import product
from pathlib import Path
from time import monotonic_ns

from msgspec.structs import replace

from tenzi_pi.config.panels import PANEL_ADDRESSES, SPI_BUS, PanelConfig
from tenzi_pi.config.schema import BoxConfig, Config
from tenzi_pi.errors import BoxError
from tenzi_pi.inputs.factories import open_factory
from tenzi_pi.outputs.panels import oled
from tenzi_pi.outputs.panels.panel import PanelFrame, Urgency
from tenzi_pi.outputs.panels.scheduler import Scheduler
from tenzi_pi.outputs.panels.wire import I2cWire, LinuxWire, Wire
from tenzi_pi.outputs.piezo import Piezo
from tenzi_pi.outputs.sound import sounding
from tenzi_pi.runtime import parts
from tenzi_pi.runtime.live import LiveBox
from tenzi_pi.ui.screens.render import render
from tenzi_pi.ui.view import Card


def open_pi(config: Config, state_dir: Path | None) -> LiveBox:
    """Open the box on real hardware. Holding the pins is also what keeps a second daemon out."""
    factory, held = (open_factory(config), None) if config.holds_pins else (None, parts.lock())

    def open_wire(bus: int) -> Wire:
        if config.spi and bus == SPI_BUS:
            from tenzi_pi.outputs.panels.spidev import LinuxSpiWire

            panels = (seat.panel for seat in config.seats.values() if seat.panel)
            return LinuxSpiWire(config.spi, panels, factory)
        return LinuxWire(bus, config.box.multiplexer)

    box = LiveBox(config, factory, open_wire, state_dir)
    if held:
        box.parts.enter_context(held)
    if config.usb_seats:
        parts.fit_usb(box)
    if config.box.tv:
        parts.fit_television(box)
    if config.box.piezo is not None:
        piezo = Piezo(config.box.piezo)
        box.callback(piezo.close)
        box.daemon.listeners.append(sounding(box.state, piezo.play))
    return box


def show_broken_config(error: BoxError) -> None:
    """Show a config's error on any panels that are where a standard build puts them."""
    with suppress(BoxError, ImportError, OSError):
        from tenzi_pi.inputs.kernel_pins import pins_are_ours

        if not pins_are_ours():
            show_everywhere(LinuxWire(1, BoxConfig().multiplexer), str(error).split(": ", 1)[-1])


def show_everywhere(wire: I2cWire, problem: str) -> None:
    # A panel on the wire itself answers on every channel, and is simply painted that often.
    found = _find_panels(wire, range(8)) or _find_panels(wire, [None])
    if found:
        card = Card(title="Config error", lines=(problem,))
        scheduler, now = Scheduler(wire, dict(enumerate(found, 1))), monotonic_ns()
        frame = PanelFrame(lambda: render(card), Urgency.SCREEN, now)
        # Dimmed, since it may stay up for days.
        scheduler.post(dict.fromkeys(scheduler.panels, frame), "dim", in_round=False)
        while scheduler.step(now) == now:
            pass


def _find_panels(wire: I2cWire, channels: Iterable[int | None]) -> list[PanelConfig]:
    found = []
    for channel, address in product(channels, PANEL_ADDRESSES):
        panel = PanelConfig(address=address, channel=channel)
        with suppress(OSError):
            wire.write(panel, oled.COMMANDS)
            found.append(panel)  # before the status, which some clones cannot give
            if controller := oled.likely_controller(wire.status(panel)):
                found[-1] = replace(panel, controller=controller)
    return found
