"""Phones beside wired seats, over slow and broken links, on the virtual clock."""

import pytest
from msgspec.structs import replace

from benchmarks.cheats import Backdater, EarlyCaller, Honest, QuickScout, Rethrower, Scout, time_of
from benchmarks.hall import Hall, Page, play_along
from benchmarks.phones import judged_time, wrong_winners
from tenzi_pi.config.schema import standard_config
from tenzi_pi.errors import InputError
from tenzi_pi.game.rules import LEVELS, Rules
from tenzi_pi.game.twist import modes
from tenzi_pi.inputs.browser import BrowserSeat
from tenzi_pi.party.commands import Add, FreeName, Remove, Rename, SeatPerson, SetLevel
from tenzi_pi.party.contests import NewParty, StartTournament
from tenzi_pi.party.forgetting import Forget
from tenzi_pi.party.seating import ConnectPhone
from tenzi_pi.runtime.phones import Phones
from tenzi_pi.storage.export import write_round
from tenzi_pi.storage.roundfile import parse_round
from tenzi_pi.table.bots import TEMPERS, Bot
from tenzi_pi.table.events import Place
from tenzi_pi.table.playing import Playing
from tenzi_pi.table.settings import Settings
from tenzi_pi.table.state import TOUCH_RESOLUTION
from tenzi_pi.ui.view import Play
from tenzi_pi.units import MS, SECOND
from tenzi_pi.virtual.simulation import replay_round
from tests.helpers import ONE_SHORT, THREES


class Race:
    """Seat 1 is wired, and seat 9 a phone 150 ms away."""

    def __init__(self, phones_dice=THREES, wired_dice=THREES, **rules):
        self.hall = hall = Hall(standard_config(1))
        self.page, self.told_at = Page(hall, 9, 150 * MS), []
        hall.box.daemon.listeners.append(self._hear)
        hall.wait(2 * SECOND)
        self.go = hall.start(Rules(**rules), [1, 9], {1: wired_dice, 9: phones_dice})

    def at(self, ms):
        return self.go + ms * MS

    def _hear(self, event):
        if isinstance(event, Place):
            self.told_at.append((self.hall.box.now - self.go) // MS)


@pytest.mark.parametrize("delay_ms", [0, 50, 150])
def test_one_player_is_judged_alike_on_a_wire_and_on_a_phone(delay_ms):
    assert judged_time(1, delay_ms) == pytest.approx(judged_time(1, None), abs=2 * MS)


def test_the_right_player_wins_where_judging_by_arrival_would_fail():
    assert (wrong_winners("tenzi-pi", 30), wrong_winners("arrival", 30) > 0) == (0, True)


@pytest.mark.parametrize(("phone_ms", "places"), [(1989, [2, 1]), (1991, [1, 1]), (2011, [1, 2])])
def test_a_dead_heat_with_a_phone_is_10_ms_wide(phone_ms, places):
    race = Race()
    race.hall.tap(1, "tenzi", race.at(2000))
    race.page.tap_at("tenzi", race.at(phone_ms))
    assert [one.place for one in race.hall.finish().result.seats] == places


def test_a_call_held_up_for_most_of_a_second_still_wins():
    race = Race()
    race.hall.later(race.at(1900), lambda: setattr(race.page, "stalled_until", race.at(2700)))
    race.page.tap_at("tenzi", race.at(1950))
    race.hall.tap(1, "tenzi", race.at(2000))
    assert race.hall.finish().places == {9: 1, 1: 2}


@pytest.mark.parametrize(
    ("dice", "frozen_ms", "told_by_ms"),
    [(THREES, 3900, 5020), (ONE_SHORT, 3900, 4070), (THREES, 1000, 4070)],
    ids=["it could have called", "it could not", "it has gone"],
)
def test_a_place_waits_for_a_frozen_phone_only_if_it_could_have_called(dice, frozen_ms, told_by_ms):
    race = Race(dice)
    race.hall.later(race.at(frozen_ms), lambda: setattr(race.page, "stalled_until", race.at(10**6)))
    race.hall.tap(1, "tenzi", race.at(4000))
    assert race.hall.finish().times == {1: 4 * SECOND}
    assert told_by_ms - 30 <= race.told_at[0] <= told_by_ms


@pytest.mark.parametrize(("lie_ms", "counts_ms"), [(-1500, 2420), (400, 2650)])
def test_a_stamp_cannot_go_behind_the_pages_own_report_or_into_the_future(lie_ms, counts_ms):
    race = Race()
    race.hall.later(race.at(2500), lambda: race.page.tap("tenzi", lie_ms * MS))
    race.hall.tap(1, "tenzi", race.at(2300))
    assert race.hall.finish().times[9] == pytest.approx(counts_ms * MS, abs=51 * MS)


def stalled_call(race, stall_ms):
    """The phone calls at 2 s, and that takes `stall_ms` to arrive."""
    leaves_at = race.at(2000 + stall_ms - 150)
    race.hall.later(race.at(1990), lambda: setattr(race.page, "stalled_until", leaves_at))
    race.page.tap_at("tenzi", race.at(2000))


@pytest.mark.parametrize(("wired_ms", "places"), [(2500, {9: 1, 1: 2}), (2020, {1: 1, 9: 2})])
def test_a_call_held_up_for_over_a_second_counts_from_when_it_can_and_says_so(wired_ms, places):
    race = Race()
    stalled_call(race, 1050)
    race.hall.tap(1, "tenzi", race.at(wired_ms))
    round_ = race.hall.finish()
    assert (round_.places, round_.times[9]) == (places, 2050 * MS)
    race.hall.wait(SECOND)
    assert "counts 50 ms later" in race.page.screen.notice
    race.hall.wait(9 * SECOND)
    assert race.page.screen.notice == ""


@pytest.mark.parametrize("level", ["easy", "sharp"])
def test_a_call_held_up_past_the_end_of_the_round_says_so_and_starts_no_other(level):
    race = Race([3] * 8 + [1, 2, 3, 3], finish="first", level=level)
    race.page.tap_at("roll", race.at(800))
    stalled_call(race, 4500)
    race.hall.tap(1, "tenzi", race.at(2100))
    race.hall.wait(7 * SECOND)
    assert (race.hall.table.phase.in_round, race.told_at != []) == (False, True)
    assert "until the round was over" in race.page.screen.notice


def test_a_press_held_up_from_before_go_is_no_false_call():
    race = Race()
    race.page.reports = False
    race.hall.later(race.at(1100), lambda: race.page.send("tenzi", race.at(-900)))
    assert race.hall.finish().result.seat(9).false_calls == 0


def test_a_new_connection_cannot_slip_a_press_in_before_a_throw_that_it_has_seen():
    race = Race([1, 2, 3, 4, 5] * 4, level="pick")
    race.hall.later(race.at(600), lambda: race.page.tap("roll"))
    race.hall.later(race.at(950), race.page.reconnect)
    race.hall.later(race.at(951), lambda: race.page.send("tenzi", race.at(550)))
    race.hall.wait(1200 * MS)
    presses = race.hall.table.phase.round.timeline.presses
    assert [press.button for press in presses if press.down] == ["roll", "tenzi"]


@pytest.mark.parametrize(("mode", "counts_ms"), [("stealzi", 1700), ("classic", 1300)])
def test_a_roll_cannot_be_dated_before_a_landing_that_it_could_have_robbed(mode, counts_ms):
    race = Race([1, 2, 3, 4, 5] * 4, wired_dice=[1, 2, 3, 4, 6] * 4, modes=(mode,))
    race.page.reports = False
    race.hall.tap(1, "roll", race.at(1200))
    race.hall.later(race.at(1800), lambda: race.page.send("roll", race.at(1300)))
    race.hall.wait(2100 * MS)
    assert race.hall.table.phase.round.hands[9].lands_at == (counts_ms + 500) * MS
    race.hall.wait(200 * MS)
    assert ("400 ms later" in race.page.screen.notice) == (mode == "stealzi")


@pytest.mark.parametrize("was_heard", [False, True])
def test_a_place_waits_for_a_cut_phone_and_a_call_that_it_repeats_counts_once(was_heard):
    race = Race([3] * 8 + [1, 2, 3, 3], level="sharp")
    hall, page = race.hall, race.page
    page.tap_at("roll", race.at(800))
    hall.later(race.at(1790), lambda: setattr(page, "reports", False))
    if was_heard:
        hall.later(race.at(1800), lambda: page.send("tenzi", race.at(1800)))
    hall.later(race.at(2000), lambda: hall.phones.disconnect(page.phone, hall.box.now))
    hall.tap(1, "tenzi", race.at(2100))
    hall.later(race.at(2500), page.reconnect)
    hall.later(race.at(2501), lambda: page.send("tenzi", race.at(1800)))
    round_ = hall.finish()
    assert round_.places == {9: 1, 1: 2}
    assert len([p for p in round_.timeline.presses if p[1:4] == (9, "tenzi", True)]) == 1


@pytest.mark.parametrize(("cheat", "throws"), [(Scout, 1), (QuickScout, 0)])
def test_a_second_seat_shows_a_changed_page_nothing_for_free_at_mirror(cheat, throws):
    hall = Hall(standard_config(1))
    client = cheat(Page(hall, 9, drift=0))
    hall.wait(300 * MS)
    hall.start(Rules(modes=("mirror",), level="pick"), [9, 10], {})
    hall.wait(1400 * MS)
    round_ = hall.table.phase.round
    rolled_at = next(p.at for p in round_.timeline.presses if (p.seat, p.button) == (9, "roll"))
    assert (client.picked_by, rolled_at >= (1 + throws) * 500 * MS) == (throws, True)


@pytest.mark.parametrize("cheat", [Rethrower, Backdater, EarlyCaller])
def test_a_changed_page_does_no_better_than_an_honest_one_with_instant_reactions(cheat):
    assert time_of(cheat, 1) >= time_of(Honest, 1)


def test_throwing_again_in_mid_air_paid_under_the_old_rule_by_which_old_rounds_replay():
    assert time_of(Rethrower, 1, version=2) < time_of(Honest, 1, version=2)


def test_a_backdated_call_cannot_take_a_place_that_has_been_given():
    race = Race()
    race.hall.tap(1, "tenzi", race.at(2000))
    race.hall.later(race.at(2500), lambda: race.page.tap("tenzi", -700 * MS))
    assert race.hall.finish().places == {1: 1, 9: 2}


def test_a_guest_who_holds_roll_opens_no_menu():
    hall = Hall(standard_config(1))
    page = Page(hall, 9)
    hall.wait(SECOND)
    page.tap("roll")  # whose release is never sent
    hall.wait(5 * SECOND)
    assert (page.phone.heard, hall.table.phase.menu) == (1, None)


class Guest:
    """A phone with no network between it and the box."""

    def __init__(self, hall, name="", ticket=0):
        self.hall, self.phone, self.shown = hall, BrowserSeat(), []
        hello = ConnectPhone(ticket, name)
        self.ticket = hall.phones.connect(self.phone, hello, self.shown.append, hall.box.now)
        self.seat, self.person = self.phone.seat, hall.phones.person_of(self.phone)

    def press(self, button, down=True):
        self.phone.press(self.hall.box.now, button, down, self.hall.box.now)

    def leave(self):
        self.hall.phones.disconnect(self.phone, self.hall.box.now)

    def card(self):
        settle(self.hall)
        return self.shown[-1].frames[0].view


def settle(hall, time=200 * MS):
    hall.box.wake()
    hall.wait(time)


def test_a_phone_that_goes_while_it_holds_roll_keeps_no_lesson_up():
    hall, (guest,) = crowd(1)
    hall.state.choose({"modes": ["tower"]})
    for button in ("tenzi", "roll"):
        guest.press(button)
        settle(hall)
    hall.wait(10 * SECOND)
    assert hall.table.phase.lessons
    guest.leave()
    settle(hall)
    assert not hall.table.phase.lessons


def crowd(count):
    """A box with eight wired seats, as `play` has, and this many phones."""
    hall = Hall(standard_config(8))
    return hall, [Guest(hall, f"Guest {number}") for number in range(count)]


def test_phones_borrow_unused_wired_seats_and_the_33rd_is_refused_and_leaves_no_name():
    hall, guests = crowd(0)
    hall.tap(1, "roll", 0)
    settle(hall)
    guests += [Guest(hall, f"Guest {number}") for number in range(31)]
    with pytest.raises(InputError, match="All 32 seats are taken"):
        Guest(hall, "Late")
    assert [guest.seat for guest in guests] == [*range(9, 33), *range(8, 1, -1)]
    assert hall.state.party.find("Late") is None


def test_a_borrowed_seat_is_a_phones_in_every_way_and_an_ordinary_one_afterwards():
    hall, (*_, last) = crowd(25)
    last.press("roll")  # whose release is never sent
    hall.tap(8, "tenzi", 0)
    settle(hall, 2 * SECOND)
    assert (hall.table.phase.in_round, hall.table.phase.menu) == (False, None)
    assert (hall.state.resolution(8), last.card().roll) == (TOUCH_RESOLUTION, "")

    last.leave()
    hall.box.edge(8, "roll", True, hall.box.now)
    settle(hall, 2 * SECOND)
    assert (hall.table.phase.menu.seat, hall.state.resolution(8)) == (8, hall.state.resolution(1))


def test_a_borrowed_seat_stays_lent_to_a_phone_that_is_cut_off_from_its_round():
    hall, (*others, last) = crowd(25)
    for guest in others:
        guest.leave()
    last.press("tenzi")
    settle(hall)
    last.leave()  # in the countdown
    hall.wait(20 * SECOND, lambda: isinstance(hall.table.phase, Playing))
    hall.tap(8, "roll", hall.box.now + SECOND)
    hall.wait(2 * SECOND)
    assert (hall.table.phase.round.hands[8].rolls, hall.state.party.joined) == (1, set())
    assert hall.state.resolution(8) == TOUCH_RESOLUTION
    assert Guest(hall, ticket=last.ticket).seat == 8


@pytest.mark.parametrize("is_read", [False, True])
@pytest.mark.parametrize("ending", ["it leaves", Remove(25), SeatPerson(None, 8)], ids=str)
def test_a_phones_last_press_does_not_work_the_wired_seat_that_it_gives_back(ending, is_read):
    hall, (*_, last) = crowd(25)
    settle(hall)
    last.press("tenzi", False)
    last.press("roll")
    settle(hall, 0)
    if is_read:  # the second of two presses then waits at the table for its microsecond
        hall.box.now += MS
        hall.box.daemon.step(hall.box.now)
    if ending == "it leaves":
        last.leave()
    else:
        hall.box.daemon.command(ending, hall.box.now)
    settle(hall, 2 * SECOND)
    assert (hall.table.phase.menu, 8 in hall.state.party.joined) == (None, False)


@pytest.mark.parametrize(
    ("command", "why"),
    [
        (Remove(25), "refusal.you_are_removed"),
        (FreeName(25), "phone.no_name"),
        (Forget("Guest 24"), "phone.no_name"),
        (NewParty(), "phone.new_party"),
        (SeatPerson(25, 1), "phone.at_wired_seat"),
        (SeatPerson(25, 8), "phone.at_wired_seat"),
        (SeatPerson(1, 8), "phone.seat_given_away"),
    ],
    ids=str,
)
def test_a_phone_that_loses_its_seat_is_told_why(command, why):
    hall, (*_, last) = crowd(25)
    hall.box.command(command)
    settle(hall)
    assert (last.shown[-1].id, hall.phones.person_of(last.phone)) == (why, None)


@pytest.mark.parametrize("idle_s", [125, 605])
def test_a_phones_first_tap_after_a_long_wait_does_what_its_button_says(idle_s):
    hall, (ann,) = crowd(1)
    settle(hall, idle_s * SECOND)
    assert (hall.table.phase.brightness != "bright", ann.card().tenzi) == (True, "go")
    ann.press("tenzi")
    settle(hall)
    assert hall.table.phase.in_round


def play(hall, *seats):
    """A round that these wired seats and phones finish in this order."""
    numbers = [getattr(one, "seat", one) for one in seats]
    hall.start(Rules(), numbers, dict.fromkeys(numbers, THREES))
    for one in seats:
        hall.wait(SECOND)
        one.press("tenzi") if isinstance(one, Guest) else hall.tap(one, "tenzi", hall.box.now)
    hall.finish()


def test_a_phone_shows_its_owners_result_whichever_seat_it_has_now():
    hall, (ann, bo) = crowd(2)
    play(hall, ann, bo)
    for number in range(22):
        Guest(hall, f"Late {number}")
    bo.leave()
    cy = Guest(hall, "Cy")
    back = Guest(hall, ticket=bo.ticket)
    assert (cy.seat, back.seat) == (bo.seat, 8)
    assert (back.card().big, cy.card().big, cy.card().title) == ("2nd", "", "Cy")


def test_a_photo_finish_is_offered_between_rounds_of_this_party_to_whoever_is_not_awaited():
    def offered(guest):
        settle(hall, 600 * MS)
        return guest.shown[-1].photo

    hall = Hall(standard_config(1))
    hall.phones = Phones(hall.box.daemon, lambda: 7)
    ann, bo = Guest(hall, "Ann"), Guest(hall, "Bo")
    assert offered(ann) is None
    play(hall, ann, bo)
    number, names = offered(ann)
    hall.box.command(Rename(2, "Bob"))
    assert (number, offered(ann)[1] != names) == (7, True)
    assert {screen.photo for screen in ann.shown if screen.in_round} == {None}

    hall.box.command(StartTournament(2, 1))
    settle(hall, 2 * SECOND)
    bo.press("roll")
    assert (offered(ann), offered(bo)[0]) == (None, 7)
    hall.box.command(NewParty())
    assert offered(Guest(hall, "Cy")) is None


def test_a_tournament_calls_phones_and_wired_seats_into_one_heat():
    hall = Hall(standard_config(2))
    pages = [Page(hall, seat, 50 * MS) for seat in (9, 10)]
    hall.box.command(Add(("Ann",)))
    hall.box.command(StartTournament(3, 1))
    hall.wait(SECOND)
    for page in pages:
        assert page.frame.view.lines == ("Your turn!",)
        page.tap("roll")
        play_along(page, lambda _: 200 * MS)
    hall.tap(1, "roll", 2 * SECOND)
    hall.tap(1, "tenzi", 3 * SECOND)
    assert hall.finish().names == {1: "Ann", 9: "Guest 9", 10: "Guest 10"}
    assert hall.state.party.heat.stage == "final"


def play_like_a_bot(page):
    """It sees only the frames that the phone shows."""
    hall, bot = page.hall, Bot(page.seat, TEMPERS["quick"], 0)

    def look():
        hall.later(hall.box.now + 40 * MS, look)
        frame, now = page.frame, page.now
        in_play = frame and isinstance(frame.view, Play) and not frame.view.sight.tumbling
        if in_play and bot.looks_at <= now:
            for press in bot.react(frame.view.sight, now):
                if press.down:
                    page.tap_at(press.button, press.at)

    look()


@pytest.mark.parametrize("mode", modes())
def test_phones_finish_every_mode_at_every_level_and_the_round_replays(mode):
    rules = Rules(modes=(mode,), time_limit_s=100 if mode == "coop" else None)
    hall = Hall(replace(standard_config(1), settings=Settings(rules=rules, bots=1)), seed=4)
    pages = [Page(hall, seat, 50 * MS, 30 * MS) for seat in (9, 10, 11)]
    for page, level in zip(pages, LEVELS, strict=True):
        hall.box.command(SetLevel(hall.state.party.phones[page.seat], level))
        play_like_a_bot(page)
    hall.wait(SECOND)
    pages[0].tap("tenzi")
    round_ = hall.finish()
    assert round_.places.keys() == {1, 9, 10, 11}
    assert replay_round(parse_round(write_round(round_.record()))).round.result == round_.result


@pytest.mark.parametrize("rolls_ms", [1250, 1310])
def test_a_phone_is_told_of_a_steal_within_a_beat_of_the_rivals_landing(rolls_ms):
    race = Race([1, 2, 3, 4, 5] * 4, wired_dice=[2] * 7 + [1, 3, 4] + [5, 5, 1], modes=("stealzi",))
    race.hall.later(race.at(1120), lambda: race.page.tap("roll"))
    race.hall.tap(1, "roll", race.at(rolls_ms))
    race.hall.wait((rolls_ms + 500 + 149) * MS)
    assert not race.page.frame.view.sight.offered
    race.hall.wait(26 * MS)
    assert race.page.frame.view.sight.offered


def test_a_phone_is_told_that_its_call_is_in_before_its_place_is():
    race, told = Race(), []
    race.page.on_screen = lambda: told.append((race.page.screen.go, race.page.screen.called))
    race.page.tap_at("tenzi", race.at(1000))
    race.hall.wait(2 * SECOND)
    assert [*dict.fromkeys(told)] == [(race.go, False), (race.go, True)]
