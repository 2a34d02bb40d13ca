"""The real daemon, driven by a virtual clock. Times are nanoseconds since power-on."""

from collections.abc import Callable, Collection, Mapping
from functools import partial
from heapq import heappop, heappush
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from tenzi_pi.config.choices import load_settings
from tenzi_pi.config.schema import Config, standard_config
from tenzi_pi.game.dice import SEED_LIMIT, draw
from tenzi_pi.game.plan import Plan
from tenzi_pi.game.press import BOX, QUIET, Button, Press
from tenzi_pi.game.round import Round
from tenzi_pi.inputs.gpio import Buttons
from tenzi_pi.outputs.lights import Lights
from tenzi_pi.outputs.panels.frames import Panels
from tenzi_pi.outputs.panels.scheduler import schedulers_for
from tenzi_pi.runtime.daemon import Daemon
from tenzi_pi.storage.roundfile import Script
from tenzi_pi.table.events import Chosen, Event, Player, Progress, Recorded
from tenzi_pi.table.playing import Playing
from tenzi_pi.table.settings import WIRED_SEATS, Speed
from tenzi_pi.table.state import Seat
from tenzi_pi.units import NEVER, SECOND
from tenzi_pi.virtual.panels import emulate
from tenzi_pi.virtual.pins import mock_factory
from tenzi_pi.virtual.spare import SpareButtons

if TYPE_CHECKING:
    from tenzi_pi.outputs.tv.television import Television
    from tenzi_pi.virtual.usb import Encoder


class Played(NamedTuple):
    round: Round
    recorded: Recorded


class VirtualBox:
    def __init__(
        self, config: Config, seed: int = 0, pictures: bool = True, state_dir: Path | None = None
    ) -> None:
        self.now = self.go = 0
        self.config = config
        self.factory = mock_factory()
        self.panels, self.wires = emulate(config)
        self.schedulers = schedulers_for(config, self.wires.__getitem__) if pictures else []
        seeds = (draw(seed, "round", index, SEED_LIMIT) for index in count())
        self.daemon = Daemon(
            config,
            load_settings(state_dir, config) if state_dir else config.settings,
            [Buttons(config, self.factory, lambda: self.now, self._edge_reported)],
            [Panels(self.schedulers), Lights(config, self.factory)] if pictures else [],
            self.now,
            seeds.__next__,
        )
        self.daemon.listeners.append(self._hear)
        if state_dir:
            self._keep_state(state_dir)
        self.gpios: dict[tuple[int, Button], int] = {
            (number, button): pin
            for number, seat in self.daemon.table.state.seats.items()
            for button, pin in seat.pins.items()
            if pin is not None
        }
        if config.box.menu is not None:
            self.gpios[BOX, "menu"] = config.box.menu
        self._pins = {key: self.factory.pin(gpio) for key, gpio in self.gpios.items()}
        self._recorded: Recorded | None = None
        self._edges: list[tuple[int, int, int, bool, Any]] = []
        self._order = count()
        self._freezes: list[tuple[int, int]] = []
        self._steps_at = 0
        self._wire_free_at = [0] * len(self.schedulers)
        self._wire_wakes_at = [0] * len(self.schedulers)
        self.encoders: dict[int, Encoder] = {}
        if config.usb_seats:
            self._fit_usb(pictures, state_dir)
        self.television: Television | None = None
        if config.box.tv and pictures:
            self._fit_television()

    @classmethod
    def bare(cls, seats: int, seed: int = 0) -> "VirtualBox":
        """With nothing drawn, and with as many seats as a party has."""
        box = cls(standard_config(min(seats, WIRED_SEATS)), seed, pictures=False)
        if more := range(WIRED_SEATS + 1, seats + 1):
            spare = SpareButtons(more, lambda: box.now, box._edge_reported)
            box.daemon.inputs.append(spare)
            box._pins |= spare.pins
            state = box.daemon.table.state
            added = {seat: Seat(f"Seat {seat}", state.colour(seat), {}) for seat in more}
            state.seats = {**state.seats, **added}
        return box

    def edge(self, seat: int, button: Button, down: bool, at: int, late: int = 0) -> None:
        """An edge stamped `at`, which the daemon can read `late` after that."""
        if seat in self.encoders:
            at = self.encoders[seat].polled_at(at)
        heappush(self._edges, (at + late, next(self._order), at, down, self._pins[seat, button]))

    def wake(self) -> None:
        """Have the daemon step now, as an input that has something for it does."""
        self._steps_at = min(self._steps_at, self.now)

    def freeze(self, start: int, end: int) -> None:
        self._freezes = sorted([*self._freezes, (start, end)])

    def start(
        self,
        plan: Plan,
        speeds: Mapping[int, Speed] | None = None,
        names: Mapping[int, str] | None = None,
    ) -> Playing:
        """Go, now, with no lobby or countdown. The seats with a speed are bots, on the pins."""
        speeds = speeds or {}
        self.daemon.table.bot_fingers = self._tap_for_bot if speeds else None
        return self._enter(plan, names or {}, speeds, speeds)

    def play(self, script: Script) -> None:
        """Start a round file's round, and line its events up."""
        record = script.record
        self._enter(record.plan(), record.names, record.bots, {}).round.load(record)
        for (at, seat, button, down, _), late, *_ in script.edges:
            self.edge(seat, button, down, self.go + at, late)

    def finish(self) -> Played:
        """Run until a round ends."""
        self._recorded = None
        self.run(NEVER, lambda: self._recorded is not None)
        outcome = self.daemon.table.outcome
        if self._recorded is None or outcome is None:
            raise RuntimeError("no round is being played, and no press is left to start one")
        return Played(outcome.round, self._recorded)

    def run(self, until: int, done: Callable[[], bool] | None = None) -> None:
        edges, schedulers = self._edges, self.schedulers
        while not (done and done()):
            now = min(self._steps_at, edges[0][0]) if edges else self._steps_at
            if schedulers:
                now = min(now, *self._wire_wakes_at)
            for start, end in self._freezes:
                now = end if start <= now < end else now
            if now > until or now >= NEVER:
                break
            now = self.now = max(now, self.now)
            while edges and edges[0][0] <= now:
                _, _, stamp, down, pin = heappop(edges)
                pin.edge(stamp, down)
            if self._steps_at <= now:
                self._steps_at = self.daemon.step(now)
                if isinstance(phase := self.daemon.table.phase, Playing):
                    self.go = phase.go
            if schedulers:
                self._work_wires(now)
        else:
            return
        self.now = max(self.now, until) if until < NEVER else self.now

    def flush(self) -> None:
        """Let the wires catch up with what is drawn, with the clock stopped."""
        for index, scheduler in enumerate(self.schedulers):
            while scheduler.step(self.now) == self.now:
                pass
            self._wire_free_at[index] = self._wire_wakes_at[index] = self.now

    def rest(self) -> None:
        """Let the taps that were under way when a round ended pass harmlessly."""
        self.run(max([self.now, *(edge[0] for edge in self._edges)]) + SECOND // 10)

    def _work_wires(self, now: int) -> None:
        for index, scheduler in enumerate(self.schedulers):
            free_at = self._wire_free_at[index]
            if scheduler.posted.is_set():
                self._wire_wakes_at[index] = max(now, free_at)
            if self._wire_wakes_at[index] <= now:
                wire: Any = scheduler.wire
                wire.busy_for = 0
                wake = scheduler.step(now)
                self._wire_free_at[index] = now + wire.busy_for
                self._wire_wakes_at[index] = max(wake, now + wire.busy_for)

    def _edge_reported(self) -> None:
        # An edge shows nothing until its burst is over, so that is soon enough to step.
        self._steps_at = min(self._steps_at, self.now + QUIET)

    def _fit_usb(self, pictures: bool, state_dir: Path | None) -> None:
        """An encoder for each seat, all alike. A box with no memory of its own knows them."""
        from tenzi_pi.inputs.usb import Key, Slot
        from tenzi_pi.inputs.usb.learned import FILE_NAME, load_learned, save_learned
        from tenzi_pi.runtime.usb import UsbSeats
        from tenzi_pi.virtual.usb import CODES, Encoder, Switch, VirtualPorts

        keys: dict[Slot, Key] = {}
        for seat in self.config.usb_seats:
            encoder = self.encoders[seat] = Encoder(f"usb-1.{seat}/input0")
            for button, code in CODES.items():
                self._pins[seat, button] = Switch(encoder, code)
                keys[seat, button] = Key(encoder.address, code)
        self.ports = VirtualPorts(self.encoders.values(), self.wake)
        seats = UsbSeats(
            self.daemon.table,
            self.config.usb_seats,
            self.ports,
            load_learned(state_dir) if state_dir and (state_dir / FILE_NAME).exists() else keys,
            partial(save_learned, state_dir) if state_dir else lambda keys: None,
            lambda job: job(),
            self.wake,
        )
        seats.read(self.now)  # opens them, so that a press at the very start is heard
        self.daemon.inputs.append(seats)
        self.daemon.outputs += [seats] if pictures else []

    def _fit_television(self) -> None:
        from tenzi_pi.outputs.tv.television import Television
        from tenzi_pi.virtual.tv import EmulatedScreen

        self.screen = EmulatedScreen()
        self.television = Television(self.daemon.table.state.colour, lambda: self.screen)
        self.daemon.outputs.append(self.television)

    def _tap_for_bot(self, press: Press) -> None:
        self.edge(press.seat, press.button, press.down, press.at)

    def _enter(
        self,
        plan: Plan,
        names: Mapping[int, str],
        bots: Collection[int],
        speeds: Mapping[int, Speed],
    ) -> Playing:
        table, state = self.daemon.table, self.daemon.table.state
        state.joined = set(plan.seats) - set(bots)
        players = {
            seat: Player(seat, names.get(seat) or state.name(seat), one.colour, seat in bots)
            for seat, one in state.seats.items()
            if seat in plan.seats
        }
        playing = Playing(state, plan, players, speeds, go=self.now)
        table.enter(playing, self.now)
        self.go = self._steps_at = self.now
        return playing

    def _keep_state(self, state_dir: Path) -> None:
        """With no thread, so that a test finds everything saved as soon as it is announced."""
        from tenzi_pi.storage.recorder import Recorder

        recorder = Recorder(state_dir, self.config.settings)

        def save(event: Event) -> None:
            if isinstance(event, Recorded | Chosen | Progress):
                recorder.save()

        recorder.save()
        self.daemon.resume(recorder.party(), self.now)
        self.daemon.listeners += [recorder.hear, save]

    def _hear(self, event: Event) -> None:
        if isinstance(event, Recorded) and event.final:
            self._recorded = event
            self.daemon.table.bot_fingers = None
