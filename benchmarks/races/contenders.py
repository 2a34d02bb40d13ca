"""The programs that say who pressed first. Each watches eight buzzers and one other button."""

import os
import tempfile
import threading
import time
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple, Protocol

import gpiod
import gpiozero
from gpiod.line import Bias, Direction, Value

from tenzi_pi.config.schema import read_config
from tenzi_pi.game.mix import plan_round
from tenzi_pi.game.press import Press
from tenzi_pi.game.rules import Rules
from tenzi_pi.inputs.kernel_pins import KernelFactory, find_chip
from tenzi_pi.outputs.panels.wire import LinuxWire
from tenzi_pi.runtime.live import LiveBox
from tenzi_pi.table.playing import Playing
from tenzi_pi.table.table import Table

CONFIG = read_config({"seat": [{"panel": False, "led": False}] * 8})
BUZZERS = [seat.tenzi for seat in CONFIG.seats.values() if seat.tenzi]
OTHER_BUTTON = next(seat.roll for seat in CONFIG.seats.values() if seat.roll)
PATIENCE_S = 1.0  # for a press or a release that may never be seen
BOUNCE_TIME_S = 0.01  # just over the longest bounce in the script


class Verdict(NamedTuple):
    ranks: dict[int, int]  # by pin, lowest first; equal for a tie
    edges: dict[int, int] | None = None  # by pin, how many the kernel passed on, if known
    calls: dict[int, list[Press]] | None = None  # by pin, as the judge had them


class Contender(Protocol):
    def get_ready(self) -> None:
        """The buttons have been let go. Return when the next presses can be judged."""

    def verdict(self) -> Verdict:
        """Every buzzer has been pressed."""


class TenziPi:
    """The real daemon and loop, entered into a round in which every hand is complete."""

    def __init__(self) -> None:
        self._factory = KernelFactory()
        self._box = LiveBox(CONFIG, self._factory, lambda bus: LinuxWire(bus, None), None)
        self._box.daemon.outputs = []  # nor do the baselines draw
        self._box.daemon.watchers.append(self._watch)
        seats = list(CONFIG.seats)
        self._plan = plan_round(Rules(settle_ms=1), seats, 0, dict.fromkeys(seats, (6,) * 10))
        self._pins = {pin: self._factory.pin(pin) for pin in BUZZERS}
        self._counts: dict[int, int] = {}
        self._playing: Playing | None = None
        self._wanted, self._started, self._over = (threading.Event() for _ in range(3))
        run = partial(self._box.loop.run, self._box.daemon)
        threading.Thread(target=run, daemon=True).start()

    def get_ready(self) -> None:
        gives_up = time.monotonic() + PATIENCE_S
        while not all(self._new_edges().values()) and time.monotonic() < gives_up:
            time.sleep(0.001)  # a release is still on its way
        self._mark()
        self._started.clear()
        self._wanted.set()
        self._box.loop.wake()
        self._started.wait()

    def verdict(self) -> Verdict:
        assert self._playing
        self._over.wait(PATIENCE_S)
        places, edges = dict(self._playing.round.places), self._new_edges()
        self._mark()
        presses, pins = self._playing.round.timeline.presses, dict(enumerate(BUZZERS, 1))
        calls = {pin: [one for one in presses if one.seat == seat] for seat, pin in pins.items()}
        return Verdict({pins[seat]: place for seat, place in places.items()}, edges, calls)

    def _mark(self) -> None:
        self._counts = {number: pin.edge_count for number, pin in self._pins.items()}

    def _new_edges(self) -> dict[int, int]:
        return {pin: self._pins[pin].edge_count - count for pin, count in self._counts.items()}

    def _watch(self, table: Table, now: int) -> None:
        if self._wanted.is_set():
            self._wanted.clear()
            self._over.clear()
            self._playing = table.skip_to_go(self._plan, now - self._plan.settle)
            self._started.set()
        elif self._playing and self._playing.round.result:
            self._over.set()


class FirstComeFirstServed:
    """The bookkeeping that the baselines share: a buzzer's first press is the one that counts."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._down: set[int] = set()
        self._ranks: dict[int, int] = {}

    def get_ready(self) -> None:
        with self._changed:
            self._changed.wait_for(lambda: not self._down, PATIENCE_S)
            self._ranks = {}

    def verdict(self) -> Verdict:
        with self._changed:
            self._changed.wait_for(lambda: len(self._ranks) == len(BUZZERS), PATIENCE_S)
            return Verdict(dict(self._ranks))

    def pressed(self, *pins: int) -> None:
        with self._changed:
            rank = len(self._ranks)
            for pin in pins:
                self._ranks.setdefault(pin, rank)
            self._down.update(pins)
            if len(self._ranks) == len(BUZZERS):
                self._changed.notify()

    def released(self, *pins: int) -> None:
        with self._changed:
            self._down.difference_update(pins)
            if not self._down:
                self._changed.notify()


class WhenPressed(FirstComeFirstServed):
    def __init__(self, bounce_time: float | None) -> None:
        super().__init__()
        os.chdir(tempfile.mkdtemp())  # importing lgpio makes a FIFO here
        from gpiozero.pins.lgpio import LGPIOFactory

        as_a_pi_4 = {"_get_revision": KernelFactory._get_revision}
        factory = type("Factory", (LGPIOFactory,), as_a_pi_4)(chip=0)
        button = partial(gpiozero.Button, bounce_time=bounce_time, pin_factory=factory)
        self._buttons = {pin: button(pin) for pin in (*BUZZERS, OTHER_BUTTON)}
        for pin in BUZZERS:
            self._buttons[pin].when_pressed = partial(self._tell, self.pressed, pin)
            self._buttons[pin].when_released = partial(self._tell, self.released, pin)

    @staticmethod
    def _tell(news: Callable[[int], None], pin: int, button: Any) -> None:
        news(pin)


class Polling(FirstComeFirstServed):
    """One read takes every line at once, and presses seen together tie: no pin is favoured."""

    def __init__(self) -> None:
        super().__init__()
        settings = gpiod.LineSettings(Direction.INPUT, bias=Bias.PULL_UP)
        self._lines = gpiod.request_lines(find_chip(), {(*BUZZERS, OTHER_BUTTON): settings})
        threading.Thread(target=self._poll, daemon=True).start()

    def _poll(self) -> None:
        before: set[int] = set()
        due = time.monotonic()
        while True:
            levels = zip(BUZZERS, self._lines.get_values(), strict=False)
            down = {pin for pin, level in levels if level is Value.INACTIVE}
            if down != before:
                self.pressed(*down - before)
                self.released(*before - down)
                before = down
            due = max(due + 0.001, time.monotonic())
            time.sleep(max(0, due - time.monotonic()))


OURS = "tenzi-pi"
CONTENDERS: dict[str, Callable[[], Contender]] = {
    OURS: TenziPi,
    "gpiozero `when_pressed`": partial(WhenPressed, None),
    f"gpiozero, `bounce_time={BOUNCE_TIME_S}`": partial(WhenPressed, BOUNCE_TIME_S),
    "1 ms polling": Polling,
}
