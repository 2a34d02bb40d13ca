"""The phone's real page, in Chromium, Firefox and WebKit."""

import json
from time import monotonic_ns

import pytest
from playwright.sync_api import expect

from tenzi_pi.game.mix import plan_round
from tenzi_pi.game.rules import Rules
from tenzi_pi.party.commands import Add, BringBack, FreeName, Remove, SeatPerson
from tenzi_pi.party.forgetting import Forget
from tenzi_pi.table import countdown, lobby
from tenzi_pi.units import MS
from tenzi_pi.web.phone import guests
from tests.helpers import only_in_ci
from tests.web.evenings import host_does
from tests.web.helpers import eventually
from tests.web.party import command, guests_url, hosts_url, state_of
from tests.web.proxy import Proxy
from tests.web.test_both_browsers import shows
from tests.web.test_scoreboard_faults import QUICK_TIMERS

SETTLE_MS, REACTION_MS = 300, 40

# The page's own Link, with a player whose presses carry exact event times. It adds up how long
# after its landing each throw's faces came, which only a busy machine should make more than 0.
PLAYER = f"""import("./static/link.js").then(({{ Link }}) => new Promise((done) => {{
    const real = performance.now.bind(performance);
    performance.now = () => real() + 7e6;
    let rolls = 0, late = 0;
    const isNew = ({{ hand }}) => hand?.rolls > rolls && !hand.tumbling;
    const look = () => {{
        const landing = link.screen?.frames.find(isNew);
        if (!landing) return;
        const due = rolls ? pressed + {SETTLE_MS} : go + {SETTLE_MS};
        const seen = Math.max(due, link.clock.at(performance.now()));
        [rolls, late, pressed] = [landing.hand.rolls, late + seen - due, seen + {REACTION_MS}];
        const local = pressed - link.clock.at(0);
        setTimeout(() => {{
            link.press(landing.hand.ready ? "tenzi" : "roll", true, local);
            if (landing.hand.ready) done({{ rolls, late }});
        }}, local - performance.now());
    }};
    let go, pressed, starting;
    const start = () => link.press("tenzi", true, performance.now());
    const screen = () => {{
        go = link.screen?.frames.find(({{ card }}) => card?.big === "Go!")?.at ?? go;
        if (link.clock.isSet) starting ??= setTimeout(start);
        look();
    }};
    const hello = {{ code: location.pathname.slice(1), name: "Ann" }};
    const link = new Link({{ screen, token() {{}} }});
    link.ask(hello);
}}))"""
RECORD_EDGES = """(() => {
    window.edges = [];
    const send = WebSocket.prototype.send;
    WebSocket.prototype.send = function (text) {
        const { button, down } = JSON.parse(text);
        if (button) edges.push(down);
        send.call(this, text);
    };
})()"""
# What the page shows at each change, since Go is over too soon to be asked for.
RECORD_SIGHTS = """new MutationObserver(() => {
    const lit = getComputedStyle(document.body, "::before").opacity === "1";
    (window.sights ??= []).push([big.textContent, lit]);
}).observe(big, { childList: true })"""
IMPATIENT = QUICK_TIMERS.replace("2000", "1500")
EAGER = QUICK_TIMERS.replace("2000", "2500")
SMALL_TARGETS = """[...document.querySelectorAll("button, input, select, a")]
    .filter(({ offsetWidth: wide, offsetHeight: high }) => high && Math.min(wide, high) < 44)
    .map((one) => one.outerHTML)"""
# Safari before 15.4 does this under the box's content security policy.
FORBID_SOCKETS = "window.WebSocket = function () { throw new DOMException('', 'SecurityError'); }"


@pytest.fixture
def box(open_box, monkeypatch):
    monkeypatch.setattr(countdown, "COUNT_FROM", 1)
    monkeypatch.setattr(countdown, "LESSON_TIME", MS)
    box = open_box(
        table={"phones": True}, seat=[{}, {}], rules={"sides": 3, "settle_ms": SETTLE_MS}
    )
    state_of(box).new_seed = lambda: 7
    return box


def join(browser, url, name):
    tab = browser.open(url, 390, 750)
    tab.type("#name", name + "\n")
    shows(tab, "#me", name)
    return tab


def hidden(selector):
    return f"document.querySelector('{selector}').hidden"


def test_the_pages_timing_code_loses_nothing_to_a_slow_link(box, browser):
    with Proxy(box.url, delay_s=0.06, jitter_s=0.03) as proxy:
        played = browser.open(guests_url(box, proxy.url)).run(PLAYER)
        time = eventually(lambda: box.daemon.table.outcome).round.times[9] / MS
    assert played["rolls"] > 2
    assert time == pytest.approx(
        played["rolls"] * (SETTLE_MS + REACTION_MS) + played["late"], abs=2
    )


def test_a_guest_wins_through_a_stall_a_drop_and_a_reload(box, browser):
    with Proxy(box.url, delay_s=0.02, jitter_s=0.03) as proxy:
        tab = join(browser, guests_url(box, proxy.url), "<i>Zoë</i>")

        def showing(*states):
            return tab.until(f"{list(states)}.find((s) => s == seat.dataset.shows)")

        tab.tap("#tenzi")
        showing("landed")
        proxy.stall()
        tab.tap("#roll")
        assert showing("landed", "tumbling") == "tumbling"  # without a word from the box
        proxy.resume()
        showing("landed", "ready")

        proxy.refuse()
        proxy.drop()
        tab.until(f"!{hidden('#offline')}")
        proxy.refuse(False)
        tab.until(hidden("#offline"))
        tab.reload()
        while showing("landed", "ready") == "landed":
            tab.tap("#roll")
        tab.tap("#tenzi")
        shows(tab, "#big", "🏆")

    assert box.daemon.table.outcome.round.names == {9: "<i>Zoë</i>"}
    assert (
        tab.run("[getComputedStyle(seat).touchAction, getComputedStyle(roll).userSelect]")
        == ["none"] * 2
    )


@only_in_ci
def test_in_webkit_a_guest_joins_and_is_renamed_and_then_wins_with_no_socket(box, webkit):
    webkit.goto(guests_url(box))
    webkit.type("#name", "Ann\n")
    webkit.tap("#me")
    webkit.type("#new-name", "Bo\n")
    shows(webkit, "#me", "Bo")
    assert webkit.errors == []
    assert command(box, "SetHeadStart", person=1, head_start=9)[0] == 200

    storage = json.dumps(webkit.run("{ ...localStorage }"))
    with Proxy(box.url, sockets=False) as proxy:
        webkit.goto(proxy.url + "static/icon.svg")  # another origin, which needs the seat's token
        webkit.run(f"void Object.assign(localStorage, {storage})")
        webkit.goto(guests_url(box, proxy.url))
        webkit.run(RECORD_SIGHTS)
        webkit.tap("#tenzi")
        while webkit.until("['landed', 'ready'].find((s) => s == seat.dataset.shows)") == "landed":
            webkit.tap("#roll")
        sizes = webkit.run("[...dice.querySelectorAll('.die')].map((die) => die.offsetWidth)")
        webkit.tap("#tenzi")
        shows(webkit, "#big", "🏆")
    assert (len(sizes), min(sizes) > 60, max(sizes) < 90) == (10, True, True)
    assert ["Go!", True] in webkit.run("sights")


def test_with_a_socket_that_never_opens_a_call_wins_by_its_stamp(box, visit):
    def start():
        plan = plan_round(Rules(settle_ms=50), [1, 9], 0, {1: [3] * 10, 9: [3] * 10})
        rounds.append(box.daemon.table.skip_to_go(plan, monotonic_ns()))

    rounds = []
    with Proxy(box.url, sockets=False) as proxy:
        page = visit(guests_url(box, proxy.url), before=IMPATIENT)
        page.fill("#name", "Ann")
        page.click("#join button")
        expect(page.locator("#me")).to_contain_text("Ann")
        box.loop.call(start)
        expect(page.locator("#big")).to_have_text("Hit TENZI!")
        proxy.delay_s = 0.15
        with page.expect_request(lambda request: "tenzi" in (request.post_data or "")) as post:
            page.click("#tenzi")
        edges = map(json.loads, post.value.post_data.split("\n"))
        called = round(next(edge["at"] for edge in edges if "button" in edge) * MS)
        # The wired seat calls 20 ms later, and the box has that long before it has the phone's.
        eventually(lambda: monotonic_ns() > called + 20 * MS)
        box.factory.pin(box.config.seats[1].tenzi).edge(called + 20 * MS, True)
        expect(page.locator("#big")).to_contain_text("🏆")

    (playing,) = rounds
    eventually(lambda: playing.round.result)
    assert (playing.round.places, playing.round.times[9]) == ({9: 1, 1: 2}, called - playing.go)


def test_a_scoreboard_that_may_not_open_a_socket_is_live(box, visit):
    page = visit(box.url, before=FORBID_SOCKETS)
    expect(page.locator("#kicker")).to_contain_text("Live")


def test_each_thumb_presses_and_the_last_one_releases(box, browser):
    tab = join(browser, guests_url(box), "Ann")
    tab.run(RECORD_EDGES)
    for kind, thumb in (("down", 1), ("down", 2), ("up", 1), ("up", 2)):
        event = f"new PointerEvent('pointer{kind}', {{ pointerId: {thumb}, bubbles: true }})"
        tab.run(f"tenzi.dispatchEvent({event})")
    assert tab.run("edges") == [True, True, False]


def test_a_guest_gets_from_a_wrong_code_to_a_seat_and_through_every_mishap(box, visit, monkeypatch):
    def sees(selector, words):
        expect(page.locator(selector)).to_be_visible()
        expect(page.locator(selector)).to_contain_text(words)
        assert page.evaluate(SMALL_TARGETS) == []

    def enter(selector, text):
        page.fill(selector, text)
        page.press(selector, "Enter")

    monkeypatch.setattr(guests, "HELLO_EVERY", 0)
    host_does(box, Add(("Bo", "<i>Zoë</i>")))
    page = visit(box.url + "wr ong/", before=EAGER, viewport={"width": 375, "height": 667})
    sees("#problem", "not this party's code")
    enter("#code", f" {state_of(box).invitation.code.lower()} ")
    enter("#name", "x" * 600)
    sees("#problem", "1 to 20 ordinary characters")
    page.fill("#name", "zoe")
    page.locator("#listed button").click()
    page.click("#me")
    sees("#notice", "The host has set your name")
    assert (page.url, page.is_hidden("#rename")) == (guests_url(box), True)

    host_does(box, Remove(2))
    sees("#problem", "taken you out")
    host_does(box, BringBack(2))
    sees("#me", "<i>Zoë</i>")
    host_does(box, SeatPerson(2, 1))
    sees("#problem", "at seat 1")
    page.reload()
    page.click("#resume")
    sees("#me", "Zoë")

    other = visit(guests_url(box), before=EAGER)
    other.fill("#name", "<i>zoë</i>")
    other.click("#join button")
    other.click("#claim")
    expect(other.locator("#problem")).to_contain_text("Ask the host")
    host_does(box, FreeName(2))
    expect(other.locator("#me")).to_contain_text("Zoë")
    sees("#problem", "no longer knows this phone")
    host_does(box, Forget("<i>Zoë</i>"))
    expect(other.locator("#listed")).to_have_text("Bo")
    left = other.evaluate("[localStorage.length, document.querySelector('#name').value]")
    assert (left, "zo" in other.inner_html("body").lower()) == ([0, ""], False)

    page.goto(box.url + "B")
    enter("#code", state_of(box).invitation.host_code.lower())
    page.wait_for_url(hosts_url(box))


def test_the_photo_finish_opens_over_the_seat_and_a_countdown_closes_it(box, visit, monkeypatch):
    def start():
        plan = plan_round(Rules(settle_ms=50), [9], 0, {9: [3] * 10})
        box.daemon.table.skip_to_go(plan, monotonic_ns())

    monkeypatch.setattr(lobby, "RESULT_PAUSE", 0)
    page, asked = visit(guests_url(box), viewport={"width": 375, "height": 667}), []
    page.on("request", lambda request: asked.append(request.url.removeprefix(box.url)))
    page.fill("#name", "Ann")
    page.click("#join button")
    expect(page.locator("#me")).to_contain_text("Ann")
    box.loop.call(start)
    expect(page.locator("#big")).to_have_text("Hit TENZI!")
    page.click("#tenzi")
    for way_back in ("#from-photo", "#tenzi"):  # the second starts a countdown from beneath it
        page.click("#to-photo")
        expect(page.locator("#photo .lane")).to_contain_text("Ann")
        assert page.evaluate(SMALL_TARGETS) == []
        page.press(way_back, "Enter")
        expect(page.locator("#finish")).to_be_hidden()
    assert {f"rounds/1?code={state_of(box).invitation.code}&language=en", "static/photo.js"} <= set(
        asked
    )
    assert (box.daemon.table.phase.in_round, state_of(box).party.tickets) == (True, 1)
