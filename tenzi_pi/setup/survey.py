"""Finds the panels and the television that a box has, with no config to go by."""

import logging
from collections.abc import Mapping
from itertools import product
from typing import NamedTuple

from msgspec.structs import replace

from tenzi_pi.config.panels import MULTIPLEXER_ADDRESSES, PANEL_ADDRESSES, Controller, PanelConfig
from tenzi_pi.install.wiring import place
from tenzi_pi.outputs.panels.probing import answers, is_stuck, wired_directly
from tenzi_pi.outputs.panels.wire import I2cWire
from tenzi_pi.outputs.tv.visible import is_connected
from tenzi_pi.setup.machine import Machine
from tenzi_pi.setup.screens import Wiring
from tenzi_pi.units import NEVER, SECOND

log = logging.getLogger(__name__)

BUS = 1
SURVEY_EVERY = 3 * SECOND


class Survey(NamedTuple):
    """What was found. Each panel is given with its controller, if that could be read."""

    multiplexer: int | None = None
    panels: Mapping[PanelConfig, Controller | None] = {}
    tv: bool = False
    bus_works: bool = True

    @property
    def wiring(self) -> Wiring:
        """The panels by number. Either chip can show what is sent to an SH1106."""
        driven = (replace(at, controller=chip or "sh1106") for at, chip in self.panels.items())
        return Wiring(self.multiplexer, dict(enumerate(driven, 1)), self.tv)


class Surveyor:
    """Surveys every few seconds while it is `wanted`. The thread that owns the bus steps it."""

    def __init__(self, machine: Machine) -> None:
        self.latest, self.wanted = Survey(), True
        self._machine, self._surveys_at = machine, 0

    def step(self, now: int) -> int:
        if not self.wanted:
            return NEVER
        if now >= self._surveys_at:
            found = survey(self._machine)
            if found != self.latest or not self._surveys_at:
                self.latest = found
                _tell(found)
                self._machine.wake()
            self._surveys_at = now + SURVEY_EVERY
        return self._surveys_at


def survey(machine: Machine) -> Survey:
    bare, tv = machine.open_wire(BUS, None), is_connected(machine.root)
    for address in MULTIPLEXER_ADDRESSES:
        if is_stuck(bare):
            break
        wire = machine.open_wire(BUS, address)
        # Sensors have these addresses too, so only a panel behind it proves a multiplexer.
        places = _through(wire, address)
        if any(panel.channel is not None for panel in places) and not is_stuck(bare):
            return Survey(address, {panel: wire.controller(panel) for panel in places}, tv)
    if is_stuck(bare):
        return Survey(tv=tv, bus_works=False)
    direct = (PanelConfig(address=address) for address in PANEL_ADDRESSES)
    return Survey(None, {one: bare.controller(one) for one in direct if answers(bare, one)}, tv)


def _through(wire: I2cWire, multiplexer: int) -> list[PanelConfig]:
    """Return the panels before a multiplexer and behind it, or none if it does not answer."""
    try:
        direct = wired_directly(wire, multiplexer)
    except OSError:
        return []
    places = [PanelConfig(address=address) for address in direct]
    for channel, address in product(range(8), PANEL_ADDRESSES):
        panel = PanelConfig(address=address, channel=channel)
        # A panel on the bus itself answers on every channel.
        if address not in direct and answers(wire, panel):
            places.append(panel)
    return places


def _tell(found: Survey) -> None:
    if not found.bus_works:
        log.warning("I2C bus %d is off, or a line of it is held low; run `tenzi-pi doctor`", BUS)
    parts = [f"a multiplexer at 0x{found.multiplexer:02X}"] if found.multiplexer else []
    for panel, chip in found.panels.items():
        parts.append(f"an {chip.upper() if chip else 'unreadable panel'} at {place(panel)}")
    parts += ["a television"] * found.tv
    log.info("found %s", ", ".join(parts) or "no panel and no television")
