"""The table, in real Chromium."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tenzi_pi.outputs.sound import Cue
from tenzi_pi.party.commands import Remove
from tenzi_pi.table.playing import Playing
from tenzi_pi.ui.screens.bitmap import to_image
from tenzi_pi.ui.screens.render import render
from tenzi_pi.units import MS
from tests.helpers import only_in_ci
from tests.web import tour
from tests.web.evenings import host_does
from tests.web.helpers import eventually
from tests.web.party import guests_url

LIT_PIXELS = """canvas => {
    const { data, width } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    const alpha = (x, y) => data[4 * (width / 128) * (y * width + x) + 3];
    return Array.from({ length: 128 * 64 }, (_, at) => alpha(at % 128, at >> 7));
}"""
HEAR_NOTES = """
    window.heard = [];
    window.gain = 0;
    const set = AudioParam.prototype.setValueAtTime;
    AudioParam.prototype.setValueAtTime = function (value, at) {
        if (value > 1) heard.push(value);
        else if (value) gain = value;
        return set.call(this, value, at);
    };"""


@pytest.fixture
def sit(visit):
    def at(box, **options):
        page = visit(box.url, **options)
        expect(page.locator("#coach")).to_contain_text("to join")
        return page

    return at


def start_round(page, box, *joining):
    for key in joining:
        page.keyboard.press(key)
    expect(page.locator("#coach")).to_contain_text("to start")
    page.keyboard.press("KeyS")
    expect(page.locator("#coach")).to_contain_text("Go!")
    return box.daemon.table.phase.round


def roll_until_done(page, roll, *seats):
    notes = [page.locator(f"#seat-{seat} .note") for seat in seats]
    eventually(lambda: roll() or all(note.inner_text() == "10/10" for note in notes))


def is_down(box, seat, button):
    return bool(box.buttons.holders[seat, button])


def assert_panel_is_the_frame_drawn(page, box, seat):
    def same():
        frame = to_image(render(box.daemon.looks[seat].view)).convert("L").tobytes()
        return any(frame) and frame == bytes(
            page.locator(f"#seat-{seat} canvas").evaluate(LIT_PIXELS)
        )

    eventually(same)


def test_a_round_by_keyboard_with_its_panels_led_tones_and_photo_finish(open_table, sit):
    box = open_table()
    box.state.choose({"volume": "medium"})
    page = sit(box, before=HEAR_NOTES)
    expect(page.locator("#seat-1 .led")).to_have_accessible_name("LED off")
    for seat in range(1, 5):
        assert_panel_is_the_frame_drawn(page, box, seat)

    round_ = start_round(page, box, "KeyA")
    expect(page.locator("#seat-1 .led")).to_have_accessible_name("LED on")
    assert_panel_is_the_frame_drawn(page, box, 1)
    roll_until_done(page, lambda: page.keyboard.press("KeyA"), 1)
    page.keyboard.press("KeyS")

    expect(page.locator("#coach")).to_contain_text("Red wins")
    assert round_.places == {1: 1}
    assert_panel_is_the_frame_drawn(page, box, 1)
    ending = [1047, 2093, 659, *(hertz for hertz, _ in Cue.WIN.value)]  # 659 is the seat's note
    assert page.evaluate("heard")[-len(ending) :] == ending
    assert page.evaluate("gain") == pytest.approx(0.03 / 3)
    page.get_by_role("link", name="Photo finish").click()
    expect(page.locator("#kicker")).to_have_text("Round 1 · Classic · Photo finish")


def test_a_round_by_touch_with_two_fingers_down_at_once(open_table, sit):
    box = open_table()
    page = sit(box, has_touch=True, is_mobile=True, viewport={"width": 1024, "height": 768})
    screen = page.context.new_cdp_session(page)

    def touch(button, *seats):
        points = []
        for seat in seats:
            area = page.locator(f"#seat-{seat} [data-button={button}]").bounding_box()
            x, y = area["x"] + area["width"] / 2, area["y"] + area["height"] / 2
            points.append({"id": seat, "x": x, "y": y})
        screen.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": points})
        eventually(lambda: all(is_down(box, seat, button) for seat in seats))

    def lift():
        screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        eventually(lambda: not any(is_down(box, s, b) for s in (1, 2) for b in ("roll", "tenzi")))

    touch("roll", 1, 2)
    expect(page.locator("#stage .seat")).to_have_count(2)  # seat 2 has moved under the finger
    lift()
    touch("tenzi", 2)
    lift()
    expect(page.locator("#coach")).to_contain_text("Go!")
    round_ = box.daemon.table.phase.round
    roll_until_done(page, lambda: touch("roll", 1, 2) or lift(), 1, 2)
    for seat in (2, 1):
        touch("tenzi", seat)
        lift()

    expect(page.locator("#coach")).to_contain_text("Blue wins by")
    assert round_.places == {2: 1, 1: 2}


def test_a_reload_in_mid_round_lets_go_and_plays_on(open_table, sit):
    box = open_table()
    page = sit(box)
    round_ = start_round(page, box, "KeyA")
    page.keyboard.down("KeyA")
    eventually(lambda: is_down(box, 1, "roll"))

    page.reload()

    eventually(lambda: not is_down(box, 1, "roll"))
    page.keyboard.up("KeyA")
    expect(page.locator("#coach")).to_contain_text("Go!")
    assert_panel_is_the_frame_drawn(page, box, 1)
    roll_until_done(page, lambda: page.keyboard.press("KeyA"), 1)
    page.keyboard.press("KeyS")
    expect(page.locator("#coach")).to_contain_text("Red wins")
    assert round_.places == {1: 1}


def test_the_earlier_event_wins_even_when_it_is_sent_second(open_table, sit):
    box = open_table(dead_heat_us=0)
    page = sit(box)
    round_ = start_round(page, box, "KeyA", "KeyK")
    roll_until_done(page, lambda: page.keyboard.press("KeyA") or page.keyboard.press("KeyK"), 1, 2)

    page.evaluate("""() => {
        const now = performance.now();
        for (const [code, value] of [["KeyS", now], ["KeyL", now - 2]]) {
            const event = new KeyboardEvent("keydown", { code });
            dispatchEvent(Object.defineProperty(event, "timeStamp", { value }));
        }
    }""")

    expect(page.locator("#coach")).to_contain_text("Blue wins by 2.00 ms")
    assert round_.margin == pytest.approx(2 * MS, abs=2)


def test_key_repeat_is_ignored_and_losing_focus_lets_go(open_table, sit):
    box = open_table()
    page = sit(box)
    page.keyboard.down("KeyS")
    page.keyboard.down("KeyL")
    eventually(lambda: is_down(box, 1, "tenzi") and is_down(box, 2, "tenzi"))

    page.evaluate("dispatchEvent(new Event('blur'))")
    eventually(lambda: not is_down(box, 1, "tenzi") and not is_down(box, 2, "tenzi"))

    page.keyboard.down("KeyS")  # a repeat, since it never came up
    page.keyboard.down("KeyB")
    eventually(lambda: is_down(box, 3, "tenzi"))
    assert not is_down(box, 1, "tenzi")


def test_keys_go_by_position_and_show_what_the_layout_prints(open_table, sit):
    page = sit(open_table())
    keyboard = page.context.new_cdp_session(page)
    for kind in ("keyDown", "keyUp"):  # on AZERTY
        keyboard.send("Input.dispatchKeyEvent", {"type": kind, "code": "KeyA", "key": "q"})

    expect(page.locator("#coach")).to_contain_text("to start")
    expect(page.locator("#seat-1 [data-button=roll] kbd")).to_have_text("Q")


def test_all_eight_seats_join_by_the_keys_printed_on_them(open_table, sit):
    box = open_table()
    page = sit(box)
    for seat in range(1, 9):
        key = page.locator(f"#seat-{seat} [data-button=roll] kbd").inner_text()
        page.keyboard.press({"←": "ArrowLeft"}.get(key, key.lower()))
        expect(page.locator(f"#stage #seat-{seat}")).to_be_visible()
    eventually(lambda: box.daemon.table.state.party.joined == set(range(1, 9)))


def test_a_focused_button_works_with_enter_and_escape_opens_the_menu(open_table, sit):
    page = sit(open_table())
    roll = page.locator("#seat-3 [data-button=roll]")
    roll.press("Enter")
    expect(page.locator("#stage #seat-3")).to_be_visible()
    expect(roll).to_be_focused()
    page.keyboard.press("Escape")
    expect(page.locator("#coach strong")).to_have_text("Menu")


def test_each_friend_takes_the_place_of_a_bot(open_table, sit):
    box = open_table(bots=3)
    page = sit(box)
    page.keyboard.press("KeyA")
    expect(page.locator("#bench bdi")).to_have_text(["Bot 2", "Bot 3", "Bot 4"])
    start_round(page, box, "KeyK")
    assert isinstance(phase := box.daemon.table.phase, Playing)
    assert phase.round.names == {1: "Red", 2: "Blue", 3: "Bot 3", 4: "Bot 4"}


def test_a_phone_that_joins_alone_is_offered_none_of_the_tables_keys(open_table, sit, visit):
    box = open_table(phones=True)
    page, phone = sit(box), visit(guests_url(box))
    phone.locator("#name").fill("Ann")
    phone.get_by_role("button", name="Play").click()
    expect(page.locator("#coach")).to_contain_text("to start")
    expect(page.locator("#coach kbd")).to_have_text(["A"])  # in the hint for friends
    host_does(box, Remove(1))
    expect(page.locator("#coach")).to_contain_text("to join")


def test_panels_and_buttons_fit_the_screen(open_table, sit):
    page = sit(open_table(bots=3))
    page.keyboard.press("KeyA")
    expect(page.locator("#coach")).to_contain_text("to start")
    expect(page.locator("#coach kbd")).to_have_text(["S", "K"])  # K is a friend's ROLL
    for size in (360, 640), (844, 390), (820, 1180), (1366, 660), (1920, 1080):
        page.set_viewport_size({"width": size[0], "height": size[1]})
        assert_it_fits(page, size)


def assert_it_fits(page, size):
    for part in page.locator("#stage canvas, #stage button").all():
        expect(part).to_be_in_viewport(ratio=0.99)
    assert page.locator("#stage canvas").bounding_box()["width"] >= 256
    assert page.evaluate("document.documentElement.scrollWidth") == size[0]
    expect(page.locator("#coach > span")).to_be_in_viewport(ratio=0.99)
    if size[0] > size[1]:
        join = page.locator("#seat-2 [data-button=roll]").bounding_box()
        assert min(join["width"], join["height"]) >= 24 + 16 * (size[1] < 540)


def test_the_page_says_when_the_table_has_gone_and_finds_it_again(open_table, sit):
    box = open_table()
    page = sit(box)
    box.running.close()
    expect(page.get_by_role("alert")).to_contain_text("The table has gone")

    open_table(port=urlsplit(box.url).port)
    expect(page.get_by_role("alert")).to_be_hidden()
    page.keyboard.press("KeyA")
    expect(page.locator("#coach")).to_contain_text("to start")


@only_in_ci
def test_a_champion_who_lost_the_last_round_is_labelled_champion(open_table, sit, visit):
    box = open_table()
    page, scoreboard = sit(box), visit(box.url + "scoreboard")
    tour.red_is_champion_but_second(box, page)
    expect(page.locator("#stage .note")).to_have_text(["Champion", "1st"])
    expect(scoreboard.locator("#photo .placing b")).to_have_text(["Champion", "1st"])


@only_in_ci
def test_the_pages_count_stages_as_the_panel_does(open_table, sit, visit):
    box = open_table(challenge="Triathlon")
    page, scoreboard = sit(box), visit(box.url + "scoreboard")
    tour.begin(box, [1], {1: [1, 1, 2, 2, 3, 3, 4, 4, 5, 5]})
    expect(page.locator("#seat-1 .note")).to_have_text("1/3")
    expect(scoreboard.locator("#race .placing b")).to_have_text("1/3")
    assert box.daemon.looks[1].view.progress.text == "1/3"
