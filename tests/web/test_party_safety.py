"""Who may do what at a party, each from the wrong side."""

import json
from contextlib import AsyncExitStack, suppress
from time import monotonic_ns

import pytest

from tenzi_pi.config.class_list import MAX_BYTES
from tenzi_pi.web.access.codes import WRONG_CODES, Codes
from tests.web.helpers import close_code, eventually, get, state_where, with_session
from tests.web.party import hosts_url, order, phone, post, refusal, screen, state_of, tap


@pytest.fixture
def box(open_box):
    return open_box(table={"phones": True}, seat=[{}, {}])


def names(box):
    return [person.name for person in state_of(box).party.people.values()]


def test_with_phones_off_no_route_takes_a_press_or_an_order(open_box):
    url = open_box().url
    paths = ("phone", "table", "invitation", "BCDFG", "BCDFGHJK", "BCDFGHJK/party")
    assert {get(url + path).status for path in paths} == {404}
    assert {post(url + path, {})[0] for path in ("BCDFGHJK/party", "BCDFGHJK/people")} == {404}


def test_the_menu_switches_the_routes_on_and_off(open_box):
    box = open_box()

    def status():
        with suppress(OSError):  # while the server is replaced
            return get(box.url + "BCDFG").status

    for phones, wanted in ((True, 200), (False, 404)):
        box.loop.call(lambda phones=phones: state_of(box).choose({"phones": phones}))
        assert eventually(lambda wanted=wanted: status() == wanted)


def test_a_watcher_is_told_no_code(box):
    async def watch(session):
        async with session.ws_connect(box.url + "live") as socket:
            return await socket.receive_str()

    seen, invitation = with_session(watch), state_of(box).invitation
    assert invitation.code not in seen
    assert invitation.host_code not in seen + get(box.url + "invitation").text
    from_afar = {"X_Forwarded_For": "192.168.1.9"}
    asked = ("", "?code=AAAAA", f"?code={invitation.code}")
    statuses = [get(f"{box.url}invitation{query}", **from_afar).status for query in asked]
    assert statuses == [403, 403, 200]


def test_wrong_codes_get_no_seat_and_soon_no_more_tries_but_a_seated_phone_comes_back(box):
    async def guess(session):
        async with phone(session, box, name="Ann") as ann:
            hellos = [{"code": "AAAAA", "token": "1-AAAA"}] * WRONG_CODES + [{}, ann.answer]
        answers = []
        for hello in hellos:
            async with phone(session, box, name="Eve", **hello) as socket:
                answers.append(socket.answer.get("refused", "seated"))
        return answers

    *wrong, right, known = with_session(guess)
    assert set(wrong) == {"That is not this party's code. Scan the code again."}
    assert (right.startswith("Too many wrong codes"), known, names(box)) == (
        True,
        "seated",
        ["Ann"],
    )


def test_a_guests_code_opens_none_of_the_hosts_routes(box):
    url = f"{box.url}{state_of(box).invitation.code}BCD"
    assert {get(f"{url}/{path}").status for path in ("party", "results.csv")} == {403}
    assert post(f"{url}/party", {"do": "NewParty"})[0] == post(f"{url}/people", b"Eve")[0] == 403
    assert (state_of(box).party.number, names(box)) == (1, [])


@pytest.mark.parametrize(
    "message",
    [
        {"button": "menu"},
        {"button": "roll", "seat": 1},
        {"head_start": 9},
        {"do": "NewParty"},
        {"name": "x" * 600},
    ],
    ids=["the menu", "another seat", "a head start", "an order", "too long"],
)
def test_a_guest_who_asks_for_more_is_cut_off(box, message):
    async def ask(session):
        async with phone(session, box, name="Eve") as socket:
            await socket.send_json({"at": monotonic_ns() / 1e6, **message})
            await close_code(socket)

    with_session(ask)
    eventually(lambda: state_of(box).away == {9})
    assert (state_of(box).joined, names(box), state_of(box).person(9).head_start) == (
        set(),
        ["Eve"],
        0,
    )


def test_a_guest_sets_only_their_own_name_and_level(box):
    async def change(session):
        async with phone(session, box, name="Ann"), phone(session, box, name="Bo") as bo:
            problems = []
            for message in ({"name": "ANN"}, {"name": "\x1b[2J"}, {"name": "Cy", "level": "sharp"}):
                await bo.send_json(message)
                problems.append((await state_where(bo, lambda m: "problem" in m))["problem"])
            return problems

    taken, strange, fine = with_session(change)
    assert ("is taken" in taken, "ordinary characters" in strange, fine) == (True, True, "")
    people = state_of(box).party.people.values()
    assert [(one.name, one.level) for one in people] == [("Ann", None), ("Cy", "sharp")]


@pytest.mark.parametrize("setting", ["Power off", "Phones", "Self-test"])
def test_the_host_cannot_reach_the_boxs_own_settings(box, setting):
    assert {
        order(box, "Choose", group=g, setting=setting, label="Off")[0] for g in ("Box", "Party")
    } == {409}


def test_a_removed_guest_stays_out_and_a_new_party_has_new_codes(box):
    async def remove(session):
        async with phone(session, box, name="Eve") as eve, phone(session, box, name="Bo") as bo:
            order(box, "Edit", person=1, present=False)
            said = [await refusal(eve)]
            async with phone(session, box, **eve.answer) as again:
                said.append(again.answer["refused"])
            order(box, "NewParty")
            return [*said, await refusal(bo)]

    old_host, old_code = hosts_url(box), state_of(box).invitation.code
    assert with_session(remove) == ["You are no longer in this party."] * 3
    assert (get(old_host + "/party").status, state_of(box).invitation.code == old_code) == (
        403,
        False,
    )


def test_codes_outlast_a_restart_in_a_file_that_only_the_box_reads(tmp_path):
    assert Codes(tmp_path).host(1) == Codes(tmp_path).host(1) != Codes(None).host(1)
    assert (tmp_path / "party.key").stat().st_mode & 0o777 == 0o600


def test_there_are_32_seats(box):
    async def fill(session):
        async with AsyncExitStack() as stack:
            arriving = (phone(session, box, name=f"Guest {n}") for n in range(31))
            return [(await stack.enter_async_context(one)).answer for one in arriving]

    *seated, last = with_session(fill)
    assert (all("token" in one for one in seated), last) == (
        True,
        {"refused": "All 32 seats are taken."},
    )


def test_a_flooding_phone_is_cut_off_and_the_others_play_on(box):
    async def flood(session):
        async with phone(session, box, name="Ann") as ann, phone(session, box, name="Eve") as eve:
            with suppress(ConnectionError):
                for _ in range(2000):
                    await tap(eve, "roll")
            await close_code(eve)
            eventually(lambda: state_of(box).away)
            await tap(ann, "tenzi")
            return await screen(ann, lambda shown: shown["in_round"])

    assert (with_session(flood)["name"], list(box.daemon.table.phase.playing)) == ("Ann", [9])


@pytest.mark.parametrize(
    ("path", "body", "status", "words"),
    [
        ("people", b"Ann\n" * (MAX_BYTES // 4 + 1), 413, "more than the limit"),
        ("people", b"\n\n", 400, "cannot be used"),
        ("party", b"[" * 50_000, 400, "cannot be done"),
        ("party", {"do": "Start", "at_once": 33, "heats_each": 1}, 400, "at_once"),
        ("party", {"do": "Start", "at_once": 2, "heats_each": 1}, 409, "two people or more"),
        ("party", {"do": "Edit", "person": 7, "name": "Al"}, 409, "not in this party"),
        ("party", {"do": "Again", "heat": 1}, 409, "has not been played"),
    ],
    ids=range(7),
)
def test_a_bad_upload_or_order_is_explained_and_changes_nothing(box, path, body, status, words):
    answer = post(f"{hosts_url(box)}/{path}", body)
    assert (answer[0], words in answer[1], names(box)) == (status, True, [])


def test_a_list_that_is_sent_twice_adds_nobody_twice(box):
    for _ in range(2):
        _, answer = post(hosts_url(box) + "/people", "Ann\nZoë".encode("utf-16"))
    assert (names(box), "Already here: Ann, Zoë" in json.loads(answer)["notes"][1]) == (
        ["Ann", "Zoë"],
        True,
    )
