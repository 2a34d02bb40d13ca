"""The exact odds, and the luck that is measured against them."""

from collections import Counter
from functools import cache
from itertools import combinations_with_replacement
from math import factorial, prod, sqrt
from statistics import fmean, stdev

import pytest
from msgspec.structs import replace

from benchmarks.luck import CARELESS, play
from tenzi_pi.game.challenge import Challenge, Stage
from tenzi_pi.game.luck import expected_throws, luck
from tenzi_pi.game.rules import Rules
from tenzi_pi.game.throws import deal, keep, land
from tests.game.rounds import tapped
from tests.helpers import THREES


def challenge(*stages, sides=6):
    goal = tuple(Stage(**stage) for stage in stages)
    return {"challenge": Challenge(name="Test", family="Own", lesson="", goal=goal, sides=sides)}


def exact(seats=1, **rules):
    return expected_throws(tapped(dict.fromkeys(range(1, seats + 1), ""), **rules), 1)


def slowest_of(dice, chance):
    """The mean of the longest of some independent waits, each for something with this chance."""
    return sum(1 - (1 - (1 - chance) ** throws) ** dice for throws in range(500))


@pytest.mark.parametrize(
    ("rules", "throws"),
    [
        ({"modes": ("target",)}, slowest_of(10, 1 / 6)),
        ({"modes": ("target", "mega"), "sides": 8}, slowest_of(20, 1 / 8)),
        ({"modes": ("target",), "head_start": {1: 9}}, 6),
        ({"head_start": {1: 7}}, slowest_of(3, 1 / 6)),
        ({"modes": ("tower",), "level": "pick"}, slowest_of(9, 1 / 6)),
        ({"modes": ("reverse",), "sides": 2}, 2),
        (challenge({"picture": (1, 2, 3, *[0] * 7)}), slowest_of(3, 1 / 6)),
        (challenge({"any_of": ((1, 2),)}), slowest_of(10, 1 / 3)),
        (
            challenge(*[{"faces": (6,), "leave": True}] * 3),
            sum(1 / (1 - (5 / 6) ** dice) for dice in (10, 9, 8)),
        ),
    ],
)
def test_the_odds_agree_with_closed_forms(rules, throws):
    assert exact(**rules) == pytest.approx(throws)


def by_every_throw(plan):
    """Work out the mean throws by landing every throw there can be, through the real rules."""

    @cache
    def left(held, aim):
        if held and len(held) == aim.size:
            return 0
        hand = replace(deal(plan)[1], aim=aim, kept=tuple(range(len(held))))
        total, stay, loose = 1, 0, plan.dice - len(held)
        for faces in combinations_with_replacement(range(1, plan.sides + 1), loose):
            ways = factorial(loose) / prod(map(factorial, Counter(faces).values()))
            thrown = replace(hand, flying=held + faces, is_first_throw=not held)
            new = keep(plan, {}, land(plan, {}, thrown))
            then = tuple(sorted(new.faces[die] for die in new.kept[: new.aim.size]))
            if (then, new.aim) == (held, aim):
                stay += ways / plan.sides**loose
            else:
                total += ways / plan.sides**loose * left(then, new.aim)
        return total / (1 - stay)

    return left((), deal(plan)[1].aim)


@pytest.mark.parametrize(
    "rules",
    [
        {"sides": 4},
        {"sides": 3, "modes": ("mega",)},
        {"sides": 3, "pattern": (7, 3)},
        {"sides": 3, "pattern": (7, 3), "level": "sharp"},
        challenge({"groups": (8,)}, sides=3),
        challenge({"groups": (4, 4)}, sides=3),
        challenge({"faces": (1, 1, 1, 1, 2, 2, 3)}, sides=4),
    ],
)
def test_the_odds_agree_with_every_throw_that_the_rules_can_land(rules):
    round_ = tapped({1: ""}, **rules)
    assert expected_throws(round_, 1) == pytest.approx(by_every_throw(round_.plan), rel=1e-9)


@pytest.mark.parametrize("level", ["easy", "pick", "sharp"])
@pytest.mark.parametrize(
    "rules",
    [
        {},
        {"modes": ("tower",)},
        {"modes": ("team",), "head_start": {1: 2}},
        {"modes": ("splitzi",), "head_start": {1: 3}},
        challenge({"groups": (5,), "leave": True}, {"faces": (1, 2)}, {"groups": (2, 2)}),
    ],
)
def test_an_attentive_players_luck_is_the_expected_throws_less_the_real_ones(rules, level):
    for round_ in (play(Rules(level=level, **rules), seed) for seed in range(3)):
        assert luck(round_, 1) == pytest.approx(expected_throws(round_, 1) - round_.hands[1].rolls)


@pytest.mark.parametrize("rules", [{"level": "sharp"}, {"level": "pick"}, {"modes": ("tower",)}])
def test_carelessness_is_not_blamed_on_the_dice(rules):
    rounds = [play(Rules(sides=3, **rules), seed, CARELESS) for seed in range(80)]
    lucks = [luck(one, 1) for one in rounds]
    assert abs(fmean(lucks)) < 3 * stdev(lucks) / sqrt(len(lucks))


def test_a_teams_first_throw_is_as_often_lucky_as_not():
    taps, rules = dict.fromkeys((1, 2, 3, 4), ""), {"modes": ("team",), "head_start": {1: 2}}
    lucks = [luck(tapped(taps, seed=seed, **rules), 1) for seed in range(200)]
    assert abs(fmean(lucks)) < 3 * stdev(lucks) / sqrt(len(lucks))


def test_a_match_that_is_thrown_away_was_lucky_all_the_same():
    kept, missed = (tapped({1: taps}, seed=1, level="sharp") for taps in ("r600 t1200", "r600"))
    assert len(kept.hands[1].kept) > len(missed.hands[1].kept)
    assert luck(kept, 1) == luck(missed, 1)


def test_a_throw_counts_once_and_only_when_it_has_landed():
    once, twice = (luck(tapped({1: taps}, level="pick"), 1) for taps in ("r600", "r600 r800"))
    cut_off = tapped({1: "r600"}, level="pick")
    cut_off.timeline = cut_off.timeline.cut_short(700_000_000)
    assert once == twice != luck(cut_off, 1) == luck(tapped({1: ""}, level="pick"), 1)


@pytest.mark.parametrize(
    "rules",
    [
        {"modes": ("stealzi",)},
        {"modes": ("coop",)},
        {"modes": ("team", "mirror")},
        {"modes": ("team", "splitzi")},
        {"modes": ("mega", "splitzi")},
        {"dice": {1: THREES}},
        challenge({"faces": (6,)}, {"total": 30}),
        challenge({"runs": (4,)}),
        challenge(*({"groups": (n, 2, 1)} for n in range(2, 8))),
        {"modes": ("mega",), **challenge({"faces": (1, 1, 1, 1, 2, 2, 2, 3, 3, 4)})},
    ],
)
def test_luck_is_left_out_where_it_is_not_exact_or_not_quick(rules):
    round_ = tapped(dict.fromkeys((1, 2, 3, 4), ""), **rules)
    assert luck(round_, 1) is expected_throws(round_, 1) is None
