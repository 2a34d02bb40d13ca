"""Watches emulated glass, and times how long each press and landing takes to reach it."""

import random
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import count

from tenzi_pi.game.mix import plan_round
from tenzi_pi.game.rules import Rules
from tenzi_pi.runtime.daemon import Daemon
from tenzi_pi.table.playing import Playing
from tenzi_pi.table.table import Table
from tenzi_pi.ui.screens.bitmap import at, block
from tenzi_pi.ui.screens.render import render
from tenzi_pi.ui.view import Play
from tenzi_pi.units import MS, SECOND
from tenzi_pi.virtual.panels import EmulatedPanel
from tenzi_pi.virtual.wires import EmulatedWire

DICE_AREA = at(block(128, 48), 0, 16)


@dataclass
class Change:
    """A press that threw dice, or a landing."""

    seat: int
    at: int
    drawn_at: int
    frames: list[int]  # its own, and any that overtook it
    landing: bool
    first_throw: bool
    dice_shown_at: int = 0
    shown_at: int = 0  # a press's first changed pixel, or a landing's last

    @property
    def delay(self) -> int:
        return self.shown_at - self.at


@dataclass
class Probe:
    daemon: Daemon
    panels: Mapping[int, EmulatedPanel]
    wire: EmulatedWire
    clock: Callable[[], int]  # when the transfer just made has ended
    changes: list[Change] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._views: dict[int, Play] = {}
        self._glass = dict.fromkeys(self.panels, 0)
        self._waiting: dict[int, list[Change]] = {seat: [] for seat in self.panels}
        self._seats = {panel: seat for seat, panel in self.panels.items()}
        self.daemon.watchers.append(self._drawn)
        self.wire.on_write = self._written

    def _drawn(self, table: Table, now: int) -> None:
        phase = table.phase
        for seat, (view, _, _) in self.daemon.looks.items():
            old = self._views.get(seat)
            if view == old or not isinstance(view, Play) or not isinstance(phase, Playing):
                continue
            self._views[seat], frame = view, render(view)
            for change in self._waiting[seat]:
                change.frames.append(frame)
            landed = old is not None and old.sight.tumbling and not view.sight.tumbling
            if landed or (old is not None and view.rolls > old.rolls):
                due = phase.go + phase.round.hands[seat].lands_at
                due -= 0 if landed else phase.round.plan.settle
                change = Change(seat, due, now, [frame], landed, view.rolls == 1)
                self._waiting[seat].append(change)
                self.changes.append(change)

    def _written(self, panel: EmulatedPanel, transfer: bytes) -> None:
        seat, glass = self._seats[panel], panel._frame()
        if glass == self._glass[seat]:
            return
        self._glass[seat], now = glass, self.clock()
        for change in tuple(self._waiting[seat]):
            if not change.dice_shown_at and any(not (f ^ glass) & DICE_AREA for f in change.frames):
                change.dice_shown_at = now
            header = any(not (frame ^ glass) & ~DICE_AREA for frame in change.frames)
            if not change.landing or (change.dice_shown_at and header):
                change.shown_at = now
                self._waiting[seat].remove(change)


def keep_everyone_rolling(daemon: Daemon, rules: Rules) -> None:
    """Begin a new round soon after a wired hand is complete, since it stops loading the bus."""
    seeds, state = count(), daemon.table.state

    def watch(table: Table, now: int) -> None:
        phase = table.phase
        if not isinstance(phase, Playing) or any(
            hand.complete and now > phase.go + hand.lands_at + 100 * MS
            for hand in map(phase.round.hands.__getitem__, state.seats)
        ):
            seats = sorted([*state.seats, *state.party.phones])
            table.skip_to_go(plan_round(rules, seats, next(seeds)), now)

    daemon.watchers.append(watch)


def mashing(seats: int, seconds: int) -> list[tuple[int, int, bool]]:
    """(time, seat, down) for ROLL tapped at about 15 Hz, bouncing for 1.6 ms and at most 6."""
    chance = random.Random(seats)

    def edges(seat: int) -> Iterator[tuple[int, int, bool]]:
        time = 0
        while (time := time + round(chance.uniform(0.85, 1.15) * SECOND / 15)) < seconds * SECOND:
            for start, down in ((time, True), (time + 30 * MS, False)):
                bounce = round(min(6, chance.expovariate(1 / 1.6)) * MS)
                for step in range(3):
                    yield start + bounce * step // 2, seat, down == (step != 1)

    return sorted(
        (edge for seat in range(1, seats + 1) for edge in edges(seat)), key=lambda e: e[0]
    )
