"""Close finishes on mock pins, each checked against what was really pressed."""

import random
from functools import partial
from typing import Any

from benchmarks.figures import in_parallel, judged, table
from tenzi_pi.config.schema import standard_config
from tenzi_pi.game.mix import Mix, plan_round
from tenzi_pi.game.rules import Rules
from tenzi_pi.units import MS, SECOND, US
from tenzi_pi.virtual.box import VirtualBox

MODES: tuple[str, ...] = ("classic", "mega")


def _true_places(calls: dict[int, int]) -> dict[int, int]:
    places: dict[int, int] = {}
    leader, place = -SECOND, 0
    for seat in sorted(calls, key=calls.__getitem__):
        if calls[seat] - leader > 100 * US:
            leader, place = calls[seat], len(places) + 1
        places[seat] = place
    return places


def _race(mode: str, finishes: int) -> dict[str, int]:
    box, chance = VirtualBox(standard_config(8), pictures=False), random.Random(mode)
    rules, wrong, by_arrival = Rules(modes=(mode,)), 0, 0
    for _ in range(finishes):
        seats = sorted(chance.sample(range(1, 9), chance.randint(2, 4)))
        box.start(plan_round(rules, seats, 0, {seat: [4] * Mix(rules).dice for seat in seats}))
        within = chance.choice((300 * US, 5 * MS, 60 * MS))
        calls = {seat: SECOND + chance.randrange(within) for seat in seats}
        read_at = {}
        for seat, at in calls.items():
            late, bounces = chance.randrange(50 * MS), 2 * chance.randint(0, 4)
            read_at[seat] = at + late
            for edge in range(bounces + 1):
                box.edge(seat, "tenzi", edge % 2 == 0, box.go + at, late)
                at += chance.randrange(10 * US, 1500 * US)
            box.edge(seat, "tenzi", False, box.go + at + 40 * MS, late)
        round_, truth = box.finish().round, _true_places(calls)
        wrong += (round_.places, round_.times) != (truth, calls)
        by_arrival += truth[min(seats, key=read_at.__getitem__)] != 1
        box.rest()
    return {"finishes": finishes, "wrong": wrong, "by_arrival": by_arrival}


def measure(quick: bool) -> dict[str, Any]:
    return in_parallel({mode: partial(_race, mode, 2000 if quick else 100_000) for mode in MODES})


def report(figures: dict[str, Any]) -> str:
    rows = [
        [
            mode.capitalize(),
            f"{row['finishes']:,}",
            judged(str(row["wrong"]), row["wrong"] == 0),
            f"{row['by_arrival']:,}",
        ]
        for mode, row in figures.items()
    ]
    return table(["", "Finishes", "Wrong results (target 0)", "Wrong winners by read order"], rows)
