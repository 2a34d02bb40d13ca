"""The host's page, worked with one thumb on a small phone."""

import json

import pytest
from playwright.sync_api import expect

from tenzi_pi.party.contests import NewParty
from tests.web.evenings import host_does, two_parties
from tests.web.helpers import AFAR, get, get_json
from tests.web.party import hosts_url, post

SMALL_CONTROLS = """() => [...document.querySelectorAll("button, a, input, select, summary")]
  .filter((one) => {
    const { width, height } = one.getBoundingClientRect();
    const isCut = one.matches(".pill") && one.scrollWidth > one.clientWidth;
    return width && (Math.min(width, height) < 43.9 || isCut);
  })
  .map((one) => one.outerHTML)"""
REGISTER = b"Seat,Who came,Helper\n1,Ada Alder,Mr Elm\n2,<b>Ben</b>,Mr Elm\n3,Cleo Cedar,Mr Elm\n"


@pytest.fixture
def box(open_box, tmp_path):
    two_parties(tmp_path)
    return open_box(table={"phones": True}, seat=[{}, {}])


def test_an_evening_of_mistakes_is_mended_from_the_page(box, visit):
    page = visit(hosts_url(box), viewport={"width": 360, "height": 640}, has_touch=True)

    def tap(*labels):
        for label in labels:
            named = page.get_by_role("button", name=label).or_(page.get_by_role("link", name=label))
            named.first.tap()

    def sees(where, text):
        expect(page.locator(where)).to_contain_text(text)
        assert page.evaluate(SMALL_CONTROLS) == []

    tap("People")
    page.set_input_files("#file", {"name": "a.csv", "mimeType": "text/csv", "buffer": REGISTER})
    sees("#sheet", "Check that these columns")
    page.get_by_label("Add Cleo Cedar").uncheck()
    page.get_by_label("Name for 1 · Ada Alder").fill("Ada")
    assert len(box.state.party.people) == 1
    tap("Add 2")
    sees("#people", "<b>Ben</b>")
    tap("More for Ada", "Remove", "Undo: remove Ada")
    sees("#message", "Undone")

    tap("Mend", "Cy Seat 1", "Ada", "Strike round 3")
    sees("#sheet", "Round 3 will no longer count: 1st Cy")
    page.locator("#sheet .gold").tap()
    sees("#rounds", "Struck")
    tap("Now", "Seat everybody")
    sees("#standings li:first-child", "Ada1 win")
    sees("#seats", "AdaBlue")
    sees("#detail", "Still to tap ROLL, if they are playing: Cy and Ada")
    page.fill("#heats-each", "2")
    tap("Start a tournament", "Put this heat off")
    sees("#headline", "Heat 2 of 3")
    tap("Play without")
    expect(page.locator("#called li")).to_have_count(1)

    tap("Party", "Start a new party")
    sees("#sheet", "every guest must scan a new code")
    tap("Start a new party", "Party 2")
    sees("#sheet", "Ada")
    tap("Forget this party's names", "Forget the names")
    sees("#message", "Forgotten")
    page.reload()
    tap("Party 2")
    sees("#sheet li:first-child", "Someone 3")
    assert page.url.startswith(hosts_url(box))


def test_only_the_page_that_had_the_old_code_stays_in_after_a_new_party(box):
    old = hosts_url(box) + "/party"
    key = get_json(old)["key"]
    host_does(box, NewParty())
    tries = ({}, {"X-Host-Key": key[::-1]}, {"X-Host-Key": "é"}, {"X-Host-Key": key})
    assert [get(old, **AFAR, **given).status for given in tries] == [403, 403, 403, 200]


def test_a_past_party_has_its_ranking_and_its_download_for_the_host_alone(box):
    url, guests = hosts_url(box), box.url + box.state.invitation.code
    assert [(one["party"], one["rounds"]) for one in get_json(f"{url}/parties")] == [(1, 1)]
    assert get_json(f"{url}/ranking?party=1")[0] == {
        "rank": "1st",
        "name": "Ann",
        "wins": 1,
        "won": "1 win",
    }
    assert "1st,Ann" in get(f"{url}/results.csv?party=1").text
    assert [get(f"{url}/ranking?party={bad}").status for bad in (9, "x")] == [404, 400]
    for path in ("parties", "ranking?party=1", "results.csv?party=1"):
        assert [get(f"{wrong}/{path}").status for wrong in (guests, guests + "BBB")] == [404, 403]


def test_a_preview_adds_nobody_and_tells_of_those_who_are_known(box):
    rows = json.loads(post(hosts_url(box) + "/people", "cy\nZoë".encode("utf-16"))[1])["rows"]
    assert [(row["name"], "already" in row["note"]) for row in rows] == [
        ("cy", True),
        ("Zoë", False),
    ]
    assert len(box.state.party.people) == 1
