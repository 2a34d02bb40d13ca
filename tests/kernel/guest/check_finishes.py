"""Close finishes and misbehaving buttons, as round after round on one running box."""

import os
import subprocess
import time

import pytest

from benchmarks.races.presser import Presser, Race, interrupt_threads, keep_in_step
from tenzi_pi.units import US
from tests.kernel.guest.box import QUICK, Box, command
from tests.kernel.guest.devices import GPIO, is_high, set_button, tap, wait_for

CHATTER = "while :; do echo pull-down >$0; echo pull-up >$0; done"


@pytest.fixture(scope="module")
def box(tmp_path_factory):
    with Box(tmp_path_factory.mktemp("box"), QUICK) as box:
        yield box


@pytest.fixture
def matched(box):
    box.start_round()
    box.roll_until_matched(1, 2)
    return box


def assert_judged_as_pressed(result, order, times):
    first, second = (result["seats"][seat - 1] for seat in order)
    (first_from, first_by), (second_from, second_by) = times
    assert (first["place"], second["place"]) == (1, 2)
    assert second_from - first_by <= second["time_ns"] - first["time_ns"] <= second_by - first_from


def test_an_led_lights_when_its_seat_joins(box):
    red, blue = box.seats.values()
    assert not is_high(blue.led)
    tap(blue.roll)
    wait_for(lambda: is_high(blue.led), "Blue's LED")
    assert not is_high(red.led)


@pytest.mark.parametrize("order", [(1, 2), (2, 1)], ids=["higher pin first", "lower pin first"])
def test_the_earlier_of_two_close_calls_wins(matched, order):
    times = matched.call(*order)
    assert_judged_as_pressed(matched.result(), order, times)


@pytest.mark.parametrize("order", [(1, 2), (2, 1)], ids=["higher pin first", "lower pin first"])
def test_a_daemon_frozen_across_the_finish_judges_the_same(matched, order):
    with matched.frozen():
        times = matched.call(*order)
        time.sleep(1)
    assert_judged_as_pressed(matched.result(), order, times)


def test_a_first_edge_whose_stamp_the_kernel_overwrites_does_not_lose(matched):
    first, second = (seat.tenzi for seat in matched.seats.values())
    presser, threads = Presser([first, second]), interrupt_threads()
    bounce = [((100 + 50 * step) * US, first, step % 2 == 1) for step in range(20)]
    try:
        # The threads that queue edges cannot run until the presser has finished.
        keep_in_step(threads, True)
        os.sched_setscheduler(0, os.SCHED_FIFO, os.sched_param(99))
        record = presser.press(Race(first, second, [(0, first, True), (0, second, True), *bounce]))
    finally:
        os.sched_setscheduler(0, os.SCHED_OTHER, os.sched_param(0))
        keep_in_step(threads, False)
    tap(first, second)
    red, blue = matched.result()["seats"]
    assert red["time_ns"] > blue["time_ns"] + 100 * US
    assert (red["place"], blue["place"]) == (1, 1), (record, red, blue)


def test_a_chattering_line_holds_up_no_verdict(matched):
    pin = matched.seats[1].roll
    with subprocess.Popen(["sh", "-c", CHATTER, GPIO / f"sim_gpio{pin}/pull"]) as chatter:
        try:
            matched.wait_for_log("seat 1's ROLL is faulty")
            times = matched.call(2, 1)
            result = matched.result()
        finally:
            chatter.kill()
    set_button(pin, down=False)
    assert_judged_as_pressed(result, (2, 1), times)


@pytest.mark.parametrize("subcommand", ["run", "measure"])
def test_the_pins_are_refused_to_a_second_program(box, subcommand):
    second = command(subcommand)
    assert second.returncode == 1
    assert "another tenzi-pi is running" in second.stderr
    assert "sudo systemctl stop tenzi-pi" in second.stderr
    assert box.process.poll() is None
