import html
import re
from pathlib import Path

import pytest

from tenzi_pi.config.schema import load_config, read_config, standard_config
from tenzi_pi.install.boards import BOARDS
from tenzi_pi.install.pins import pin_uses, plan_buses
from tenzi_pi.install.wiring import wiring

HARDWARE = Path(__file__).parents[2] / "hardware"
GUIDE = "".join((HARDWARE / page).read_text("utf-8") for page in ("wiring.md", "variations.md"))


def rows(text):
    return set(re.findall(r"(?m)^\| \w.*", re.sub(" +", " ", text)))


@pytest.mark.parametrize(("build", "seats"), [("two", 2), ("four", 4), ("eight", 8)])
def test_the_guide_holds_every_row_that_the_command_prints(tenzi_pi, build, seats):
    example = HARDWARE / f"{build}-seats.toml"
    _, printed, _ = tenzi_pi("wiring", "--config", example)
    assert len(rows(printed)) > seats == len(load_config(example).seats)
    assert rows(printed) - rows(GUIDE) == set()


def test_the_guide_gives_the_pin_paragraph_and_the_boot_block_once():
    for paragraph in wiring(standard_config(4)).split("\n\n"):
        assert paragraph in GUIDE
    assert GUIDE.count("Pins are GPIO") == GUIDE.count("# tenzi-pi begin") == 1


def test_the_four_seat_example_is_the_standard_build():
    assert load_config(HARDWARE / "four-seats.toml") == standard_config(4)


@pytest.mark.parametrize("picture", ["header", "schematic", "lamp"])
def test_the_pictures_say_what_the_script_draws_today(picture):
    pytest.importorskip("schemdraw", reason="the pictures are drawn with the dev extra")
    from hardware import draw

    def words(svg):
        return html.unescape(re.sub(r"<[^>]*>", " ", svg)).split()

    drawn = words(getattr(draw, picture)().get_imagedata("svg").decode())
    assert "GPIO" in drawn
    assert drawn == words((HARDWARE / f"{picture}.svg").read_text(encoding="utf-8"))


def test_the_tables_follow_any_config():
    seat = {"name": "A|B", "roll": "BOARD40", "led": False, "panel": {"bus": 3, "address": 0x3D}}
    text = wiring(read_config({"box": {"multiplexer": False, "piezo": False}, "seat": [seat]}))
    assert r"| 1 A\|B | 21 (40) | 27 (13) | none | 0x3D of bus 3 |" in text
    assert "Piezo" not in text
    assert "dtoverlay=pwm" not in text


def test_each_bus_has_its_own_pins_and_panels():
    seats = [{"led": False}, {"led": False, "panel": {"bus": 3}}]
    text = wiring(read_config({"box": {"multiplexer": False}, "seat": seats}))
    assert rows(text) >= {
        "| SDA | 2 (3) | SDA of seat 1's panel |",
        "| Pi 4 | 4 (7) | 5 (29) | a controller |",
        "| Pi 5 | 6 (31) | 7 (26) | a controller |",
        "| Pi 3 | 24 (18) | 25 (22) | software, which is slower |",
    }
    assert "Bus 3 goes to seat 2's panel." in text


@pytest.mark.parametrize("seats", range(1, 9))
def test_a_bus_never_shares_a_pin(seats):
    config = read_config({"seat": [{"panel": {"bus": bus}} for bus in range(seats)]})
    for board in BOARDS:
        pins = [
            *pin_uses(config),
            *(p for bus in plan_buses(config, board).values() for p in bus[:2]),
        ]
        assert len(set(pins)) == len(pins) > len(pin_uses(config))


def test_with_no_panels_there_is_no_i2c():
    text = wiring(read_config({"seat": [{"panel": False}]}))
    assert re.findall("multiplexer|i2c|SDA|core_freq", text) == []
