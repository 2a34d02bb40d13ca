"""The time that a player loses for each useful press."""

import pytest

from benchmarks.luck import play
from tenzi_pi.game.quickness import quickness
from tenzi_pi.game.rules import Rules
from tenzi_pi.units import MS
from tests.game.rounds import tapped
from tests.helpers import FIVES, ONE_SHORT, THREES


def measured(round_, seat=1):
    lost, presses, _ = quickness(round_, seat)
    return lost / MS, presses


@pytest.mark.parametrize("level", ["easy", "pick", "sharp"])
@pytest.mark.parametrize(
    "game", [{}, {"modes": ("tower",)}, {"modes": ("team",)}, {"modes": ("splitzi", "timed")}]
)
def test_the_pause_does_not_depend_on_the_dice(game, level):
    rounds = [play(Rules(level=level, **game), seed, pause=300 * MS) for seed in range(4)]
    assert len({one.hands[1].rolls for one in rounds}) > 1
    assert {quickness(one, 1).pause for one in rounds} == {300 * MS}


def test_a_false_call_is_no_useful_press_and_its_lock_is_lost():
    dice = {1: [*ONE_SHORT, 3]}
    assert measured(tapped({1: "r700 t1400"}, dice)) == (400, 2)
    assert measured(tapped({1: "r700 t1100 t1400 t2100"}, dice)) == (1100, 2)


def test_a_throw_that_is_begun_again_loses_its_first_part():
    assert measured(tapped({1: "r700 r1000 t1700"}, {1: [*ONE_SHORT, 3]}, level="pick")) == (700, 2)


def test_a_throw_that_threw_a_match_away_is_lost():
    round_ = tapped({1: "r700 r1400 t2100"}, {1: [*ONE_SHORT, 3, 3]}, level="sharp")
    assert measured(round_) == (1100, 2)


def test_going_round_the_numbers_again_is_no_use():
    dice = {1: [1, *[3] * 9, 3]}
    assert measured(tapped({1: "t600 t700 t800 r900 t1500"}, dice, level="pick")) == (500, 3)


def test_each_stacked_die_is_a_press_and_a_topple_is_none():
    stacks = " ".join(f"t{at}" for at in range(600, 1500, 100))
    taps = f"{stacks} t1500 r1600 t2200 t2300 t2400"
    assert measured(tapped({1: taps}, {1: [*ONE_SHORT, 3, 3]}, modes=("tower",))) == (1400, 13)


def test_the_wait_for_a_partner_is_not_lost():
    dice = {1: [*ONE_SHORT, 3], 2: FIVES, 3: [*ONE_SHORT, 3], 4: FIVES}
    round_ = tapped({1: "r700 t6000", 2: "", 3: "r5000", 4: ""}, dice, modes=("team",))
    assert (measured(round_, 1), measured(round_, 3)) == ((200, 1), (4500, 1))


def test_an_unfinished_hand_is_measured_to_the_rounds_end():
    dice = {1: [*ONE_SHORT, 1, 1], 2: THREES}
    round_ = tapped({1: "r700 r1400", 2: "t1600"}, dice, finish="first")
    assert measured(round_) == (400, 2)


def test_dice_that_a_thief_leaves_behind_are_no_press_of_the_victims():
    dice = {1: [*[3] * 8, 1, 1, 5, 1], 2: [*[5] * 8, 3, 1]}
    round_ = tapped({1: "r1200 t1800", 2: ""}, dice, modes=("stealzi",))
    assert len(round_.hands[2].kept) == 9
    assert (measured(round_, 1)[1], measured(round_, 2)[1]) == (2, 0)
