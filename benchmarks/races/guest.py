"""Runs in the rig: gives each contender the same script of races in turn, and scores it."""

import json
import multiprocessing
import os
import random
import signal
import sys
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import product
from multiprocessing.connection import Connection
from statistics import median
from typing import Any, NamedTuple

from benchmarks.races.contenders import BUZZERS, CONTENDERS, OTHER_BUTTON, OURS, Verdict
from benchmarks.races.presser import (
    LONGEST_GAP,
    SHORTEST_GAP,
    Presser,
    Race,
    Record,
    chatter,
    cpu_load,
    in_background,
    interrupt_threads,
    keep_in_step,
    script,
)
from tenzi_pi.units import MS

PAIRS = list(zip(BUZZERS[::2], BUZZERS[1::2], strict=True))
FREEZE_S = 1
REST_S = 0.012  # between a release and the next press: longer than anyone's debounce
BETWEEN_RACES_S = 0.012  # so that no span reaches back into the race before, and shares its place

# How many rounds of each, quick and full. A round has a race for each of the four pairs of seats:
# clean and bouncing, in both pin orders.
CONDITIONS = {"idle": (12, 628), "loaded": (12, 628), "frozen": (2, 16), "chatter": (4, 64)}


class Run(NamedTuple):
    """One race, as one contender met it."""

    record: Record
    result: str
    overwritten: bool  # as far as the contender can tell


def rounds_for(condition: str, count: int) -> list[list[Race]]:
    chance = random.Random(condition)
    kinds = list(product((False, True), (sorted, lambda pair: sorted(pair)[::-1])))
    rounds = []
    for number in range(count):
        turn = kinds[number % 4 :] + kinds[: number % 4]
        races = []
        for pair, (bouncing, order) in zip(PAIRS, turn, strict=True):
            first, second = order(pair)
            races.append(script(chance, first, second, bouncing))
        rounds.append(races)
    return rounds


def serve(name: str, pipe: Connection) -> None:
    contender = CONTENDERS[name]()
    while True:
        pipe.send(getattr(contender, pipe.recv())())


@contextmanager
def started(name: str) -> Iterator[tuple[int, Connection]]:
    ours, theirs = multiprocessing.Pipe()
    process = multiprocessing.get_context("fork").Process(target=serve, args=(name, theirs))
    process.start()
    theirs.close()
    try:
        assert process.pid
        yield process.pid, ours
    finally:
        process.kill()
        process.join()


def play(
    presser: Presser, pid: int, pipe: Connection, races: Sequence[Race], frozen: bool
) -> list[Run]:
    presser.release()
    time.sleep(REST_S)
    pipe.send("get_ready")
    pipe.recv()
    if frozen:
        os.kill(pid, signal.SIGSTOP)
        os.waitpid(pid, os.WUNTRACED)
    records = []
    for race in races:
        time.sleep(BETWEEN_RACES_S)
        records.append(presser.press(race))
    if frozen:
        time.sleep(FREEZE_S)
        os.kill(pid, signal.SIGCONT)
    pipe.send("verdict")
    verdict = pipe.recv()
    return [score(race, record, verdict) for race, record in zip(races, records, strict=True)]


def score(race: Race, record: Record, verdict: Verdict) -> Run:
    first, second = verdict.ranks.get(race.first), verdict.ranks.get(race.second)
    if first is None or second is None:
        result = "lost"
    else:
        result = "right" if first < second else "tied" if first == second else "wrong"
    seen = verdict.edges
    overwritten = seen is not None and any(seen[pin] < race.edges_on(pin) for pin in race[:2])
    if verdict.calls and result in ("wrong", "lost"):
        calls = [verdict.calls.get(pin) for pin in race[:2]]
        print(f"races: {result}: {record.edges} was read as {calls}", file=sys.stderr, flush=True)
    return Run(record, result, overwritten)


def tally(races: Sequence[Race], runs: Sequence[Run]) -> dict[str, Counter[str]]:
    """Results by kind of race. Each is clean or bouncing, and may also be of the other kinds."""
    kinds: dict[str, Counter[str]] = {}
    for race, run in zip(races, runs, strict=True):
        is_of = {
            "bouncing" if len(race.edges) > 2 else "clean": True,
            "wide": run.record.gap >= MS,
            "stalled": run.record.stalled,
            "overwritten": run.overwritten,
        }
        for kind in filter(is_of.get, is_of):
            kinds.setdefault(kind, Counter())[run.result] += 1
    return kinds


def describe_gaps(runs: Sequence[Run]) -> dict[str, float]:
    gaps = [run.record.gap for run in runs]
    return {
        "median_ms": median(gaps) / MS,
        "in_range": sum(SHORTEST_GAP <= gap <= LONGEST_GAP for gap in gaps) / len(gaps),
    }


def main(quick: bool) -> dict[str, Any]:
    presser = Presser(BUZZERS)
    scripts = {name: rounds_for(name, counts[not quick]) for name, counts in CONDITIONS.items()}
    background = {"loaded": cpu_load(), "chatter": chatter(OTHER_BUTTON)}
    runs: dict[tuple[str, str], list[Run]] = {}
    for name in CONTENDERS:
        with started(name) as (pid, pipe):
            play(presser, pid, pipe, scripts["idle"][0], frozen=False)  # to warm up
            threads = interrupt_threads()
            for condition, rounds in scripts.items():
                began, frozen, middle = time.monotonic(), condition == "frozen", len(rounds) // 2
                with in_background(background.get(condition, [])):
                    runs[condition, name] = played = []
                    for in_step, half in ((True, rounds[:middle]), (False, rounds[middle:])):
                        keep_in_step(threads, in_step)
                        for races in half:
                            played += play(presser, pid, pipe, races, frozen)
                took = time.monotonic() - began
                print(f"races: {name}, {condition}, {took:.0f} s", file=sys.stderr, flush=True)
    return {
        "kernel": os.uname().release,
        "gaps": describe_gaps(runs["idle", OURS] + runs["loaded", OURS]),
        "results": {
            condition: {
                name: tally([race for races in rounds for race in races], runs[condition, name])
                for name in CONTENDERS
            }
            for condition, rounds in scripts.items()
        },
    }


if __name__ == "__main__":
    print(json.dumps(main(quick=sys.argv[1] == "quick")))
