"""What a player is told about their dice and their hands."""

import weakref

import pytest

from tenzi_pi.ui.languages import english_file, languages
from tenzi_pi.ui.remarks import remark
from tenzi_pi.ui.screens.bitmap import WIDTH
from tenzi_pi.ui.screens.text import SMALL, wrap
from tenzi_pi.ui.words import say, speaking
from tests.game.rounds import tapped
from tests.helpers import ONE_SHORT, THREES

# Seeds of Classic, and the throws that seats 1 and 2 then need. The odds give 15.3.
MIXED, BOTH_UNLUCKY = (24, (7, 35)), (43, (21, 36))


def steady(throws, pause):
    """The taps of a player at Easy who always takes `pause` milliseconds."""
    rolls = [f"r{n * (500 + pause)}" for n in range(1, throws)]
    return " ".join([*rolls, f"t{throws * (500 + pause)}"])


def remarks(round_):
    return [remark(round_, seat) for seat in round_.plan.seats]


def raced(*pauses, dice=MIXED, **rules):
    seed, throws = dice
    return tapped(dict(enumerate(map(steady, throws, pauses), 1)), seed=seed, **rules)


@pytest.mark.parametrize(
    ("pauses", "said"),
    [
        ((200, 100), ["Lucky dice, quick hands", "Unlucky dice, quickest hands"]),
        ((100, 250), ["Lucky dice, quickest hands", "Unlucky dice, quick hands"]),
        ((100, 104), ["Lucky dice, quick hands", "Unlucky dice, quick hands"]),
        ((251, 251), ["No false calls", "Unlucky dice"]),  # the winner is not told "Lucky dice"
        ((9000, 400), ["Lucky dice!", "Unlucky dice, quickest hands"]),
    ],
)
def test_a_remark_goes_by_the_dice_and_the_hands(pauses, said):
    assert remarks(raced(*pauses)) == said


def test_a_winner_with_bad_dice_is_told_so():
    assert remarks(raced(400, 400, dice=BOTH_UNLUCKY)) == ["You beat unlucky dice!", "Unlucky dice"]


def test_alone_nobody_is_quickest_or_beats_anything():
    assert remarks(raced(100, dice=BOTH_UNLUCKY)) == ["Unlucky dice, quick hands"]
    assert remarks(raced(400, dice=BOTH_UNLUCKY)) == ["Unlucky dice"]


def test_somebody_who_never_pressed_is_told_nothing_and_is_no_rival():
    assert remarks(tapped({1: "t600", 2: ""}, {1: THREES})) == ["Quick hands!", ""]


def test_at_mirror_nobody_is_lucky_or_unlucky():
    for seed in range(6):
        throws = tapped({1: steady(60, 300)}, seed=seed, modes=("mirror",)).hands[1].rolls
        round_ = raced(300, 400, dice=(seed, (throws, throws)), modes=("mirror",))
        assert remarks(round_) == ["Quickest hands!", "No false calls"]


def test_a_false_call_is_never_mentioned():
    round_ = tapped({1: "t100 t1500", 2: "t100"}, {1: THREES, 2: ONE_SHORT})
    assert remarks(round_) == ["You got there!", "Good try!"]


def test_an_abandoned_round_has_no_remarks():
    assert remarks(tapped({1: "r600", 2: "r700"})) == ["", ""]


def test_a_remark_follows_the_language_and_keeps_no_round_alive():
    round_ = tapped({1: "t600"}, {1: THREES})
    assert remark(round_, 1) == "Quick hands!"
    with speaking("de"):
        assert remark(round_, 1) == "Flinke Hände!"
    gone = weakref.ref(round_)
    del round_
    assert gone() is None


@pytest.mark.parametrize("code", languages())
def test_every_remark_fits_two_rows_of_a_panel(code):
    ids = [id_ for id_ in english_file("panels") if id_.startswith("remark.")]
    with speaking(code):
        assert max(len(wrap(say(id_), SMALL, WIDTH)) for id_ in ids) <= 2
