"""No switch makes a wrong winner, and no ordinary one makes a dead heat."""

import random
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tenzi_pi.errors import InputError
from tenzi_pi.game.press import Press
from tenzi_pi.inputs.debounce import Debouncer
from tenzi_pi.storage.roundfile import parse_round
from tenzi_pi.units import MS, SECOND, US
from tests.helpers import FIVES, SIXES, THREES, headless, replayed
from tests.inputs import switches
from tests.inputs.switches import HELD, play

BOTH = {1: THREES, 2: FIVES}
PAUSE, SPIKE, WORN = (0, 800, 6300, 80_000), (0, 20, 4000, 80_000), range(0, 35_001, 2500)


@pytest.mark.parametrize("finish", ["all", "first"])
@pytest.mark.parametrize(
    ("edges", "rival", "winners"),
    [
        (PAUSE, 2000, [1, 2]),
        (PAUSE, -101, [2]),
        (PAUSE, 6401, [1]),
        (SPIKE, 2000, [1, 2]),
        (SPIKE, -101, [2]),
        (SPIKE, 4101, [1]),
        (WORN, 100_000, [1]),
        (WORN, 20_000, [1, 2]),
        ([*range(0, 32_501, 2500), 40_000], 2000, [1, 2]),
        ((0, 10, 1510, 80_000), 101, [1]),
        ((0, 800, 4000, 80_000), 101, [1]),
        ((0, 5, 400, 80_000), 200, [1, 2]),
        ((0, 150, 4000, 80_000), 2000, [1, 2]),
        ((-400_000, -399_980, 0, 20, 1400, 80_000), 700, [1, 2]),
        ([*(at + width for at in range(0, 90_000, 4000) for width in (0, 5)), 92_000], 60_000, [2]),
        ((0, 20, 20_000, 80_000), 2000, [2]),
        ((0, 800), 2000, [2]),
    ],
)
def test_calls_are_compared_by_their_spans(tmp_path, edges, rival, winners, finish):
    table = headless()
    red, blue = table.start(dice=BOTH, finish=finish)
    play(red, edges, 1)
    play(blue, [rival, HELD], 1)
    result = table.finish()
    assert [seat for seat, place in sorted(result.places.items()) if place == 1] == winners
    assert replayed(table, tmp_path) == result


def test_a_doubtful_call_shares_no_win_with_a_call_that_was_surely_beaten():
    table = headless()
    players = table.start(dice={**BOTH, 3: SIXES})
    for player, edges in zip(players, [SPIKE, [2000], [3000]], strict=True):
        play(player, edges, 1)
    assert table.finish().places == {1: 1, 2: 1, 3: 3}


def test_a_touch_before_the_dice_land_is_neither_a_false_call_nor_a_claim():
    table = headless()
    red, blue = table.start(dice={1: [*[3] * 9, 1, 3], 2: FIVES})
    red.roll(at=0.504)
    play(red, PAUSE, 1)
    blue.tenzi(at=1.002)
    result = table.finish()
    assert (result.places, result.seat(1).false_calls) == ({2: 1, 1: 2}, 0)


@pytest.mark.parametrize(("false_call", "free_at"), [(None, 0.5), (0.2, 1.2)])
def test_a_spike_just_before_a_landing_or_a_locks_end_costs_no_call(false_call, free_at):
    table = headless()
    red, blue = table.start(dice=BOTH)
    if false_call:
        red.tenzi(at=false_call)
    play(red, SPIKE, free_at - 0.002)
    blue.tenzi(at=free_at + 0.2)
    result = table.finish()
    assert (result.places, result.seat(1).false_calls) == ({1: 1, 2: 2}, bool(false_call))


def test_a_spike_just_before_a_landing_costs_no_roll():
    table = headless()
    (red,) = table.start(dice={1: [*[3] * 9, 1, 3]})
    for edge, at in (("down", 0.498), ("up", 0.49802), ("down", 0.502)):
        red.edge("roll", edge, at)
    assert table.finish().seat(1).rolls == 2


def test_a_touch_of_a_locked_buzzer_is_no_claim():
    table = headless()
    red, blue = table.start(dice=BOTH)
    red.tenzi(at=0.2)
    play(red, (0, 800, 40_000), 1.17)
    blue.tenzi(at=1.18)
    assert table.finish().places == {2: 1, 1: 2}


@pytest.mark.parametrize("finish", ["all", "first"])
def test_a_partners_clean_press_settles_the_doubt_of_a_worn_switch(tmp_path, finish):
    table, dice = headless(), dict.fromkeys(range(1, 5), THREES)
    red, blue, green, _ = table.start(dice=dice, modes=["team"], finish=finish)
    play(red, range(0, 100_001, 2500), 1)
    green.tenzi(at=1.06)
    blue.tenzi(at=1.08)
    result = table.finish()
    assert [seat for seat, place in result.places.items() if place == 1] == [1, 3]
    assert replayed(table, tmp_path) == result


def test_a_roll_that_starts_to_chatter_holds_up_no_place(tenzi_table):
    red, blue = tenzi_table.start(dice=BOTH)
    for n in range(400):
        red.edge("roll", "up" if n % 2 else "down", 0.995 + n / 1000)
    blue.tenzi(at=1)
    tenzi_table.run_until(1.056)
    assert blue.text.split("\n")[3] == "TENZI!"


def test_a_partners_pausing_switch_counts_for_the_team():
    table = headless()
    red, blue, green, _ = table.start(dice=dict.fromkeys(range(1, 5), THREES), modes=["team"])
    play(red, PAUSE, 1)
    blue.tenzi(at=1.002)
    green.tenzi(at=1.003)
    assert set(table.finish().places.values()) == {1}


def test_a_place_waits_for_a_press_that_may_have_begun_before_it():
    table = headless()
    red, blue = table.start(dice=BOTH)
    play(red, [0, 800, *range(45_000, 70_001, 2500)], 1)
    blue.tenzi(at=1.002)
    assert table.finish().places == {1: 1, 2: 1}


def test_an_export_holds_the_spans_and_only_a_debounced_call_may(tenzi_table):
    red, blue = tenzi_table.start(dice=BOTH)
    play(red, PAUSE, 1)
    play(blue, WORN, 1)
    tenzi_table.finish()
    events = tomllib.loads(text := tenzi_table.export())["events"]
    assert [(e.get("before"), e.get("after")) for e in events] == [(None, 0.035), (0.0063, None)]
    with pytest.raises(InputError, match="event 1: before and after need debounced = true"):
        parse_round(text.replace("debounced = true", ""))


def race(seed, models, spread):
    """Play three switches against each other. Returns the table, its result and the true times."""
    chance, table = random.Random(seed), headless()
    players = table.start(dice={**BOTH, 3: SIXES}, finish=chance.choice(["all", "first"]))
    truth = {player.seat: chance.randrange(spread) for player in players}
    for player in players:
        edges = [truth[player.seat] + at for at in (*chance.choice(models)(chance), HELD)]
        play(player, edges, 1, late=chance.uniform(0, 0.004))
    return table, table.finish(), truth


races = given(first=st.integers(0, 2**32), spread=st.sampled_from([500, 5000, 60_000]))


@races
def test_each_place_goes_to_the_quickest_finger_that_is_left(tmp_path, first, spread):
    for seed in range(first, first + 4):
        table, result, truth = race(seed, switches.EVERY, spread)
        places = [result.places.get(seat, 4) for seat in sorted(truth, key=truth.get)]
        for place in {1, *places}:
            assert next(one for one in places if one >= place) == place
    assert replayed(table, tmp_path) == result


@races
def test_ordinary_switches_are_judged_by_their_first_edges(first, spread):
    _, result, truth = race(first, switches.ORDINARY, spread)
    winners = {seat for seat, at in truth.items() if at <= min(truth.values()) + 100}
    assert {seat for seat, place in result.places.items() if place == 1} == winners
    assert all(result.seat(seat).time_ns == SECOND + truth[seat] * US for seat in result.places)


def presses_of(*edges):
    debouncer, presses = Debouncer(1, "tenzi", down=False), []
    for at, down, overwritten in edges:
        debouncer.edge(at * US, down, at * US, overwritten=overwritten)
    debouncer.settle(SECOND, presses, [])
    return presses


def test_an_overwritten_first_edge_widens_the_span_and_a_later_one_does_not():
    assert presses_of((9000, True, 2)) == [Press(9 * MS, 1, "tenzi", before=3 * MS)]
    assert presses_of((9000, True, 0), (9900, True, 1))[0].before == 0
    assert presses_of((9000, False, 1), (30_000, True, 0))[0].before == 22_500 * US


def test_a_spiking_line_calls_nothing_and_ties_with_no_earlier_rival(tenzi_table):
    red, blue = tenzi_table.start(dice=BOTH)
    play(red, [at + width for at in range(-300_000, 8000, 7000) for width in (0, 20)], 1)
    blue.tenzi(at=1.002)
    red.tenzi(at=1.009)
    tenzi_table.run_until(0.95)
    assert "Hit TENZI! (faulty)" in red.text
    assert tenzi_table.finish().places == {2: 1, 1: 2}


def test_a_chattering_button_is_named_to_its_own_player_until_it_is_mended(tenzi_table, caplog):
    red, blue = tenzi_table.start(dice={1: [1, 2, 3, 4, 5] * 2, 2: FIVES}, finish="first")
    for n in range(800):
        red.edge("roll", "up" if n % 2 else "down", 0.2 + n / 1000)
    blue.tenzi(at=2)
    tenzi_table.run_until(0.9)
    assert ("ROLL is faulty" in red.text, "aulty" in blue.text) == (True, False)
    tenzi_table.run_until(10.9)
    assert red.text.startswith("Faulty button")
    tenzi_table.run_until(11.1)
    assert red.text.startswith("Red")
    assert caplog.text.count("seat 1's ROLL is faulty") == 1


def test_a_worn_switch_wins_and_is_named_but_a_pausing_one_is_not(tenzi_table):
    red, blue = tenzi_table.start(dice=BOTH)
    play(red, WORN, 1)
    play(blue, PAUSE, 1.1)
    assert tenzi_table.finish().places == {1: 1, 2: 2}
    assert ("Faulty button" in red.text, "Faulty" in blue.text) == (True, False)
