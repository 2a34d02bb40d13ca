"""The daemon on a Pi's own pins, panels and piezo."""

from contextlib import suppress
from pathlib import Path
from time import monotonic_ns

from tenzi_pi.errors import BoxError
from tenzi_pi.files.config import PANEL_ADDRESSES, BoxConfig, Config, PanelConfig
from tenzi_pi.hardware import oled
from tenzi_pi.hardware.factories import open_factory
from tenzi_pi.hardware.panel import Frame, Urgency
from tenzi_pi.hardware.piezo import Piezo
from tenzi_pi.hardware.scheduler import Scheduler
from tenzi_pi.hardware.wire import LinuxWire, Wire
from tenzi_pi.screens.render import render
from tenzi_pi.service.live import LiveBox
from tenzi_pi.table.view import Card


def open_pi(config: Config, state_dir: Path | None) -> LiveBox:
    """Holding the pins is also what keeps a second daemon out."""
    box = LiveBox(
        config, open_factory(config), lambda bus: LinuxWire(bus, config.box.multiplexer), state_dir
    )
    if config.box.piezo is not None:
        piezo = Piezo(config.box.piezo)
        box.callback(piezo.close)
        box.daemon.listeners.append(piezo.hear)
    return box


def show_broken_config(error: BoxError) -> None:
    """With no config to go by, look for panels wherever a standard build puts them."""
    with suppress(BoxError, ImportError):
        from tenzi_pi.hardware.kernel_pins import pins_are_ours

        if not pins_are_ours():
            show_everywhere(LinuxWire(1, BoxConfig().multiplexer), str(error).split(": ", 1)[-1])


def show_everywhere(wire: Wire, problem: str) -> None:
    card = Card(title="Config error", lines=(problem,))
    found: dict[int, PanelConfig] = {}
    for channel in (*range(8), None):
        for address in PANEL_ADDRESSES:
            with suppress(OSError):
                panel = PanelConfig(address=address, channel=channel)
                wire.write(panel, oled.COMMANDS)
                found[len(found)] = panel
                controller = oled.likely_controller(wire.status(panel)) or "ssd1306"
                found[len(found) - 1] = PanelConfig(
                    controller=controller, address=address, channel=channel
                )
    if found:
        scheduler, now = Scheduler(wire, found), monotonic_ns()
        # Dimmed, since it may stay up for days.
        frames = dict.fromkeys(found, Frame(lambda: render(card), Urgency.SCREEN, now))
        scheduler.post(frames, "dim", in_round=False)
        while scheduler.step(now) == now:
            pass
