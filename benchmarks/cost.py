"""Processor time and memory, on this machine's own processor."""

import gc
import tempfile
import threading
import time
from itertools import islice
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.figures import judged, table
from benchmarks.null_wire import NullWire
from benchmarks.probe import keep_everyone_rolling, mashing
from benchmarks.stock import StockPanel
from tenzi_pi.config.schema import standard_config
from tenzi_pi.game.mix import plan_round
from tenzi_pi.game.rules import Rules
from tenzi_pi.outputs.panels.frames import frame_for
from tenzi_pi.outputs.panels.scheduler import schedulers_for
from tenzi_pi.runtime.live import LiveBox
from tenzi_pi.table.settings import Speed
from tenzi_pi.ui.view import Play
from tenzi_pi.units import SECOND, US
from tenzi_pi.virtual.box import VirtualBox
from tenzi_pi.virtual.pins import mock_factory
from tenzi_pi.virtual.simulation import simulate_rounds


def _views_of_a_game() -> list[Play]:
    box = VirtualBox(standard_config(1))
    views: list[Play] = []

    def note(*_: object) -> None:
        view = box.daemon.looks[1].view
        if isinstance(view, Play) and views[-1:] != [view]:
            views.append(view)

    box.daemon.watchers.append(note)
    keep_everyone_rolling(box.daemon, Rules())
    for at, seat, down in mashing(1, 120):
        box.edge(seat, "roll", down, at)
    box.run(120 * SECOND)
    return views


def _frame_cost() -> tuple[float, float]:
    """Microseconds from a changed view to its bytes: ours, then stock luma's."""
    views, stock = _views_of_a_game(), StockPanel()
    (scheduler,) = schedulers_for(standard_config(1), lambda _: NullWire(0x70))
    costs = []
    for _ in range(3):
        start = time.process_time_ns()
        for old, new in zip([None, *views], views, strict=False):
            scheduler.post({1: frame_for(old, new, 0)}, "bright", in_round=True)
            while scheduler.step(0) == 0:
                pass
        middle = time.process_time_ns()
        for view in views:
            stock.draw(view.name, view.sight.faces, view.sight.kept)
        costs.append((middle - start, time.process_time_ns() - middle))
    ours, theirs = (median(side) / len(views) / US for side in zip(*costs, strict=True))
    return ours, theirs


def _simulate(rounds: int) -> list[list[float]]:
    """For a short run and a long one: seconds taken, and seconds played from Go to the last call.

    Ten short runs take turns with the tenths of the long one, since a machine's speed wanders.
    """
    bots: list[Speed] = ["ordinary"] * 4
    long_run, totals = simulate_rounds(Rules(), bots, rounds, seed=1), [[0.0, 0.0], [0.0, 0.0]]
    for seed in range(10):
        runs = (simulate_rounds(Rules(), bots, rounds // 10, seed), islice(long_run, rounds // 10))
        for total, run, weight in zip(totals, runs, (0.1, 1), strict=True):
            start = time.perf_counter()
            total[1] += weight * sum(max(over.round.times.values()) for over in run) / SECOND
            total[0] += weight * (time.perf_counter() - start)
    return totals


def _idle_share(seconds: int) -> float:
    """Of one core, with eight lit panels whose status is read every second."""
    with LiveBox(standard_config(8), mock_factory(), lambda _: NullWire(0x70), None) as box:
        loop = threading.Thread(target=box.loop.run, args=(box.daemon,))
        loop.start()
        time.sleep(1)
        before = time.process_time()
        time.sleep(seconds)
        used = time.process_time() - before
        box.loop.stop()
        loop.join()
    return used / seconds


def _resident_mb() -> float:
    gc.collect()
    return int(Path("/proc/self/statm").read_text().split()[1]) * 4096 / 1e6


def _growth_mb(rounds: int) -> float:
    """Two bots, with panels drawn and history written, after a tenth as many rounds to warm up.

    The virtual box saves as it goes, so no backlog of a slow disk is counted as a leak.
    """
    config, before = standard_config(2), 0.0
    with tempfile.TemporaryDirectory() as state_dir:
        box = VirtualBox(config, state_dir=Path(state_dir))
        for number in range(-rounds // 10, rounds):
            before = _resident_mb() if number == 0 else before
            plan = plan_round(Rules(settle_ms=50, sides=3), list(config.seats), number)
            box.start(plan, dict.fromkeys(config.seats, "quick"))
            box.finish()
            box.rest()
        return _resident_mb() - before


def measure(quick: bool) -> dict[str, Any]:
    rounds = 100 if quick else 1000
    return {
        "rounds": rounds,
        "idle": _idle_share(5 if quick else 10),
        "growth_mb": _growth_mb(rounds),
        "frame_us": _frame_cost(),
        "simulate": _simulate(rounds),
    }


def report(figures: dict[str, Any]) -> str:
    ours, stock = figures["frame_us"]
    (few, few_played), (many, played) = figures["simulate"]
    rounds, growth = figures["rounds"], figures["growth_mb"]
    scaling = (many / played) / (few / few_played)
    rows = [
        (
            "CPU for one changed frame",
            "5 times less than stock",
            f"{ours:.0f} µs against {stock:.0f} µs: {stock / ours:.1f} times",
            stock >= 5 * ours,
        ),
        (
            "`simulate`, four seats",
            "1,000 times real time",
            f"{played / many:,.0f} times",
            played >= 1000 * many,
        ),
        (
            f"`simulate`, {rounds // 10:,} rounds and {rounds:,}",
            "linear, within a fifth",
            f"{few:.2f} s and {many:.2f} s",
            scaling <= 1.2,
        ),
        (
            "Idle lobby, eight seats, without the I2C system calls",
            "under 0.2% of a core",
            f"{figures['idle']:.3%}",
            figures["idle"] < 0.002,
        ),
        (f"Memory over {rounds:,} rounds", "flat, within 1 MB", f"{growth:+.2f} MB", growth <= 1),
    ]
    return table(["Measure", "Target", "Result"], [[*row[:2], judged(*row[2:])] for row in rows])
