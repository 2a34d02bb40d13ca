"""The same latencies with real threads on the real clock, with and without a crowd."""

import sys
import tempfile
import threading
import time
from collections.abc import Callable
from operator import itemgetter
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from benchmarks.crowd import crowd
from benchmarks.figures import judged, percentile_ms, table
from benchmarks.probe import Probe, keep_everyone_rolling, mashing
from tenzi_pi.config.schema import Config, ScoreboardConfig, standard_config
from tenzi_pi.game.rules import Rules
from tenzi_pi.runtime.live import SWITCH_INTERVAL_S, LiveBox
from tenzi_pi.table.settings import Settings
from tenzi_pi.units import SECOND
from tenzi_pi.virtual.panels import EmulatedPanel
from tenzi_pi.virtual.pins import mock_factory
from tenzi_pi.virtual.wires import EmulatedWire, transfer_time
from tenzi_pi.web.launcher import Launcher

CROWDS = {"50 scoreboards": (50, 0), "24 phones and 10 scoreboards": (10, 24)}
_SETUPS = ("no panels", "panels", *CROWDS)
MOST_STOLEN = 0.02  # of a core

Samples = dict[str, list[int]]


class SlowWire(EmulatedWire):
    """Blocks, with the interpreter lock released, for as long as each transfer would take."""

    def send(self, port: int | None, address: int, data: bytes) -> None:
        time.sleep(transfer_time(len(data)) / SECOND)
        super().send(port, address, data)


def _mash(box: LiveBox, config: Config, seconds: int) -> None:
    """Stands in for the kernel: each edge is stamped with the time that it was due."""
    assert box.factory
    pins = {number: box.factory.pin(seat.roll) for number, seat in config.seats.items()}
    edges, start = mashing(len(pins), seconds), time.monotonic_ns() + SECOND
    for at, seat, down in edges:
        time.sleep(max(0, start + at - time.monotonic_ns()) / SECOND)
        pins[seat].edge(start + at, down)
    time.sleep(0.7)


def _timed(step: Callable[[int], int], lateness: list[int]) -> Callable[[int], int]:
    """Note how long after each deadline the loop had finished dealing with it."""
    due = 0

    def timed_step(now: int) -> int:
        nonlocal due
        was_due, due = due, step(now)
        if 0 < was_due <= now:
            lateness.append(time.monotonic_ns() - was_due)
        return due

    return timed_step


def _play(setup: str, seconds: int) -> Samples:
    samples: Samples = {"press": [], "landing": [], "loop": []}
    scoreboards, phones = CROWDS.get(setup, (0, 0))
    where = ScoreboardConfig(enabled=True, host="127.0.0.1", port=0)
    config = replace(standard_config(4), scoreboard=where, settings=Settings(phones=phones > 0))
    panels = {number: EmulatedPanel() for number in config.seats}
    wire = SlowWire(0x70, [(s.panel, panels[n]) for n, s in config.seats.items() if s.panel])
    if setup == "no panels":
        config = replace(config, seats={n: replace(s, panel=None) for n, s in config.seats.items()})
    with (
        tempfile.TemporaryDirectory() as state_dir,
        LiveBox(config, mock_factory(), lambda _: wire, Path(state_dir)) as box,
    ):
        probe = Probe(box.daemon, panels, wire, time.monotonic_ns)
        loop = threading.Thread(target=box.loop.run, args=(box.daemon,))
        server = Launcher(box).open() if scoreboards else None
        invitation = box.daemon.table.state.invitation
        loop.start()
        box.callback(loop.join)
        box.callback(box.loop.stop)
        if server:
            code = invitation.code if invitation else ""
            box.enter_context(crowd(f"http://127.0.0.1:{server.port}/", scoreboards, phones, code))
        box.loop.call(lambda: keep_everyone_rolling(box.daemon, Rules()))
        box.daemon.step = _timed(box.daemon.step, samples["loop"])  # type: ignore[method-assign,assignment]
        _mash(box, config, seconds)
    for change in probe.changes:
        if change.shown_at and not change.first_throw:
            samples["landing" if change.landing else "press"].append(change.delay)
    return samples


def _stolen_s() -> float:
    """For how long a hypervisor has kept this machine's processors waiting."""
    return int(Path("/proc/stat").read_text().split()[8]) / 100


def _play_undisturbed(setup: str, seconds: int) -> Samples:
    tries = []
    for _ in range(8):
        before, samples = _stolen_s(), _play(setup, seconds)
        tries.append((_stolen_s() - before, samples))
        if tries[-1][0] <= MOST_STOLEN * seconds:
            break
    return min(tries, key=itemgetter(0))[1]


def measure(quick: bool) -> dict[str, Any]:
    sys.setswitchinterval(SWITCH_INTERVAL_S)  # as LiveBox.run does
    samples = {"no panels": _play_undisturbed("no panels", 5)}
    for _ in range(1 if quick else 3):  # by turns, so that a slow minute falls on all
        for setup in _SETUPS[1:]:
            for kind, times in _play_undisturbed(setup, 5 if quick else 12).items():
                samples.setdefault(setup, {}).setdefault(kind, []).extend(times)
    return {
        setup: {
            f"{kind} {name}": percentile_ms(times, share)
            for kind, times in kinds.items()
            for name, share in (("median", 0.5), ("p99", 0.99))
            if times
        }
        for setup, kinds in samples.items()
    }


def report(figures: dict[str, Any]) -> str:
    labels = {
        "press median": "Press to first pixel, median",
        "press p99": "Press to first pixel, p99",
        "landing median": "Landing to last pixel, median",
        "landing p99": "Landing to last pixel, p99",
        "loop p99": "Deadline to the end of the loop's step, p99",
    }
    rows = []
    for key, label in labels.items():
        bare, alone, *crowded = (figures[setup].get(key) for setup in _SETUPS)
        row = [label, f"{bare:.2f} ms" if bare else "", f"{alone:.2f} ms"]
        for ms in crowded:
            change = judged(f"{ms / alone - 1:+.0%}", ms <= 1.1 * alone)
            row.append(f"{ms:.2f} ms" + ("" if key.startswith("loop") else f", {change}"))
        rows.append(row)
    crowds = [f"Panels, {who} (target +10%)" for who in CROWDS]
    return table(["Four seats mashing", "No panels", "Panels", *crowds], rows)
