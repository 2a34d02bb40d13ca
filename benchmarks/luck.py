"""Checks the exact odds against rounds that the real rules play, and times working them out."""

import random
from collections.abc import Iterator
from functools import partial
from math import sqrt
from statistics import fmean, median, stdev
from time import process_time
from typing import Any

from msgspec.structs import replace

from benchmarks.figures import in_parallel, judged, table
from tenzi_pi.config.challenges import deck_with
from tenzi_pi.game import odds
from tenzi_pi.game.buzzer import offered
from tenzi_pi.game.luck import expected_throws, luck
from tenzi_pi.game.mix import plan_round
from tenzi_pi.game.press import Button, Press
from tenzi_pi.game.round import Round
from tenzi_pi.game.rules import Level, Rules
from tenzi_pi.game.throws import matching
from tenzi_pi.game.twist import TWISTS, modes
from tenzi_pi.table.bots import choose
from tenzi_pi.table.sight import sight
from tenzi_pi.units import MS

CARELESS = 0.25  # the share of presses in which a careless player takes the other button
_FAR = 3.5  # standard errors. By chance, some figure is this far out in one run of twelve
_PLAYERS: list[tuple[Level, float]] = [
    ("easy", 0), ("sharp", 0), ("pick", CARELESS), ("sharp", CARELESS),
]  # fmt: skip


def play(rules: Rules, seed: int, slips: float = 0, pause: int = 200 * MS) -> Round:
    """Play a round in which everybody presses a `pause` after each landing or press of theirs.

    One seat plays, or four in Team and Stealzi. A share `slips` of the presses are wrong.
    """
    seats = (1, 2, 3, 4) if {"team", "stealzi"} & {*rules.modes} else (1,)
    round_, chance = Round(plan_round(rules, seats, seed)), random.Random(seed)
    due = dict.fromkeys(seats, round_.plan.settle + pause)
    while (now := min(due.values())) < round_.timeline.ends_at:
        seat = min(due, key=due.__getitem__)
        round_.advance(now)
        if button := _attentive(round_, seat, now):
            if chance.random() < slips:
                button = "roll" if button == "tenzi" else "tenzi"
            round_.add(Press(now, seat, button), now)
            round_.add(Press(now + MS, seat, button, down=False), now)
            round_.advance(now + MS)
        due[seat] = max(now, round_.hands[seat].lands_at) + pause
    round_.finish()
    return round_


def _attentive(round_: Round, seat: int, now: int) -> Button | None:
    plan, hands, hand = round_.plan, round_.hands, round_.hands[seat]
    seen = sight(plan, hands, hand, now, offered(plan, hands, hand, now))
    if seen.own_aim and not seen.locked and len(matching(plan, hands, hand)) > len(hand.kept):
        return "tenzi"
    return choose(seen)


def _games() -> Iterator[tuple[str, Rules]]:
    yield from ((TWISTS[one].title, Rules(modes=(one,))) for one in modes() if one != "twisted")
    yield "Classic, head start 3", Rules(head_start={1: 3})
    yield "Team, head start 3", Rules(modes=("team",), head_start={1: 3})
    yield "Mega+Tower, 10 sides", Rules(modes=("mega", "tower"), sides=10)
    yield "Mega+Team", Rules(modes=("mega", "team"))
    yield "House, 4+3+2+1", Rules(pattern=(4, 3, 2, 1))
    yield from ((one.name, Rules(challenge=one)) for one in deck_with().challenges)


def _mean(figures: list[Any]) -> tuple[float, float]:
    return fmean(figures), stdev(figures) / sqrt(len(figures))


def _compare(rules: Rules, first_seed: int, rounds: int) -> list[Any]:
    """Return the exact and the simulated throws of attentive players, then careless ones' luck."""
    row: list[Any] = []
    for index, (level, slips) in enumerate(_PLAYERS):
        start, its_rules = first_seed + index * rounds, replace(rules, level=level)
        played = (play(its_rules, seed, slips) for seed in range(start, start + rounds))
        if slips:
            row.append((0, *_mean([luck(one, 1) for one in played])))
        else:
            exact = expected_throws(play(its_rules, 0), 1)
            row.append((exact, *_mean([one.hands[1].rolls for one in played])))
    return row


def _cost_ms(rules: Rules, is_first: bool) -> float:
    """Return the median time of one seat's luck, with nothing remembered or with everything."""
    times = []
    for round_ in (play(rules, seed) for seed in range(9)):
        luck(round_, 1)
        for function in vars(odds).values() if is_first else ():
            getattr(function, "cache_clear", lambda: None)()
        began = process_time()
        luck(round_, 1)
        times.append(1000 * (process_time() - began))
    return median(times)


def measure(quick: bool) -> dict[str, Any]:
    rounds, games = 50 if quick else 600, dict(_games())
    known = {name: rules for name, rules in games.items() if luck(play(rules, 0), 1) is not None}
    jobs = {
        name: partial(_compare, rules, len(_PLAYERS) * rounds * index, rounds)
        for index, (name, rules) in enumerate(known.items())
    }
    return {
        "rounds": rounds,
        "unknown": [name for name in games if name not in known],
        "first": {name: _cost_ms(rules, True) for name, rules in known.items()},
        "later": {name: _cost_ms(rules, False) for name, rules in known.items()},
        "games": in_parallel(jobs),
    }


def report(figures: dict[str, Any]) -> str:
    rows, errors = [], []
    for name, row in figures["games"].items():
        rows.append([name])
        for exact, mean, error in row:
            errors.append(abs(mean - exact) / error)
            simulated = judged(f"{mean:.2f} ± {error:.2f}", errors[-1] < _FAR)
            rows[-1] += [f"{exact:.2f}", simulated] if exact else [simulated]
    first, later = figures["first"], figures["later"]
    slowest, within = max(first, key=first.get), fmean(error < 2 for error in errors)
    headings = ["Game", "Easy, exact", "Simulated", "Sharp, exact", "Simulated"]
    return "\n".join(
        [
            f"Each simulated figure is a mean of {figures['rounds']} rounds, with its standard "
            f"error. Of the {len(errors)} figures, {within:.0%} are within two standard errors of "
            f"the exact one, where chance gives 95%. The furthest is {max(errors):.1f} away.\n",
            table([*headings, "Careless Pick's luck", "Careless Sharp's luck"], rows),
            f"These have no luck figure: {', '.join(figures['unknown'])}.\n",
            table(
                ["Time to work out one seat's luck", "Classic", "Median game", "Slowest game"],
                [
                    [
                        "A game's first round (target: 2 ms)",
                        *(f"{ms:.2f} ms" for ms in (first["Classic"], median(first.values()))),
                        judged(f"{first[slowest]:.2f} ms ({slowest})", first[slowest] < 2),
                    ],
                    [
                        "Later rounds",
                        *(f"{ms:.2f} ms" for ms in (later["Classic"], median(later.values()))),
                        f"{max(later.values()):.2f} ms",
                    ],
                ],
            ),
        ]
    )
