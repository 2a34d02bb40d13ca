"""Easy, Pick and Sharp, head starts, and catch-up."""

import pytest

from tenzi_pi.game.rules import Rules
from tenzi_pi.game.twist import modes
from tenzi_pi.testing import VirtualTable
from tenzi_pi.virtual.simulation import simulate_rounds
from tests.driving import box_of, choose
from tests.helpers import FIVES, THREES, headless, replayed

SEVEN_THREES = [3] * 7 + [1, 2, 4]


def rerolled(table, *faces, first=SEVEN_THREES, **rules):
    """A Sharp hand whose second throw has just landed, at 1.1 s."""
    (red,) = table.start(dice={1: [*first, *faces]}, level="sharp", **rules)
    red.roll(at=0.6)
    table.run_until(1.1)
    return red


def test_each_seat_plays_its_own_level(tenzi_table):
    dice = [1, *[3] * 8, 2, *[1] * 9]
    players = tenzi_table.start(
        dice=dict.fromkeys((1, 2, 3), dice), assist=False, levels={1: "easy", 3: "sharp"}
    )
    tenzi_table.run_until(0.5)
    assert [len(player.kept) for player in players] == [8, 1, 1]
    for player in players[1:]:
        player.roll(at=0.6)
    tenzi_table.run_until(1.1)
    assert [len(player.kept) for player in players[1:]] == [10, 1]


def test_tenzi_keeps_every_match_and_the_last_keep_is_the_call(tenzi_table, tmp_path):
    red = rerolled(tenzi_table, 3, 5, 3, 3)
    red.tenzi()
    assert len(red.kept) == 9
    red.roll()
    red.tenzi(at=2)
    result = tenzi_table.finish()
    assert (result.seat(1).time_ns, result.seat(1).false_calls) == (2 * 10**9, 0)
    assert replayed(tenzi_table, tmp_path) == result


def test_roll_throws_a_match_that_was_missed(tenzi_table):
    red = rerolled(tenzi_table, 3, 3, 3, 1, 1, 1)
    red.roll()
    tenzi_table.wait(0.6)
    assert red.dice[7:] == [1, 1, 1]


@pytest.mark.parametrize("rules", [{}, {"modes": ["splitzi"]}, {"challenge": "Dragon's gold"}])
def test_nothing_but_the_faces_tells_of_a_match(rules):
    seen = []
    for face in (6, 2):  # a match, and none
        table = VirtualTable()
        red = rerolled(table, *[face] * 9, first=[6, 6, 6, 6, 1, 1, 1, 3, 4, 5], **rules)
        moments = []
        for _ in range(12):
            table.wait(0.4)
            header = red.panel.image.crop((0, 0, 128, 16)).tobytes()
            moments.append((red.text, red.kept, red.led, header, red._view.advice))
        seen.append((moments, table.sounds, table.events))
    assert seen[0] == seen[1]


def test_a_fumble_costs_a_die_and_deadens_both_buttons(tenzi_table):
    red = rerolled(tenzi_table, 1, 1, 1, 5, 5, 5, 5)
    red.tenzi(at=1.2)
    red.tenzi(at=1.6)
    red.roll(at=2.19, hold=0.005)
    tenzi_table.run_until(2.199)
    assert (red.kept, red.dice[6], "FUMBLE" in red.text) == ([0, 1, 2, 3, 4, 5], 3, True)
    red.roll(at=2.2)
    tenzi_table.run_until(2.7)
    assert red.dice == [3] * 6 + [5] * 4
    assert tenzi_table.finish().seat(1).false_calls == 1


def test_tapping_on_through_a_fumble_starts_the_wait_again(tenzi_table):
    red = rerolled(tenzi_table, *[1] * 9)
    for at in (1.2, 1.6, 2.0):
        red.tenzi(at=at)
    red.roll(at=2.9)
    tenzi_table.run_until(2.99)
    assert 0 not in red.dice
    red.roll(at=3)
    assert tenzi_table.finish().seat(1).rolls == 3


def test_a_fumbled_die_cannot_be_kept_again_until_it_is_thrown(tenzi_table):
    red = rerolled(tenzi_table, 1, 1, 1)
    red.tenzi(at=1.2)
    red.tenzi(at=2.3)
    tenzi_table.run_until(2.4)
    assert len(red.kept) == 5


def test_a_fumble_leaves_the_only_kept_die(tenzi_table):
    red = rerolled(tenzi_table, *[1] * 9, first=[3, *[2] * 9])
    red.tenzi()
    assert red.kept == [0]


def test_tenzi_in_mid_throw_is_an_ordinary_false_call_and_a_locked_buzzer_keeps_nothing(
    tenzi_table,
):
    red = rerolled(tenzi_table, 1, 1, 1, 3, 3, 1)
    red.roll(at=1.2)
    red.tenzi(at=1.3)
    red.tenzi(at=1.8)
    tenzi_table.run_until(1.9)
    assert (len(red.kept), "FALSE CALL" in red.text) == (7, True)
    red.tenzi(at=2.3)
    tenzi_table.run_until(2.4)
    assert len(red.kept) == 9


def test_holding_tenzi_switches_the_number_at_sharp_too(tenzi_table):
    red = rerolled(tenzi_table, *[5] * 8, first=[3, 3, *[1] * 8])
    red.tenzi(hold=0.6)
    assert (len(red.kept), tenzi_table.finish().seat(1).false_calls) == (8, 0)


def test_a_sharp_near_miss_gives_the_margin(tenzi_table):
    dice = {1: THREES, 2: [5] * 9 + [1, 5]}
    red, blue = tenzi_table.start(dice=dice, level="sharp", finish="first")
    blue.roll(at=0.6)
    red.tenzi(at=2)
    blue.tenzi(at=2.003)
    assert tenzi_table.finish().margin_ns == 3_000_000


@pytest.mark.parametrize("mode", ["tower", "stealzi"])
def test_sharp_plays_as_pick_where_the_tap_is_taken(mode):
    results = [
        next(simulate_rounds(Rules(modes=(mode,), level=level), ["quick"] * 3, 1, 1)).round.result
        for level in ("pick", "sharp")
    ]
    assert results[0] == results[1]


@pytest.mark.parametrize("mode", modes())
def test_bots_play_every_mode_at_sharp(mode):
    rules = Rules(modes=(mode,), level="sharp", time_limit_s=200)
    for over in simulate_rounds(rules, ["slow", "ordinary", "quick", "quick"], 2, seed=2):
        assert 1 in over.round.places.values()


def test_bots_sometimes_fumble_at_sharp():
    played = simulate_rounds(Rules(level="sharp"), ["ordinary"] * 4, 20, seed=1)
    assert 0 < sum(seat.false_calls for over in played for seat in over.round.result.seats) < 40


def test_sharp_is_chosen_at_the_table_and_taught_once(tenzi_table):
    red, blue = tenzi_table.seat(1), tenzi_table.seat(2)
    blue.roll()
    choose(red, "My level", "Sharp")
    assert ("Sharp" in red.text, "Easy" in blue.text) == (True, True)
    for taught in (True, False):
        red.roll()
        red.tenzi()
        assert ("fumble" in red.text) == taught
        tenzi_table.finish()
        tenzi_table.wait(2)


@pytest.mark.parametrize(("level", "invited"), [("easy", "Pick"), ("pick", "Sharp")])
def test_a_winner_is_invited_to_the_next_level(level, invited):
    table = VirtualTable({"rules": {"level": level}})
    red, blue = table.start(dice={1: THREES, 2: FIVES})
    red.tenzi(at=1)
    blue.tenzi(at=2)
    table.finish()
    assert f"try {invited}" in red.text
    assert ("try" in blue.text, level.capitalize() in blue.text) == (False, True)
    red.roll(hold=2.1)
    red.roll()
    assert red.text.startswith("My level")


@pytest.mark.parametrize(("head_start", "kept"), [(6, 6), (2, 3)])
def test_a_tap_never_trades_a_head_start_for_fewer_dice(tenzi_table, head_start, kept):
    dice = {1: [1, 1, 2, 2, 1, 3, 3, 4] if head_start == 2 else [1, 1, 2, 2]}
    (red,) = tenzi_table.start(dice=dice, level="pick", head_start={1: head_start})
    red.tenzi(at=0.6)
    tenzi_table.run_until(0.7)
    assert len(red.kept) == kept


def test_a_bot_gets_neither_the_head_start_nor_the_level_of_its_seat():
    rules = {"head_start": {2: 9}, "levels": {2: "sharp"}}
    table = VirtualTable({"table": {"bots": 1}, "rules": rules})
    table.seat(1).roll()
    table.seat(1).tenzi()
    table.finish()
    assert "head_start" not in table.export()
    assert "sharp" not in table.export()


def test_catch_up_moves_head_starts_within_their_limits_and_says_so(tmp_path):
    config = {"rules": {"catch_up": True, "head_start": {1: 4, 2: 8}, "finish": "first"}}
    table = VirtualTable(config, pictures=False, state_dir=tmp_path)
    told = []
    for _ in range(3):
        red, blue = table.start(dice={1: [6] * 10, 2: [1, 2]})
        red.tenzi(at=1)
        table.finish()
        told.append(
            [[line for line in p.text.split("\n") if "ead start" in line] for p in (red, blue)]
        )
    assert told == [
        [["Head start: 1"], ["Head start: 9"]],
        [["No head start"], []],
        [[], []],
    ]
    table.restart()
    blue.roll()
    assert "Head start: 9" in blue.text


def test_the_menu_switches_catch_up_on_and_bots_earn_nothing():
    table = headless()
    red = table.seat(1)
    choose(red, "Bots", "1")
    choose(red, "Catch-up", "On")
    red.tenzi()
    assert table.finish().places == {2: 1}
    assert box_of(table).state.settings.rules.head_start == {1: 1}
