"""The fingers: they press the simulated chip's lines to a script, and note when they did."""

import os
import random
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import pairwise
from pathlib import Path
from subprocess import Popen
from typing import NamedTuple

from tenzi_pi.game.press import QUIET
from tenzi_pi.units import MS, SECOND, US

SHORTEST_GAP, LONGEST_GAP = 200 * US, 5 * MS
_BOUNCE_STEP = (50 * US, 900 * US)
_SHORTEST_SLEEP = 250 * US  # what a sleep overshoots by under emulation


class Race(NamedTuple):
    first: int  # pins
    second: int
    edges: list[tuple[int, int, bool]]  # offset, pin, and whether it goes down

    def edges_on(self, pin: int) -> int:
        return sum(edge[1] == pin for edge in self.edges)


class Record(NamedTuple):
    """What the presser really did. It has one thread, so the order is always the script's."""

    gap: int
    stalled: bool  # it left a bouncing button alone for so long that the bounce was two presses
    edges: list[list[int]]  # of the first button and of the second, in µs from the start


def script(chance: random.Random, first: int, second: int, bouncing: bool) -> Race:
    """Gaps are spread evenly on a log scale, so half are under 1 ms."""
    gap = round(SHORTEST_GAP * (LONGEST_GAP / SHORTEST_GAP) ** chance.random())
    edges = []
    for pin, at in ((first, 0), (second, gap)):
        for index in range(chance.choice((3, 5, 7)) if bouncing else 1):
            edges.append((at, pin, index % 2 == 0))
            at += chance.randint(*_BOUNCE_STEP)
    return Race(first, second, sorted(edges))


def pull_path(pin: int) -> Path:
    return Path(os.environ["RIG_GPIO"]) / f"sim_gpio{pin}/pull"


class Presser:
    def __init__(self, pins: Iterable[int]) -> None:
        self._pulls = {pin: os.open(pull_path(pin), os.O_WRONLY) for pin in pins}
        # Fingers do not wait for a busy Pi. Children, the contenders among them, are ordinary.
        os.sched_setscheduler(0, os.SCHED_FIFO | os.SCHED_RESET_ON_FORK, os.sched_param(1))

    def press(self, race: Race) -> Record:
        clock, pulls = time.monotonic_ns, self._pulls
        made: list[tuple[int, int, int]] = []
        start = clock()
        for offset, pin, down in race.edges:
            # Spinning throughout would keep the contender from running between the presses.
            if (left := start + offset - clock()) > _SHORTEST_SLEEP:
                time.sleep((left - _SHORTEST_SLEEP) / SECOND)
            while (before := clock()) < start + offset:
                pass
            os.write(pulls[pin], b"pull-down" if down else b"pull-up")
            made.append((pin, before, clock()))
            start = made[0][1]
        first, second = ([edge for edge in made if edge[0] == pin] for pin in race[:2])
        pauses = (b[2] - a[1] for edges in (first, second) for a, b in pairwise(edges))
        times = [[(edge[1] - start) // US for edge in edges] for edges in (first, second)]
        return Record(second[0][1] - first[0][1], max(pauses, default=0) >= QUIET, times)

    def release(self) -> None:
        for pull in self._pulls.values():
            os.write(pull, b"pull-up")


def interrupt_threads() -> list[int]:
    """The kernel's threads that queue the GPIO lines' edges."""
    lines = Path("/proc/interrupts").read_text().splitlines()
    numbers = (line.split(":")[0].strip() for line in lines if "irq_sim" in line)
    names = tuple(f"irq/{number}-" for number in numbers)
    found = []
    for comm in Path("/proc").glob("[0-9]*/comm"):
        with suppress(OSError):  # it has just ended
            found += [int(comm.parent.name)] * comm.read_text().startswith(names)
    return found


def keep_in_step(threads: Iterable[int], in_step: bool) -> None:
    """On one processor with the threads, the presser cannot move until its last edge is queued.

    Otherwise an edge waits for a second emulated processor to wake, and most bounces merge.
    """
    for task in (0, *threads):
        os.sched_setaffinity(task, {0} if in_step else range(os.cpu_count() or 1))


@contextmanager
def in_background(commands: Sequence[Sequence[str]]) -> Iterator[None]:
    processes = [Popen(command) for command in commands]
    try:
        yield
    finally:
        for process in processes:
            process.kill()
            process.wait()


def cpu_load() -> list[list[str]]:
    """A busy loop for each processor."""
    return [["/run/busybox", "sh", "-c", "while :; do :; done"]] * (os.cpu_count() or 1)


def chatter(pin: int) -> list[list[str]]:
    """A loose wire: some hundreds of edges a second."""
    edge = "echo pull-$level >$0; read -t 0.001 -u 3"  # reading an empty pipe is a cheap sleep
    loop = f"exec 3<> <(:); while :; do for level in down up; do {edge}; done; done"
    return [["bash", "-c", loop, str(pull_path(pin))]]
