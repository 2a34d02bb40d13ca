"""The public harness: its errors, its events, its pins and its restarts."""

import pytest

from tenzi_pi.testing import VirtualTable
from tests.helpers import FIVES, THREES


@pytest.mark.parametrize(
    ("slip", "words"),
    [
        (lambda table: table.start(dice=[[3] * 10]), "by seat number"),
        (lambda table: table.start(mode="mega"), 'did you mean "modes"'),
        (lambda table: table.seat(1).roll(at="3"), "number of seconds"),
        (lambda table: table.seat(1).tenzi(at=1), "gone by"),
        (lambda table: table.run_until(1), "gone by"),
        (lambda table: table.wait(-1), "forwards"),
        (lambda table: table.drive(2, "low"), "no button is on GPIO 2"),
        (lambda table: table.seat(9), "no seat 9"),
        (lambda table: table.finish().seat(3), "did not play"),
    ],
)
def test_a_slip_is_explained(tenzi_table, slip, words):
    tenzi_table.start()
    tenzi_table.run_until(2)
    with pytest.raises((TypeError, ValueError, KeyError), match=words):
        slip(tenzi_table)


def test_a_picture_frames_each_panel_in_its_colour(tenzi_table):
    tenzi_table.wait(0.3)
    picture = tenzi_table.picture([1, 2], scale=1)
    assert picture.size == (280, 76)
    assert (picture.getpixel((2, 2)), picture.getpixel((142, 2))) == ((255, 90, 90), (77, 163, 255))


def test_events_tell_a_match_even_when_the_table_is_muted():
    table = VirtualTable({"table": {"sound": False}, "rules": {"rounds_played": 2}})
    for _ in range(2):
        red, blue = table.start(dice={1: THREES, 2: FIVES})
        blue.tenzi(at=0.2)
        red.tenzi(at=1)
        blue.tenzi(at=2)
        result = table.finish()
    kinds = ["go", "false_call", "place", "place", "round_over"]
    assert [event["event"] for event in table.events] == [*kinds, *kinds, "champion"]
    winner = {"seat": 1, "name": "Red", "colour": "#ff5a5a", "bot": False}
    place = {"place": 1, "players": [winner], "time_ns": 10**9, "dead_heat": False}
    assert table.events[2] == {"event": "place", "round": 1, "game": "Classic", **place}
    assert table.events[-2]["verdict"] == "Red wins by 1.00 s"
    assert table.events[-2]["result"] == result.as_dict()
    assert table.events[-1]["players"] == [winner]
    assert table.sounds == []


def test_a_false_call_that_is_taken_back_is_no_event(tenzi_table):
    (red,) = tenzi_table.start(dice={1: [1] + [2] * 18}, assist=False)
    red.roll(at=0.6)
    red.tenzi(at=1.2, hold=0.6)  # held, so it switches the number
    tenzi_table.run_until(3)
    assert [event["event"] for event in tenzi_table.events] == ["go"]


def test_a_pin_is_driven_by_its_gpio_number():
    table = VirtualTable({"seat": [{"tenzi": 24}]})
    table.start(dice={1: THREES})
    table.drive(24, "low", at=1)
    assert table.finish().seat(1).time_ns == 10**9


def test_a_player_outlasts_a_restart_and_has_to_join_again(tenzi_table):
    red = tenzi_table.seat(1)
    red.roll()
    tenzi_table.restart({"seat": [{"name": "Zoë"}]})
    assert tenzi_table.now == 0
    assert (red.text.split("\n")[0], red.led) == ("Zoë", False)
