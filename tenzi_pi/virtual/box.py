"""The real daemon, driven by a virtual clock. Times are nanoseconds since power-on."""

from collections.abc import Callable, Mapping
from heapq import heappop, heappush
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from tenzi_pi.config.schema import Config, standard_config
from tenzi_pi.game.dice import SEED_LIMIT, draw
from tenzi_pi.game.plan import Plan
from tenzi_pi.game.press import BOX, QUIET, Button, Press
from tenzi_pi.game.round import Round
from tenzi_pi.party.commands import Command
from tenzi_pi.party.people import WIRED_SEATS
from tenzi_pi.runtime.box import Box
from tenzi_pi.storage.pending import restored
from tenzi_pi.storage.roundfile import Script
from tenzi_pi.table.events import Event, Recorded
from tenzi_pi.table.playing import Playing
from tenzi_pi.table.settings import Speed
from tenzi_pi.table.state import Seat
from tenzi_pi.units import NEVER, SECOND
from tenzi_pi.virtual.pins import mock_factory
from tenzi_pi.virtual.spare import SpareButtons
from tenzi_pi.virtual.wires import emulate

if TYPE_CHECKING:
    from tenzi_pi.outputs.tv.television import Television
    from tenzi_pi.virtual.usb import Encoder


class Played(NamedTuple):
    """A finished round, with what history would be told of it."""

    round: Round
    recorded: Recorded


class VirtualBox(Box):
    """A box on mock pins and emulated panels, in which time passes only when it is `run`."""

    def __init__(
        self, config: Config, seed: int = 0, pictures: bool = True, state_dir: Path | None = None
    ) -> None:
        self.now = self.go = 0
        state_dir = restored(state_dir)
        self.panels, self.wires = emulate(config)
        seeds = (draw(seed, "round", index, SEED_LIMIT) for index in count())
        timing = (lambda: self.now, self._edge_reported, seeds.__next__)
        self.pins = mock_factory()
        open_wire = self.wires.__getitem__ if pictures else None
        super().__init__(config, self.pins, open_wire, state_dir, *timing)
        self.daemon.listeners.append(self._hear)
        if self.recorder:  # with no thread, so a test finds all saved as soon as it is announced
            self.recorder.save()
            self.daemon.listeners.append(self.recorder.hear_and_save)
        self.gpios: dict[tuple[int, Button], int] = {
            (number, button): pin
            for number, seat in self.state.seats.items()
            for button, pin in seat.pins.items()
            if pin is not None
        }
        if config.box.menu is not None:
            self.gpios[BOX, "menu"] = config.box.menu
        self._buttons = {key: self.pins.pin(gpio) for key, gpio in self.gpios.items()}
        self._recorded: Recorded | None = None
        self._edges: list[tuple[int, int, int, bool, Any]] = []
        self._order = count()
        self._freezes: list[tuple[int, int]] = []
        self._steps_at = 0
        self._wire_free_at = [0] * len(self.schedulers)
        self._wire_wakes_at = [0] * len(self.schedulers)
        self.encoders: dict[int, Encoder] = {}
        if config.usb_seats:
            self._plug_in_encoders(state_dir)
        self.television: Television | None = None
        if config.box.tv and pictures:
            self._fit_television()

    @classmethod
    def bare(cls, seats: int, seed: int = 0) -> "VirtualBox":
        """A box with nothing drawn, which may have as many seats as a party has."""
        box = cls(standard_config(min(seats, WIRED_SEATS)), seed, pictures=False)
        if more := range(WIRED_SEATS + 1, seats + 1):
            spare = SpareButtons(more, lambda: box.now, box._edge_reported)
            box.daemon.inputs.append(spare)
            box._buttons |= spare.pins
            added = {seat: Seat(f"Seat {seat}", box.state.colour(seat), {}) for seat in more}
            box.state.seats = {**box.state.seats, **added}
            box.state.resume(box.state.party)
        return box

    def edge(self, seat: int, button: Button, down: bool, at: int, late: int = 0) -> None:
        """Line up an edge stamped `at`, which the daemon can read `late` after that."""
        if seat in self.encoders:
            at = self.encoders[seat].polled_at(at)
        heappush(self._edges, (at + late, next(self._order), at, down, self._buttons[seat, button]))

    def wake(self) -> None:
        """Have the daemon step now, as an input that has something for it does."""
        self._steps_at = min(self._steps_at, self.now)

    def command(self, command: Command) -> None:
        """Carry out a command now, as the host's page would. Raises InputError if it is refused."""
        self.check_with_history(command)
        self.daemon.command(command, self.now, by_host=True)
        self.wake()
        self.run(self.now)

    def freeze(self, start: int, end: int) -> None:
        self._freezes = sorted([*self._freezes, (start, end)])

    def start(
        self,
        plan: Plan,
        speeds: Mapping[int, Speed] | None = None,
        names: Mapping[int, str] | None = None,
    ) -> Playing:
        """Begin a round now, with no countdown. The seats with a speed are bots, on the pins."""
        speeds = speeds or {}
        self.table.send_bot_tap = self._tap_for_bot if speeds else None
        self.go = self._steps_at = self.now
        return self.table.skip_to_go(plan, self.now, names or {}, speeds, speeds)

    def play(self, script: Script) -> None:
        """Start a round file's round, and line its events up."""
        record = script.record
        self.go = self._steps_at = self.now
        self.table.skip_to_go(record.plan(), self.now, record.names, record.bots).round.load(record)
        for (at, seat, button, down, *_), late, *_ in script.edges:
            self.edge(seat, button, down, self.go + at, late)

    def finish(self) -> Played:
        """Run until a round ends."""
        self._recorded = None
        self.run(NEVER, lambda: self._recorded is not None)
        outcome = self.table.outcome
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
                if isinstance(phase := self.table.phase, Playing):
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

    def _plug_in_encoders(self, state_dir: Path | None) -> None:
        """Give each USB seat an encoder. A box that has learned no buttons knows these."""
        from tenzi_pi.inputs.usb import Key, Slot
        from tenzi_pi.inputs.usb.learned import FILE_NAME, load_learned
        from tenzi_pi.virtual.usb import CODES, Encoder, Switch, VirtualPorts

        keys: dict[Slot, Key] = {}
        for seat in self.config.usb_seats:
            encoder = self.encoders[seat] = Encoder(f"usb-1.{seat}/input0")
            for button, code in CODES.items():
                self._buttons[seat, button] = Switch(encoder, code)
                keys[seat, button] = Key(encoder.address, code)
        self.ports = VirtualPorts(self.encoders.values(), self.wake)
        if state_dir and (state_dir / FILE_NAME).exists():
            keys = dict(load_learned(state_dir))
        seats = self.fit_usb(self.ports, keys, lambda job: job(), self.wake, learns=True)
        seats.read(self.now)  # opens them, so that a press at the very start is heard

    def _fit_television(self) -> None:
        from tenzi_pi.outputs.tv.television import Television
        from tenzi_pi.virtual.tv import EmulatedScreen

        self.screen = EmulatedScreen()
        self.television = Television(self.state.colour, lambda: self.screen)
        self.daemon.outputs.append(self.television)

    def _tap_for_bot(self, press: Press) -> None:
        self.edge(press.seat, press.button, press.down, press.at)

    def _hear(self, event: Event) -> None:
        if isinstance(event, Recorded) and event.final:
            self._recorded = event
            self.table.send_bot_tap = None
