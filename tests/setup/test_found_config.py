"""The config that the finder writes."""

import tomllib
from pathlib import Path

import pytest

from tenzi_pi.config.files import CONFIG_NAME, check_files
from tenzi_pi.config.panels import PanelConfig
from tenzi_pi.setup.found_config import found_config
from tenzi_pi.setup.questions import FoundSeat
from tenzi_pi.setup.survey import Survey

BUILDS = sorted((Path(__file__).parents[2] / "hardware").glob("*.toml"))
OURS = {"challenges/ours.toml": "# None yet\n"}


def found(pairs, old=None, free=range(4, 28), panels=None, multiplexer=0x70):
    panels = panels or [PanelConfig(channel=channel) for channel in range(len(pairs))]
    seats = [FoundSeat(*pair, panel) for pair, panel in zip(pairs, panels, strict=True)]
    old = OURS | ({} if old is None else {CONFIG_NAME: old})
    files = found_config(seats, Survey(multiplexer), free, old)
    config = check_files(files)
    assert [FoundSeat(s.roll, s.tenzi, None) for s in config.seats.values()] == [
        seat._replace(panel=None) for seat in seats
    ]
    assert OURS.items() <= files.items()
    return config, files[CONFIG_NAME]


def leds(config):
    return [seat.led for seat in config.seats.values()]


def test_an_led_is_assumed_only_beside_a_standard_pair_and_on_a_free_pin():
    pairs = [(23, 22), (17, 27), (6, 13), (19, 4)]
    assert leds(found(pairs)[0]) == [5, None, 8, None]
    assert leds(found(pairs, free=set(range(4, 28)) - {8})[0]) == [5, None, None, None]


@pytest.mark.parametrize(
    ("old", "pair", "free", "parts"),
    [
        (None, (18, 26), range(28), (None, None)),
        (None, (17, 27), [17, 27, 26], (None, 26)),
        ("[box]\npiezo = 12\nmenu = false", (17, 27), range(28), (12, None)),
        ("[box]\npiezo = 12\nmenu = 4", (17, 12), range(28), (None, 4)),
    ],
)
def test_the_piezo_and_menu_stay_unless_their_pins_are_taken(old, pair, free, parts):
    box = found([pair], old, free)[0].box
    assert (box.piezo, box.menu) == parts


def test_odd_places_are_written_as_people_write_them():
    panels = [PanelConfig(address=0x3D), PanelConfig(channel=5, controller="sh1106")]
    config, text = found([(17, 27), (22, 23)], panels=panels, multiplexer=0x72)
    assert [seat.panel for seat in config.seats.values()] == panels
    assert ("multiplexer = 0x72" in text, "address = 0x3D" in text) == (True, True)


def test_all_but_the_wiring_stays():
    old = """# Grandma's box
[[seat]]
name = "Blue"  # her cat
led = 21
panel = { bus = 3, channel = false }
[rules]
modes = ["team"]
teams = [[1, 3], [2, 4]]
levels = { 4 = "sharp" }
"""
    config, text = found([(27, 17), (22, 23)], old)
    assert ("# Grandma's box" in text, '"Blue"  # her cat' in text) == (True, True)
    assert tomllib.loads(text)["rules"] == tomllib.loads(old)["rules"]
    assert (leds(config), config.seats[1].panel.bus) == ([21, 5], 1)


def test_a_panel_stays_upside_down_whichever_seat_it_becomes():
    old = "[[seat]]\n[[seat]]\npanel = { rotate = 180 }"
    assert found([(22, 23)], old, panels=[PanelConfig(channel=1)])[0].seats[1].panel.rotate == 180


@pytest.mark.parametrize("build", BUILDS, ids=lambda path: path.stem)
def test_any_build_can_be_found_again_as_another(build):
    config, _ = found([(10, 11), (24, 25), (7, 12)], build.read_text("utf-8"))
    assert [seat.panel for seat in config.seats.values()] == [
        PanelConfig(channel=n) for n in range(3)
    ]
