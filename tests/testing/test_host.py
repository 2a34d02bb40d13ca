"""The host's commands, as a program gives them."""

import json

import pytest

from tenzi_pi.testing import VirtualTable
from tests.driving import begin, choose, history, play


@pytest.fixture
def table(tmp_path):
    table = VirtualTable({"seat": [{}] * 3}, pictures=False, state_dir=tmp_path)
    table.host.add("Ann", "Bo", "Cy", "Di", "Gone")
    table.host.remove("Gone")
    return table


def titles(table):
    return [table.seat(seat).text.split("\n")[0] for seat in (1, 2, 3)]


@pytest.mark.parametrize(
    ("command", "arguments", "words"),
    [
        ("add", ["Eve", "eve"], "The name eve is taken"),
        ("add", ["gone"], "Gone has been removed. Bring them back"),
        ("add", ["x" * 21], "A name has 1 to 20 ordinary characters"),
        ("add", [f"P{n}" for n in range(196)], "A party holds 200 people at most"),
        ("rename", ["Ann", " bo "], "The name bo is taken"),
        ("rename", ["Eve", "Eva"], "Nobody in this party is called Eve"),
        ("seat", ["Ann", 4], "There is no wired seat 4. The box's seats are 1, 2 and 3"),
        ("seat", ["Gone", 1], "Gone has been removed"),
        ("tournament", [1, 1], "From 2 to 32 people can play at a time"),
        ("tournament", [2, 0], "from 1 to 9 heats"),
        ("tournament", [4, 1], "4 people have no phone, and there are 3 seats"),
        ("end_tournament", [], "No tournament is on"),
        ("strike", [1], "There is no round 1"),
        ("strike", ["1"], "round.*whole number"),
        ("tournament", [2.0, 1], "at_once.*whole number"),
        ("seat", ["Ann", True], "seat.*whole number"),
        ("add", [["Eve", "Flo"]], "names"),
        ("remove", [None], "name"),
    ],
)
def test_a_refusal_gives_its_reason_and_changes_nothing(table, tmp_path, command, arguments, words):
    before = (tmp_path / "history.sqlite3").read_bytes()
    with pytest.raises(ValueError, match=words):
        getattr(table.host, command)(*arguments)
    table.restart()
    assert (tmp_path / "history.sqlite3").read_bytes() == before


@pytest.mark.parametrize("people", [(), ("Ann", "Bo")])
def test_switching_on_another_day_leaves_history_as_it_was(tmp_path, mocker, people):
    table = VirtualTable(pictures=False, state_dir=tmp_path)
    table.host.add(*people)
    play(table, 1, 2)
    table.restart()
    before = (tmp_path / "history.sqlite3").read_bytes()
    mocker.patch("tenzi_pi.storage.parties.now", return_value="2099-01-01T00:00:00+00:00")
    table.restart()
    table.wait(1)
    assert (tmp_path / "history.sqlite3").read_bytes() == before


def test_a_round_that_could_not_be_the_called_heat_is_not_started(tmp_path):
    table = VirtualTable(pictures=False, state_dir=tmp_path)
    table.host.add("Ann", "Bo", "Cy", "Di")
    table.host.tournament(4, 1)
    with pytest.raises(ValueError, match=r"the heat at seats \[1, 2, 3, 4\]"):
        table.start([5, 6])
    with pytest.raises(ValueError, match="cannot be played as Team"):
        table.start(4, modes=["team"])
    play(table)
    assert [past.stage for past in history(table)] == ["heat"]


def test_the_game_cannot_be_changed_during_a_round_but_a_name_can(table):
    table.host.seat("Ann", 1)
    begin(table, 1, 2)
    with pytest.raises(ValueError, match="Wait until this round is over"):
        table.host.new_party()
    table.host.rename("Ann", "Anna")
    assert titles(table)[0] == "Anna"
    table.finish()
    assert table.events[-1]["verdict"].startswith("Anna wins")


def test_a_person_has_one_seat_and_keeps_it_through_a_power_cut(table):
    host = table.host
    host.seat("Ann", 1)
    host.seat("bo", 2)
    host.seat("Ann", 3)
    table.restart(power_cut=True)
    assert titles(table) == ["Red", "Bo", "Ann"]
    host.seat("Cy", 2)
    assert titles(table) == ["Red", "Cy", "Ann"]


def test_a_started_round_gives_a_person_their_level_only_if_they_play(table):
    table.host.seat("Ann", 3)
    choose(table.seat(3), "My level", "Sharp")
    table.start(2)
    table.finish()
    assert "sharp" not in table.export()
    table.start(3)
    table.finish()
    assert '3 = "sharp"' in table.export()


def test_results_stay_with_somebody_who_leaves_and_comes_back(table):
    table.host.seat("Ann", 1)
    play(table, 1, 2)
    table.host.remove("Ann")
    table.wait(0.1)
    play(table, 2, 1)
    table.host.bring_back("Ann")
    assert table.host.standings == ["Blue", "Ann", "Red"]


def test_a_regular_is_in_every_party_and_a_guest_is_not(table):
    table.host.add("Mum", regular=True)
    table.host.new_party()
    table.restart()
    table.host.seat("Mum", 1)
    with pytest.raises(ValueError, match="Nobody in this party is called Ann"):
        table.host.seat("Ann", 2)


def test_a_struck_round_reopens_its_match_on_a_box_with_no_party(tmp_path):
    table = VirtualTable({"rules": {"rounds_played": 3}}, pictures=False, state_dir=tmp_path)
    for order in ((1, 2), (2, 1), (1, 2)):
        play(table, *order)
    table.restart()
    assert table.host.champions == ["Red"]
    table.host.strike(1)
    assert table.host.champions == []
    play(table, 2, 1)
    assert (table.host.champions, table.host.standings) == (["Blue"], ["Blue", "Red"])


def test_any_round_of_history_can_be_struck(tmp_path, tenzi_pi):
    table = VirtualTable(pictures=False, state_dir=tmp_path)
    for order in ((1, 2), (2, 1), (1, 2)):
        play(table, *order)
    table.restart()
    table.host.strike(1)
    table.host.strike(3)
    assert table.host.standings == ["Blue", "Red"]
    lines = tenzi_pi("history", "--json", "--state-dir", tmp_path)[1].splitlines()
    assert [json.loads(line).get("struck") for line in lines] == [True, None, True]
    assert "Classic (struck)" in tenzi_pi("history", "--state-dir", tmp_path)[1]


def test_a_box_loses_no_round_to_a_simulation_that_shares_its_history(table, tmp_path, tenzi_pi):
    table.host.tournament(2, 1)
    tenzi_pi("simulate", "--rounds", 2, "--state-dir", tmp_path)
    play(table)
    assert [past.stage for past in history(table)] == [None, None, "heat"]
    table.restart()
    assert table.seat(1).text.startswith("Heat 2 of 2")
