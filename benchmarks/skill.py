"""Whether looking pays: players who do not, against bots who do."""

import random
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import product
from typing import Any

from msgspec.structs import replace

from benchmarks.figures import in_parallel, judged, table
from tenzi_pi.config.schema import standard_config
from tenzi_pi.game.catch_up import caught_up
from tenzi_pi.game.deck import ANY
from tenzi_pi.game.mix import plan_round
from tenzi_pi.game.press import Button
from tenzi_pi.game.round import Round
from tenzi_pi.game.rules import Level, Rules
from tenzi_pi.game.twist import TWISTS
from tenzi_pi.table.bots import TEMPERS
from tenzi_pi.table.settings import Speed
from tenzi_pi.units import MS
from tenzi_pi.virtual.box import VirtualBox

# What a blind player does, as (milliseconds since the last press, button), repeated for ever.
Habit = tuple[tuple[int, Button], ...]

_TARGETED = ("classic", "mega", "mirror")
_COMPARED: tuple[Level, ...] = ("easy", "sharp")
_GAMES: tuple[tuple[str, Level], ...] = (
    *((mode, level) for mode in _TARGETED for level in _COMPARED),
    ("tower", "easy"),
    ("stealzi", "easy"),
    *((ANY, level) for level in _COMPARED),
)
_RIVALS: dict[int, Speed] = dict.fromkeys((2, 3, 4), "ordinary")
_FAMILY: dict[int, Speed] = {1: "quick", 2: "ordinary", 3: "slow", 4: "slow"}
_CARELESS = TEMPERS["ordinary"]._replace(look=10 * MS, misses=25, fumbles=15)
_FINALISTS = 2


def habits() -> Iterator[Habit]:
    """Mashing, and rhythms that tap TENZI after every few landings and then wait or do not."""
    yield ((67, "roll"),)
    yield ((62, "roll"), (62, "tenzi"))
    yield ((800, "tenzi"), (320, "roll"))
    yield ((550, "tenzi"), (100, "tenzi"), (100, "tenzi"), (100, "roll"))
    for landing, throws, pause in product((505, 700), (1, 2, 4), (40, 300, 1005)):
        rolls: Habit = ((landing, "roll"),) * (throws - 1)
        yield (*rolls, (landing, "tenzi"), (pause, "roll"))
    # A fumble deadens both buttons, so these try ROLL again once that is over.
    yield ((505, "tenzi"), (40, "roll"), (505, "tenzi"), (460, "roll"))
    yield ((505, "tenzi"), (10, "roll"), (505, "tenzi"), (490, "roll"))
    yield ((505, "tenzi"), (10, "roll"), (995, "roll"))
    yield ((505, "tenzi"), (10, "roll"), (505, "tenzi"), (10, "roll"), (995, "roll"))
    yield ((505, "tenzi"), (40, "roll"), (965, "roll"))


def play_blind(box: VirtualBox, round_: Round, habit: Habit, chance: random.Random) -> None:
    """Play seat 1 to the round's end. It does look up to call a hand that the box has completed."""
    while not round_.result:
        for pause, button in habit:
            box.run(box.now + pause * MS)
            if round_.hands[1].complete:
                box.run(box.now + chance.randrange(120, 360) * MS)
                button = "tenzi"
            box.edge(1, button, True, box.now)
            box.edge(1, button, False, box.now + 30 * MS)


def _blind_share(rules: Rules, habit: Habit, seeds: range) -> float:
    """Against three ordinary bots."""
    box, chance, wins = VirtualBox(standard_config(4), pictures=False), random.Random(3), 0
    for seed in seeds:
        dealt = box.daemon.table.state.deck.deal(rules, range(1, 5), seed)
        round_ = box.start(plan_round(dealt, range(1, 5), seed), _RIVALS).round
        play_blind(box, round_, habit, chance)
        wins += round_.places.get(1) == 1
        box.rest()
    return wins / len(seeds)


def _best_blind_share(mode: str, level: Level, rounds: int) -> float:
    """The best few of a short trial play again on fresh dice, so that luck picks no winner."""
    rules = Rules(level=level, finish="first")
    rules = replace(rules, challenge=ANY) if mode == ANY else replace(rules, modes=(mode,))
    trial = sorted(habits(), key=lambda habit: -_blind_share(rules, habit, range(rounds // 10)))
    fresh = range(rounds, 2 * rounds)
    return max(_blind_share(rules, habit, fresh) for habit in trial[:_FINALISTS])


def _careless_share(rounds: int) -> float:
    box, wins = VirtualBox(standard_config(4), pictures=False), 0
    for seed in range(rounds):
        plan = plan_round(Rules(level="sharp", finish="first"), range(1, 5), seed)
        box.start(plan, {1: "ordinary", **_RIVALS}).bots[1].temper = _CARELESS
        wins += box.finish().round.places.get(1) == 1
        box.rest()
    return wins / rounds


def _family_shares(catch_up: bool, rounds: int) -> list[float]:
    box, wins = VirtualBox(standard_config(4), pictures=False), Counter[int]()
    head_start: dict[int, int] = {}
    for seed in range(rounds):
        box.start(
            plan_round(Rules(head_start=head_start, finish="first"), list(_FAMILY), seed), _FAMILY
        )
        places = box.finish().round.places
        wins.update(places.keys())
        head_start = caught_up(head_start, _FAMILY, places) if catch_up else {}
        box.rest()
    return [wins[seat] / rounds for seat in _FAMILY]


def measure(quick: bool) -> dict[str, Any]:
    rounds = 60 if quick else 400
    blind = {game: partial(_best_blind_share, *game, rounds) for game in _GAMES}
    family = {on: partial(_family_shares, on, 3 * rounds) for on in (False, True)}
    return {
        "rounds": rounds,
        "blind": list(in_parallel(blind).values()),
        "careless": _careless_share(rounds),
        "family": list(in_parallel(family).values()),
    }


def report(figures: dict[str, Any]) -> str:
    rounds, shares = figures["rounds"], dict(zip(_GAMES, figures["blind"], strict=True))
    blind = []
    for mode in dict.fromkeys(mode for mode, _ in _GAMES):
        sharp = shares.get((mode, "sharp"))
        at_sharp = "plays as Pick" if sharp is None else f"{sharp:.0%}"
        at_sharp = judged(at_sharp, mode not in _TARGETED or (sharp or 0) <= 0.1)
        title = "Any challenge" if mode == ANY else TWISTS[mode].title
        blind.append([title, f"{shares[mode, 'easy']:.0%}", at_sharp])
    plain, caught = figures["family"]
    family = [
        ["Without", *(f"{share:.0%}" for share in plain)],
        ["With", *(judged(f"{share:.0%}", 0.18 <= share <= 0.32) for share in caught)],
    ]
    careless = judged(f"{figures['careless']:.0%}", figures["careless"] < 0.2)
    return "\n".join(
        [
            f"{len(list(habits()))} rhythms play {rounds // 10} rounds each. The best "
            f"{_FINALISTS} then play {rounds} new ones, and the table gives the best of those. "
            "The target at Sharp is at most 10%, in Classic, Mega and Mirror.\n",
            table(["The best blind habit's wins", "Easy", "Sharp"], blind),
            f"A careless bot at Sharp glances briefly, misses {_CARELESS.misses}% of its matches "
            f"and fumbles {_CARELESS.fumbles}% of the other throws. Against three careful bots it "
            f"wins {careless} of {rounds} rounds.\n",
            table(
                [f"Catch-up, {3 * rounds} rounds (target: 18 to 32%)"]
                + [speed.capitalize() for speed in _FAMILY.values()],
                family,
            ),
        ]
    )
