"""Regulars at the seats: making one, saying who you are, racing alone, and the journey."""

import pytest

from tenzi_pi.game.journey import ORDER
from tenzi_pi.testing import VirtualTable
from tenzi_pi.ui.remarks import remark
from tests.driving import box_of, choose, go_to, play_out, scoreboard, spell
from tests.party.family import family, names_at, race, stored_bests


def regulars(table):
    return [one.name for one in box_of(table).state.party.regulars.values()]


@pytest.mark.parametrize("name", ["Sarah", "Zoë", "Anne-Marie", "Big Al"])
def test_a_name_is_spelled_at_the_seat_and_is_there_the_next_evening(tmp_path, name):
    table = family(tmp_path)
    choose(table.seat(2), "New regular")
    spell(table.seat(2), name)
    assert "will remember you" in table.seat(2).text
    table.restart(power_cut=True)
    assert f"{name}?" in table.seat(2).text
    table.seat(2).roll()
    table.seat(2).tenzi()
    table.wait(3.1)
    assert [one["name"] for one in table.events[-1]["players"]] == [name]
    assert scoreboard(table).party is None


def test_five_letters_take_about_half_a_minute_at_two_presses_a_second():
    table, counts = family(), []
    for name in ("Sarah", "James", "Oscar", "Emily", "Lotty"):
        choose(table.seat(1), "New regular")
        counts.append(spell(table.seat(1), name))
    assert max(counts) <= 50, "which leaves a few seconds for the menu"


def test_a_slip_is_erased_and_a_hold_goes_back():
    red = (table := family()).seat(1)
    choose(red, "New regular")
    for press in "tttrttrr":  # A, b, and then c is marked
        (red.tenzi if press == "t" else red.roll)()
    shown = []
    for _ in range(4):
        red.roll(hold=1.1)
        shown.append(red.text.split("\n")[0])
    assert (shown, regulars(table)) == (["Ab_", "A_", "_", "New regular"], [])


@pytest.mark.parametrize(("rolls", "option"), [(6, "[Erase]"), (7, "[Done]")])
def test_somebody_who_has_spelled_nothing_is_let_out(rolls, option):
    red = (table := family()).seat(1)
    choose(red, "New regular")
    for _ in range(rolls):
        red.roll()
    assert option in red.text
    red.tenzi()
    assert (red.text.split("\n")[0], regulars(table)) == ("New regular", [])


def test_a_name_that_is_in_use_is_refused_and_a_free_regulars_is_taken_up():
    table = family(None, "Al", "Bo")
    table.seat(1).roll()
    choose(green := table.seat(3), "New regular")
    spell(green, "Al")
    assert "taken" in green.text
    for _ in range(2):
        green.roll(hold=1.1)
    spell(green, "Bo")
    assert (names_at(table), regulars(table)) == (["Al", "Blue", "Bo"], ["Al", "Bo"])


def test_a_guest_cannot_become_a_regular_at_a_seat():
    table = family(None, "Mum")
    table.host.add("Ann")
    go_to(table.seat(2), "New regular")
    assert "Ask the host" in table.seat(2).text
    table.seat(2).tenzi()
    assert (names_at(table), box_of(table).table.phase.menu) == (["Mum", "Blue", "Green"], None)


def test_a_regular_is_forgotten_at_their_seat(tmp_path):
    table = family(tmp_path, "Granny")
    race(table, {1: 10})
    go_to(table.seat(1), "My level")
    assert "Granny" in table.seat(1).text
    choose(table.seat(1), "Forget Granny")
    assert "Forget Granny" in table.seat(1).text
    assert regulars(table) == ["Granny"]
    table.seat(1).tenzi()
    assert (regulars(table), stored_bests(table), names_at(table)[0]) == ([], {}, "Red")
    assert not any(b"Granny" in path.read_bytes() for path in tmp_path.iterdir())


def test_tenzi_offers_other_names_and_the_last_to_sit_is_offered_next_time(tmp_path):
    table = family(tmp_path, "Mum", "Dad", "Zoë")
    for seat, taps in ((1, 2), (2, 1), (3, 1)):
        for _ in range(taps):
            table.seat(seat).tenzi()
        table.seat(seat).roll()
    assert names_at(table) == ["Dad", "Mum", "Green"]
    table.restart()
    assert names_at(table) == ["Dad", "Mum", "Zoë"]


def test_a_stray_tenzi_is_forgotten_and_two_seats_cannot_take_one_name():
    table = family(None, "Mum")
    table.seat(1).tenzi()
    assert "Mum" not in table.seat(1).text
    table.wait(15)
    table.seat(2).tenzi()
    assert "Mum?" in table.seat(1).text and "Mum?" in table.seat(2).text
    table.seat(1).roll()
    table.seat(2).roll()
    assert names_at(table) == ["Mum", "Blue", "Green"]


def test_playing_alone_is_a_race_against_your_best():
    mum = (table := family(None, "Mum", rules={"settle_ms": 50})).seat(1)
    race(table, {1: 10})
    assert "10.00 s\nFirst best!" in mum.text and scoreboard(table).lanes[0].gold
    race(table, {1: 11.5})
    assert "11.50 s\n1.50 s off your best" in mum.text
    assert (scoreboard(table).headline, scoreboard(table).lanes[0].gold) == ("Mum: 11.50 s", False)
    assert table.events[-1]["verdict"] == "Mum: 11.50 s"
    assert "try Pick" not in mum.text
    mum.tenzi()
    assert "beat 10.00 s" in mum.text
    table.wait(3.1)
    assert mum.dice and "beat 10.00 s" in mum.text


@pytest.mark.parametrize("names", [(), ("Mum",)])
def test_every_player_gets_a_remark_once_the_box_has_a_regular(names):
    table = family(None, *names)
    race(table, {1: 10, 2: 11}, rest=2.1)
    for seat in (1, 2):
        said = remark(box_of(table).table.outcome.round, seat)
        assert said and (said in table.seat(seat).text) == bool(names)
    table.wait(2)
    assert "try Pick" in table.seat(1).text


def test_the_journey_goes_at_the_pace_of_whoever_is_furthest_behind(tmp_path):
    table = family(tmp_path, "Mum", "Dad", rules={"settle_ms": 50})

    def journey(*seats):
        table.restart()
        players = [table.seat(seat) for seat in seats]
        for player in players:
            player.roll()
        coming = players[0].text
        players[0].tenzi()
        play_out(table, players)
        assert table.events[-1]["game"] in coming
        return table.events[-1]["game"]

    choose(table.seat(1), "Journey")
    played = [journey(1), journey(1), journey(1, 2), journey(2), journey(1, 2)]
    assert played == [ORDER[n] for n in (0, 1, 0, 1, 2)]
    stars = [(one["player"]["name"], one["game"]) for one in table.events if "stars" in one]
    assert {*stars} == {(name, game) for name in ("Mum", "Dad") for game in ORDER[:3]}
    table.wait(3)
    go_to(table.seat(1), ORDER[0])
    assert "★" in table.seat(1).text


def test_a_box_with_no_regulars_offers_no_names_and_no_journey():
    red = VirtualTable(pictures=False).seat(1)
    before = red.text
    red.tenzi()
    assert red.text == before == "Red\nTENZI\nClassic\nROLL to join"
    with pytest.raises(AssertionError, match="the menu has no"):
        go_to(red, "Journey")


def test_a_bot_plays_on_an_absent_regulars_panel_and_a_visitor_gets_the_lesson():
    table = family(None, "Mum", "Dad", table={"bots": 1})
    table.seat(3).roll()
    assert "your name" not in table.seat(3).text
    table.seat(3).tenzi()
    table.wait(3.1)
    assert [one["name"] for one in table.events[0]["players"]] == ["Bot 1", "Green"]


def test_a_guest_who_was_left_at_a_seat_gives_way_to_a_regular():
    table = family(None, "Mum")
    table.host.add("Gus")
    table.host.seat("Gus", 1)
    assert "Gus?" in table.seat(1).text
    table.seat(1).tenzi()
    table.seat(1).tenzi()
    table.seat(1).roll()
    assert names_at(table)[0] == "Mum"


@pytest.mark.parametrize("names", [(), ("Mum",)])
def test_a_familys_box_that_is_left_on_overnight_asks_who_is_there(names):
    table = family(None, *names)
    race(table, {1: 10, 2: 11})
    table.wait(3600)
    assert scoreboard(table).people == (1, 2)
    table.wait(12 * 3600)
    assert scoreboard(table).people == (() if names else (1, 2))
    assert ("Mum?" in table.seat(1).text) == bool(names)
