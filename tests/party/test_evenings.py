"""Named people at wired seats, from the class list to the champion."""

import csv
import io
import json

import pytest
import zxingcpp
from PIL import ImageOps

from tenzi_pi.table.state import Invitation
from tenzi_pi.testing import VirtualTable
from tests.driving import choose, download, invite, play_out, scoreboard

CLASS = [f"{first}{last}" for first in ("Ann ", "Bo ", "Zoë ", "=Li ") for last in "ABCDEF"]
FOUR_SEATS = {"seat": [{}] * 4, "rules": {"sides": 3}}


def play_heat(table):
    names, players = list(table.host.called.values()), [*map(table.seat, table.host.called)]
    assert [player.text.split("\n")[1] for player in players] == names
    for player in players:
        assert "Your turn!" in player.text
        player.roll()
    players[0].tenzi()
    play_out(table, players)
    table.wait(4.1)
    return names


@pytest.fixture
def table(tmp_path):
    return VirtualTable(FOUR_SEATS, pictures=False, state_dir=tmp_path)


def test_a_class_of_24_gets_a_champion_through_two_power_cuts(table, tenzi_pi, tmp_path):
    table.host.add(*CLASS)
    table.host.tournament(4, 3)
    heats = [play_heat(table) for _ in range(7)]
    up = table.host.called
    table.restart(power_cut=True)
    assert (table.seat(1).text.split("\n")[0], table.host.called) == ("Heat 8 of 18", up)
    for seat in range(1, 5):
        table.seat(seat).roll()
    table.seat(1).tenzi()
    table.wait(9)
    table.restart(power_cut=True)  # this one in the middle of a heat
    assert table.host.called == up
    while table.host.called:
        heats.append(play_heat(table))
    assert sorted(name for heat in heats[:18] for name in heat) == sorted(CLASS * 3)

    champion = heats[-1][next(one.seat for one in table.results[-1].seats if one.place == 1) - 1]
    (crowned,) = [event for event in table.events if event["event"] == "champion"]
    assert [player["name"] for player in crowned["players"]] == [champion]
    _, *rows = download(table)
    assert [rows[0][0], rows[0][1].lstrip("'"), rows[0][-1]] == ["1st", champion, "1"]
    assert sorted(row[1] for row in rows) == sorted(name.replace("=", "'=") for name in CLASS)
    _, lines, _ = tenzi_pi("history", "--json", "--state-dir", tmp_path)
    assert [list(json.loads(line)["names"].values()) for line in lines.splitlines()] == heats


def test_a_heat_waits_for_everybody_and_says_for_whom(table):
    table.host.add("Ann", "Bo", "Cy")
    table.host.tournament(2, 2)
    table.seat(1).roll()
    table.seat(3).roll()
    table.seat(1).tenzi()
    assert table.host.called[2] in table.seat(1).text.split("\n")[2]
    assert "This seat sits out." in table.seat(3).text
    assert scoreboard(table).people == (1,)


def test_a_heat_that_is_played_again_counts_once(table, tenzi_pi, tmp_path):
    table.host.add("Ann", "Bo", "Cy", "Di")
    table.host.tournament(2, 1)
    names = play_heat(table)
    table.host.strike(1)
    assert play_heat(table) == names
    assert sorted(row[2] for row in download(table)[1:]) == ["", "", "1", "2"]
    _, sheet, _ = tenzi_pi("history", "--csv", "--state-dir", tmp_path)
    stages = [row["stage"] for row in csv.DictReader(io.StringIO(sheet))]
    assert stages == ["played again"] * 2 + ["heat"] * 2


def test_a_name_is_chosen_with_two_buttons_and_takes_its_level_to_another_seat(table):
    table.host.add("Bo", "Ann")
    for titles in (("My name", "Bo"), ("My level", "Pick"), ("3 of 10",), ("Leave the table",)):
        choose(table.seat(1), *titles)
    choose(table.seat(2), "My name", "Bo")
    table.restart(power_cut=True)
    assert [table.seat(seat).text.split("\n")[0] for seat in (1, 2)] == ["Red", "Bo"]
    for seat in (1, 2):
        table.seat(seat).roll()
    assert ["Pick" in table.seat(seat).text for seat in (1, 2)] == [False, True]
    assert ["Head start: 3" in table.seat(seat).text for seat in (1, 2)] == [False, True]


@pytest.mark.parametrize("name", ["ann", "Red"])
def test_a_name_that_is_in_use_is_refused_with_advice(table, name):
    table.host.add("Ann")
    with pytest.raises(ValueError, match=f"{name} is taken. Add a letter of the surname"):
        table.host.add("Cy", name)
    table.host.add("Cy")  # who was not added then


def test_a_new_party_has_new_standings_and_deletes_nothing(table, tenzi_pi, tmp_path):
    table.host.add("Ann", "Bo")
    table.host.tournament(2, 1)
    play_heat(table)
    table.host.new_party()
    table.restart(power_cut=True)
    assert (table.host.called, table.host.standings) == ({}, [])
    assert "Ann" in tenzi_pi("history", "--state-dir", tmp_path)[1]


@pytest.mark.parametrize("address", ["10.42.0.1:8710", "192.168.178.123:65535"])
def test_a_real_decoder_reads_the_wifi_and_the_address_from_the_glass(address):
    table, read = VirtualTable(), set()
    wifi = ("tenzi-482", "wqzkmhbtxe")
    invite(table, Invitation(address, "BCDFG", "BCDFGHJK", wifi))
    for _ in range(2):
        table.wait(7.9)
        glass = ImageOps.expand(table.seat(1).panel.image.convert("L"), 8)
        read |= {code.text for code in zxingcpp.read_barcodes(ImageOps.scale(glass, 4, 0))}
    assert read == {"WIFI:T:WPA;S:tenzi-482;P:wqzkmhbtxe;;", f"HTTP://{address}/BCDFG"}


@pytest.mark.parametrize("wifi", [("tenzi-482", "wqzkmhbtxe"), None])
def test_on_the_boxs_own_wifi_the_address_takes_turns_with_a_word_on_mobile_data(wifi):
    table, said = VirtualTable(), set()
    invite(table, Invitation("10.42.0.1:8710", "BCDFG", "BCDFGHJK", wifi))
    choose(table.seat(2), "Phones", "On")  # which goes on to the guests' code
    for _ in range(4):
        table.wait(4)
        said |= {(seat, "BCDFG" in table.seat(seat).text) for seat in (1, 2)}
        said |= {seat for seat in (1, 2) if "Turn mobile\ndata off" in table.seat(seat).text}
    assert said >= {(1, True), (2, True)}
    assert said & {1, 2} == ({1, 2} if wifi else set())


def test_simulate_plays_a_whole_tournament_as_the_people_of_a_file(tenzi_pi, tmp_path):
    (people := tmp_path / "class.csv").write_text("Name;Age\n" + ";7\n".join(CLASS[:9]))
    status, lines, _ = tenzi_pi("simulate", "--people", people, "--seats", 4, "--json")
    results = [json.loads(line) for line in lines.splitlines()]
    in_heats = [name for one in results if one["stage"] == "heat" for name in one["names"].values()]
    assert (status, sorted(in_heats), results[-1]["stage"]) == (0, sorted(CLASS[:9] * 3), "final")


def test_a_simulated_person_may_have_the_name_of_a_seat(tenzi_pi, tmp_path):
    (people := tmp_path / "people.txt").write_text("Red\nBlue\n")
    status, lines, _ = tenzi_pi("simulate", "--people", people, "--json")
    names = {name for line in lines.splitlines() for name in json.loads(line)["names"].values()}
    assert (status, names) == (0, {"Red", "Blue"})


def test_32_seats_are_simulated_and_replayed(tenzi_pi, tmp_path):
    _, line, _ = tenzi_pi("simulate", "--seats", 32, "--json")
    assert [one["seat"] for one in json.loads(line)["seats"]] == list(range(1, 33))
    (file := tmp_path / "full.toml").write_text(
        f'seats = 32\nevents = [{{at = 1, seat = 32, button = "tenzi"}}]\n[dice]\n32 = {[2] * 10}'
    )
    assert json.loads(tenzi_pi("replay", file, "--json")[1])["seats"][-1]["place"] == 1
