"""The phone's and the host's real pages, in Chromium, Firefox and WebKit."""

import json
from time import monotonic_ns

import pytest
from playwright.sync_api import expect

from tenzi_pi.game.mix import plan_round
from tenzi_pi.game.rules import Rules
from tenzi_pi.table import countdown
from tenzi_pi.units import MS
from tests.web.helpers import eventually, get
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
    const link = new Link(hello, {{ screen, token() {{}} }});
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


def test_a_guest_is_told_of_a_namesake_and_of_being_removed(box, browser):
    ann = join(browser, guests_url(box), "Ann")
    other = browser.open(guests_url(box))
    other.type("#name", "ann\n")
    shows(other, "#problem", "The name ann is taken")
    command(box, "Remove", person=1)
    shows(ann, "#problem", "no longer in this party")


def test_the_host_loads_a_class_sets_the_game_and_starts_a_tournament(box, browser, tmp_path):
    def select(title, value):
        tab.until(
            f"""((one) => one && ((one.value = "{value}"), one.dispatchEvent(new Event("change"))))
            (document.querySelector(`select[aria-label="{title}"]`))"""
        )

    (file := tmp_path / "class.csv").write_bytes("NAME;Age\nZoë;7\n=1+1;8\n".encode("cp1252"))
    tab, board = browser.open(hosts_url(box), 390, 750), browser.open(box.url)
    tab.upload("#file", file)
    shows(tab, "#notes", "Added 2 people")
    tab.type("#names", "<b>Bo</b>")
    tab.tap("#add button")
    shows(tab, "#people", "<b>Bo</b>")
    select("Zoë's head start", 4)
    select("Goal", "splitzi")
    shows(tab, "#game", "Splitzi")
    tab.tap("#start button")

    shows(tab, "#now", "Heat 1 of")
    shows(board, "#headline", "Heat 1 of")
    assert state_of(box).party.people[1].head_start == 4
    assert "1st,'=1+1," in get(tab.run("results.href")).text
