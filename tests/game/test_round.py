"""Throwing, keeping and switching."""

from statistics import fmean

import pytest

from tenzi_pi.game.mix import plan_round
from tenzi_pi.game.rules import Rules
from tenzi_pi.testing import VirtualTable
from tenzi_pi.virtual.simulation import simulate_rounds
from tests.helpers import ONE_SHORT, THREES, only_in_ci

MIXED = [2, 4, 4, 1, 4, 6, 6, 1, 2, 5]


def test_every_hand_is_thrown_at_go_and_shows_nothing_until_it_lands(tenzi_table):
    red, blue = tenzi_table.start(dice={1: MIXED, 2: THREES})
    tenzi_table.run_until(0.499999999)
    assert red.dice == blue.dice == [0] * 10
    assert "0/10" in blue.text.split("\n")
    tenzi_table.run_until(0.5)
    assert (red.dice, blue.dice) == (MIXED, THREES)


def test_the_tumble_looks_the_same_whatever_will_land():
    films = []
    for dice in (MIXED, THREES):
        table = VirtualTable()
        (red,) = table.start(dice={1: dice})
        films.append([table.wait(0.04) or red.panel.image.tobytes() for _ in range(12)])
    assert films[0] == films[1]
    assert len(set(films[0])) >= 4  # three tilts, then blank


def test_a_throw_settles_from_its_timestamp_and_kept_dice_stay_put(tenzi_table):
    (red,) = tenzi_table.start(dice={1: [*MIXED, 4, 1, 1, 2, 2, 3, 4]}, settle_ms=200)
    red.roll(at=1, late=0.03)
    tenzi_table.run_until(1.199)
    assert red.dice == [0, 4, 4, 0, 4, 0, 0, 0, 0, 0]
    tenzi_table.run_until(1.2)
    assert red.dice == [4, 4, 4, 1, 4, 1, 2, 2, 3, 4]
    assert red.kept == [0, 1, 2, 4, 9]


def test_roll_does_nothing_on_a_complete_hand_and_does_not_repeat(tenzi_table):
    red, blue = tenzi_table.start(dice={1: THREES, 2: ONE_SHORT + [1] * 9})
    red.roll(at=1)
    blue.roll(at=1, hold=5)
    assert [seat.rolls for seat in tenzi_table.finish().seats] == [1, 2]


def test_assist_keeps_the_higher_of_two_equally_common_faces(tenzi_table):
    (red,) = tenzi_table.start(dice={1: [2, 2, 2, 5, 5, 5, 1, 3, 4, 6]})
    tenzi_table.run_until(0.5)
    assert red.kept == [3, 4, 5]


@pytest.mark.parametrize(
    ("thrown", "kept"),
    [([6, 6, 6, 1, 2, 3, 5], [1, 2, 4]), ([1, 1, 1, 1, 2, 3, 5], [0, 3, 5, 6])],
    ids=["a tie stays", "more switches"],
)
def test_assist_switches_only_when_outnumbered(tenzi_table, thrown, kept):
    (red,) = tenzi_table.start(dice={1: MIXED + thrown})
    red.roll(at=1)
    tenzi_table.run_until(1.5)
    assert red.kept == kept


@pytest.mark.parametrize(("assist", "rolls", "last"), [(True, 2, 3), (False, 3, 0)])
def test_roll_in_a_tumble_is_ignored_or_only_puts_it_off(tenzi_table, assist, rolls, last):
    (red,) = tenzi_table.start(dice={1: [*ONE_SHORT, 3, 2]}, assist=assist)
    red.roll(at=1)
    red.roll(at=1.3)
    tenzi_table.run_until(1.79)
    assert red.dice[-1] == last
    seat = tenzi_table.finish().seat(1)
    assert (seat.rolls, seat.dice[-1]) == (rolls, 3)


@pytest.mark.parametrize(("version", "last"), [(1, 2), (2, 2), (3, 3)])
def test_a_throw_cut_short_gets_new_faces_only_in_old_rounds(tenzi_table, tmp_path, version, last):
    events = ", ".join(f'{{ at = {at}, seat = 1, button = "roll" }}' for at in (1, 1.3))
    (tmp_path / "round.toml").write_text(
        f"version = {version}\nseats = 1\nevents = [{events}]\n"
        f"rules = {{ level = 'pick' }}\ndice = {{ 1 = {[*ONE_SHORT, 3, 2]} }}"
    )
    tenzi_table.load(tmp_path / "round.toml")
    assert tenzi_table.finish().seat(1).dice[-1] == last


def test_with_assist_no_press_costs_kept_dice(tenzi_table):
    (red,) = tenzi_table.start(dice={1: MIXED})
    red.tenzi(at=1, hold=3)
    tenzi_table.run_until(5)
    assert red.kept == [1, 2, 4]


def test_a_complete_hand_asks_for_the_call_at_once_and_then_in_large(tenzi_table):
    (red,) = tenzi_table.start(dice={1: THREES})
    tenzi_table.run_until(0.5)
    assert red.text == "Red\nHit TENZI!\n10/10"
    tenzi_table.run_until(0.7)
    assert red.text == "Hit TENZI!\n10/10"


def test_without_assist_taps_step_the_number_until_the_first_reroll(tenzi_table):
    (red,) = tenzi_table.start(dice={1: MIXED + [5] * 8}, assist=False)
    tenzi_table.run_until(0.6)
    numbers = []
    for _ in range(6):
        numbers.append(red.dice[red.kept[0]])
        red.tenzi()
    assert numbers == [2, 4, 5, 6, 1, 2]
    red.roll()
    tenzi_table.wait(0.5)
    assert [red.dice[die] for die in red.kept] == [4, 4, 4]  # never switched for you
    red.tenzi()
    assert tenzi_table.finish().seat(1).false_calls == 1


@pytest.fixture
def rerolled(tenzi_table):
    """Assist off, going for twos, with twos, fours and sixes showing at 1.5 s."""
    (red,) = tenzi_table.start(dice={1: MIXED + [4] * 7 + [6] * 9}, assist=False)
    red.roll(at=1)
    return red


@pytest.mark.parametrize(
    ("hold", "number", "false_calls"), [(0.499, 2, 1), (0.5, 4, 0), (1.1, 6, 0), (1.6, 2, 0)]
)
def test_holding_tenzi_switches_every_half_second(tenzi_table, rerolled, hold, number, false_calls):
    rerolled.tenzi(at=2, hold=hold)
    tenzi_table.run_until(5)
    assert {rerolled.dice[die] for die in rerolled.kept} == {number}
    assert tenzi_table.finish().seat(1).false_calls == false_calls


def test_the_first_switch_lifts_the_lock(tenzi_table, rerolled):
    rerolled.tenzi(at=2, hold=0.6)
    tenzi_table.run_until(2.4)
    assert "FALSE CALL" in rerolled.text
    tenzi_table.run_until(2.55)
    assert "FALSE CALL" not in rerolled.text


def test_roll_cancels_the_hold(tenzi_table, rerolled):
    rerolled.tenzi(at=2, hold=3)
    rerolled.roll(at=2.2)
    tenzi_table.run_until(6)
    assert rerolled.kept == [0, 8]
    assert tenzi_table.finish().seat(1).false_calls == 1


def test_a_head_start_is_already_kept_and_is_recorded(tenzi_table):
    _, child = tenzi_table.start(dice={1: MIXED, 2: [1, 6, 6]}, head_start={2: 8})
    tenzi_table.run_until(0.1)
    assert child.dice == [6] * 8 + [0, 0]
    assert "+8" in child.text
    child.roll(at=1)
    child.tenzi(at=2)
    assert tenzi_table.finish().places == {2: 1}
    assert "[rules.head_start]\n2 = 8\n" in tenzi_table.export()


def test_one_seats_rolling_does_not_change_anothers_dice(tenzi_table):
    hands = []
    for rival_rolls in (0, 5):
        red, blue = tenzi_table.start(seed=9)
        red.roll(at=5)
        for roll in range(rival_rolls):
            blue.roll(at=0.6 + roll * 0.6)
        hands.append(tenzi_table.finish().seat(1).dice)
    assert hands[0] == hands[1]


def test_the_generator_never_changes():
    # Stored rounds replay through these exact values.
    thrown = plan_round(Rules(), [1, 2], seed=7).throw(2, 0, 12)
    assert thrown == [5, 2, 1, 5, 4, 1, 2, 6, 6, 6, 2, 3]
    twisted = [plan_round(Rules(modes=("twisted",)), [1, 2, 3, 4], seed).rules for seed in range(3)]
    assert [rules.modes for rules in twisted] == [
        ("splitzi", "mega"),
        ("splitzi", "mega", "team"),
        ("team", "timed"),
    ]
    drawn = (
        plan_round(Rules(modes=("coop",)), [1, 2], 7),
        plan_round(Rules(modes=("target",)), [1], 7),
    )
    assert (drawn[0].rules.coop_pattern, drawn[1].rules.target_number) == ((10, 0, 6, 4, 0, 0), 6)


@pytest.mark.parametrize(
    ("mode", "mean", "deviation"),
    [
        ("classic", 15.294, 6.75),
        pytest.param("target", 16.565, 6.83, marks=only_in_ci),
        pytest.param("mega", 19.385, 6.90, marks=only_in_ci),
    ],
)
def test_roll_counts_agree_with_the_exact_odds(mode, mean, deviation):
    rounds = simulate_rounds(Rules(modes=(mode,), settle_ms=50), ["quick"] * 8, 250, seed=1)
    rolls = [seat.rolls for over in rounds for seat in over.round.result.seats]
    assert fmean(rolls) == pytest.approx(mean, abs=3 * deviation / len(rolls) ** 0.5)
