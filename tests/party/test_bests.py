"""Best times: what sets one, what is compared with what, and what takes one away."""

import sqlite3
from contextlib import closing

import pytest

from tenzi_pi.game.variant import Variant
from tenzi_pi.party.mending import GivePlace
from tenzi_pi.party.regulars import MakeRegular
from tenzi_pi.storage.history import History
from tenzi_pi.ui.records import variant_name
from tests.driving import box_of, history, play, play_out, scoreboard
from tests.party.family import family, new_bests, race, stored_bests


@pytest.fixture
def table(tmp_path):
    return family(tmp_path, "Mum", "Dad")


def test_a_best_and_a_record_are_events_and_outlast_restarts_and_parties(table):
    events = race(table, {1: 10, 2: 12, 3: 9})
    assert new_bests(events) == {"Mum": False, "Dad": False}
    mum = {"seat": 1, "name": "Mum", "colour": "#ff5a5a", "bot": False}
    facts = {"time_ns": 10**10, "record": False, "round": 1, "game": "Classic"}
    assert events[3] == {"event": "best", "player": mum, **facts}
    table.restart(power_cut=True)
    assert new_bests(race(table, {1: 10, 2: 11})) == {"Dad": False}
    table.host.new_party()
    table.restart()
    assert new_bests(race(table, {1: 9.5, 2: 9})) == {"Dad": True, "Mum": False}
    assert [(lane.feat, lane.celebrates) for lane in scoreboard(table).lanes] == [
        ("New best!", True),
        ("Box record!", True),
    ]
    assert table.tunes[-5:] == ["seat_2", "win", "best", "seat_1", "best"]
    assert {*table.sounds} == {"go", "win"}
    assert stored_bests(table) == {("Mum", "Classic"): (9.5, 3), ("Dad", "Classic"): (9, 3)}


def test_a_close_second_is_told_of_their_best_though_history_has_it_first(table):
    assert new_bests(race(table, {1: 10, 2: 10.01})) == {"Mum": False, "Dad": False}


@pytest.mark.parametrize(
    ("rules", "game"),
    [
        ({"modes": ["target"]}, "Target"),
        ({"challenge": "Ark"}, "Ark"),
        ({"level": "pick"}, "Classic, Pick"),
        ({"head_start": {1: 4}}, "Classic, head start 4"),
        ({"settle_ms": 60}, "Classic, throws of 60 ms"),
        ({"lockout_ms": 0}, "Classic, lock of 0 ms"),
        ({"sides": 4}, "Classic, 4 sides"),
        ({"pattern": [3, 7]}, "House, 7+3"),
    ],
)
def test_only_like_is_compared_with_like(table, rules, game):
    race(table, {1: 10})
    assert new_bests(race(table, {1: 15}, **rules)) == {"Mum": False}
    assert stored_bests(table) == {("Mum", "Classic"): (10, 1), ("Mum", game): (15, 2)}


def test_a_game_is_not_named_by_the_timing_that_its_own_mode_sets():
    assert variant_name(Variant("Mega+Timed", settle_ms=800)) == "Mega+Timed"
    assert variant_name(Variant("Team", partners=(("pick", 2),))) == "Team, team of 2 (Pick +2)"


def test_what_has_no_part_in_a_time_makes_no_other_game(table):
    race(table, {1: 10}, modes=["mirror", "target"], target_number=2)
    same = {"modes": ["target", "mirror"], "sides": 6, "finish": "first", "levels": {3: "pick"}}
    assert new_bests(race(table, {1: 11, 3: 12}, **same)) == {}


def test_a_challenge_that_has_been_edited_is_another_game(table):
    ours = {"name": "Ours", "family": "Home", "lesson": "Sixes."}
    race(table, {1: 5}, challenge=ours | {"goal": {"faces": [6]}})
    assert new_bests(race(table, {1: 9}, challenge=ours | {"goal": {"faces": [6, 6]}}))


def test_loaded_dice_and_a_bot_for_a_partner_set_none(tmp_path):
    rules = {"modes": ["team"], "settle_ms": 50}
    table = family(tmp_path, "Mum", table={"bots": 3}, rules=rules)
    table.start(dice={1: [3] * 10}, modes=["classic"])[0].tenzi(at=1)
    table.finish()
    table.wait(3)
    table.seat(1).tenzi()
    play_out(table, [table.seat(1)])
    assert [len(past.result["seats"]) for past in history(table)] == [1, 4]
    assert all(one.place for past in history(table) for one in past.seats)
    assert (new_bests(table.events), stored_bests(table)) == ({}, {})


@pytest.mark.parametrize("stores", ["nothing", "and runs on", "and restarts"])
def test_a_struck_best_gives_way_to_the_next_best_even_if_that_never_was_one(tmp_path, stores):
    table = family(None if stores == "nothing" else tmp_path, "Mum")
    for time in (12, 9, 10):
        race(table, {1: time})
    if stores == "and restarts":
        table.restart()
    table.host.strike(2)
    table.host.undo()
    assert new_bests(race(table, {1: 9.8})) == {}
    table.host.strike(2)
    assert new_bests(race(table, {1: 9.9})) == {}
    assert new_bests(race(table, {1: 9.7})) == {"Mum": False}


def test_a_best_goes_with_its_place_to_whoever_really_sat_there(table):
    race(table, {1: 10, 3: 8})
    box_of(table).command(GivePlace(1, 3, person=2))
    assert stored_bests(table) == {("Mum", "Classic"): (10, 1), ("Dad", "Classic"): (8, 1)}
    assert new_bests(race(table, {2: 9})) == {}


def test_a_guest_has_no_records_until_the_host_makes_them_a_regular(table):
    table.host.add("Ann")
    table.host.seat("Ann", 3)
    assert new_bests(race(table, {3: 10})) == stored_bests(table) == {}
    box_of(table).command(MakeRegular(3))
    assert stored_bests(table) == {("Ann", "Classic"): (10, 1)}
    assert new_bests(race(table, {3: 11})) == {}
    table.host.undo()
    assert stored_bests(table) == {}


def test_records_follow_a_rename_and_go_with_a_forgotten_name(table, tmp_path):
    race(table, {1: 10, 2: 11})
    table.host.rename("Mum", "Mother")
    table.host.forget("Dad")
    assert stored_bests(table) == {("Mother", "Classic"): (10, 1)}
    with closing(sqlite3.connect(tmp_path / "history.sqlite3")) as db:
        assert db.execute("SELECT person FROM bests").fetchall() == [(1,)]
    table.host.add("Dad", regular=True)
    table.host.seat("Dad", 2)
    assert new_bests(race(table, {2: 15})) == {"Dad": False}


def test_a_full_history_keeps_the_rounds_that_hold_bests(table, tmp_path):
    race(table, {1: 10})
    race(table, {1: 11})
    box_of(table).recorder.history._max_bytes = 0
    play(table, 1, 2)
    assert [past.number for past in history(table)] == [1, 3]
    assert "seed" in History(tmp_path).round_file(1)


@pytest.mark.parametrize("damage", ["DROP TABLE bests", "UPDATE parties SET state = '{'"])
def test_regulars_and_their_bests_outlast_damage(table, tmp_path, damage):
    race(table, {1: 10})
    with closing(sqlite3.connect(tmp_path / "history.sqlite3")) as db, db:
        db.execute(damage)
    table.restart()
    assert new_bests(race(table, {1: 11, 2: 12})) == {"Dad": False}
    assert stored_bests(table) == {("Mum", "Classic"): (10, 1), ("Dad", "Classic"): (12, 2)}
