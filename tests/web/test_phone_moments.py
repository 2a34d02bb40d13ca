"""What the phone's page does at exact moments, in Chromium, with a scripted box and clock."""

import io

import pytest
from PIL import Image

from tests.web.party import guests_url

# It stands in for the box's socket. The box's clock is the page's, and moves only in `pass`.
SCRIPTED_BOX = """
    let [now, last] = [0, 0];
    const timers = new Map();
    performance.now = () => now;
    Object.defineProperty(Event.prototype, "timeStamp", { get: () => now });
    window.setTimeout = (run, ms, every) =>
        timers.set(++last, { at: now + ms, run, every }) && last;
    window.setInterval = (run, ms) => setTimeout(run, ms, ms);
    window.clearTimeout = window.clearInterval = (id) => timers.delete(id);
    window.pass = (until) => {
        for (; now < until; now++) for (const [id, timer] of [...timers]) {
            if (timer.at > now) continue;
            timer.every ? (timer.at += timer.every) : timers.delete(id);
            timer.run();
        }
    };
    window.stall = (ms) => (now += ms);
    window.say = (message) => box.onmessage({ data: JSON.stringify(message) });
    window.WebSocket = class {
        constructor() { [window.box, window.sent] = [this, []]; }
        send(text) { sent.push(JSON.parse(text)); }
        close() {}
    };
"""
WORDS = {"title": "Ann", "badge": "", "lines": []}
SEAT = {"seat": 9, "name": "Ann", "colour": "#4da3ff", "level": "easy", "amplitude": 0}
GO = 2000


def card(big, at=0):
    return {"at": at, "card": {**WORDS, "big": big}}


def hand(at=0, **shown):
    dice = {name: [] for name in ("kept", "gone", "offered", "toppled")} | {
        "progress": {"text": ""}
    }
    return {"at": at, "hand": {**WORDS, **dice, "faces": [3] * 10, "alert": "", **shown}}


COUNT = [card("1", GO - 1000), card("Go!", GO)]
FIRST_THROW = [hand(faces=[0] * 10, tumbling=True), hand(GO + 400)]
READY = [hand(ready=True, alert="Hit TENZI!", lines=["Hit TENZI!"])]


class Phone:
    def __init__(self, page):
        self.page = page
        self.seat()

    def seat(self):
        self.page.evaluate("box.onopen(), say({ token: '1' })")
        self.page.evaluate("say({ pong: performance.now(), now: performance.now() })")

    def cut_until(self, at):
        self.page.evaluate(f"box.onclose(), pass({at})")
        self.seat()

    def show(self, frames, **more):
        screen = {**SEAT, "in_round": True, "heard": 0, "go": GO, "frames": frames, **more}
        self.page.evaluate("(screen) => say(screen)", screen)

    def at(self, now):
        """The large words then, and whether the screen is lit."""
        self.page.evaluate(f"pass({now})")
        lit = self.page.evaluate("getComputedStyle(document.body, '::before').opacity") == "1"
        return self.page.inner_text("#big"), lit

    def refuse(self, step, again=True, **more):
        answer = {"refused": "No.", "step": step, "again": again, **more}
        self.page.evaluate("(answer) => say(answer)", answer)

    def sent(self, key):
        return [message for message in self.page.evaluate("sent") if key in message]


@pytest.fixture
def phone(open_box, visit):
    url = guests_url(open_box(table={"phones": True}, seat=[{}]))
    return Phone(visit(url, before=SCRIPTED_BOX, viewport={"width": 320, "height": 568}))


def test_go_lights_the_screen_once_by_the_pages_clock_and_hides_no_die(phone):
    phone.show(COUNT, go=None)
    phone.show(FIRST_THROW)  # early
    assert [phone.at(GO - 1), phone.at(GO + 1)] == [("1", False), ("Go!", True)]
    assert phone.at(GO + 401) == ("Go!", True)
    picture = Image.open(io.BytesIO(phone.page.screenshot())).convert("RGB")
    pip = phone.page.locator(".pip").first.bounding_box()
    on_pip = pip["x"] + pip["width"] / 2, pip["y"] + pip["height"] / 2
    assert (picture.getpixel((2, 2)), picture.getpixel(on_pip)) == ((61, 255, 139), (255, 255, 255))
    assert phone.at(GO + 1000) == ("", False)

    phone.show([card("1", 3000), card("Go!", 4000)], go=None)
    assert [phone.at(3999), phone.at(4001)] == [("1", False), ("Go!", True)]
    phone.at(5000)
    phone.show([hand()], go=4000)  # late
    assert phone.at(5001) == ("", False)


def test_roll_is_let_go_after_a_press_on_a_card_and_not_after_a_throw(phone):
    for frames in ([card("")], [hand() | {"throws": True}]):
        phone.show(frames)
        phone.page.click("#roll")
    assert [edge["down"] for edge in phone.sent("button")] == [True, False, True]


def test_a_goal_is_drawn_as_outlines_a_sum_and_steps(phone):
    def drawn(goal, *parts, **more):
        phone.show([hand(goal={"groups": [], "total": 0} | goal, **more)])
        return [phone.page.locator(f"#goal {part}").count() for part in parts]

    pairs = {"groups": [[[[4], 1, 2]], [[[], 0, 2]]]}
    stages = {"staged": True, "progress": {"text": "1/3", "done": 1, "of": 3}}
    assert drawn(pairs, ".die", ".kept", ".steps i", ".met", **stages) == [4, 1, 3, 1]
    assert drawn({"total": 51, "so_far": 20, "bound": "or more"}, ".bar", ".steps") == [1, 0]
    assert phone.page.inner_text("#goal").split() == ["20", "51", "or", "more"]


def test_a_call_is_on_its_way_until_heard_and_is_repeated_only_in_its_round(phone):
    def says():
        return phone.page.inner_text("section").split("\n")[-1].strip()

    phone.show(READY)
    phone.at(GO)
    phone.page.click("#tenzi")
    call = phone.sent("button")
    assert (says(), "Hit" in phone.page.inner_text("section")) == (
        "Your call is on its way.",
        False,
    )
    phone.cut_until(GO + 600)
    phone.cut_until(GO + 1200)  # before any screen
    phone.show(READY)
    assert (says(), phone.sent("at"), call[0]["at"]) == ("Your call is on its way.", call, GO)
    phone.show(READY, heard=2, called=True)
    assert says() == "Your call is on its way."
    phone.show(READY, heard=2)
    assert says() == "Hit TENZI!"

    phone.page.click("#tenzi")
    phone.cut_until(GO + 1800)
    phone.show(READY, go=GO + 1000)
    assert (says(), phone.sent("button")) == ("Hit TENZI!", [])


def test_a_tenzi_that_may_be_the_call_at_sharp_is_repeated_after_a_cut(phone):
    phone.show([hand(lines=["Match? TENZI keeps"])])
    phone.at(GO)
    phone.page.click("#tenzi")
    tap = phone.sent("button")
    phone.cut_until(GO + 600)
    phone.show([hand()])
    assert (len(tap), phone.sent("button")) == (2, tap)


def test_the_first_report_after_a_stall_disowns_no_touch_that_is_waiting_behind_it(phone):
    phone.show(READY)
    phone.at(GO + 1)
    phone.page.evaluate("stall(900)")
    phone.at(GO + 902)
    assert [report["at"] for report in phone.sent("at")[-2:]] == [GO - 30, GO + 70]


def test_a_rename_outlasts_a_round_and_cuts_and_a_refusal_is_shown(phone):
    page, lobby = phone.page, {"frames": [card("")], "in_round": False}
    phone.show(**lobby)
    page.click("#me")
    page.keyboard.type("B")
    phone.show(COUNT)
    assert page.is_hidden("#rename")
    phone.show(**lobby)
    page.evaluate("box.onclose()")
    page.press("#new-name", "End")
    page.keyboard.type("o")
    page.click("#rename .gold")
    page.evaluate("pass(600)")
    phone.seat()
    phone.show(**lobby)
    phone.cut_until(1200)
    phone.show(**lobby)
    assert phone.sent("name") == [{"name": "Bo"}]

    page.evaluate("say({ problem: '<b>Bo</b> is taken' })")
    assert (page.inner_text("#rename p"), page.input_value("#new-name")) == (
        "<b>Bo</b> is taken",
        "Bo",
    )
    phone.cut_until(1800)
    phone.show(**lobby)
    assert phone.sent("name") == []

    for name in ("'x'.repeat(600)", "'🎲'.repeat(200)", r"'Bo\ud83c'"):  # the box would hang up
        page.evaluate(f"document.querySelector('#new-name').value = {name}")
        page.dispatch_event("#rename", "submit")
    assert phone.sent("name") == [{"name": ""}] * 3


def test_a_page_asks_again_by_itself_only_for_what_it_may(phone):
    def hellos_until(at):
        """What it says on its next connection, with no code. None if it makes none."""
        page.evaluate(f"window.old = box, pass({at})")
        said = page.evaluate("box === old ? null : (box.onopen(), sent)")
        return said and [{**hello, "code": "code" in hello} for hello in said]

    page = phone.page
    phone.refuse("wait")
    assert hellos_until(2600) == [{"code": True, "token": "1"}]
    phone.refuse("resume", again=False)
    assert hellos_until(9000) is None
    page.click("#resume")
    page.evaluate("box.onopen()")
    assert phone.sent("insists")[0]["token"] == "1"
    phone.seat()
    phone.refuse("code")  # a new party, which the host may undo
    assert hellos_until(11_600) == [{"code": False, "token": "1"}]
    phone.refuse("code", again=False)
    assert hellos_until(20_000) is None


def test_a_taken_name_leaves_a_gap_and_a_tap_waits_for_the_answer_that_is_on_its_way(phone):
    page, names = phone.page, [[n, f"Pupil {n:03}"] for n in range(1, 201)]
    phone.refuse("name")
    page.evaluate("box.onopen()")
    phone.refuse("name", names=names, closed=True)
    last = page.locator("#listed button").last
    last.scroll_into_view_if_needed()
    place = last.bounding_box()
    page.evaluate("pass(2600)")
    phone.refuse("name", names=names[1:], closed=True)
    assert (last.bounding_box(), "Only people" in page.inner_text("#hint")) == (place, True)

    page.evaluate("pass(5200)")
    last.click()
    assert phone.sent("person") == []
    phone.refuse("name", names=names)
    assert [hello["person"] for hello in phone.sent("person")] == [200]


def test_a_notice_is_text_that_covers_no_button_and_goes_with_its_words(phone):
    notice, words = phone.page.locator("#notice"), "<b>Your call</b> was held up " * 3
    for frames in (READY, [card("2nd")]):
        phone.show(frames, notice=words)
        area, button = notice.bounding_box(), phone.page.locator("#roll").bounding_box()
        assert (notice.text_content(), area["y"] + area["height"] < button["y"]) == (words, True)
        phone.show(frames)
        assert notice.is_hidden()
