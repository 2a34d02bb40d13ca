"""Calls, places, and how a round ends."""

import pytest

from tenzi_pi.party.standings import standings_of
from tests.helpers import FIVES, ONE_SHORT, SIXES, THREES, replayed

BOTH = {1: THREES, 2: FIVES}


def test_the_earlier_press_wins_even_when_it_is_read_later(tenzi_table):
    red, blue = tenzi_table.start(dice=BOTH)
    blue.tenzi(at=1.0000, late=0.049, bounce=0.006)
    red.tenzi(at=1.00042)
    result = tenzi_table.finish()
    assert result.places == {2: 1, 1: 2}
    assert result.seat(2).time_ns == 1_000_000_000
    assert "by 0.42 ms" in blue.text
    assert "0.42 ms behind" in red.text


def test_a_place_is_announced_after_fifty_milliseconds(tenzi_table):
    red, _ = tenzi_table.start(dice=BOTH, dead_heat_us=0)
    red.tenzi(at=1, hold=0.048)  # a button still moving does not put it off
    tenzi_table.run_until(1.0499)
    assert red.dice == THREES
    tenzi_table.run_until(1.05)
    assert "TENZI!" in red.text


def test_an_announced_place_is_final_and_replays_so(tenzi_table, tmp_path):
    red, blue = tenzi_table.start(dice=BOTH)
    blue.tenzi(at=1.0, late=0.2)
    red.tenzi(at=1.01)
    result = tenzi_table.finish()
    assert result.places == {1: 1, 2: 2}
    assert result.seat(2).time_ns == 1_000_000_000
    assert replayed(tenzi_table, tmp_path) == result


def test_a_very_late_false_call_cannot_undo_a_place(tenzi_table):
    red, _ = tenzi_table.start(dice=BOTH)
    red.tenzi(at=0.4, late=1)
    red.tenzi(at=1)
    result = tenzi_table.finish()
    assert (result.places, result.seat(1).false_calls) == ({1: 1}, 0)


def test_a_press_is_judged_against_the_hand_as_it_stood(tenzi_table):
    (red,) = tenzi_table.start(dice={1: THREES})
    red.tenzi(at=0.499, late=0.3)
    result = tenzi_table.finish()
    assert (result.places, result.seat(1).false_calls) == ({}, 1)


@pytest.mark.parametrize(("at", "places"), [(0.5, {1: 1}), (0.499999999, {})])
def test_a_landing_comes_before_a_press_at_the_same_time(tenzi_table, at, places):
    tenzi_table.start(dice={1: THREES})[0].tenzi(at=at)
    assert tenzi_table.finish().places == places


@pytest.mark.parametrize(("at", "places"), [(1.4, {1: 1}), (1.399999999, {})])
def test_a_lock_ends_before_a_press_at_the_same_time(tenzi_table, at, places):
    (red,) = tenzi_table.start(dice={1: THREES})
    red.tenzi(at=0.4)
    red.tenzi(at=at)
    assert tenzi_table.finish().places == places


def test_false_calls_restart_the_lock_but_presses_on_a_complete_hand_do_not(tenzi_table):
    (red,) = tenzi_table.start(dice={1: [*ONE_SHORT, 3]})
    red.tenzi(at=0.6)
    red.roll(at=0.7)  # ROLL still works
    for at in (1.1, 1.7, 2.0, 2.1):
        red.tenzi(at=at)
    tenzi_table.run_until(0.65)
    assert "FALSE CALL" in red.text
    seat = tenzi_table.finish().seat(1)
    assert (seat.false_calls, seat.time_ns) == (2, 2_100_000_000)


@pytest.mark.parametrize(
    ("calls", "places"),
    [
        ((1.0001, 1.0, 1.5), {1: 1, 2: 1, 3: 3}),
        ((1.000100001, 1.0, 1.5), {1: 2, 2: 1, 3: 3}),
        ((1.0, 1.00008, 1.00016), {1: 1, 2: 1, 3: 3}),
        ((2.0, 2.0, 1.0), {1: 2, 2: 2, 3: 1}),
    ],
)
def test_dead_heats_are_measured_from_the_first_call_of_the_group(tenzi_table, calls, places):
    for player, at in zip(tenzi_table.start(dice={**BOTH, 3: SIXES}), calls, strict=True):
        player.tenzi(at=at)
    assert tenzi_table.finish().places == places


def test_finish_first_gives_only_first_place_but_shows_the_margin(tenzi_table):
    red, blue = tenzi_table.start(dice=BOTH, finish="first")
    red.tenzi(at=1)
    blue.tenzi(at=1.003)
    result = tenzi_table.finish()
    assert (result.places, result.seat(2).time_ns) == ({1: 1}, None)
    assert "by 3.00 ms" in red.text
    assert tenzi_table.now < 1.1


@pytest.mark.parametrize(("at", "places"), [(20.999, {1: 1, 2: 2}), (21, {1: 1})])
def test_twenty_quiet_seconds_end_a_won_round(tenzi_table, at, places):
    red, blue = tenzi_table.start(dice=BOTH)
    red.tenzi(at=1)
    red.roll(at=15)  # a seat that has finished keeps nothing alive
    blue.tenzi(at=at)
    assert tenzi_table.finish().places == places


def test_a_round_ends_two_minutes_after_the_win(tenzi_table):
    red, blue = tenzi_table.start(dice=BOTH)
    red.tenzi(at=1)
    for at in range(10, 200, 10):
        blue.roll(at=at)
    assert tenzi_table.finish().places == {1: 1}
    assert tenzi_table.now == pytest.approx(121.05)


@pytest.mark.parametrize(("last_press", "ends"), [(30, 90), (700, 600)])
def test_a_round_that_nobody_wins_is_abandoned(tenzi_table, last_press, ends):
    (red,) = tenzi_table.start(dice={1: THREES})
    for at in range(30, last_press + 1, 30):
        red.roll(at=at)
    assert tenzi_table.finish().abandoned
    assert tenzi_table.now == pytest.approx(ends + 0.05, abs=0.006)


def test_standings_go_by_firsts_then_seconds():
    places = {"a": [2, 2, 2], "b": [1, 4], "c": [4, 1, 4], "d": [], "e": [2, 2, 2], "f": [1, 3]}
    rows = standings_of((who, one) for who, theirs in places.items() for one in [*theirs, None])
    ranks = {row.who: row.rank for row in rows}
    assert ranks == {"f": 1, "c": 2, "b": 3, "a": 4, "e": 4, "d": 6}


def test_two_late_calls_replay_as_they_were_judged(tenzi_table, tmp_path):
    red, blue = tenzi_table.start(dice=BOTH)
    blue.tenzi(at=0.48, late=0.2)
    blue.tenzi(at=0.60, late=0.2)
    red.tenzi(at=0.52)
    assert tenzi_table.finish().places == replayed(tenzi_table, tmp_path).places == {1: 1}


@pytest.mark.parametrize("at", [1.0, 1.03, 1.03005], ids=["earlier", "equal", "a dead heat"])
def test_a_call_that_was_read_too_late_is_not_told_that_it_was_behind(tenzi_table, at):
    red, blue = tenzi_table.start(dice=BOTH)
    blue.tenzi(at=at, late=0.2)
    red.tenzi(at=1.03)
    assert tenzi_table.finish().places == {1: 1, 2: 2}
    assert "read too late" in blue.text


@pytest.mark.parametrize(
    ("at", "places"), [(1.01, [1, 3, 1]), (1.0101, [1, 2, 2]), (1.02, [1, 2, 3])]
)
def test_a_dead_heat_is_as_wide_as_the_coarser_input(tmp_path, tenzi_table, at, places):
    calls = enumerate((1, 1.002, at), 1)
    events = ", ".join(f'{{ at = {at}, seat = {seat}, button = "tenzi" }}' for seat, at in calls)
    (tmp_path / "round.toml").write_text(
        f"seats = 3\nevents = [{events}]\nresolution = {{ 3 = 0.01 }}\n"
        f"dice = {{ 1 = {THREES}, 2 = {FIVES}, 3 = {SIXES} }}"
    )
    tenzi_table.load(tmp_path / "round.toml")
    result = tenzi_table.finish()
    assert [seat.place for seat in result.seats] == places
    assert replayed(tenzi_table, tmp_path) == result
