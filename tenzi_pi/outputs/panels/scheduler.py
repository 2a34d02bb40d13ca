"""Shares one wire between its panels, a piece at a time."""

import threading
from collections import Counter
from collections.abc import Callable, Mapping
from functools import partial
from time import monotonic_ns
from typing import Protocol

from tenzi_pi.bugs import BugLog
from tenzi_pi.config.panels import PanelConfig
from tenzi_pi.config.schema import Config
from tenzi_pi.outputs import OutputThread
from tenzi_pi.outputs.panels.panel import Panel, PanelFrame, Urgency
from tenzi_pi.outputs.panels.wire import Wire
from tenzi_pi.table.phase import Brightness
from tenzi_pi.units import NEVER, SECOND

_Job = tuple[tuple[int, ...], Panel, Callable[[], None]]


class Scheduler:
    """The queue for one wire. The game loop calls `post`, and the wire's owner calls `step`."""

    def __init__(self, wire: Wire, panels: Mapping[int, PanelConfig]) -> None:
        self.wire = wire
        self.panels = {seat: Panel(seat, config, wire) for seat, config in panels.items()}
        self.posted = threading.Event()
        self._bugs = BugLog()
        self._lock = threading.Lock()
        self._mail: dict[int, PanelFrame] = {}
        self._brightness: Brightness = "bright"
        self._in_round = self._was_in_round = False
        self._turns: Counter[Urgency] = Counter()

    def post(
        self, frames: Mapping[int, PanelFrame], brightness: Brightness, in_round: bool
    ) -> None:
        with self._lock:
            for seat in frames.keys() & self.panels.keys():
                self._mail[seat] = frames[seat].overtaking(self._mail.get(seat))
            self._brightness, self._in_round = brightness, in_round
        self.posted.set()

    def step(self, now: int) -> int:
        """Do the most urgent thing, and return when there is more to do, which may be `now`."""
        if self.posted.is_set():
            self._collect()
        jobs = [job for panel in self.panels.values() if (job := self._job(panel, now))]
        if not jobs:
            return min(self._checks_at(panel) for panel in self.panels.values())
        _, panel, action = min(jobs, key=lambda job: job[0])
        try:
            action()
        except OSError as error:
            panel.fail(error, now)
        except Exception as error:
            self._bugs.note(f"Writing to seat {panel.seat}'s panel", error)
            panel.fail(OSError(str(error)), now)
        return now

    def _collect(self) -> None:
        self.posted.clear()
        with self._lock:
            mail, self._mail = self._mail, {}
        if self._was_in_round and not self._in_round:
            for panel in self.panels.values():
                panel.distrust()
        self._was_in_round = self._in_round
        for urgency in {frame.urgency for frame in mail.values()}:
            # Seats whose frames are equally urgent take turns at going first.
            seats = sorted(seat for seat, frame in mail.items() if frame.urgency is urgency)
            # Each lap starts one seat later, so turns do not keep step with a round's landings.
            shift = sum(divmod(self._turns[urgency], len(seats)))
            self._turns[urgency] += len(seats) > 1
            for index, seat in enumerate(seats):
                self.panels[seat].want(mail[seat], turn=(index + shift) % len(seats))

    def _checks_at(self, panel: Panel) -> int:
        # A timeout blocks every panel's wire for a second, which a round cannot afford.
        resting = self._brightness == "off" or (panel.timed_out and self._in_round)
        return NEVER if resting else panel.checks_at

    def _job(self, panel: Panel, now: int) -> _Job | None:
        """Return a panel's next job and its rank, if it has one. The lowest rank goes first."""
        if panel.present and panel.painted and panel.lit != self._brightness:
            return (Urgency.LANDING, 0), panel, partial(panel.light, self._brightness)
        waiting = panel.waiting
        if waiting and panel.ack and panel.painted and panel.urgency > Urgency.ACK:
            return (Urgency.ACK, panel.due), panel, partial(panel.send_piece, bool(panel.header))
        if self._checks_at(panel) <= now and (not waiting or panel.urgency >= Urgency.SCREEN):
            return (Urgency.SCREEN, 0), panel, partial(panel.check, now)
        if not waiting:
            return None
        # A panel that is being brought back must not slow the others.
        urgency = panel.urgency if panel.painted else Urgency.SCREEN
        # Of frames due together the longest goes first, so that they all end together.
        rank = (urgency, panel.due, not panel.body, -len(waiting), panel.turn)
        return rank, panel, partial(panel.send_piece, not panel.body)


def schedulers_for(config: Config, open_wire: Callable[[int], Wire]) -> list[Scheduler]:
    return schedulers_of(
        {n: seat.panel for n, seat in config.seats.items() if seat.panel}, open_wire
    )


def schedulers_of(
    panels: Mapping[int, PanelConfig], open_wire: Callable[[int], Wire]
) -> list[Scheduler]:
    """Return a scheduler for each bus that has panels."""
    buses: dict[int, dict[int, PanelConfig]] = {}
    for number, panel in panels.items():
        buses.setdefault(panel.bus, {})[number] = panel
    return [Scheduler(open_wire(bus), on_it) for bus, on_it in buses.items()]


class WireWork(Protocol):
    """Work for a wire's thread, which is stepped as a scheduler is."""

    posted: threading.Event

    def step(self, now: int) -> int: ...


class Writer(OutputThread):
    """The thread that works a scheduler in real time."""

    def __init__(self, scheduler: WireWork) -> None:
        self._scheduler = scheduler
        super().__init__("panels", scheduler.posted)

    def _run(self) -> None:
        while True:
            closing, now = self._closing, monotonic_ns()
            wake = self._scheduler.step(now)
            if wake > now:
                if closing:
                    return
                if not self._closing:
                    self._posted.wait(None if wake == NEVER else (wake - now) / SECOND)
