"""The scoreboard, in real Chromium."""

from time import monotonic_ns

import pytest
from playwright.sync_api import expect

from tenzi_pi.storage.roundfile import load_round
from tenzi_pi.storage.rounds import RECENT
from tenzi_pi.units import MS
from tenzi_pi.virtual.simulation import replay_round
from tests.web.helpers import CLOSE_ROUND, eventually, record

MARKUP = "<b>x</b>"


def tap(box, seat, button):
    pin, now = box.factory.pin(getattr(box.config.seats[seat], button)), monotonic_ns()
    pin.edge(now - 6 * MS, True)
    pin.edge(now, False)


def centre(locator):
    area = locator.bounding_box()
    return area["x"] + area["width"] / 2


def test_it_follows_a_match_live_and_shows_names_as_text(open_box, visit):
    rules = {"settle_ms": 50, "rounds_played": 3, "finish": "first"}
    box = open_box(seat=[{"name": MARKUP}, {}], rules=rules)
    page = visit(box.url)
    expect(page.locator("#headline")).to_have_text("Press ROLL to join")
    expect(page.get_by_role("link", name="Table")).to_be_hidden()
    tap(box, 1, "roll")
    tap(box, 2, "roll")
    expect(page.locator("#race bdi")).to_have_text([MARKUP, "Blue"])
    tap(box, 1, "tenzi")
    expect(page.locator("#headline")).to_have_text("Go!")
    expect(page.locator("#standings-title")).to_have_text("Match · round 1 of 3")

    kept = page.locator("#race .lane").first.locator(".die.kept")
    eventually(lambda: kept.count() == 10 or page.wait_for_timeout(20) or tap(box, 1, "roll"))
    tap(box, 1, "tenzi")

    expect(page.locator("#kicker")).to_have_text("Round 1 · Classic · Photo finish")
    expect(page.locator("#headline")).to_have_text(f"{MARKUP} wins")
    expect(page.locator("#standings-title")).to_have_text("Match · after 1 of 3")
    expect(page.locator("#standings bdi")).to_have_text([MARKUP, "Blue"])
    expect(page.locator("#rounds bdi")).to_have_text([MARKUP])


def test_the_photo_finish_is_zoomed_to_the_margin(open_box, visit, tmp_path):
    record(tmp_path, CLOSE_ROUND)
    page = visit(open_box().url)
    expect(page.locator("#headline")).to_have_text("Blue wins by 0.40 ms")

    red, blue, green = page.locator("#photo .lane").all()
    for mark, count in {"throw": 2, "false": 1, "landing": 1, "call": 1}.items():
        expect(red.locator(f".whole .{mark}")).to_have_count(count)
    expect(green.locator(".call")).to_have_count(0)
    margin = red.locator(".margin").bounding_box()
    assert margin["width"] > red.locator(".zoom").bounding_box()["width"] / 3
    assert centre(blue.locator(".zoom .call")) == pytest.approx(margin["x"], abs=1)
    assert centre(red.locator(".zoom .call")) == pytest.approx(margin["x"] + margin["width"], abs=1)


def test_an_old_round_can_be_watched_again_and_downloaded(open_box, visit, tmp_path):
    record(tmp_path, CLOSE_ROUND, *[CLOSE_ROUND.replace("2.0004", "2.5")] * RECENT)
    page = visit(open_box().url)
    expect(page.locator("#headline")).to_have_text("Blue wins by 500 ms")
    page.get_by_role("button", name="Older rounds").click()
    page.locator('a[href="#1"]').click()
    expect(page.locator("#headline")).to_have_text("Blue wins by 0.40 ms")

    page.get_by_role("button", name="Watch again").click()
    blue = page.locator("#race .lane").nth(1)
    expect(blue.locator(".score")).to_contain_text("1st")
    page.get_by_role("slider").fill("1300")
    expect(blue.locator(".die.kept")).to_have_count(8)
    expect(blue.locator(".die.flying")).to_have_count(2)

    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    assert download.value.suggested_filename == "round-1.toml"
    assert replay_round(load_round(download.value.path())).round.margin == 400_000


def test_a_round_that_history_lacks_is_explained(open_box, visit):
    page = visit(open_box().url + "#9")
    expect(page.locator("#headline")).to_have_text("History has no round 9.")
    page.get_by_role("link", name="Back to live").click()
    expect(page.locator("#headline")).to_have_text("Press ROLL to join")
