"""The scoreboard, in real Chromium."""

from time import monotonic_ns

import pytest
from playwright.sync_api import expect

from tenzi_pi.party.commands import Remove
from tenzi_pi.party.contests import NewParty
from tenzi_pi.storage.roundfile import load_round
from tenzi_pi.table import countdown
from tenzi_pi.units import MS
from tenzi_pi.virtual.simulation import replay_round
from tenzi_pi.web.scoreboard import history
from tests.web.evenings import CY, host_does, two_parties
from tests.web.helpers import AFAR, CLOSE_ROUND, eventually, record

MARKUP = "<b>x</b>"
NOTE_DETAILS = """detail => {
    window.details = [];
    const note = () => details.push(detail.textContent);
    new MutationObserver(note).observe(detail, { childList: true });
}"""


def tap(box, seat, button):
    pin, now = box.factory.pin(getattr(box.config.seats[seat], button)), monotonic_ns()
    pin.edge(now - 6 * MS, True)
    pin.edge(now, False)


def centre(locator):
    area = locator.bounding_box()
    return area["x"] + area["width"] / 2


def test_it_follows_a_match_live_and_shows_names_as_text(open_box, visit, monkeypatch):
    monkeypatch.setattr(countdown, "COUNT_FROM", 1)
    rules = {"settle_ms": 50, "rounds_played": 3, "finish": "first"}
    box = open_box(seat=[{"name": MARKUP}, {}], rules=rules)
    page = visit(box.url)
    expect(page.locator("#headline")).to_have_text("Press ROLL to join")
    expect(page.get_by_role("link", name="Table")).to_be_hidden()
    tap(box, 1, "roll")
    tap(box, 2, "roll")
    expect(page.locator("#race bdi")).to_have_text([MARKUP, "Blue"])
    page.locator("#detail").evaluate(NOTE_DETAILS)
    tap(box, 1, "tenzi")
    expect(page.locator("#headline")).to_have_text("Go!")
    assert "Get ready!" in page.evaluate("details")  # which is where a lesson has its words
    expect(page.locator("#standings-title")).to_have_text("Match · round 1 of 3")

    kept = page.locator("#race .lane").first.locator(".die.kept")
    eventually(lambda: kept.count() == 10 or page.wait_for_timeout(20) or tap(box, 1, "roll"))
    tap(box, 1, "tenzi")

    expect(page.locator("#kicker")).to_have_text("Round 1 · Classic · Photo finish")
    expect(page.locator("#headline")).to_have_text(f"{MARKUP} wins")
    expect(page.locator("#standings-title")).to_have_text("Match · after 1 of 3")
    expect(page.locator("#standings bdi")).to_have_text([MARKUP, "Blue"])
    expect(page.locator("#rounds bdi")).to_have_text([MARKUP])


def assert_it_is_zoomed_to_the_margin(page):
    red, blue, green = page.locator("#photo .lane").all()
    for mark, count in {"throw": 2, "false": 1, "landing": 1, "call": 1}.items():
        expect(red.locator(f".whole .{mark}")).to_have_count(count)
    expect(green.locator(".call")).to_have_count(0)
    expect(red.locator(".reasons")).to_contain_text("s pause per press")
    margin = red.locator(".margin").bounding_box()
    assert margin["width"] > red.locator(".zoom").bounding_box()["width"] / 3
    assert centre(blue.locator(".zoom .call")) == pytest.approx(margin["x"], abs=1)
    assert centre(red.locator(".zoom .call")) == pytest.approx(margin["x"] + margin["width"], abs=1)


def test_an_old_round_has_its_photo_finish_a_replay_and_a_download(
    open_box, visit, tmp_path, monkeypatch
):
    monkeypatch.setattr(history, "RECENT", 1)
    record(tmp_path, CLOSE_ROUND, CLOSE_ROUND.replace("2.0004", "2.5"))
    page = visit(open_box().url)
    expect(page.locator("#headline")).to_have_text("Blue wins by 500 ms")
    page.get_by_role("button", name="Older rounds").click()
    page.locator('a[href="#1"]').click()
    expect(page.locator("#headline")).to_have_text("Blue wins by 0.40 ms")
    assert_it_is_zoomed_to_the_margin(page)

    page.get_by_role("button", name="Watch again").click()
    blue = page.locator("#race .lane").nth(1)
    page.get_by_role("slider").fill("1900")
    page.get_by_role("button", name="Play").click()
    expect(blue.locator(".score")).to_contain_text("1st")
    page.get_by_role("slider").fill("1300")
    expect(blue.locator(".die.kept")).to_have_count(8)
    expect(blue.locator(".die.flying")).to_have_count(2)

    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    assert download.value.suggested_filename == "round-1.toml"
    assert replay_round(load_round(download.value.path())).round.margin == 400_000


def test_a_television_takes_the_code_drops_names_at_once_and_is_shut_out_by_a_new_party(
    open_box, visit, tmp_path, monkeypatch
):
    monkeypatch.setattr(history, "RECENT", 1)
    two_parties(tmp_path)
    box = open_box(table={"phones": True})
    code, page = box.state.invitation.code, visit(box.url, extra_http_headers=AFAR)
    expect(page.locator("#why")).to_contain_text("beside the QR code")
    expect(page.get_by_role("alert")).to_be_hidden()
    page.get_by_label("Type the party's code").fill(code.lower())
    page.keyboard.press("Enter")
    expect(page.locator("#headline")).to_contain_text("Cy wins")
    expect(page.locator("#steps")).to_contain_text(code)
    expect(page.locator("#download")).to_have_attribute(
        "href", f"rounds/4.toml?code={code.lower()}"
    )
    page.locator("#older").click()
    expect(page.locator("#rounds bdi")).to_have_text(["Cy", "Cy"])

    host_does(box, Remove(CY))
    expect(page.locator("#rounds bdi")).to_have_text(["Someone 2"] * 2)
    expect(page.locator("#photo")).to_contain_text("Someone 2")
    expect(page.locator("body")).not_to_contain_text("Cy")

    asked = []
    page.on("request", lambda request: asked.append(request.url))
    host_does(box, NewParty())
    expect(page.locator("#why")).to_contain_text("not this party's code")
    expect(page.locator("body")).not_to_contain_text("Someone")
    assert len(asked) == 1

    page.context.set_extra_http_headers({})  # so it is this machine's own screen
    page.reload()
    expect(page.locator("#older")).to_have_text("Before this party")
    expect(page.locator("body")).not_to_contain_text("Someone")
    page.locator("#older").click()
    page.locator('a[href="#4"]').click()
    expect(page.locator("#headline")).to_contain_text("Someone 2 wins")
    host_does(box, NewParty())
    expect(page.locator("body")).not_to_contain_text("Someone")
