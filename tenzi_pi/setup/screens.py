"""Shows cards on panels and a television whose number may change from one moment to the next."""

import threading
from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from tenzi_pi.config.panels import SPI_BUS, PanelConfig, SpiConfig
from tenzi_pi.outputs.panels.frames import draw
from tenzi_pi.outputs.panels.panel import PanelFrame, Urgency
from tenzi_pi.outputs.panels.scheduler import Scheduler, schedulers_of
from tenzi_pi.outputs.panels.spidev import LinuxSpiWire
from tenzi_pi.outputs.panels.wire import Wire
from tenzi_pi.outputs.tv.picture import TvScene
from tenzi_pi.outputs.tv.television import Television
from tenzi_pi.setup.machine import Machine
from tenzi_pi.table.phase import Brightness
from tenzi_pi.table.settings import COLOURS
from tenzi_pi.ui.view import Card
from tenzi_pi.units import NEVER


class Wiring(NamedTuple):
    """Where a box's screens are. Its panels are given by the numbers of their cards."""

    multiplexer: int | None
    panels: Mapping[int, PanelConfig]
    tv: bool
    spi: SpiConfig | None = None


class Scene(NamedTuple):
    """The cards to show, and where. The television shows all, and a panel with none is dark."""

    wiring: Wiring
    cards: Mapping[int, Card]
    brightness: Brightness


class Screens:
    """The loop calls `show`. The buses' owner calls `step`, which does the `chore` when idle."""

    def __init__(self, machine: Machine, chore: Callable[[int], int]) -> None:
        colours = list(COLOURS.values())
        self.television = Television(lambda n: colours[(n - 1) % len(colours)], machine.open_screen)
        self.posted = threading.Event()
        self.scene = self._sent = Scene(Wiring(None, {}, tv=False), {}, "bright")
        self._machine, self._chore = machine, chore
        self._schedulers: list[Scheduler] = []

    def show(self, scene: Scene) -> None:
        if scene != self.scene:
            self.scene = scene
            self.posted.set()
            # The test picture would always look whole on a television.
            tiles = {n: (replace(card, framed=False), False) for n, card in scene.cards.items()}
            self.television.post(TvScene(tiles if scene.wiring.tv else {}, scene.brightness))

    def step(self, now: int) -> int:
        if self.posted.is_set():
            self.posted.clear()
            self._send(self.scene, now)
        wake = min((scheduler.step(now) for scheduler in self._schedulers), default=NEVER)
        return wake if wake <= now else min(wake, self._chore(now))

    def _send(self, scene: Scene, now: int) -> None:
        if scene.wiring != self._sent.wiring:
            open_wire = partial(self._open_wire, scene.wiring)
            self._schedulers = schedulers_of(scene.wiring.panels, open_wire)
        self._sent = scene
        frames = {
            number: PanelFrame(partial(_pixels, scene.cards.get(number)), Urgency.SCREEN, now)
            for number in scene.wiring.panels
        }
        for scheduler in self._schedulers:
            scheduler.post(frames, scene.brightness, in_round=False)

    def _open_wire(self, wiring: Wiring, bus: int) -> Wire:
        if wiring.spi and bus == SPI_BUS:
            return LinuxSpiWire(wiring.spi, wiring.panels.values(), self._machine.factory)
        return self._machine.open_wire(bus, wiring.multiplexer)


def _pixels(card: Card | None) -> int:
    return draw(card) if card else 0
