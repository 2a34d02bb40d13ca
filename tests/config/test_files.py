"""Configs and round files, as people write and save them."""

import json
import re
import sys
import tomllib
from pathlib import Path

import pytest

from tenzi_pi.config.schema import load_config, read_config
from tenzi_pi.game.record import Record
from tenzi_pi.game.rules import Rules
from tenzi_pi.storage.export import write_round
from tenzi_pi.storage.roundfile import parse_round
from tenzi_pi.ui.screens.text import SMALL, write

CLASSIC = (Path(__file__).parents[1] / "rounds" / "classic.toml").read_text()


@pytest.fixture
def file(tmp_path):
    def write(text, encoding="utf-8"):
        (tmp_path / "mine.toml").write_bytes(text.encode(encoding))
        return tmp_path / "mine.toml"

    return write


def test_an_empty_config_is_the_standard_four_seat_build(file):
    seats = load_config(file("")).seats.values()
    assert [(s.name, s.roll, s.tenzi, s.led, s.panel.channel) for s in seats] == [
        ("Red", 17, 27, 4, 0),
        ("Blue", 22, 23, 5, 1),
        ("Green", 6, 13, 8, 2),
        ("Yellow", 19, 16, 11, 3),
    ]


@pytest.mark.parametrize("pin", [24, "24", "GPIO24", "gpio 24", "BCM24", "BOARD18", "board18"])
def test_a_pin_may_be_written_many_ways(pin):
    assert read_config({"seat": [{"roll": pin}]}).seats[1].roll == 24


def test_a_seat_whose_colour_is_taken_gets_another():
    seats = read_config({"seat": [{"colour": "blue"}, {}, {}]}).seats.values()
    assert [seat.name for seat in seats] == ["Blue", "Red", "Green"]


def test_an_optional_part_that_nobody_asked_for_gives_up_its_pin():
    config = read_config({"seat": [{"roll": 4, "tenzi": 26}, {"led": 18}]})
    assert (config.seats[1].led, config.box.menu, config.box.piezo) == (None, None, None)


def test_check_prints_a_config_that_reads_back_the_same(tenzi_pi, file):
    text = """
        box = { multiplexer = false, piezo = false }
        rules = { modes = ["Mega", "TEAM"], head_start = { 2 = 8 }, teams = [[1], [2]] }
        [[seat]]
        name = 'Zoë "address = 12"'
        colour = "#00C8C8"
        [[seat]]
        colour = "Pink"
        panel = { controller = "SH1106", rotate = 180 }
    """
    config = load_config(file(text))
    status, output, _ = tenzi_pi("check", file(text))
    assert status == 0
    assert read_config(tomllib.loads(output)) == config
    assert (config.seats[2].name, config.seats[2].panel.address) == ("Pink", 0x3D)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_files_open_however_they_were_saved(tenzi_pi, file, encoding):
    expected = tenzi_pi("replay", file(CLASSIC), "--json")
    saved = CLASSIC.replace("\n", "\r\n").replace('"roll"', '"Roll"').replace('"tenzi"', '"TENZI"')
    assert tenzi_pi("replay", file(saved, encoding), "--json") == expected
    assert load_config(file('[[seat]]\r\nname = "Zoë"\r\n', encoding)).seats[1].name == "Zoë"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[[seat]]\nroll = 22\n[[seat]]", ["seat 2: roll (by default)", "22", "seat 1 roll"]),
        ('[[seat]]\nroll = 5\ntenzi = "BOARD29"', ["tenzi", "GPIO 5 is used twice"]),
        ('[[seat]]\nroll = "BOARD2"', ["roll", '"BOARD2"', "power pin"]),
        ("[[seat]]\ntenzi = 3", ["tenzi = 3", "I2C"]),
        ("[[seat]]\nled = 40", ["led = 40", "4 to 27"]),
        ("[[seat]]\nroll = true", ["roll = true", "GPIO17"]),
        ('[[seat]]\ncolor = "red"', ["color", 'did you mean "colour"']),
        ('[[seat]]\ncolour = "gren"', ['"gren"', 'did you mean "green"']),
        ('[[seat]]\nname = ""', ["name", "1 to 20"]),
        ('[[seat]]\nname = "a\\u001b[2J"', ["name", "printable"]),
        ("[[seat]]\npanel = { channel = 8 }", ["panel.channel = 8", "up to 7"]),
        ("[[seat]]\npanel = { channel = 1 }\n[[seat]]", ["seat 2", "seat 1's"]),
        ("[[seat]]\npanel = { address = 0x78 }", ["address", "0x3C or 0x3D"]),
        ("[seat]\nroll = 17", ["[[seat]]"]),
        ("[[seat]]\n" * 9, ["9 entries", "limit is 8"]),
        ("[box]\npiezo = 17", ["piezo = 17", "hardware PWM"]),
        ('[table]\nvolume = "loud"', ['table.volume = "loud"', "high, low, medium"]),
        ('[box]\nvolume = "low"', ["box.volume", "under [table]"]),
        ("[rules]\nbots = 2", ["rules.bots = 2", "under [table]"]),
        ('[[seat]]\nname = "Blue"\n[[seat]]', ["seat 2: name", "seat 1 has it too"]),
        ('[scoreboard]\nhost = "http://pi.local"', ["scoreboard.host", "not a URL"]),
        ("[rule]", ['did you mean "rules"']),
        ('[rules]\nmodes = ["splitsy"]', ["rules.modes", '"splitsy"', 'did you mean "splitzi"']),
        ('[rules]\nmodes = ["reverse", "splitzi"]', ["splitzi and reverse"]),
        ("[rules]\nsettle_ms = 10", ["rules.settle_ms = 10", "from 50"]),
        ('[rules]\nassist = "no"', ["rules.assist", "true or false"]),
        ("[rules]\nassist = False", ["line 2", "lower case"]),
        ("[rules]\nfinish = first", ["line 2", "quotes"]),
        ("[rules]\nfinish = “first”", ["line 2", "straight quotes"]),
        ('[rules]\nsettle_ms = "500"', ["settle_ms", "without quotes"]),
        ("[rules]\nsettle_ms =\xa0500", ["line 2", "ordinary space"]),
        ("[rules]\ntime_limit_s = nan", ["time_limit_s", "above 0"]),
        ("[rules]\nhead_start = { 2 = 10 }", ["head_start.2 = 10", "up to 9"]),
        ("[rules]\nteams = [[1, 2], [2, 3]]", ["teams", "each seat once"]),
        ("a = " + "[" * 5000, ["nested too deeply"]),
        ("a" + ".a" * 20_000 + " = 1", ["line 1", "more than 16 parts"]),
        ("a = { b = 1, " + "'a'." * 20_000 + "a = 1 }", ["line 1", "more than 16 parts"]),
        ("a = " + "[" * 400 + "]" * 400, ["unknown key"]),
        ("\n[" + '"a" . ' * 20_000 + "a]", ["line 2", "more than 16 parts"]),
        ("[table]\nbots = 0x" + "f" * 4000, ["line 2", "longer than 1,000"]),
        ("[table]\nbots = 0x" + "f" * 900, ["table.bots", "up to 7"]),
        ("[rules]\ntime_limit_s = 1" + "0" * 900, ["time_limit_s", "up to 600"]),
        ('"\\u001b[2J\\u009b\\n" = 1', ["\\x1b[2J\\x9b\\n", "unknown key"]),
        ('[[seat]]\nname = "a\\u202eb"', ["\\u202e", "printable"]),
        ('[[seat]]\nname = "\\u200d"', ["name", "1 to 20"]),
        ("#" * 300_000, ["limit of 256 KiB"]),
    ],
    ids=lambda value: value[:40] if isinstance(value, str) else "",
)
def test_a_bad_config_gets_one_clear_message(tenzi_pi, file, text, words):
    status, output, error = tenzi_pi("check", file(text))
    assert (status, output, error.count("\n")) == (2, "", 1)
    for word in ["mine.toml", *words]:
        assert word in error


def test_a_very_deep_value_gets_one_clear_message(tenzi_pi, file):
    text = "a = " + ("{ " + "a." * 15 + "a = ") * 200 + "1" + " }" * 200
    status, output, error = tenzi_pi("check", file(text))
    assert (status, output, error.count("\n")) == (2, "", 1)
    # Python 3.11 cannot show the value. A later one may, and then the key is what is wrong.
    words = "nested too deeply" if sys.version_info < (3, 12) else "(nested too deeply|unknown key)"
    assert re.search(f"mine.toml.*{words}", error)


TAP = 'at = 1, seat = 1, button = "roll"'
BACKWARDS = ", ".join(
    f'{{ at = {n / 100}, seat = 1, button = "roll", late = {(2000 - n) / 50} }}'
    for n in range(2000)
)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("seed = 1", ["seats is missing"]),
        ("seats = 33", ["seats = 33", "up to 32"]),
        ("seats = [1, 1]", ["seats", "once"]),
        ("seats = 1\nseed = -1", ["seed = -1", "from 0"]),
        ('seats = 1\nevents = [{ at = 1, seat = 2, button = "roll" }]', ["event 1: seat = 2"]),
        ('seats = 1\nevents = [{ at = 1, seat = 1, button = "rol" }]', ['did you mean "roll"']),
        ('seats = 1\nevents = [{ at = 1e9, seat = 1, button = "roll" }]', ["at", "3600"]),
        ('seats = 1\nevents = [{ seat = 1, button = "roll" }]', ["event 1: at is missing"]),
        (f'seats = 1\nevents = [{{ {TAP}, edge = "up", hold = 1 }}]', ["raw edge has no hold"]),
        ("seats = 1\nevents = [" + f"{{ {TAP} }}," * 100_001 + "]", ["limit of 100,000"]),
        (f"seats = 1\nevents = [{BACKWARDS}]", ["read late", "limit of 500,000"]),
        ("version = 99\nnew = 1", ["version = 99", "newer tenzi-pi"]),
        ("seats = 1\n[timing]\nswitch_hold = 0", ["timing.switch_hold", "from 0.05"]),
        ("seats = 1\n[timing]\nsteal = 1", ["timing.steal", "unknown key"]),
        (f"seats = 1\nevents = [{{ {TAP}, read_after = 1 }}]", ["event 1", "debounced = true"]),
        ("seats = 1\nbot_seats = [2]", ["bot_seats", "from [1]"]),
        ("seats = 1\n[dice]\n1 = [1, 7]", ["dice.1 = 7", "1 to 6"]),
        ("seats = 1\n[dice]\n2 = [1]", ["dice.2", "no such seat"]),
        (f"seats = 1\n[rules]\nevents = [{{ {TAP} }}]", ["rules.events", "unknown key"]),
    ],
    ids=lambda value: value[:60] if isinstance(value, str) else "",
)
def test_a_bad_round_file_gets_one_clear_message(tenzi_pi, file, text, words):
    status, output, error = tenzi_pi("replay", file(text), "--json")
    assert (status, output, error.count("\n")) == (2, "", 1)
    for word in ["mine.toml", *words]:
        assert word in error


def test_a_missing_or_misencoded_file_is_bad_input(tenzi_pi, file, tmp_path):
    assert tenzi_pi("replay", tmp_path / "none.toml")[0] == 2
    assert tenzi_pi("check", tmp_path)[0] == 2
    status, _, error = tenzi_pi("check", file('[[seat]]\nname = "Zoë"', "cp1252"))
    assert status == 2
    assert "line 2 is not UTF-8" in error


def test_times_are_good_to_the_nanosecond_for_any_seats(tenzi_pi, file):
    text = f"""
        seats = [3, 8]
        events = [{{ at = 59.000000001, seat = 8, button = "tenzi" }}]
        dice = {{ 8 = {[2] * 10} }}
    """
    seats = json.loads(tenzi_pi("replay", file(text), "--json")[1])["seats"]
    assert [(seat["seat"], seat["time_ns"]) for seat in seats] == [(3, None), (8, 59_000_000_001)]


@pytest.mark.parametrize(
    "name", ["👩‍🚀 Mum", "👨‍👩‍👧‍👦" * 4, "نیلو‌فر", "❤️ Zoë", "a.b.c.d.e.f.g.h.i [["]
)
def test_a_name_may_hold_joiners_and_what_would_be_too_much_outside_quotes(file, name):
    config = load_config(file(f'[[seat]]\nname = "{name}" # {"." * 99}{"[" * 99}'))
    assert config.seats[1].name == name


def test_a_joiner_takes_no_room_on_a_panel():
    assert write("👩‍🚀", SMALL) == write("👩🚀", SMALL)


def test_an_edited_export_still_plays_and_says_that_it_differs(tenzi_pi, tenzi_table, file):
    tenzi_table.load(file(CLASSIC))
    tenzi_table.finish()
    assert tenzi_pi("replay", file(tenzi_table.export()))[2] == ""
    edited = file(tenzi_table.export().replace("at = 2.0004", "at = 1.9"))
    status, output, error = tenzi_pi("replay", edited, "--json")
    assert (status, json.loads(output)["seats"][0]["place"]) == (0, 1)
    assert "differs from the stored result, which has seat 2 1st, seat 1 2nd" in error


@pytest.mark.parametrize("name", ["Zoë", "[names]", '"], [1,', "a\\"])
def test_an_export_keeps_its_names_in_a_block_of_their_own(name):
    names = {1: name, 2: "Bo"}
    rules = Rules(modes=("team",), teams=((1,), (2,)))
    text = write_round(Record(seats=(1, 2), seed=0, rules=rules, timing={}, names=names))
    (block,) = re.findall(r"(?ms)^\[names\]\n.*?\n\n", text)
    assert tomllib.loads(block) == {"names": {"1": name, "2": "Bo"}}
    record = parse_round(text.replace(block, "")).record
    assert (record.names, record.rules) == ({}, rules)
    assert "teams = [\n  [1],\n  [2],\n]\n" in text
