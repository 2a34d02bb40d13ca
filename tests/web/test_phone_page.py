"""The phone's and the host's real pages, in Chromium and in Firefox."""

import pytest

from tenzi_pi.table import countdown
from tenzi_pi.units import MS
from tests.web.helpers import eventually, get
from tests.web.party import command, guests_url, hosts_url, state_of
from tests.web.proxy import Proxy
from tests.web.test_both_browsers import shows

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
