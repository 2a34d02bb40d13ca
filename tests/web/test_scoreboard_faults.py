"""The scoreboard when requests fail, screens are small and the box goes away."""

import socket
import sys
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tenzi_pi.config.schema import ScoreboardConfig
from tenzi_pi.errors import BoxError
from tenzi_pi.storage.history import History
from tenzi_pi.table.menu_entries import top_entries
from tenzi_pi.ui.words import worded
from tenzi_pi.units import SECOND
from tenzi_pi.web import feed
from tenzi_pi.web.listener import listen
from tenzi_pi.web.scoreboard import history
from tests.web.evenings import red_wins
from tests.web.helpers import CLOSE_ROUND, get, get_json, record

QUICK_TIMERS = """
    const wait = setTimeout;
    window.setTimeout = (run, ms) => wait(run, ms === 2000 ? 50 : ms);"""
CROWD = "\n".join(
    [
        "seats = 32",
        *(f'[[events]]\nat = 1\nseat = {seat}\nbutton = "tenzi"' for seat in (1, 2, 3)),
        "[dice]",
        *(f"{seat} = {[3] * 10}" for seat in (1, 2, 3)),
        '[names]\n1 = "שרה"\n2 = "محمد"\n3 = "Maximiliana Wolfgang"\n9 = "דוד"\n10 = "فاطمة"',
    ]
)
CUT_NAMES = """names => names.filter(name => name.scrollWidth > name.clientWidth
    || name.offsetHeight > name.closest(".lane, li").offsetHeight).map(name => name.textContent)"""


@pytest.mark.parametrize("path", ["**/rounds", "**/rounds/2"])
def test_a_failed_request_is_made_again(open_box, visit, tmp_path, path):
    record(tmp_path, CLOSE_ROUND)
    box = open_box()
    page = visit(box.url, before=QUICK_TIMERS)
    expect(page.locator("#headline")).to_have_text("Blue wins by 0.40 ms")
    page.route(path, lambda route: route.abort(), times=1)
    red_wins(box)
    expect(page.locator("#kicker")).to_have_text("Round 2 · Classic · Photo finish")
    expect(page.locator("#rounds a")).to_have_count(2)


def test_a_round_that_cannot_be_saved_is_not_shown_as_the_one_before(
    open_box, visit, tmp_path, mocker
):
    record(tmp_path, CLOSE_ROUND)
    box = open_box()
    mocker.patch.object(History, "add", side_effect=BoxError("the disk is full"))
    red_wins(box)
    page = visit(box.url)
    expect(page.locator("#rounds a")).to_have_count(1)
    expect(page.locator("#headline")).to_have_text("Red wins")


def test_older_rounds_are_listed_once_and_outlast_a_new_round(
    open_box, visit, tmp_path, monkeypatch
):
    monkeypatch.setattr(history, "RECENT", 2)
    record(tmp_path, *[CLOSE_ROUND] * 5)
    box = open_box()
    page = visit(box.url)
    expect(page.locator("#standings-title")).to_have_text("Standings · last 2 rounds")
    page.locator("#older").evaluate("button => { button.click(); button.click(); }")
    expect(page.locator("#rounds .rank")).to_have_text(["#5", "#4", "#3", "#2"])
    red_wins(box)
    expect(page.locator("#rounds .rank")).to_have_text(["#6", "#5", "#4", "#3", "#2"])


def test_a_replay_has_a_way_back_and_a_missing_round_no_download(open_box, visit, tmp_path):
    record(tmp_path, CLOSE_ROUND + '[rules]\nfinish = "first"')
    page = visit(open_box().url)
    expect(page.locator("#photo .zoom .beaten")).to_have_count(1)
    page.locator("#scrub").fill("900")
    expect(page.locator("#photo")).to_be_hidden()
    page.get_by_role("button", name="Photo finish").click()
    expect(page.locator("#photo")).to_be_visible()
    page.evaluate("location.hash = 9")
    expect(page.locator("#headline")).to_have_text("History has no round 9.")
    expect(page.locator("#download")).to_be_hidden()
    page.get_by_role("link", name="Back to live").click()
    expect(page.locator("#kicker")).to_have_text("Round 1 · Classic · Photo finish")


def test_a_page_notices_a_box_that_has_gone_silent(open_box, visit, monkeypatch):
    monkeypatch.setattr(feed, "REPEAT_S", 3600)
    page = visit(open_box().url, before=QUICK_TIMERS.replace("2000 ? 50", "12000 ? 500"))
    expect(page.get_by_role("alert")).to_contain_text("Looking for the box")


def test_a_crowd_with_long_hebrew_and_arabic_names_fits_any_screen(open_box, visit, tmp_path):
    record(tmp_path, CROWD)
    page = visit(open_box().url)
    expect(page.locator("#photo .lane")).to_have_count(8)
    for width, height in ((1920, 1080), (1024, 600), (960, 540)):
        page.set_viewport_size({"width": width, "height": height})
        expect(page.locator("#photo .lane").last).to_be_in_viewport(ratio=0.99)
        lane = page.locator("#photo .lane").first
        assert page.locator(".who bdi").evaluate_all(CUT_NAMES) == []
        assert lane.locator(".placing").bounding_box()["height"] <= lane.bounding_box()["height"]
    expect(page.locator("#headline bdi")).to_have_text(["שרה", "محمد"])
    expect(page.locator(".others bdi").first).to_have_text("דוד")

    page.get_by_role("slider").fill("1000")
    for width, height in ((1920, 1080), (375, 667)):
        page.set_viewport_size({"width": width, "height": height})
        assert page.locator(".who bdi").evaluate_all(CUT_NAMES) == []
        assert page.get_by_role("slider").bounding_box()["width"] > 300


def test_close_times_read_differently_and_history_gives_the_margin(open_box, tmp_path, tenzi_pi):
    record(tmp_path, CLOSE_ROUND)
    lanes = get_json(open_box().url + "rounds/1")["lanes"]
    assert [lane["time"] for lane in lanes[:2]] == ["2.0004 s", "2.0000 s"]
    assert "2.00 s, by 0.40 ms" in tenzi_pi("history", "--state-dir", tmp_path)[1]


def test_a_round_that_ran_out_of_time_ends_at_its_limit(open_box, tmp_path):
    record(tmp_path, 'seats = 2\n[rules]\nmodes = ["coop"]\ntime_limit_s = 7')
    shown = get_json(open_box().url + "rounds/1")
    assert (shown["length"], shown["finish"]) == (7 * SECOND, None)


def test_a_reverse_proxys_name_is_an_origin_and_no_link_leaves_its_path(open_box):
    url = open_box(names=("tenzi.example",)).url
    assert get(url + "rounds", Origin="https://tenzi.example").status == 200
    assert get(url + "rounds", Origin="https://tenzi.example.org").status == 403
    assert '="/' not in get(url).text


def test_the_menu_shows_the_scoreboards_address(open_box):
    box = open_box()
    entries = top_entries(box.daemon.table.state, 1)[-1].entries
    entry = next(entry for entry in entries if entry.id == "scoreboard")
    assert worded(entry.note).endswith(urlsplit(box.url).netloc)


@pytest.mark.skipif(not socket.has_dualstack_ipv6(), reason="this machine has no IPv6")
def test_two_colons_serve_ipv4_as_well():
    with listen(ScoreboardConfig(host="::", port=0), "") as listener:
        socket.create_connection(("127.0.0.1", listener.getsockname()[1])).close()
        assert listener.accept()[1][0] == "::ffff:127.0.0.1"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can listen ahead of an address")
def test_an_address_that_is_still_to_come_is_listened_on(caplog):
    with listen(ScoreboardConfig(host="192.0.2.1", port=0), "") as listener:
        assert listener.getsockopt(socket.SOL_SOCKET, socket.SO_ACCEPTCONN)
    assert "not yet an address" in caplog.text
