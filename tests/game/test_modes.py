from pathlib import Path

import pytest

from tenzi_pi.errors import InputError
from tenzi_pi.game.mix import plan_round, why_unplayable
from tenzi_pi.game.rules import Rules
from tenzi_pi.game.twist import Twist, modes
from tenzi_pi.game.twists.timed import tier
from tenzi_pi.storage.roundfile import load_round
from tenzi_pi.units import SECOND
from tenzi_pi.virtual.simulation import simulate_rounds
from tests.helpers import replayed

ROUNDS = Path(__file__).parents[1] / "rounds"


def example(table, name):
    table.load(ROUNDS / f"{name}.toml")
    return table.finish()


@pytest.mark.parametrize("name", [*modes(), "house_pattern"])
def test_each_example_ends_with_the_result_that_it_states(tenzi_table, name):
    stated = load_round(ROUNDS / f"{name}.toml").record.result
    assert example(tenzi_table, name).seats == stated.seats


@pytest.mark.parametrize("part", ["lesson", "advice"])
def test_a_twist_without_its_words_fails_at_import(part):
    words = {"name": "mute", "title": "Mute", "lesson": ("a", "b", "c"), "advice": "ROLL"}
    del words[part]
    with pytest.raises(TypeError, match=f"has no {part}"):
        type("Mute", (Twist,), words)


def test_mirrored_seats_end_with_the_same_dice(tenzi_table):
    red, blue = example(tenzi_table, "mirror").seats
    assert red.dice == blue.dice
    assert len(set(red.dice)) > 1


def test_timed_results_carry_tiers(tenzi_table):
    seats = example(tenzi_table, "timed").as_dict()["seats"]
    assert [seat["tier"] for seat in seats] == ["TENZI Master", "Dice Dragon"]
    edges = [tier(ns) for ns in (20 * SECOND, 30 * SECOND, 40 * SECOND, 40 * SECOND + 1)]
    assert edges == ["Rockin' Roller", *["Tumbler in Training"] * 2, "Cubie Newbie"]


def test_reverse_with_ordinary_dice_has_six_of_them(tenzi_table):
    (red,) = tenzi_table.start(dice={1: [6, 5, 4, 3, 2, 1]}, modes=["reverse"], sides=6)
    red.tenzi(at=1)
    assert tenzi_table.finish().places == {1: 1}


def test_tower_throws_unstacked_matches_and_keeps_its_first_number(tenzi_table):
    (red,) = tenzi_table.start(dice={1: [3] * 10 + [5] * 9}, modes=["tower"])
    red.tenzi(at=1)
    red.roll(at=1.2)
    red.tenzi(at=1.4)  # in the tumble
    tenzi_table.run_until(2.5)
    assert (red.dice, red.kept) == ([3] + [5] * 9, [0])
    red.tenzi()  # fives cannot be stacked
    assert red.kept == []
    red.tenzi()  # nor can the toppled three, until it is thrown
    assert red.kept == []
    assert tenzi_table.finish().seat(1).false_calls == 1


def stealzi(table, rivals):
    """Seat 2 goes for threes, and has re-rolled to two loose dice, a 1 and a 2, by 1.7 s."""
    table.start(dice={2: [3] * 8 + [1, 1, 1, 2], **rivals}, modes=["stealzi"])
    table.seat(2).roll(at=1.2)
    return table.seat(2)


def test_a_steal_takes_from_whoever_has_most_but_no_more_than_is_loose(tenzi_table):
    thief = stealzi(tenzi_table, {1: [5] * 7 + [3] * 3, 3: [6] * 9 + [3]})
    tenzi_table.run_until(1.8)
    assert "STEAL 2!" in thief.text
    thief.tenzi()
    assert tenzi_table.seat(1).dice == [5] * 7 + [1, 2, 3]
    assert "Blue took 2" in tenzi_table.seat(1).text
    assert "from Red" in thief.text


def test_a_tie_between_rivals_goes_to_the_next_round_the_table(tenzi_table):
    stealzi(tenzi_table, {1: [5] * 9 + [3], 3: [6] * 9 + [3]}).tenzi(at=2)
    assert [seat.dice[-1] for seat in tenzi_table.finish().seats] == [3, 2, 1]


@pytest.mark.parametrize("obstacle", ["too early", "locked", "thrown long ago"])
def test_a_tap_that_cannot_steal_is_a_false_call(tenzi_table, obstacle):
    thief = stealzi(tenzi_table, {1: [5] * 9 + [3, 4]})
    if obstacle == "locked":
        thief.tenzi(at=1.5)
    if obstacle == "thrown long ago":
        tenzi_table.seat(1).roll(at=1.9)
    thief.tenzi(at={"too early": 1, "locked": 2, "thrown long ago": 2.71}[obstacle])
    seat = tenzi_table.finish().seat(2)
    assert (seat.dice[-2:], seat.false_calls) == ([1, 2], 1 + (obstacle == "locked"))


def test_coop_out_of_time_places_nobody_but_counts_as_played(tenzi_table):
    rules = {"modes": ["coop"], "coop_pattern": [10, 0, 0, 0, 0, 0], "time_limit_s": 3}
    tenzi_table.start(dice={1: [1] * 10}, **rules)[0].tenzi(at=3.01)
    result = tenzi_table.finish()
    assert (result.places, result.abandoned) == ({}, False)


@pytest.mark.parametrize(
    ("rules", "seats", "reason"),
    [
        ({"modes": ["reverse", "splitzi"]}, 2, "splitzi and reverse"),
        ({"modes": ["stealzi", "target"]}, 2, "stealzi and target"),
        ({"modes": ["stealzi", "mirror"]}, 2, "stealzi and mirror"),
        ({"modes": ["team"]}, 3, "equal size"),
        ({"modes": ["team"], "teams": [[1], [2]]}, 4, "every seat"),
        ({"pattern": [2, 2, 2, 1, 1, 1, 1]}, 2, "7 groups"),
        ({"pattern": [6, 5]}, 2, "add up to the 10"),
        ({"modes": ["target"], "target_number": 7}, 2, "from 1 to 6"),
        ({"modes": ["coop"], "coop_pattern": [10, 0, 0, 0, 0, 0]}, 2, "20 dice"),
    ],
)
def test_an_unplayable_mix_is_refused_by_name(tenzi_table, rules, seats, reason):
    with pytest.raises(InputError, match=reason):
        tenzi_table.start(seats, **rules)


@pytest.mark.parametrize("seats", range(1, 9))
def test_twisted_draws_varied_playable_mixes(seats):
    table = range(1, seats + 1)
    drawn = [plan_round(Rules(modes=("twisted",)), table, seed).rules for seed in range(30)]
    assert all(len(rules.modes) > 1 and not why_unplayable(rules, table) for rules in drawn)
    assert len({rules.modes for rules in drawn}) > 10


def test_an_export_spells_out_the_twisted_mix(tenzi_table, tmp_path):
    tenzi_table.start(4, modes=["twisted"], seed=5)[0].roll(at=2)
    result = tenzi_table.finish()
    assert "twisted" not in tenzi_table.export()
    assert replayed(tenzi_table, tmp_path) == result


@pytest.mark.parametrize("assist", [True, False])
@pytest.mark.parametrize("mode", modes())
def test_bots_play_every_mode(mode, assist):
    rules = Rules(modes=(mode,), assist=assist, time_limit_s=200)
    for over in simulate_rounds(rules, ["slow", "ordinary", "quick", "quick"], 3, seed=2):
        assert 1 in over.round.places.values()


def test_quicker_bots_win_mirror():
    for over in simulate_rounds(Rules(modes=("mirror",)), ["slow", "quick", "ordinary"], 5, 3):
        assert over.round.places == {2: 1, 3: 2, 1: 3}
