"""How each mode plays, with bots standing in for people."""

from collections import defaultdict
from functools import partial
from statistics import median
from typing import Any

from msgspec.structs import replace

from benchmarks import skill
from benchmarks.figures import in_parallel, judged, table
from tenzi_pi.config.challenges import deck_with
from tenzi_pi.game.mix import plan_round
from tenzi_pi.game.rules import Rules
from tenzi_pi.game.twist import TWISTS, modes
from tenzi_pi.table.settings import Speed
from tenzi_pi.units import SECOND
from tenzi_pi.virtual.simulation import simulate_rounds

SPEEDS: tuple[Speed, ...] = ("slow", "ordinary", "quick")


def _typical_win(rules: Rules, speed: Speed, rounds: int) -> float:
    played = simulate_rounds(
        replace(rules, finish="first", time_limit_s=600), [speed] * 4, rounds, 1
    )
    return median(min(over.round.times.values()) for over in played) / SECOND


def _share_won(rules: Rules, speeds: list[Speed], rounds: int) -> float:
    played = simulate_rounds(rules, speeds, rounds, seed=2)
    return sum(over.round.places.get(1) == 1 for over in played) / rounds


def _lengths(mode: str, rounds: int) -> list[float]:
    at_easy = [_typical_win(Rules(modes=(mode,)), speed, rounds) for speed in SPEEDS]
    return [*at_easy, _typical_win(Rules(modes=(mode,), level="sharp"), "ordinary", rounds)]


def measure(quick: bool) -> dict[str, Any]:
    rounds, coop = 40 if quick else 200, Rules(modes=("coop",))
    child: list[Speed] = ["slow", "ordinary", "ordinary", "ordinary"]
    challenges = {
        one: partial(_typical_win, Rules(challenge=one), "ordinary", rounds // 2)
        for one in deck_with().challenges
    }
    tables = {n: partial(_share_won, coop, ["ordinary"] * n, 2 * rounds) for n in range(1, 9)}
    starts = {
        n: partial(_share_won, Rules(finish="first", head_start={1: n}), child, 2 * rounds)
        for n in (0, 5, 7, 8, 9)
    }
    return {
        "rounds": rounds,
        "typical": in_parallel({mode: partial(_lengths, mode, rounds) for mode in modes()}),
        "challenges": [(c.family, c.name, s) for c, s in in_parallel(challenges).items()],
        "coop": list(in_parallel(tables).values()),
        "coop_limits": [plan_round(coop, range(seats), 0).rules.time_limit_s for seats in tables],
        "head_start": in_parallel(starts),
        "skill": skill.measure(quick),
    }


def report(figures: dict[str, Any]) -> str:
    rounds, families = figures["rounds"], defaultdict(list)
    lengths = [
        [TWISTS[mode].title, *(f"{seconds:.1f} s" for seconds in row)]
        for mode, row in figures["typical"].items()
    ]
    for family, name, seconds in figures["challenges"]:
        families[family].append(judged(f"{name} {seconds:.1f}", 4 <= seconds <= 30))
    limits = ["Default limit", *(f"{seconds:g} s" for seconds in figures["coop_limits"])]
    coop = ["Won by ordinary bots", *(f"{share:.0%}" for share in figures["coop"])]
    child = ["A slow bot's wins", *(f"{share:.0%}" for share in figures["head_start"].values())]
    return "\n".join(
        [
            skill.report(figures["skill"]),
            f"These are median times to the win among four bots, over {rounds} rounds.\n",
            table(["Mode", "Slow", "Ordinary", "Quick", "Ordinary, at Sharp"], lengths),
            f"So are these, for ordinary bots at Easy, over {rounds // 2} rounds.\n",
            table(
                ["Challenges", "Seconds (target: 4 to 30)"],
                [[family, ", ".join(times)] for family, times in families.items()],
            ),
            f"The shares below are of {2 * rounds} rounds.\n",
            table(["Co-op seats", *map(str, range(1, 9))], [limits, coop]),
            table(["Head start, against three bots", *map(str, figures["head_start"])], [child]),
        ]
    )
