"""What a box finds, and which pins it listens on."""

import logging

import pytest

from tenzi_pi.setup.free_pins import free_pins
from tenzi_pi.setup.survey import survey
from tenzi_pi.virtual.wires import EmulatedWire
from tests.doctor import bench as doctor
from tests.doctor.test_doctor_bus import BoundWire
from tests.i2c_drivers import each_driver
from tests.setup.bench import CONNECTORS, Bench


@pytest.mark.parametrize("wire", [EmulatedWire, BoundWire])
@pytest.mark.parametrize(
    ("multiplexer", "places"),
    [
        (0x70, [(channel, 0x3C) for channel in range(8)]),
        (0x77, [(0, 0x3C), (0, 0x3D), (6, 0x3D)]),
        (0x70, [(None, 0x3D), (0, 0x3C), (3, 0x3C)]),
    ],
)
def test_each_panel_is_found_once_with_its_controller(tmp_path, wire, multiplexer, places):
    bench = Bench(tmp_path, places, multiplexer, wire)
    bench.panels[2].swap("sh1106")
    bench.panels[3].swap("sh1106", readable=False)
    found = survey(bench.machine)
    assert [(panel.channel, panel.address) for panel in found.panels] == places
    assert [*found.panels.values()][:3] == ["ssd1306", "sh1106", None]
    assert (found.multiplexer, survey(bench.machine)) == (multiplexer, found)


@pytest.mark.parametrize("other_device", [None, 0x76])
def test_panels_on_the_bus_itself_need_no_multiplexer(tmp_path, other_device):
    found = survey(Bench(tmp_path, [(None, 0x3C), (None, 0x3D)], other_device).machine)
    assert (found.multiplexer, [panel.address for panel in found.panels]) == (None, [0x3C, 0x3D])


@each_driver
@pytest.mark.parametrize(("line", "channel"), [("SDA", None), ("SCL", None), ("SDA", 1)])
def test_a_stuck_bus_finds_nothing(tmp_path, driver, line, channel):
    bench = Bench(tmp_path)
    bench.wire.driver = driver
    bench.wire.hold_low(line, channel)
    found = survey(bench.machine)
    assert (found.panels, found.bus_works) == ({}, False)


def test_a_framebuffer_is_no_television_until_a_screen_is_connected(tmp_path):
    bench = Bench(tmp_path)
    bench.put(f"{CONNECTORS}/card1-HDMI-A-1/status", "disconnected\n")
    bench.put(f"{CONNECTORS}/card1-Writeback-1/status", "connected\n")
    assert not survey(bench.machine).tv
    bench.plug_in_tv()
    assert survey(bench.machine).tv


def test_late_parts_appear_until_the_first_answer(tmp_path, caplog):
    caplog.set_level(logging.INFO)
    bench = Bench(tmp_path, [0, 1, 2])
    bench.panels[1].unplug()
    bench.panels[3].unplug()
    bench.find()
    assert bench.shows_its_card(2, screen=1)
    bench.panels[1].plug_in()
    bench.wait(3)
    assert bench.shows_its_card(1)
    assert "a multiplexer at 0x70, an SSD1306 at 0x3C on channel 0, an" in caplog.text
    bench.press(17)
    bench.panels[3].plug_in()
    bench.wait(4)
    assert not bench.panels[3].on


def test_only_pins_that_nothing_else_has_are_listened_on(tmp_path):
    bench, pi = Bench(tmp_path), doctor.Bench(tmp_path)  # a Pi 4, with GPIO 18 routed to PWM
    pi.boot.write_text("dtoverlay=w1-gpio\ngpio=21=op,dh\n[pi5]\ndtparam=spi=on\n")
    bench.machine.idle_pins = set(range(58)) - {12}
    free = set(range(5, 28)) - {12, 14, 15, 18, 21}
    assert free_pins(bench.machine) == free
    bench.find()
    assert {int(pin.name[4:]): one.pull for pin, one in bench.pins.pins.items()} == dict.fromkeys(
        free, "up"
    )
