"""A box with a broken config, and the last good one that it offers."""

import pytest

from tenzi_pi.errors import BoxError
from tenzi_pi.inputs.usb import Key
from tenzi_pi.inputs.usb.learned import save_learned
from tenzi_pi.runtime.admin import SaveConfig
from tenzi_pi.storage.good_config import FILE_NAME, keep_good, last_good
from tenzi_pi.table.state import OwnerAccess
from tests.setup.bench import Bench

PROBLEM = "seat 2: roll = 99: no such GPIO"
GOOD = "[box]\nmultiplexer = 0x71\n[[seat]]\nroll = 20\ntenzi = 21\n[[seat]]\n"


@pytest.fixture
def bench(tmp_path):
    bench = Bench(tmp_path, multiplexer=0x71)
    bench.remember(GOOD)
    return bench


@pytest.mark.parametrize(
    ("multiplexer", "places"),
    [(0x70, range(8)), (None, [None, (None, 0x3D)]), (0x70, [(None, 0x3D), 0, 7])],
)
def test_the_error_reaches_every_panel_with_no_config_to_go_by(tmp_path, multiplexer, places):
    bench = Bench(tmp_path, places, multiplexer)
    bench.panels[2].swap("sh1106")
    bench.break_config(PROBLEM).press(27)
    assert bench.text() == f"Config error {PROBLEM} ROLL owner"
    assert all(map(bench.shows_its_card, bench.panels))


def test_the_last_good_config_is_put_back_after_asking_twice(bench):
    bench.put("etc/challenges/ours.toml", "# None yet")
    bench.remember(GOOD)
    bench.break_config(PROBLEM).press(21, 21, pause=0.2)  # a double tap is one answer
    assert sorted(pin.name for pin in bench.pins.pins) == [f"GPIO{n}" for n in (20, 21, 22, 23)]
    bench.wait(1)
    assert ("last good config?" in bench.text(), bench.shows_its_card(2)) == (True, True)
    bench.press(22)
    assert (PROBLEM in bench.text(), bench.requests) == (True, [])
    bench.press(21, 23, 23)
    files = {"config.toml": GOOD, "challenges/ours.toml": "# None yet"}
    assert (bench.requests, "restarts" in bench.text()) == ([SaveConfig(files)], True)


def test_a_refusal_is_shown(bench):
    bench.refusal = BoxError("the card is full")
    bench.break_config(PROBLEM).press(21, 21)
    assert "the card is full" in bench.text()
    bench.press(20)
    assert PROBLEM in bench.text()


def test_usb_buttons_and_a_television_do_as_well_and_a_keyboard_is_left_alone(tmp_path):
    bench = Bench(tmp_path, [], None)
    bench.remember('[box]\ntv = true\n[[seat]]\nbuttons = "usb"\npanel = false')
    (_, tenzi), (keyboard, _) = bench.plug_in_usb(), bench.plug_in_usb()
    save_learned(bench.state, {(1, "tenzi"): Key(tenzi.encoder.address, tenzi.code)})
    bench.break_config(PROBLEM).box.screens.television.paint()
    assert bench.screen.image.getbbox()
    bench.press(tenzi, tenzi)
    assert (bench.saved.usb_seats, keyboard.encoder.reader) == ([1], None)


def test_a_long_error_is_shown_whole_a_page_at_a_time(bench):
    problem = f"{'W' * 70}: {PROBLEM}; " * 3
    bench.break_config(f"{bench.config.parent}/{problem}")
    pages = []
    for _ in range(int(bench.card().badge.partition("/")[2])):
        pages.append("".join(bench.card().lines))
        bench.wait(5)
    assert "".join(pages[:-1]).replace(" ", "") == problem.replace(" ", "")
    assert ("last" in pages[-1], bench.card().badge[:2]) == (True, "1/")


def test_roll_opens_the_owners_page(bench, mocker):
    kind = mocker.patch("tenzi_pi.setup.broken.OwnerPage", autospec=True)
    bench.break_config(PROBLEM)
    page, given = kind.return_value, kind.call_args.kwargs
    page.open.side_effect = BoxError("No network.")
    bench.press(20)
    assert ("No network." in bench.text(), given["problem"]) == (True, PROBLEM)
    page.open.side_effect = lambda: given["on_change"](OwnerAccess("box:8711", "ABCDEFGH", None))
    bench.press(20, 20)
    assert "ABCDEFGH" in bench.card().qr
    given["on_change"](None)
    bench.wait(0.1)
    assert PROBLEM in bench.text()


def test_only_a_valid_config_that_differs_is_stored(bench):
    stored = (bench.state / FILE_NAME).stat().st_ino
    bench.remember(GOOD)
    bench.remember("[[seat]]\nroll = 99")
    bench.config.unlink()
    keep_good(bench.state, bench.config)
    assert (bench.state / FILE_NAME).stat().st_ino == stored
    assert last_good(bench.state) == {"config.toml": GOOD}


@pytest.mark.parametrize("data", [b"", b"[]", b"{}", b'{"config.toml": "x"}', b'{"\xff": ""}'])
def test_a_damaged_copy_is_not_offered(bench, data):
    bench.put(bench.state / FILE_NAME, data)
    assert last_good(bench.state) is None
