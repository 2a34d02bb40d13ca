"""The journey's order, and who earns which stars, with bots standing in for people."""

import random
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import combinations, product
from math import hypot, sqrt
from statistics import fmean, stdev
from typing import Any, Literal

from benchmarks.figures import in_parallel, judged, table
from benchmarks.skill import Habit, habits, play_blind
from tenzi_pi.config.challenges import deck_with
from tenzi_pi.game.challenge import Challenge
from tenzi_pi.game.mix import plan_round
from tenzi_pi.game.pace import throws_alone
from tenzi_pi.game.rules import LEVELS, Level, Rules
from tenzi_pi.game.stars import MOST_STARS, stars_for
from tenzi_pi.table.bots import TEMPERS, Temper
from tenzi_pi.units import MS
from tenzi_pi.virtual.box import VirtualBox

Finish = Literal["all", "first"]

FINISHES: tuple[Finish, ...] = ("all", "first")
# Each player, and the stars that they should usually earn.
PLAYERS = {
    "Small child": (Temper(1750 * MS, 150 * MS, 10, 3), 1),
    "Slow": (TEMPERS["slow"], 1),
    "Ordinary": (TEMPERS["ordinary"], 2),
    "Quick": (TEMPERS["quick"], 3),
}
MASHERS: dict[str, Habit] = {
    "ROLL, 5 times a second": ((200, "roll"),),
    "ROLL, 15 times a second": ((67, "roll"),),
    "Both buttons in turn": ((62, "roll"), (62, "tenzi")),
}
STANDARD_ERRORS = 3  # there are hundreds of pairs, so two would often be passed by chance
MOST_LOST = 0.1  # stars, on average, to bad dice
BLIND_LIMIT_S = 20  # since most blind habits never finish
_UNSEEN_SEEDS = 5000  # the order was chosen on the seeds below this


def mean_throws(challenge: Challenge, rounds: int) -> tuple[float, float]:
    """Return the mean throws that a challenge takes at Easy, and their standard error."""
    throws = [throws_alone(challenge, _UNSEEN_SEEDS + seed) for seed in range(rounds)]
    return fmean(throws), stdev(throws) / sqrt(rounds)


def out_of_order(throws: Mapping[str, Sequence[float]]) -> list[tuple[str, str]]:
    """Return the pairs in which the earlier challenge is the harder by more than their error."""
    return [
        (early, late)
        for (early, (more, error)), (late, (fewer, other_error)) in combinations(throws.items(), 2)
        if more - fewer > STANDARD_ERRORS * hypot(error, other_error)
    ]


def _deals(rounds: int) -> Iterator[tuple[Challenge, range]]:
    """Yield each challenge with seeds of its own."""
    for index, challenge in enumerate(deck_with().journey):
        yield challenge, range(index * rounds, (index + 1) * rounds)


def _earned(temper: Temper, level: Level, finish: Finish, rounds: int) -> list[list[int]]:
    """Return each challenge's stars beside a quick rival, from the luckiest round on."""
    box, earned = VirtualBox.bare(2), list[list[int]]()
    for challenge, seeds in _deals(rounds):
        rules = Rules(challenge=challenge, level=level, finish=finish)
        earned.append([])
        for seed in sorted(seeds, key=partial(throws_alone, challenge)):
            phase = box.start(plan_round(rules, [1, 2], seed), {1: "quick", 2: "quick"})
            phase.bots[1].temper = temper
            earned[-1].append(stars_for(box.finish().round, 1))
            box.rest()
    return earned


def _earned_blind(habit: Habit, level: Level, rounds: int) -> list[int]:
    box, chance, earned = VirtualBox.bare(2), random.Random(3), []
    for challenge, seeds in _deals(rounds):
        for seed in seeds:
            finish = FINISHES[seed % 2]
            rules = Rules(
                challenge=challenge, level=level, finish=finish, time_limit_s=BLIND_LIMIT_S
            )
            round_ = box.start(plan_round(rules, [1, 2], seed), {2: "quick"}).round
            play_blind(box, round_, habit, chance)
            earned.append(stars_for(round_, 1))
            box.rest()
    return earned


def measure(quick: bool) -> dict[str, Any]:
    tries, rounds, blind = (100, 5, 1) if quick else (2000, 30, 2)
    order = {one.name: partial(mean_throws, one, tries) for one in deck_with().journey}
    players = {
        (name, level, finish): partial(_earned, PLAYERS[name][0], level, finish, rounds)
        for name, level, finish in product(PLAYERS, LEVELS, FINISHES)
    }
    mashers = {
        key: partial(_earned_blind, *key, blind) for key in product(MASHERS.values(), LEVELS)
    }
    rhythms = {habit: partial(_earned_blind, habit, "sharp", blind) for habit in habits()}
    return {
        "tries": tries,
        "rounds": rounds,
        "throws": in_parallel(order),
        "players": [[*key, earned] for key, earned in in_parallel(players).items()],
        "mashers": list(in_parallel(mashers).values()),
        "rhythms": list(in_parallel(rhythms).values()),
    }


def _player_rows(figures: dict[str, Any]) -> Iterator[list[str]]:
    fifth = figures["rounds"] // 5
    for name, level, finish, earned in figures["players"]:
        counts = Counter(stars for challenge in earned for stars in challenge)
        shares = [f"{counts[stars] / counts.total():.0%}" for stars in range(1 + MOST_STARS)]
        usual = PLAYERS[name][1]
        is_met = counts[usual] > counts.total() / 2 and all(map(any, earned))
        shares[usual] = judged(shares[usual], is_met)
        lucky = fmean(stars for challenge in earned for stars in challenge[:fifth])
        unlucky = fmean(stars for challenge in earned for stars in challenge[-fifth:])
        luck = [f"{lucky:.2f}", judged(f"{unlucky:.2f}", lucky - unlucky <= MOST_LOST)]
        yield [name, level.capitalize(), f"`{finish}`", *shares, *luck]


def _masher_rows(figures: dict[str, Any]) -> Iterator[list[str]]:
    earned = iter(figures["mashers"])
    for name in MASHERS:
        shares = {level: fmean(one == MOST_STARS for one in next(earned)) for level in LEVELS}
        yield [
            name,
            *(judged(f"{s:.0%}", level != "sharp" or not s) for level, s in shares.items()),
        ]


def report(figures: dict[str, Any]) -> str:
    throws, rhythms = figures["throws"], figures["rhythms"]
    pairs = ", ".join(f"{early} before {late}" for early, late in out_of_order(throws))
    means = ", ".join(f"{name} {mean:.1f}" for name, (mean, _) in throws.items())
    threes = sum(earned.count(MOST_STARS) for earned in rhythms)
    mashing = f"Three stars in {len(rhythms[0])} rounds of mashing"
    headings = ["Player", "Level", "`finish`", "No star", "One", "Two", "Three", "Luckiest fifth"]
    return "\n".join(
        [
            f"These are the mean throws in the journey's order, over {figures['tries']:,} rounds "
            f"each: {means}.\n",
            f"No mean's standard error is over {max(error for _, error in throws.values()):.2f}. "
            f"Pairs that are out of order by more than {STANDARD_ERRORS} standard errors: "
            f"{judged(pairs or 'none', not pairs)}.\n",
            f"Each row is {figures['rounds']} rounds of each challenge. The last two columns are "
            f"mean stars, and the target is that bad dice cost at most {MOST_LOST}.\n",
            table([*headings, "Unluckiest fifth"], _player_rows(figures)),
            table([mashing, "Easy", "Pick", "Sharp (target: none)"], _masher_rows(figures)),
            f"At Sharp, the {len(rhythms)} blind rhythms of [Modes](#modes) earned three stars in "
            f"{judged(str(threes), not threes)} of {sum(map(len, rhythms)):,} rounds.\n",
        ]
    )
