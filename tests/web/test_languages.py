"""The room's pages speak the box's language, a phone its browser's, and programs get English."""

import json
from http.client import HTTPConnection
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from playwright.sync_api import expect

from tenzi_pi.party.commands import AddList
from tenzi_pi.web.language import best_language
from tests.helpers import only_in_ci
from tests.web import tour
from tests.web.evenings import host_does, red_wins, two_parties
from tests.web.helpers import CLOSE_ROUND, PATIENCE_S, get, get_json, record, with_session
from tests.web.party import guests_url, hosts_url, screen
from tests.web.pseudo import CODE, english_in, installed, pseudo

WORDS = """() => [document.title, document.body.innerText, ...[...document.querySelectorAll("*")]
  .flatMap((one) => ["aria-label", "title", "placeholder"].map((name) => one.getAttribute(name)))
].join(" ")"""


@pytest.fixture(scope="module", autouse=True)
def language(tmp_path_factory):
    with installed(tmp_path_factory.mktemp("locales")):
        yield


@pytest.fixture
def box(open_box, tmp_path):
    two_parties(tmp_path)
    return open_box(table={"phones": True, "language": CODE}, seat=[{}, {}])


@pytest.mark.parametrize(
    ("header", "best"),
    [
        ("nl-BE,en;q=0.8", "nl"),
        ("it, en;q=0.5, NL;q=0.9", "nl"),
        ("nl;q=0, en-GB;q=0.1", "en"),
        ("it,*", None),
        ("", None),
        (";;q=,\udcff,-,nl;q=nan,../en", None),
    ],
)
def test_a_browser_gets_the_language_that_it_likes_best(header, best):
    assert best_language(header) == best


def test_the_room_follows_the_box_and_a_phone_its_browser_or_else_the_box(box):
    def language_of(url, wish):
        page = get(url, Accept_Language=wish)
        assert page.headers["Vary"] == "Accept-Language"
        return page.text.partition('<html lang="')[2][:2]

    urls = (box.url, guests_url(box), hosts_url(box))
    assert [language_of(url, "en") for url in urls] == [CODE, "en", "en"]
    assert [language_of(url, "it") for url in urls] == [CODE] * 3


def test_two_hosts_each_get_their_own_language_and_real_names(box):
    host_does(box, AddList(("Pink",)))
    for wish, worded in [(CODE, pseudo), ("en", str), (CODE, pseudo)]:
        state = json.loads(get(hosts_url(box) + "/party", Accept_Language=wish).text)
        assert (state["title"], state["undo"][:3]) == (worded("Classic"), worded("add")[:3])
        assert state["now"]["headline"].startswith(worded("Press"))
        assert state["seats"][0]["name"] == worded("Red")
        assert [one["name"] for one in state["people"]] == ["Cy", "Pink"]


def test_a_refusal_from_the_game_loop_is_in_the_hosts_language(open_box):
    url = hosts_url(open_box(table={"phones": True}, seat=[{}])) + "/party"
    request = Request(url, b'{"do": "StopRound"}', {"Accept-Language": CODE})
    with pytest.raises(OSError, match="409") as refused:
        build_opener(ProxyHandler({})).open(request)
    with refused.value as answer:
        assert answer.read().decode() == pseudo("No round is on.")


def test_each_phone_gets_frames_in_its_own_language(box):
    async def join(session):
        told = []
        for name, query, wish in [("A", "", "en"), ("B", f"?language={CODE}", "en"), ("C", "", "")]:
            headers = {"Accept-Language": wish}
            async with session.ws_connect(f"{box.url}phone{query}", headers=headers) as socket:
                await socket.send_json({"code": box.state.invitation.code, "name": name})
                told.append((await screen(socket))["frames"][0]["card"]["badge"].split()[0])
        return told

    assert with_session(join) == ["Easy", pseudo("Easy"), pseudo("Easy")]


def test_a_photo_finish_is_kept_for_each_language(open_box, tmp_path):
    record(tmp_path, CLOSE_ROUND)
    url = open_box(table={"language": CODE}).url + "rounds/1"
    verdicts = [get_json(url + query)["verdict"] for query in ("", "?language=en")]
    assert verdicts == [pseudo("Blue wins by") + " 0,40 ms", "Blue wins by 0.40 ms"]


def test_downloads_and_events_stay_english(box):
    results = get(hosts_url(box) + "/results.csv", Accept_Language=CODE).text
    assert results.split() == ["\ufeffrank,name,1st,2nd", "1st,Cy,2,0", "2nd,Blue,0,2"]
    assert '2 = "Blue"' in get(box.url + "rounds/4.toml").text

    connection = HTTPConnection(urlsplit(box.url).netloc, timeout=PATIENCE_S)
    connection.request("GET", "/events", headers={"Accept-Language": CODE})
    with connection.getresponse() as stream:
        red_wins(box)
        events = (json.loads(line[5:]) for line in stream if line.startswith(b"data:"))
        assert next(one["verdict"] for one in events if "verdict" in one) == "Cy wins"
    connection.close()


@only_in_ci
def test_the_rooms_pages_change_with_the_box(open_table, visit):
    box = open_table()
    pages = [visit(box.url + path, locale="en") for path in ("", "scoreboard")]
    expect(pages[1].locator("#headline")).to_have_text("Press ROLL to join")
    tour.choose(box, language=CODE)
    for page in pages:
        expect(page.locator("header.top")).to_contain_text(pseudo("Scoreboard"))


@only_in_ci
def test_no_page_has_english_left_or_cuts_longer_words_on_a_small_phone(open_table, visit):
    box = open_table(bots=1, phones=True)
    tour.choose(box, language=CODE)
    small = {"viewport": {"width": 360, "height": 640}, "locale": CODE}
    faults = {
        name: [*english_in(page.evaluate(WORDS)), *page.evaluate(tour.CUT)]
        for name, page in tour.tour(box, lambda url: visit(url, **small))
    }
    assert {name: found for name, found in faults.items() if found} == {}
