"""From the messages of the table's page to presses."""

import json

import pytest

from tenzi_pi.inputs.browser import OLDEST_PRESS, BrowserButtons
from tenzi_pi.units import MS, SECOND, US
from tenzi_pi.web.table.page import MESSAGES_A_SECOND, TablePage

NOW = 100 * SECOND


@pytest.fixture
def buttons():
    return BrowserButtons([1, 2], lambda: None)


@pytest.fixture
def page(buttons):
    page = TablePage(buttons)
    page.hear('{"ping": 0}', 0)
    return page


def roll(at, down=True, seat=1):
    return json.dumps({"at": at / MS, "seat": seat, "button": "roll", "down": down})


def edges(buttons):
    return [(press.at, press.down) for press in buttons.read(NOW).presses]


def test_a_ping_is_answered_with_the_boxs_time(page):
    assert json.loads(page.hear('{"ping": 12.5}', NOW)) == {"pong": 12.5, "now": NOW / MS}


def test_each_seats_press_is_dated_by_its_stamp_in_whatever_order_they_arrive(page, buttons):
    page.hear(roll(NOW - 250 * US, seat=1), NOW)
    page.hear(roll(NOW - 30 * MS, seat=2), NOW)
    assert edges(buttons) == [(NOW - 250 * US, True), (NOW - 30 * MS, True)]


def test_a_press_from_before_the_pages_clock_is_set_is_dated_by_its_arrival(page, buttons):
    page.hear(roll(0), NOW)
    TablePage(buttons).hear(roll(NOW - MS, seat=2), NOW)  # which has never pinged
    assert edges(buttons) == [(NOW, True)] * 2


@pytest.mark.parametrize(("claimed", "offset"), [(MS, -OLDEST_PRESS), (9 * NOW, 0)])
def test_a_wild_time_is_pulled_in(page, buttons, claimed, offset):
    page.hear(roll(claimed), NOW)
    assert edges(buttons) == [(NOW + offset, True)]


def test_a_tap_that_takes_no_time_is_still_released_after_it_is_pressed(page, buttons):
    page.hear(roll(NOW), NOW)
    page.hear(roll(NOW, down=False), NOW)
    assert edges(buttons) == [(NOW, True), (NOW + US, False)]


def test_a_burst_of_taps_cannot_book_the_future(page, buttons):
    for index in range(100):
        page.hear(roll(NOW, down=index % 2 == 0), NOW)
    at, down = edges(buttons)[-1]
    assert at <= NOW + MS
    assert not down


def test_a_button_is_down_while_any_page_holds_it(page, buttons):
    other = TablePage(buttons)
    for one in (page, page, other):
        one.hear(roll(NOW), NOW)
    page.let_go(NOW + MS)
    assert edges(buttons) == [(NOW, True)]
    other.let_go(NOW + 2 * MS)
    assert edges(buttons) == [(NOW + 2 * MS, False)]


def test_a_full_table_of_mashers_passes_and_a_flood_does_not(page):
    for now in range(NOW - 10 * SECOND, NOW, SECOND // 300):
        assert page.hear(roll(now), now) == ""
    assert None in [page.hear(roll(NOW), NOW) for _ in range(MESSAGES_A_SECOND + 1)]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "[]",
        '{"at": NaN}',
        '{"at": 1e400}',
        '{"at": -1, "seat": 1, "button": "roll", "down": true}',
        '{"at": 1, "win": true}',
        '{"at": 1, "seat": 9, "button": "roll", "down": true}',
        '{"at": 1, "seat": 1, "button": "cheat", "down": true}',
    ],
)
def test_nonsense_is_refused(page, buttons, text):
    assert page.hear(text, NOW) is None
    assert edges(buttons) == []
