import json
import tomllib

import pytest

from tenzi_pi.config.schema import load_config, read_config, write_config
from tenzi_pi.errors import InputError
from tenzi_pi.inputs.usb.learned import read_learned, save_learned
from tenzi_pi.table.selftest import SelfTest
from tenzi_pi.testing import VirtualTable
from tenzi_pi.units import MS
from tenzi_pi.virtual.usb import Encoder
from tests.driving import box_of
from tests.helpers import FIVES, THREES, replayed
from tests.outputs.builds import USB_AND_TV

USB = {"buttons": "usb", "panel": False}
TWO = {"box": {"tv": True}, "seat": [USB, USB]}
SHARED = {"box": {"tv": True}, "seat": [USB, {"panel": False}, {"panel": False}]}


def press(table, encoder, code):
    box = box_of(table)
    for down in (True, False):
        encoder.report(box.now, code, down)
        table.wait(0.05)


def new_box(state_dir, text='{"version": 1, "buttons": []}'):
    (state_dir / "buttons.json").write_text(text)
    table = VirtualTable(TWO, state_dir=state_dir)
    table.wait(0.1)
    return table, table.seat(1), table.seat(2), *box_of(table).encoders.values()


@pytest.mark.parametrize(
    ("first", "second", "gap", "places"),
    [
        (1, 2, 0.016, {1: 1, 2: 2}),
        (1, 2, 0.002, {1: 1, 2: 1}),  # the poll stamps it 5 ms after its rival
        (2, 1, 0.009, {2: 1, 1: 2}),
        (2, 3, 0.001, {2: 1, 3: 2}),
    ],
)
def test_only_a_usb_seat_has_its_devices_dead_heat(tmp_path, first, second, gap, places):
    table = VirtualTable(SHARED)
    table.start(dice={first: THREES, second: FIVES})
    at = 1 + (MS - box_of(table).go % (8 * MS)) / 1e9  # just after a poll
    table.freeze(0.9, 0.5)
    table.seat(first).tenzi(at=at)
    table.seat(second).tenzi(at=at + gap)
    assert table.finish().places == places == replayed(table, tmp_path).places


def test_a_round_from_the_lobby_records_each_seats_own_interval():
    table = VirtualTable(TWO)
    table.seat(2).unplug()
    box_of(table).encoders[2].interval = MS
    table.seat(2).plug_in()
    table.wait(1)
    for seat in (1, 2):
        table.seat(seat).roll()
    table.seat(1).tenzi()
    table.finish()
    assert tomllib.loads(table.export())["resolution"] == {"1": 0.008, "2": 0.001}


def test_an_unplugged_encoder_lets_go_and_works_again_when_it_is_back():
    table = VirtualTable(TWO)
    red, blue = table.seat(1), table.seat(2)
    red.roll(at=0.1, hold=5)
    table.wait(0.5)
    red.unplug()
    table.wait(2)
    assert "hold:menu" in red.text  # a ROLL that stayed down would have opened the menu
    red.plug_in()
    table.wait(3)
    assert (red.led, blue.led) == (True, False)

    table.start(dice={1: THREES, 2: FIVES})
    red.unplug()
    red.tenzi(at=1)
    blue.tenzi(at=2)
    table.run_until(3)
    red.plug_in()
    red.tenzi(at=3.6)
    assert table.finish().places == {2: 1, 1: 2}


def test_the_box_asks_for_each_button_and_remembers_two_encoders_that_are_alike(tmp_path):
    table, red, blue, one, other = new_box(tmp_path)
    assert ("ROLL\nPress a button" in red.text, "Red's turn" in blue.text) == (True, True)
    press(table, other, 300)
    press(table, other, 300)
    assert "TENZI\nThat one is taken" in red.text
    press(table, other, 301)
    press(table, one, 300)
    press(table, one, 301)
    assert "ROLL to join" in red.text

    table.restart()
    table.wait(0.1)
    press(table, box_of(table).encoders[1], 300)
    assert ("playing" in red.text, "playing" in blue.text) == (False, True)
    assert json.loads((tmp_path / "buttons.json").read_text())["version"] == 1


def test_seats_can_share_a_device_and_be_left_for_later(tmp_path):
    table, red, blue, keyboard, spare = new_box(tmp_path)
    for code in (30, 31, 31):
        press(table, keyboard, code)
    press(table, keyboard, 30)
    assert "1 playing" in red.text
    for code in (44, 44, 45, 44):
        press(table, keyboard, code)
    assert "2 playing" in blue.text
    assert (keyboard.reader is None, spare.reader is None) == (False, True)


def test_an_encoder_on_another_port_is_learned_again_but_not_during_a_round():
    table = VirtualTable(TWO)
    red, blue = table.start(dice={1: THREES, 2: FIVES}, finish="first")
    red.unplug()
    box_of(table).ports.encoders.append(moved := Encoder("usb-1.4/input0"))
    table.wait(1)
    press(table, moved, 5)
    blue.tenzi()
    assert table.finish().places == {2: 1}
    press(table, moved, 5)
    assert ("Set-up" in red.text, "Your buttons work" in blue.text) == (True, True)
    for code in (5, 6):
        press(table, moved, code)
    table.start(dice={1: THREES, 2: FIVES}, finish="first")
    table.wait(1)
    press(table, moved, 6)
    assert table.finish().places == {1: 1}


def test_a_spare_button_does_nothing_and_a_complete_box_rests():
    table = VirtualTable(TWO)
    table.wait(0.1)
    press(table, box_of(table).encoders[1], 400)
    assert "ROLL to join" in table.seat(1).text
    table.wait(700)
    assert box_of(table).daemon.step(box_of(table).now) > box_of(table).now + 10**15


@pytest.mark.parametrize("keeps", [True, False])
def test_the_self_test_learns_the_buttons_again_only_where_they_can_be_kept(tmp_path, keeps):
    table = VirtualTable(TWO | {"box": {"tv": True, "menu": False}}, state_dir=tmp_path)
    daemon, (one, other) = box_of(table).daemon, box_of(table).encoders.values()
    if not keeps:
        daemon.inputs[-1]._save = None
    daemon.table.enter(SelfTest(daemon.table.state, 0), 0)
    table.wait(0.1)
    for encoder, code in ((other, 0x120), (other, 0x121), (one, 0x121), (one, 0x120)):
        press(table, encoder, code)
    if keeps:
        assert "Both buttons work" in table.seat(1).text
        assert read_learned(tmp_path)[2, "roll"] == (one.address, 0x121)
    else:
        assert "that was seat 2's ROLL, on USB" in table.seat(1).text


@pytest.mark.parametrize("taps", range(14, 18))
def test_a_full_queue_never_leaves_a_button_stuck_or_a_call_unheard(taps):
    table = VirtualTable(TWO)
    red, _ = table.start(dice={1: THREES, 2: FIVES}, finish="first")
    table.freeze(1, 3)
    red.edge("tenzi", "down", 1.1)
    for tap in range(taps):
        red.roll(at=1.2 + tap / 10)
    result = table.finish()
    assert result.places == {1: 1}
    assert (result.seat(1).time_ns < 1.11e9) == (taps < 16)  # a lost stamp is dated late


@pytest.mark.parametrize("text", ["{", '{"version": 1, "buttons": [3]}', "[" * 9999])
def test_a_damaged_memory_is_kept_and_the_box_asks_again(tmp_path, text):
    table, _, _, one, _ = new_box(tmp_path, text)
    press(table, one, 7)
    assert list(read_learned(tmp_path)) == [(1, "roll")]
    assert (tmp_path / "buttons.json.damaged-1").read_text() == text


def test_a_newer_versions_memory_is_left_alone(tmp_path, caplog):
    table, red, _, one, _ = new_box(tmp_path, '{"version": 2}')
    press(table, one, 7)
    assert ("TENZI" in red.text, "newer tenzi-pi" in caplog.text) == (True, True)
    assert (tmp_path / "buttons.json").read_text() == '{"version": 2}'


def test_the_first_versions_memory_still_opens(tmp_path):
    button = '{"seat":2,"button":"tenzi","port":"usb-1/input0","name":"Pad","twin":1,"code":289}'
    (tmp_path / "buttons.json").write_text(f'{{"version":1,"buttons":[{button}]}}')
    assert read_learned(tmp_path) == {(2, "tenzi"): (("usb-1/input0", "Pad", 1), 289)}
    save_learned(tmp_path / "again", read_learned(tmp_path))
    assert (tmp_path / "again/buttons.json").read_text() == (tmp_path / "buttons.json").read_text()


def test_the_example_needs_no_pin_and_reads_back():
    config = load_config(USB_AND_TV)
    assert (config.usb_seats, config.holds_pins) == ([1, 2, 3, 4], False)
    assert read_config(tomllib.loads(write_config(config))) == config
    with pytest.raises(InputError, match='seat 1: tenzi = 5: buttons = "usb" needs no pin'):
        read_config({"seat": [{"buttons": "usb", "tenzi": 5}]})


@pytest.mark.parametrize(("seconds", "warnings"), [(1, 0), (10, 1)])
def test_a_device_that_stays_shut_is_logged_once_and_tried_until_it_opens(
    caplog, seconds, warnings
):
    table = VirtualTable(TWO)
    red, ports = table.seat(1), box_of(table).ports
    red.unplug()
    red.plug_in()
    elsewhere = ports.open(box_of(table).encoders[1].address)
    table.wait(seconds)
    elsewhere.close()
    table.wait(0.5)
    red.roll()
    assert (caplog.text.count("refuses"), red.led) == (warnings, True)


def test_one_push_teaches_one_button_on_a_pad_that_sends_two_codes(tmp_path):
    table, red, _, pad, _ = new_box(tmp_path)

    def push(*codes):
        for down in (True, False):
            for code in codes:
                pad.report(box_of(table).now, code, down)
                table.wait(0.008)
            table.wait(0.05)

    push(300, 310)
    assert "TENZI\nPress a button" in red.text
    push(300, 310)
    assert "TENZI\nThat one is taken" in red.text
    push(301, 311)
    assert "Your buttons work" in red.text
    assert [key.code for key in read_learned(tmp_path).values()] == [300, 301]
