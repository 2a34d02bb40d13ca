"""USB buttons, the television and SPI panels on a real kernel, under the installed service."""

import re
import tomllib
import zlib

import pytest

from tenzi_pi.config.panels import SPI_BUS
from tenzi_pi.config.schema import load_config
from tenzi_pi.outputs.sound import Cue
from tenzi_pi.outputs.tv.picture import Geometry
from tenzi_pi.testing import VirtualTable
from tenzi_pi.virtual.tv import EmulatedScreen
from tenzi_pi.virtual.wires import emulate
from tests.driving import box_of
from tests.outputs.builds import SPI_PANELS
from tests.outputs.listening import notes_in

pytestmark = pytest.mark.rig

BOCHS = Geometry(1920, 1080, 7680, 4, ((16, 8), (8, 8), (0, 8)))


@pytest.fixture(scope="module")
def card(installed_card, tmp_path_factory):
    with installed_card.copy(tmp_path_factory.mktemp("other-builds"), "other_builds.py") as card:
        card.boot("second_boot", "--unplug")
    return card


@pytest.fixture
def seen(card):
    return card.seen


def photograph(card, name):
    return zlib.decompress((card.out / name).read_bytes())


def test_a_late_screen_is_switched_on_and_shows_the_seats_and_nothing_else(card, seen):
    assert seen["install"]["status"] == 0, seen["install"]["output"]
    assert re.search("no television.*the television is 1920 by 1080", seen["played"], re.S)
    config = tomllib.loads(seen["install"]["config"])
    table, screen = VirtualTable(config), EmulatedScreen(BOCHS)
    box_of(table).television._open_screen = lambda: screen
    table.seat(4).roll()
    box_of(table).television.paint()
    is_the_lobby = photograph(card, "lobby") == screen.memory
    assert is_the_lobby
    assert (seen["screen"]["console"], "active=1" in seen["screen"]["state"]) == ("tty9", True)


def test_the_kernel_tells_how_much_of_a_larger_framebuffer_the_screen_would_show(seen):
    assert seen["visible of 4K"] == [1920, 1080]


def test_the_console_comes_back_when_the_service_stops(card, seen):
    assert seen["stopped"]["console"] == "tty1"
    assert b"\xaa\xaa\xaa" in photograph(card, "console")  # its grey text


def test_it_learns_two_encoders_that_are_alike_and_two_handsets(seen):
    learned = [(one["port"][4:7], one["code"]) for one in seen["learned"]["buttons"]]
    assert learned == [
        *(("1.1", 0x120), ("1.1", 0x121), ("1.2", 0x120), ("1.2", 0x121)),
        *(("1.3", 0x2C1), ("1.3", 0x2C0), ("1.3", 0x2CB), ("1.3", 0x2CA)),
    ]


def test_a_handsets_lamp_is_its_seats_led(seen):
    assert (seen["lamps"], seen["stopped"]["lamps"]) == ([False, False, True, False], [False] * 4)


def test_an_encoder_that_was_unplugged_goes_on_to_win(seen):
    assert re.search("has gone.*is ready.*round over, with 1. seat 2", seen["played"], re.S)


def test_a_screen_that_came_late_and_changed_ports_plays_the_round(card, seen):
    assert re.search("no sound on the tele.*on HDMI 0.*unplugged.*on HDMI 1", seen["played"], re.S)
    heard = [note.hertz for note in notes_in((card.out / "heard").read_bytes()) if note.hertz]
    countdown = [hertz for cue in (*[Cue.TICK] * 3, Cue.GO) for hertz, _ in cue.value]
    win = [784, *(hertz for hertz, _ in Cue.WIN.value)]  # after the second seat's note
    assert heard[:4] + heard[-len(win) :] == pytest.approx(countdown + win, rel=0.01)


def test_doctor_knows_the_televisions_sound_in_use_and_free(seen):
    assert "its sound is in use" in seen["doctor while it sounds"]["output"]
    assert "HDMI 1 takes sound" in seen["stopped"]["doctor"]["output"]


def test_doctor_and_selftest_know_the_buttons(seen):
    doctor = seen["stopped"]["doctor"]
    assert (doctor["status"], doctor["output"].count("timed to 10 ms")) == (0, 4), doctor["output"]
    assert re.findall("FAIL +(.*)", seen["selftest"]["output"]) == [
        "seat 2's ROLL, on USB: that was seat 2's TENZI, on USB",
        "seat 2's TENZI, on USB: that was seat 2's ROLL, on USB",
    ]


@pytest.mark.parametrize(
    ("build", "opens", "groups"),
    [
        ("confined", ["input/event0", "fb0"], "input video audio"),
        ("spi confined", ["gpiochip0", "spidev0.0"], "gpio spi"),
    ],
)
def test_the_service_gets_only_its_builds_devices_and_rates_well(seen, build, opens, groups):
    assert (seen[build]["opens"], seen[build]["groups"].strip()) == (opens, groups)
    assert float(re.search(r"\d\.\d", seen[build]["rating"])[0]) <= 2.0


def test_each_spi_panel_gets_its_own_picture(seen):
    config, table = load_config(SPI_PANELS), VirtualTable(SPI_PANELS)
    panels, wires = emulate(config)
    for line in seen["spi wire"].splitlines():
        levels, hertz, data = line.split()
        for pin in range(28):
            wires[SPI_BUS].drive(pin, bool(int(levels, 16) >> pin & 1))
        wires[SPI_BUS].send(bytes.fromhex(data))
        assert hertz == "8000000"
    table.wait(1)
    assert [panels[seat].image == table.seat(seat).panel.image for seat in panels] == [True] * 4
