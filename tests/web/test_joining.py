"""How a phone gets a seat, and gets it back, with no browser."""

from concurrent.futures import Future
from contextlib import AsyncExitStack
from time import monotonic_ns

import pytest

from tenzi_pi.game.mix import plan_round
from tenzi_pi.game.rules import Rules
from tenzi_pi.party.commands import (
    Add,
    BringBack,
    FreeName,
    Remove,
    Rename,
    SeatPerson,
    SetClosed,
    SetLevel,
)
from tenzi_pi.party.contests import NewParty, StartTournament
from tenzi_pi.party.forgetting import Forget
from tenzi_pi.party.seating import Join
from tenzi_pi.table.commands import Undo
from tenzi_pi.web.access.claims import Claims
from tenzi_pi.web.access.codes import WRONG_CODES
from tests.web.evenings import host_does
from tests.web.helpers import PATIENCE_S, eventually, get, state_where, with_session
from tests.web.party import phone, screen, state_of


@pytest.fixture
def claims(mocker):
    return mocker.patch("tenzi_pi.web.access.party.Claims", return_value=Claims()).return_value


@pytest.fixture
def box(open_box, claims):
    return open_box(table={"phones": True}, seat=[{}, {}])


def on_loop(box, job):
    done = Future()
    box.loop.call(lambda: done.set_result(job()))
    return done.result(PATIENCE_S)


def answer(box, headers=None, **hello):
    """The answer to a phone that asks once, and has gone again."""

    async def ask(session):
        session.headers.update(headers or {})
        async with phone(session, box, **hello) as socket:
            return socket.answer

    before = state_of(box).party.phones
    said = with_session(ask)
    eventually(lambda: state_of(box).party.phones.keys() <= before.keys())
    return said


async def ask_again(socket, box, **hello):
    await socket.send_json({"code": state_of(box).invitation.code, **hello})
    return await socket.receive_json()


async def dismissal(socket):
    return await state_where(socket, lambda message: "refused" in message)


def test_any_address_of_one_part_gets_the_page_and_a_last_slash_is_dropped(box):
    for path in ("B", "bcdfg%20", "AEIOU1", "x" * 600, "%7B%ff"):
        assert "phone.js" in get(box.url + path).text
    assert "host.js" in get(box.url + "BCDFGHJK").text
    moved = [get(box.url + path).getheader("Location") for path in ("bcdfg/", "%5Cb.example/")]
    assert (moved, get(box.url + "a/b").status) == (["../bcdfg", "../%5Cb.example"], 404)


def test_a_code_is_answered_before_any_name_and_every_wrong_one_counts(box):
    host_does(box, Add(("Ann",)))
    assert answer(box, code=state_of(box).invitation.host_code.lower())["step"] == "host"
    wrong = [answer(box, code="A" * length) for length in range(WRONG_CODES)]
    assert {(one["step"], one["again"], "names" in one) for one in wrong} == {
        ("code", False, False)
    }
    assert answer(box)["refused"].startswith("Too many wrong codes")


def test_the_list_has_those_with_no_phone_and_a_closed_party_takes_only_them(box):
    for command in (Add(("Ann", "Bo", "Cy", "Di")), Remove(2), Forget("Cy"), SetClosed(True)):
        host_does(box, command)
    assert "token" in answer(box, person=4)
    listing = answer(box)
    assert (listing["names"], listing["closed"]) == ([[1, "Ann"]], True)
    assert "closed to newcomers" in answer(box, name="Eve")["refused"]
    assert [answer(box, person=one)["step"] for one in (2, 3, 99)] == ["wait", "name", "name"]


def test_a_bad_name_gets_its_reason_and_another_try(box):
    async def try_names(session):
        async with phone(session, box) as ann:
            names = ("", " ", "\u200b", "x" * 21, "🎲" * 21, "Ann")
            return [await ask_again(ann, box, name=name) for name in names]

    *bad, good = with_session(try_names)
    assert {one["refused"] for one in bad} == {"A name has 1 to 20 ordinary characters."}
    assert "token" in good


@pytest.mark.parametrize("mend", [BringBack(1), Undo()], ids=str)
def test_a_removed_guest_waits_at_no_cost_to_the_loop_and_gets_back_in(box, mocker, mend):
    async def wait(session):
        async with phone(session, box, name="Eve") as eve:
            host_does(box, Remove(1))
            said = [await dismissal(eve)]
        async with phone(session, box, **eve.answer) as again:
            jobs = mocker.spy(box.loop, "call")
            said += [again.answer, await ask_again(again, box, **eve.answer)]
            assert jobs.call_count == 0
            host_does(box, mend)
            assert await ask_again(again, box, **eve.answer) == eve.answer
        return {(one["step"], "taken you out" in one["refused"]) for one in said}

    assert with_session(wait) == {("wait", True)}


def test_a_token_that_the_party_does_not_know_leads_back_to_the_names(box):
    tokens = [answer(box, name=name)["token"] for name in ("Ann", "Bo")]
    host_does(box, FreeName(1))
    host_does(box, Forget("Bo"))
    for token in (*tokens, "1-OLDER"):
        said = answer(box, token=token)
        assert (said["step"], said["names"]) == ("name", [[1, "Ann"]])


def test_the_last_partys_phone_makes_no_guess_and_is_back_if_the_new_party_is_undone(box):
    async def wait(session):
        async with phone(session, box, code="", **ann) as socket:
            said = [await ask_again(socket, box, code="", **ann) for _ in range(WRONG_CODES)]
            assert {(one["step"], "new party" in one["refused"]) for one in said} == {
                ("code", True)
            }
            host_does(box, Undo())
            return await ask_again(socket, box, code="", **ann)

    ann = answer(box, name="Ann")
    host_does(box, NewParty())
    assert (with_session(wait), answer(box)["step"]) == (ann, "name")


def test_a_phone_takes_its_owner_from_a_wired_seat_only_when_they_ask(box):
    ann = answer(box, name="Ann")
    host_does(box, SeatPerson(1, 2))
    said = answer(box, **ann)
    assert (said["step"], said["again"], state_of(box).party.seated) == ("resume", False, {2: 1})
    assert answer(box, insists=True, **ann) == ann


def test_a_phone_that_was_away_takes_over_its_call_to_a_heat_unless_that_is_answered(box):
    ann, _ = (answer(box, name=name) for name in ("Ann", "Bo"))
    host_does(box, StartTournament(2, 1))
    assert answer(box, **ann) == ann
    (seat,) = (seat for seat, person in state_of(box).party.called.items() if person == 1)
    on_loop(box, lambda: state_of(box).apply(Join(seat)))
    assert answer(box, **ann)["step"] == "resume"


def test_a_full_table_says_so_and_lets_a_phone_in_when_a_seat_is_free(box):
    async def fill(session):
        async with AsyncExitStack() as stack:
            arriving = (phone(session, box, name=f"Guest {n}") for n in range(33))
            *seated, last = [await stack.enter_async_context(one) for one in arriving]
            await seated[0].close()
            eventually(lambda: len(state_of(box).party.phones) == 31)
            return last.answer, await ask_again(last, box, name="Guest 32")

    full, later = with_session(fill)
    assert (full["refused"], full["step"]) == ("All 32 seats are taken.", "wait")
    assert "token" in later


def test_lost_storage_is_no_bar_from_the_same_address_unless_a_proxy_hides_it(box):
    first = answer(box, name="Ann")
    assert "token" in answer(box, name="ann")
    assert (len(state_of(box).party.people), answer(box, **first)["step"]) == (1, "name")
    proxied = {"X-Forwarded-For": "192.168.1.9"}
    assert answer(box, proxied, name="Ann")["step"] == "doubt"
    assert "token" in answer(box, proxied, name="Bo")
    assert answer(box, proxied, name="Bo")["step"] == "doubt"


def test_a_name_in_doubt_waits_for_the_host_and_then_keeps_its_seat_in_mid_round(box, claims):
    def unanswered():
        return on_loop(box, lambda: claims.unanswered(monotonic_ns()))

    async def claim(session):
        async with phone(session, box, name="Ann") as old, phone(session, box) as new:
            host_does(box, SetLevel(1, "sharp"))
            plan = plan_round(Rules(), [9], 0, {})
            on_loop(box, lambda: box.daemon.table.skip_to_go(plan, monotonic_ns()))
            async with phone(session, box, name="ann") as doubted:
                assert (doubted.answer["step"], doubted.answer["person"]) == ("doubt", 1)
            assert unanswered() == []

            asking = {"person": 1, "claims": True}
            assert ((await ask_again(new, box, **asking))["step"], unanswered()) == ("wait", [1])
            on_loop(box, lambda: claims.refuse(1))
            assert "somebody else" in (await ask_again(new, box, **asking))["refused"]
            await ask_again(new, box, **asking)
            host_does(box, FreeName(1))
            assert "token" in await ask_again(new, box, **asking)
            assert ((await dismissal(old))["step"], unanswered()) == ("name", [])
            return await screen(new)

    shown = with_session(claim)
    assert (shown["seat"], shown["level"], "hand" in shown["frames"][0]) == (9, "sharp", True)


def test_a_name_that_the_host_has_set_is_not_offered_for_change_or_changed(box):
    async def rename(session):
        async with phone(session, box, name="Rude") as guest:
            assert (await screen(guest))["why_no_rename"] == ""
            host_does(box, Rename(1, "Ann"))
            told = await screen(guest, lambda shown: shown["name"] == "Ann")
            await guest.send_json({"name": "Rude"})
            tried = await state_where(guest, lambda message: "problem" in message)
            return {told["why_no_rename"], tried["problem"]}

    assert with_session(rename) == {"The host has set your name. Ask them to change it."}
