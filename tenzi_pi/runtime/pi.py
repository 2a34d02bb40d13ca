"""The daemon on a Pi's own pins, panels and piezo."""

from pathlib import Path

from tenzi_pi.config.panels import SPI_BUS
from tenzi_pi.config.schema import Config
from tenzi_pi.inputs.factories import open_factory
from tenzi_pi.outputs.panels.wire import LinuxWire, Wire
from tenzi_pi.outputs.piezo import Piezo
from tenzi_pi.outputs.playlist import Playlist, Speaker
from tenzi_pi.outputs.sound import sounding
from tenzi_pi.runtime import parts
from tenzi_pi.runtime.live import LiveBox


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
    speakers: list[Speaker] = []
    if config.box.tv:
        parts.fit_television(box)
        speakers.append(parts.fit_tv_speaker(box))
    if config.box.piezo is not None:
        piezo = Piezo(config.box.piezo)
        box.callback(piezo.close)
        speakers.append(piezo.play)
    if speakers:
        box.daemon.listeners.append(sounding(box.state, Playlist(box.state, speakers).add))
    return box
