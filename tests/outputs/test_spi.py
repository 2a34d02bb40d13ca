import errno
import struct
import tomllib

import pytest

from tenzi_pi.config.panels import SPI_BUS
from tenzi_pi.config.schema import load_config, read_config, write_config
from tenzi_pi.errors import BoxError, InputError
from tenzi_pi.install.boot.edit import edit
from tenzi_pi.install.boot.marks import restored
from tenzi_pi.outputs.panels import oled, spidev
from tenzi_pi.testing import VirtualTable
from tenzi_pi.virtual.pins import mock_factory
from tests.doctor.bench import STOCK
from tests.driving import box_of
from tests.helpers import shows_its_view
from tests.outputs.builds import SPI_PANELS

MIXED = {
    "seat": [
        {"panel": {"cs": 7}},
        {"panel": {"cs": 12, "controller": "sh1106"}},
        {"panel": {"controller": "sh1106"}},
        {"panel": {"cs": 20, "controller": "ssd1309"}},
    ]
}


@pytest.mark.parametrize("config", [SPI_PANELS, MIXED], ids=["example", "mixed"])
def test_each_panel_shows_its_own_seat(config):
    table = VirtualTable(config)
    table.wait(0.3)
    assert all(shows_its_view(table, seat) for seat in range(1, 5))
    players = table.start(4, seed=3)
    for _ in range(3):
        table.wait(0.7)
        assert all(shows_its_view(table, seat) for seat in range(1, 5))
        assert len({player.panel.image.tobytes() for player in players}) == 4
        for player in players:
            player.roll()


def test_a_first_throw_lands_on_four_panels_within_8_ms():
    table = VirtualTable(SPI_PANELS)
    table.start(4)
    table.run_until(0.4999)
    assert not any(table.seat(1).dice)
    wire, box, ends = box_of(table).wires[SPI_BUS], box_of(table), []
    wire.on_write = lambda *_: ends.append(box.now + wire.busy_for - box.go)
    table.run_until(0.55)
    assert all(shows_its_view(table, seat) and all(table.seat(seat).dice) for seat in range(1, 5))
    assert 502e6 < max(ends) < 508e6


def test_a_panel_that_lost_power_cannot_say_so_and_is_set_up_after_the_round():
    table = VirtualTable(SPI_PANELS)
    red, blue = table.start(dice={1: [3] * 10, 2: [5] * 10})
    red.panel.unplug()
    table.wait(1)
    red.panel.plug_in()
    table.wait(2)
    assert (red.panel.on, shows_its_view(table, 2)) == (False, True)
    red.tenzi()
    blue.tenzi()
    table.finish()
    table.wait(0.02)
    assert shows_its_view(table, 1)


@pytest.mark.parametrize(
    ("document", "said"),
    [
        (
            '[[seat]]\npanel = { size = "128 × 32" }',
            'panel.size = "128 × 32": a panel must',
        ),
        ("[[seat]]\npanel = { cs = 7, height = 32 }", "panel.height = 32: a panel must be 128×64"),
        ('[[seat]]\npanel = { controller = "SSD1306_128x32" }', "two rows of dice"),
        ("[[seat]]\npanel = { cs = 7, address = 0x3C }", "that is for I2C"),
        ("[[seat]]\npanel = { cs = 11 }", "seat 1: panel.cs = 11: GPIO 11 is used twice"),
        ("[[seat]]\npanel = { cs = 7 }\n" * 2, "here and by seat 1 panel.cs"),
        ("[[seat]]\nroll = 25\npanel = { cs = 7 }", "here and by spi.dc"),
        ("[[seat]]\npanel = { cs = 7, dc = 9 }", "it belongs under [spi]"),
        ("[spi]\ndc = 9", "no panel is on SPI"),
        ("[spi]\nmhz = 50\n[[seat]]\npanel = { cs = 7 }", "spi.mhz = 50: must be a whole number"),
    ],
)
def test_a_mistake_is_refused_with_its_reason(document, said):
    with pytest.raises(InputError) as refused:
        read_config(tomllib.loads(document))
    assert said in str(refused.value)


def test_a_default_led_gives_way_and_the_right_size_may_be_given():
    config = read_config({"seat": [{}, {}, {}, {"panel": {"cs": 7, "width": 128, "height": 64}}]})
    assert [seat.led for seat in config.seats.values()] == [4, 5, 8, None]
    assert read_config(tomllib.loads(write_config(config))) == config


@pytest.mark.parametrize(
    ("line", "set_aside"),
    [("dtparam=spi=on", False), ("dtoverlay=spi0-2cs", True), ("dtoverlay=spi0-0cs", True)],
)
def test_the_boot_lines_free_the_chip_selects_whatever_was_there(tmp_path, line, set_aside):
    before, path = f"{line}\n{STOCK}", tmp_path / "config.txt"
    done = edit(before, path, load_config(SPI_PANELS), None)
    assert (done.conflicts, f"#tenzi-pi: {line}" in done.text) == ([], set_aside)
    assert "\ndtoverlay=spi0-0cs,no_miso\n" in done.text
    assert "spi=off" not in done.text
    assert restored(done.text, path) == before


def test_another_device_on_the_bus_is_a_conflict(tmp_path):
    done = edit("dtoverlay=mcp3008\n", tmp_path / "config.txt", load_config(SPI_PANELS), None)
    assert "GPIO 10 (the SPI bus)" in done.conflicts[0].text


@pytest.fixture
def linux(mocker):
    """The real wire on mock pins. It notes each write, with the pins that are low meanwhile."""
    config, factory, writes = load_config(SPI_PANELS), mock_factory(), []
    panels = [seat.panel for seat in config.seats.values()]

    def write(_, data):
        writes.append(
            (data, [pin for pin in (7, 12, 20, 21, 24, 25) if not factory.pin(pin).state])
        )

    for module in ("fcntl", "time", "os"):
        mocker.patch.object(spidev, module)
    spidev.os.write = write
    return spidev.LinuxSpiWire(config.spi, panels, factory), panels, writes


def test_the_kernel_gets_the_bytes_while_one_panel_is_selected(linux):
    wire, panels, writes = linux
    wire.write(panels[1], oled.COMMANDS + b"\xaf", oled.DATA + b"\x01\x02")
    wire.write(panels[3], oled.DATA + b"\x03")
    assert writes == [(b"\xaf", [12, 25]), (b"\x01\x02", [12]), (b"\x03", [21])]
    assert spidev.fcntl.ioctl.call_args.args[1:] == (0x40046B04, struct.pack("I", 8_000_000))


def test_a_pin_that_is_held_fails_as_a_missing_panel_does(linux, mocker):
    wire, panels, _ = linux
    mocker.patch.object(wire._factory, "pin", side_effect=BoxError('GPIO 7 is held by "spi0 CS1"'))
    with pytest.raises(OSError, match="spi0 CS1") as failed:
        wire.write(panels[0], oled.COMMANDS)
    assert failed.value.errno == errno.EBUSY
