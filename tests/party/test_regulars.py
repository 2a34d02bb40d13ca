"""Regulars: where they sit, what they keep, and those whom the config names."""

import shutil
from pathlib import Path

import pytest

from tenzi_pi.party import results
from tenzi_pi.party.commands import FreeName, SetHeadStart, SetLevel
from tenzi_pi.party.regulars import NewRegular
from tenzi_pi.party.seating import ConnectPhone
from tenzi_pi.storage import parties
from tenzi_pi.storage.history import History
from tenzi_pi.testing import VirtualTable
from tests.driving import box_of, choose, history, play, scoreboard
from tests.party.family import family, names_at, new_bests, race, stored_bests

STORED = Path(__file__).parents[1] / "stored"


def seats(*names):
    return {"seat": [{"name": name} if name else {} for name in names]}


def test_a_regular_keeps_their_seat_level_and_head_start_through_a_party(tmp_path):
    table = family(tmp_path, "Mum", "Dad")
    box_of(table).command(SetLevel(1, "sharp"))
    box_of(table).command(SetHeadStart(2, 3))
    table.host.add("Ann", "Bo")
    table.host.seat("Ann", 1)
    table.host.tournament(3, 1)
    table.host.new_party()
    assert names_at(table) == ["Mum", "Dad", "Green"]
    table.host.tournament(2, 1)
    table.host.end_tournament()
    assert names_at(table) == ["Mum", "Dad", "Green"]
    table.restart()
    rules = box_of(table).state.rules
    assert (rules.levels, rules.head_start) == ({1: "sharp"}, {2: 3})


def test_among_guests_a_phone_needs_the_hosts_leave_to_be_a_regular():
    table = family(None, "Mum", "Dad")
    box = box_of(table)
    box.daemon.command(ConnectPhone(name="Dad"), 0)
    table.host.add("Ann")
    with pytest.raises(ValueError, match="Mum is in this party already"):
        box.daemon.command(ConnectPhone(name="Mum"), 0)
    box.command(FreeName(1))
    box.daemon.command(ConnectPhone(name="Mum"), 0)
    assert sorted(box.state.party.phones.values()) == [1, 2]


def test_undoing_a_new_party_keeps_a_regular_who_was_made_since():
    table = family(None, "Mum")
    table.host.new_party()
    box_of(table).daemon.command(NewRegular("Zoë", 2), 0)
    table.host.undo()
    assert [one.name for one in box_of(table).state.party.regulars.values()] == ["Mum", "Zoë"]


@pytest.mark.parametrize("name", ["Red", "blue", "Seat 2"])
def test_a_name_of_the_boxs_own_kind_is_nobodys(name):
    assert box_of(VirtualTable(seats(name), pictures=False)).state.party.people == {}


def test_a_named_seat_is_a_regular_and_begins_no_party(tmp_path):
    table = VirtualTable(seats("Mum", ""), pictures=False, state_dir=tmp_path)
    assert new_bests(race(table, {1: 10, 2: 9})) == {"Mum": False}
    assert (scoreboard(table).party, table.host.standings) == (None, ["Blue", "Mum"])
    table.host.rename("Mum", "Mother")
    table.host.seat("Mother", 2)
    table.restart()
    assert names_at(table) == ["Red", "Mother"]
    assert stored_bests(table) == {("Mother", "Classic"): (10, 1)}


def test_an_edit_of_the_config_moves_adds_and_unseats_regulars(tmp_path):
    table = VirtualTable(seats("Mum", "Dad", ""), pictures=False, state_dir=tmp_path)
    race(table, {1: 10, 2: 11})
    table.restart(seats("Dad", "Mum", "Zoë"))
    assert names_at(table) == ["Dad", "Mum", "Zoë"]
    table.restart(seats("", "Mum", "Blue"))
    assert names_at(table) == ["Red", "Mum", "Blue"]
    assert stored_bests(table) == {("Mum", "Classic"): (10, 1), ("Dad", "Classic"): (11, 1)}


def test_a_named_seats_level_stands_until_its_regular_or_the_config_changes_it(tmp_path):
    def config(level):
        return seats("Mum") | {"rules": {"levels": {1: level}, "head_start": {1: 2}}}

    def handicap():
        rules = box_of(table).state.rules
        return rules.level_of(1), rules.head_start.get(1)

    table = VirtualTable(config("pick"), pictures=False, state_dir=tmp_path)
    assert handicap() == ("pick", 2)
    choose(table.seat(1), "My level", "Easy")
    choose(table.seat(1), "My head start", "None")
    table.restart()
    assert handicap() == ("easy", None)
    table.restart(config("sharp"))
    assert handicap() == ("sharp", None)


def test_a_forgotten_seats_regular_starts_afresh(tmp_path):
    table = VirtualTable(seats("Mum"), pictures=False, state_dir=tmp_path)
    race(table, {1: 10})
    table.host.forget("Mum")
    assert names_at(table) == ["Red"]
    assert not any(b"Mum" in path.read_bytes() for path in tmp_path.iterdir())
    table.restart()
    assert (names_at(table), stored_bests(table)) == (["Mum"], {})


@pytest.mark.parametrize(
    ("release", "name", "bests"),
    [
        ("v1/every-mode", "Zoë", {"Classic, 2 sides": (1.98, 28)}),  # the rest have loaded dice
        ("v2/named", "Mum", {"Classic": (22, 2), "Ark": (20, 4), "Classic, head start 5": (19, 5)}),
    ],
)
def test_a_named_seat_has_the_rounds_that_a_release_stored_for_it(tmp_path, release, name, bests):
    shutil.copy(STORED / release / "history.sqlite3", tmp_path)
    table = VirtualTable(seats(name, ""), pictures=False, state_dir=tmp_path)
    assert stored_bests(table) == {(name, game): best for game, best in bests.items()}
    table.host.rename(name, "Gran")
    for past in history(table):
        assert name not in History(tmp_path).round_file(past.number) + str(past.players)


def test_a_seat_that_is_named_in_a_tournament_waits_for_its_end(tmp_path):
    table = family(tmp_path)
    table.host.add("Ann", "Bo", "Cy")
    table.host.tournament(2, 1)
    draw = box_of(table).state.party.tournaments
    table.restart(seats("", "", "Mum"))
    assert box_of(table).state.party.tournaments == draw
    table.host.end_tournament()
    race(table, {3: 10})
    table.restart()
    assert stored_bests(table) == {("Mum", "Classic"): (10, 1)}


def test_a_party_that_never_ends_holds_its_heats_and_its_latest_rounds(tmp_path, monkeypatch):
    for module in (results, parties):
        monkeypatch.setattr(module, "MAX_HELD", 2)
    table = family(tmp_path, "Mum", "Dad")
    table.host.tournament(2, 1)
    play(table)
    table.host.end_tournament()
    for _ in range(3):
        play(table, 1, 2)
    for _ in range(2):
        assert [*box_of(table).state.party.results.by_number] == [1, 3, 4]
        table.restart()
    assert len(History(tmp_path).past_party(1).results.rounds) == len(history(table)) == 4


def test_the_standings_of_a_long_party_lose_the_rounds_that_it_lets_go(tmp_path, monkeypatch):
    for module in (results, parties):
        monkeypatch.setattr(module, "MAX_HELD", 2)
    table = family(tmp_path, "Mum", "Dad")
    for calls in ({1: 10, 2: 11}, {1: 10, 2: 11}, {1: 11, 2: 10}, {1: 11, 2: 10}):
        race(table, calls)
    for _ in range(2):
        party = box_of(table).state.party
        places = {party.name(row.who): row.places for row in party.standings}
        assert places == {"Dad": {1: 2}, "Mum": {2: 2}}
        table.restart()


def test_undoing_the_adding_of_a_regular_who_has_played_loses_no_record(tmp_path):
    table = family(tmp_path)
    table.host.add("Cy", regular=True)
    choose(table.seat(1), "My name", "Cy")
    race(table, {1: 10})
    table.host.undo()
    table.host.bring_back("Cy")
    assert stored_bests(table) == {("Cy", "Classic"): (10, 1)}


def test_a_level_for_the_table_spares_a_regular_who_is_not_at_it():
    table = family(None, "Mum", "Dad")
    for person in (1, 2):
        box_of(table).command(SetLevel(person, "sharp"))
    table.host.seat("Mum", 2)
    choose(table.seat(2), "All levels", "Pick")
    table.host.seat("Dad", 1)
    assert [box_of(table).state.rules.level_of(seat) for seat in (1, 2)] == ["sharp", "pick"]


def test_a_regular_who_was_removed_comes_back_by_spelling_their_name():
    table = family(None, "Mum")
    table.host.remove("Mum")
    box_of(table).daemon.command(NewRegular("mum", 2), 0)
    assert (names_at(table)[1], [*box_of(table).state.party.people]) == ("Mum", [1])
