"""What a long history costs a family's box, against the same box with no rounds."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from itertools import cycle, islice, repeat
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks import family
from benchmarks.figures import judged, table
from tenzi_pi.game.rules import Rules
from tenzi_pi.party.commands import Command
from tenzi_pi.party.forgetting import Forget
from tenzi_pi.party.mending import Strike
from tenzi_pi.party.records import Records
from tenzi_pi.party.regulars import NewRegular
from tenzi_pi.storage import history
from tenzi_pi.units import MS, SECOND

MOST_ADDED = 0.1
NO_LIMIT = 2**40
UNNAMED_EVERY = 20
CASES = ("No party", "A party that was never ended")
# Each row, and whether it has the target.
STARTS = {
    "Start-up, the game loop's CPU": True,
    "Start-up, by the clock": True,
    "After start-up, the other threads' CPU": False,
}
ENDS = {
    "A round's end, the game loop's CPU": True,
    "The same, with a scoreboard's snapshot": True,
}
SAVES = {"Saving a round, the saving thread's CPU": False}

Sample = Sequence[int]


def _start(folder: Path) -> Sample:
    command = [sys.executable, "-m", "benchmarks.first_step", folder / family.CONFIG, folder]
    began = time.monotonic_ns()
    said = subprocess.check_output([*map(str, command), str(NO_LIMIT)])
    ready_at, loop_cpu, other_cpu = map(int, said.split())
    return loop_cpu, ready_at - began, other_cpu


def _starts(folder: Path) -> Iterator[Sample]:
    return map(_start, repeat(folder))


def _games() -> Iterator[tuple[int, Rules]]:
    return enumerate(islice(cycle(family.GAMES), 0, None, 7), 1000)


def _ends(folder: Path) -> Iterator[Sample]:
    """Time the step that closes each round. The box then goes back to what its folder holds."""
    box, recorder = family.switch_on(folder)
    party, stored, step = box.state.party, recorder.history.attempts(), box.daemon.step
    box.daemon.listeners.remove(recorder.hear)
    last_step = 0

    def timed_step(now: int) -> int:
        nonlocal last_step
        began = time.thread_time_ns()
        wake = step(now)
        last_step = time.thread_time_ns() - began
        return wake

    box.daemon.step = timed_step  # type: ignore[method-assign]
    for seed, rules in _games():
        box.state.resume(party)
        box.state.records = Records()
        box.state.records.take(stored)
        box.daemon.presenter.snapshot(box.daemon.looks)
        family.play(box, rules, seed)
        yield last_step, last_step + _cpu(lambda: box.daemon.presenter.snapshot(box.daemon.looks))


def _saves(folder: Path) -> Iterator[Sample]:
    box, recorder = family.switch_on(folder)
    box.daemon.outputs.clear()
    for seed, rules in _games():
        family.play(box, rules, seed)
        yield [_cpu(recorder.save)]


def _cpu(work: Callable[[], object]) -> int:
    began = time.thread_time_ns()
    work()
    return time.thread_time_ns() - began


def _compared(
    sample: Callable[[Path], Iterator[Sample]], folders: Sequence[Path], pairs: int
) -> list[tuple[float, float, float]]:
    """Return each figure's median when empty and when long, and its median ratio in a pair."""
    sides = [(sample(folder), list[Sample]()) for folder in folders]
    for pair in range(1 + pairs):  # the first is to warm up
        for source, samples in sides[:: 1 if pair % 2 else -1]:
            samples.append(next(source))
    columns = (zip(*samples[1:], strict=True) for _, samples in sides)
    return [
        (median(empty), median(long), median(b / a for a, b in zip(empty, long, strict=True)))
        for empty, long in zip(*columns, strict=True)
    ]


def _one_offs(folder: Path, real: int, rounds: int) -> dict[str, int]:
    family.unname(folder, "Gran", real, UNNAMED_EVERY)
    box, recorder = family.switch_on(folder)

    def saved(command: Command) -> int:
        box.command(command)
        return _cpu(recorder.save)

    costs = {
        "Making a regular": saved(NewRegular("Eve", 1)),
        "Striking the first round": saved(Strike(1)),
        "Forgetting a regular who played every round": saved(Forget(family.NAMES[0])),
    }
    family.name_seats(folder, "Gran", *family.NAMES[1:])
    naming = f"The start after naming a seat that has {rounds // UNNAMED_EVERY:,} old rounds"
    return costs | {naming: _start(folder)[0]}


def measure(quick: bool) -> dict[str, Any]:
    real, rounds, pairs = (20, 2000, 2) if quick else (220, 100_000, 61)
    history.MAX_BYTES = NO_LIMIT
    with tempfile.TemporaryDirectory() as name:
        cases = [[Path(name, f"{n}-{size}") for size in ("empty", "long")] for n in (0, 1)]
        for in_party, folders in enumerate(cases):
            for folder in folders:
                family.make_empty(folder, bool(in_party))
        (_, home), (_, party) = cases
        family.fill(home, real, rounds)
        family.fill_party(party, home)
        kinds = (_starts, _ends, _saves)
        return {
            "rounds": rounds,
            "real": real,
            "pairs": pairs,
            "bytes": (home / history.FILE_NAME).stat().st_size,
            "bests": len(history.History(home).attempts().attempts),
            "cases": [
                [row for sample in kinds for row in _compared(sample, folders, pairs)]
                for folders in cases
            ],
            "one_offs": _one_offs(home, real, rounds),
        }


def report(figures: dict[str, Any]) -> str:
    def cell(medians: Sequence[float], has_target: bool) -> str:
        empty, long, ratio = medians
        times = f"{empty / MS:,.2f} and {long / MS:,.2f} ms"
        return (
            judged(f"{times}, {ratio - 1:+.0%}", ratio <= 1 + MOST_ADDED) if has_target else times
        )

    rows = [
        [name, f"+{MOST_ADDED:.0%}" if has_target else ""]
        + [cell(case[index], has_target) for case in figures["cases"]]
        for index, (name, has_target) in enumerate((STARTS | ENDS | SAVES).items())
    ]
    one_offs = [[name, f"{cost / SECOND:.1f} s"] for name, cost in figures["one_offs"].items()]
    return "\n".join(
        [
            f"The history has {figures['real']} real rounds, copied to make {figures['rounds']:,}. "
            f"It holds {figures['bests']:,} bests, and takes {figures['bytes'] / 2**20:.0f} MiB. "
            f"Each figure is a median of {figures['pairs']} pairs.\n",
            table([f"Empty, and with {figures['rounds']:,} rounds", "Target", *CASES], rows),
            table(["Once, with no party", "CPU"], one_offs),
        ]
    )
