"""A person answers the finder's questions. The bench fails any pin that is made an output."""

import tomllib

import pytest

from tenzi_pi.errors import BoxError
from tenzi_pi.inputs.usb.learned import load_learned
from tenzi_pi.runtime.admin import KeepConfig
from tenzi_pi.setup import box, questions
from tenzi_pi.ui.screens.bitmap import from_image
from tenzi_pi.ui.screens.render import render
from tenzi_pi.units import SECOND
from tests.setup.bench import Bench

ONE_SEAT = '# Ours\n[[seat]]\nname = "Zoë"\n'


def test_the_standard_build_gives_a_config_of_empty_seats(tmp_path):
    bench = Bench(tmp_path, range(4))
    bench.panels[2].swap("sh1106")
    bench.find()
    assert ("Seat 1 ROLL" in bench.text(1), "Don't press" in bench.text(2)) == (True, True)
    bench.press(17, 27, 22)
    assert ("buttons work" in bench.text(1), "Seat 2 TENZI" in bench.text(2)) == (True, True)
    assert all(map(bench.shows_its_card, bench.panels))
    bench.press(23, 6, 13, 19, 16)
    assert ("Found 4 seats" in bench.text(3), bench.requests) == (True, [])
    bench.press(13)
    assert tomllib.loads(bench.saved_text) == {"seat": [{}] * 4}
    assert bench.saved_text.endswith("\n\n[[seat]]" * 4 + "\n")
    assert [path.name for path in tmp_path.iterdir()] == ["boot"]
    bench.box.close()
    while bench.box.screens.step(bench.now) == bench.now:
        pass
    assert ("Saved" in bench.text(4), bench.shows_its_card(4)) == (True, True)


def test_holding_a_finished_seats_tenzi_takes_back_a_stray_press(tmp_path):
    bench = Bench(tmp_path, range(3)).find()
    bench.press(26, 27, 22)
    assert bench.card(3).tenzi == "hold: start again"
    bench.press(27, hold=2)
    bench.press(17, 27, 22, 23, 6, 13, 13)
    assert tomllib.loads(bench.saved_text) == {"seat": [{}] * 3}


def test_noise_bounce_and_a_pin_that_was_low_are_no_presses(tmp_path):
    bench = Bench(tmp_path).find()
    bench.edge(4, False)  # it has been low since before the start
    bench.edge(5, True)  # and this one stays low
    bench.press(*[6] * 5, hold=0.01, pause=0.01)
    bench.wait(2)
    assert bench.card().big == "ROLL"
    for hold in (0.001, 0.08, 0.001):
        bench.press(17, hold=hold, pause=0.001)
    bench.press(17, hold=0.03)  # a worn switch closes again
    bench.edge(5, False)
    bench.wait(0.1)
    assert bench.text() == "Seat 1 TENZI Press a button for it"


def test_a_button_that_is_taken_or_of_another_kind_says_so(tmp_path):
    bench = Bench(tmp_path).find()
    key, _ = bench.plug_in_usb()
    bench.press(17, 17)
    assert "TENZI That one is taken" in bench.text()
    bench.press(key)
    assert "TENZI Don't mix pins and USB" in bench.text()
    bench.press(27, 27)
    assert "ROLL That one is taken" in bench.text(2)


def test_only_a_long_hold_of_roll_skips_a_panel(tmp_path):
    bench = Bench(tmp_path, [0, 1, 2]).find()
    bench.press(17, 27)
    bench.press(17, 17, 17, hold=0.6, pause=0.05)
    bench.press(22, hold=2)
    assert "Seat 2 TENZI" in bench.text(2)
    bench.press(17, hold=4)
    assert ("left out" in bench.text(2), bench.text(3)) == (
        True,
        "Seat 2 ROLL Press a button for it",
    )
    bench.press(22, 23, 23)
    assert [seat.panel.channel for seat in bench.saved.seats.values()] == [0, 2]


def test_a_box_whose_only_panel_is_skipped_starts_again(tmp_path):
    bench = Bench(tmp_path, [0]).find()
    bench.press(17, 17, hold=2)
    assert "Seat 1 ROLL" in bench.text()


@pytest.mark.parametrize("chip", ["ssd1306", "sh1106"])
def test_a_panel_that_cannot_be_read_is_legible_and_its_frame_tells_its_chip(tmp_path, chip):
    bench = Bench(tmp_path, [0])
    (panel := bench.panels[1]).swap(chip, readable=False)
    bench.find()
    shift = 0 if chip == "sh1106" else 2
    glass = from_image(panel.image.crop((shift, 0, 120 + shift, 64)))
    assert glass == render(bench.card()) % (1 << 120 * 64)
    bench.press(17, 27, 27, pause=0.2)  # the last is too soon to be an answer
    bench.wait(1)
    assert "frame" in bench.text()
    is_whole = all(panel.pixel(x, y) for x in (0, 127) for y in range(64))
    bench.press(27 if is_whole else 17, 27)
    assert bench.saved.seats[1].panel.controller == chip


def test_a_television_offers_seats_for_usb_buttons_that_are_plugged_in_late(tmp_path):
    bench = Bench(tmp_path, [], None)
    bench.plug_in_tv()
    bench.find().box.screens.television.paint()
    assert bench.screen.image.getbbox()
    roll, echo, tenzi = bench.plug_in_usb(3)
    bench.wait(0.6)
    for _ in range(2):  # one button, which sends two codes
        for button, down in ((roll, True), (echo, True), (echo, False), (roll, False)):
            bench.edge(button, down)
            bench.wait(0.008 if button is roll and down else 0.06)
    assert "TENZI That one is taken" in bench.text()
    bench.press(tenzi, 22, 23)
    assert "Seat 3 ROLL" in bench.text(3)
    bench.press(roll, hold=2)
    assert ("Found 2 seats" in bench.text(), load_learned(bench.state)) == (True, {})
    bench.press(tenzi)
    assert tomllib.loads(bench.saved_text) == {
        "box": {"multiplexer": False, "tv": True},
        "seat": [{"buttons": "usb", "panel": False}, {"panel": False}],
    }
    learned = {slot: key.code for slot, key in load_learned(bench.state).items()}
    assert learned == {(1, "roll"): roll.code, (1, "tenzi"): tenzi.code}


def test_a_television_offers_no_ninth_seat(tmp_path):
    bench = Bench(tmp_path, [0])
    bench.plug_in_tv()
    keys = bench.plug_in_usb(16)
    bench.find().press(*keys, pause=0.1)
    assert "Found 8 seats" in bench.text(8)


def test_no_at_the_summary_starts_again(tmp_path):
    bench = Bench(tmp_path, [0]).find()
    bench.press(17, 27, 17, 27, 17, 17)
    assert (bench.saved.seats[1].roll, bench.saved.seats[1].tenzi) == (27, 17)


@pytest.mark.parametrize("old", [ONE_SEAT, "broken"])
@pytest.mark.parametrize("replaces", [False, True])
def test_a_config_is_replaced_only_after_asking(tmp_path, old, replaces):
    bench = Bench(tmp_path, [0])
    bench.put(bench.config, old)
    bench.find().press(20, 21, 21)
    assert ("Replace its wiring?" in bench.text(), bench.requests) == (True, [])
    bench.press(21 if replaces else 20, 21)
    if replaces:
        assert (bench.saved.seats[1].roll, "Zoë" in bench.saved_text) == (20, old == ONE_SEAT)
    else:
        assert (bench.requests, "Nothing has changed" in bench.text()) == ([KeepConfig()], True)


def test_the_last_good_config_gives_the_names_that_a_broken_one_cannot(tmp_path):
    bench = Bench(tmp_path, [0])
    bench.remember(ONE_SEAT)
    bench.put(bench.config, "broken")
    bench.find().press(20, 21, 21, 21)
    assert bench.saved.seats[1].name == "Zoë"


def test_a_box_that_is_left_keeps_its_config_and_speaks_its_language(tmp_path):
    bench = Bench(tmp_path, [0])
    bench.put(bench.config, '[table]\nlanguage = "de"')
    bench.find().press(17)
    assert "Press" not in bench.text()
    bench.wait(questions.KEEP_AFTER / SECOND - 2)
    assert bench.requests == []
    bench.wait(2)
    assert bench.requests == [KeepConfig()]


def test_panels_dim_and_go_dark_and_the_press_that_wakes_them_is_no_answer(tmp_path, monkeypatch):
    monkeypatch.setattr(box, "DIM_AFTER", 5 * SECOND)
    monkeypatch.setattr(box, "DARK_AFTER", 10 * SECOND)
    bench = Bench(tmp_path, [0]).find()
    bright = (panel := bench.panels[1]).contrast
    bench.wait(5)
    assert (panel.on, panel.contrast < bright) == (True, True)
    bench.press(23)
    assert (panel.contrast, bench.card().big) == (bright, "ROLL")
    bench.wait(10)
    assert not panel.on
    bench.press(17, hold=2)
    assert (panel.on, panel.contrast, bench.card().big) == (True, bright, "ROLL")


def test_a_save_that_fails_says_why_changes_nothing_and_can_be_tried_again(tmp_path):
    bench = Bench(tmp_path, [0])
    roll, tenzi = bench.plug_in_usb()
    bench.refusal = BoxError("the card is full")
    bench.find().press(roll, tenzi, tenzi)
    assert ("the card is full" in bench.text(), load_learned(bench.state)) == (True, {})
    bench.refusal = None
    bench.press(roll, tenzi)
    assert bench.saved.usb_seats == [1]
