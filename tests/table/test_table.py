"""The lobby, the countdown, the result and the menu, worked with the buttons alone."""

import pytest

from tenzi_pi.outputs.sound import Cue
from tenzi_pi.table.events import PowerOff
from tenzi_pi.testing import VirtualTable
from tests.driving import box_of, choose, go_to
from tests.helpers import FIVES, THREES, replayed


@pytest.fixture
def red(tenzi_table):
    return tenzi_table.seat(1)


@pytest.fixture
def blue(tenzi_table):
    return tenzi_table.seat(2)


def mash_to_the_end(table, *players):
    finished = len(table.results)
    while len(table.results) == finished:
        for player in players:
            (player.tenzi if len(player.kept) == 10 else player.roll)()
    return table.results[-1]


def power_offs(table):
    heard = []
    box_of(table).daemon.listeners.append(lambda e: heard.append(e) if e == PowerOff() else None)
    return heard


def test_a_whole_round_from_the_lobby_with_a_late_joiner(tenzi_table, red, blue):
    blue.tenzi()  # not joined, so it starts nothing
    red.roll()
    assert (red.led, blue.led) == (True, False)
    red.tenzi()
    tenzi_table.wait(2.5)
    assert "1" in red.text.split("\n")
    blue.roll()
    tenzi_table.wait(0.5)
    assert sorted(mash_to_the_end(tenzi_table, red, blue).places.values()) == [1, 2]
    assert tenzi_table.sounds == ["tick", "tick", "tick", "go", "win"]


def test_the_result_ignores_presses_for_two_seconds_then_offers_a_rematch(tenzi_table):
    red, blue, green = tenzi_table.start(3, dice={1: THREES}, finish="first")
    blue.roll(at=0.7)
    red.tenzi(at=1)
    red.tenzi(at=2.9)
    tenzi_table.run_until(3.1)
    assert "TENZI play again" in red.text
    assert "ROLL to join" in green.text  # it pressed nothing, so it has left
    red.tenzi()
    assert [seat.seat for seat in tenzi_table.finish().seats] == [1, 2]


def test_a_lone_player_races_bots_whose_presses_keep_nothing_alive():
    table = VirtualTable({"table": {"bots": 2, "bot_speed": "quick"}})
    blue = table.seat(2)
    blue.roll()
    blue.tenzi()
    table.seat(1).tenzi(at=4)  # a finger on a bot's seat does nothing
    result = table.finish()
    assert [(seat.seat, seat.false_calls) for seat in result.seats] == [(1, 0), (2, 0), (3, 0)]
    assert set(result.places) == {1, 3}
    assert "Bot" in blue.text

    table = VirtualTable({"table": {"bots": 1}, "rules": {"settle_ms": 10_000, "modes": "mega"}})
    table.seat(1).roll()
    table.seat(1).tenzi()
    assert table.finish().abandoned
    assert table.now == pytest.approx(60.05)


@pytest.mark.parametrize("mode", ["classic", "tower"])
def test_skipping_the_bots_ends_the_round_at_once_with_the_same_result(mode, tmp_path):
    results = []
    for skips in (False, True):
        rules = {"modes": mode, "head_start": {1: 9}, "sides": 2 if mode == "tower" else 6}
        table = VirtualTable({"table": {"bots": 3, "bot_speed": "slow"}, "rules": rules}, seed=2)
        red = table.seat(1)
        red.roll()
        red.tenzi()
        while "Others are still" not in red.text:
            assert not table.results
            sight = getattr(red._view, "sight", None)
            ready = sight and (sight.complete or sight.offered)
            (red.tenzi if ready else red.roll)()
            table.wait(0.1)
        red.tenzi()  # too soon to be meant
        table.wait(1)
        assert not table.results
        assert "skip the bots" in red.text
        if skips:
            red.tenzi()
            assert len(table.results[0].places) == 4
        results.append(table.finish().as_dict())
        assert replayed(table, tmp_path).as_dict() == results[0]


def test_a_match_shows_standings_then_a_champion_then_starts_afresh(tenzi_table):
    for winner, expected in (
        (1, "Standings\n1/3"),
        (2, "Standings\n2/3"),
        (2, "Final"),
        (1, "1/3"),
    ):
        red, blue = tenzi_table.start(dice={1: THREES, 2: FIVES}, rounds_played=3)
        tenzi_table.seat(winner).tenzi(at=1)
        tenzi_table.seat(3 - winner).tenzi(at=2)
        tenzi_table.run_until(7)
        assert expected in red.text
        assert ("CHAMP" in blue.text) == (expected == "Final")


def test_a_new_mode_is_taught_once(tenzi_table, red):
    choose(red, "Mega")
    red.tenzi()
    assert "Twenty dice each." in red.text
    tenzi_table.finish()
    tenzi_table.wait(2)
    red.roll()
    red.tenzi()
    assert "Get ready!" in red.text


def test_the_menu_sets_up_the_next_round(tenzi_table, red, blue):
    red.roll()
    choose(blue, "Target")
    choose(blue, "Mega")
    choices = {
        "Target number": "4",
        "Bots": "1",
        "Bot speed": "Slow",
        "Rounds": "3",
        "My level": "Pick",
        "My head start": "8 of 20",
        "Sound": "Off",
    }
    for setting, value in choices.items():
        choose(blue, setting, value)
    blue.roll(hold=1.05)
    red.tenzi()
    assert "Blue is\nin the menu" in red.text
    choose(blue, "Done")
    red.tenzi()
    tenzi_table.wait(10)
    assert "head start 8" in blue.text
    assert len(tenzi_table.finish().seats) == 3
    for line in ('modes = ["target", "mega"]', "target_number = 4", "rounds_played = 3"):
        assert line in tenzi_table.export()
    assert '[rules.levels]\n2 = "pick"\n' in tenzi_table.export()
    assert tenzi_table.sounds == []


def test_an_unplayable_table_is_told_why_and_a_late_joiner_cannot_make_one():
    table = VirtualTable({"rules": {"modes": ["team"], "teams": [[1], [2]]}})
    red, blue, green = (table.seat(n) for n in (1, 2, 3))
    green.roll()
    green.tenzi()
    assert "The teams are set for seats 1 and 2." in green.text
    table.restart()
    red.roll()
    blue.roll()
    red.tenzi()
    green.roll()
    assert len(table.finish().seats) == 2


def test_a_short_hold_only_joins_and_an_idle_menu_closes(tenzi_table, red):
    red.roll(hold=0.99)
    assert red.text.startswith("Red")
    red.roll(hold=1.01)
    tenzi_table.wait(14.9)
    assert red.text.startswith("Games")
    tenzi_table.wait(0.2)
    assert red.text.startswith("Red")


def test_power_off_asks_twice(tenzi_table, red):
    heard = power_offs(tenzi_table)
    tenzi_table.menu()
    choose(red, "Power off")
    red.roll()
    choose(red, "Power off")
    assert heard == []
    red.tenzi()
    assert len(heard) == 1
    assert "Unplug" in tenzi_table.seat(4).text


def test_holding_the_menu_button_abandons_a_round_or_else_powers_off(tenzi_table, red):
    heard = power_offs(tenzi_table)
    tenzi_table.start()
    tenzi_table.menu(hold=2.9)
    assert red.dice
    tenzi_table.menu(hold=8)
    assert (red.dice, tenzi_table.results, heard) == ([], [], [])
    tenzi_table.menu(hold=3.1)
    assert len(heard) == 1


def test_an_idle_table_dims_then_blanks_and_a_press_only_wakes_it(tenzi_table, red):
    tenzi_table.run_until(119)
    bright = red.panel.contrast
    tenzi_table.run_until(121)
    assert red.panel.on
    assert red.panel.contrast < bright
    tenzi_table.run_until(601)
    assert not red.panel.on
    sent = box_of(tenzi_table).wires[1].bytes_sent
    tenzi_table.wait(3600)
    assert box_of(tenzi_table).wires[1].bytes_sent == sent
    red.roll(hold=1.5)
    assert (red.panel.on, red.panel.contrast) == (True, bright)
    assert "ROLL to join" in red.text


def test_leds_show_a_lock_and_the_winner(tenzi_table):
    red, blue = tenzi_table.start(dice={1: THREES, 2: FIVES})

    def states(player, seconds):
        return {tenzi_table.wait(0.05) or player.led for _ in range(int(seconds * 20))}

    assert states(blue, 0.2) == {True}
    blue.tenzi()
    assert states(blue, 0.9) == {True, False}
    assert states(blue, 0.5) >= {True}
    red.tenzi()
    blue.tenzi()
    assert (states(red, 1), states(blue, 1)) == ({True, False}, {False})
    assert tenzi_table.sounds == ["go", "false_call", "win"]


def test_a_dead_heat_has_its_own_sound(tenzi_table):
    for player in tenzi_table.start(dice={1: THREES, 2: FIVES}):
        player.tenzi(at=1)
    tenzi_table.finish()
    assert tenzi_table.sounds[-1] == "dead_heat"
    assert len(Cue) == len(Cue.__members__) == 5  # no two share their notes


def test_the_self_test_names_a_swapped_wire_and_measures_bounce(tenzi_table, red, blue):
    tenzi_table.menu()
    go_to(red, "Self-test")
    red.tenzi()
    tenzi_table.seat(3).roll()
    assert "that was seat 3's ROLL, GPIO 6" in blue.text
    red.tenzi(bounce=0.0032)
    assert "bounce 3.2 ms" in red.text


def test_a_hold_that_was_begun_to_leave_a_round_never_powers_off(tenzi_table):
    heard = power_offs(tenzi_table)
    tenzi_table.start(dice={1: THREES})[0].tenzi(at=2)
    tenzi_table.menu(at=1, hold=5)
    tenzi_table.run_until(7)
    assert (len(tenzi_table.results), heard) == (1, [])


@pytest.mark.parametrize("opener", ["roll", "menu"])
def test_a_seat_with_no_panel_opens_no_menu(opener):
    table = VirtualTable({"seat": [{"panel": False}]})
    red = table.seat(1)
    red.roll(hold=1.5 if opener == "roll" else 0.05)
    if opener == "menu":
        table.menu()
    red.tenzi()
    assert table.finish().modes == ["classic"]


def test_a_bot_never_has_a_seats_name():
    table = VirtualTable({"seat": [{"name": "Bot 2"}], "table": {"bots": 1}})
    table.seat(1).roll()
    table.seat(1).tenzi()
    table.wait(3)
    players = [(one["name"], one["bot"]) for one in table.events[0]["players"]]
    assert players == [("Bot 2", False), ("Bot 2*", True)]
