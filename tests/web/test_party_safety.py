"""Who may do what at a party, each from the wrong side."""

from contextlib import suppress
from time import monotonic_ns

import pytest

from tenzi_pi.config.class_list import MAX_BYTES
from tenzi_pi.web.access.codes import WRONG_CODES, Codes
from tenzi_pi.web.phone.guests import HELLOS
from tests.web.helpers import close_code, eventually, get, state_where, with_session
from tests.web.party import command, hosts_url, phone, post, screen, state_of, tap


@pytest.fixture
def box(open_box):
    return open_box(table={"phones": True}, seat=[{}, {}])


def names(box):
    return [person.name for person in state_of(box).party.people.values()]


def test_with_phones_off_no_route_takes_a_press_or_a_command(open_box):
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
    ids=["the menu", "another seat", "a head start", "a command", "too long"],
)
def test_a_guest_who_asks_for_more_is_cut_off(box, message):
    async def ask(session):
        async with phone(session, box, name="Eve") as socket:
            await socket.send_json({"at": monotonic_ns() / 1e6, **message})
            await close_code(socket)

    with_session(ask)
    eventually(lambda: not state_of(box).party.phones)
    party = state_of(box).party
    assert (party.joined, names(box), party.people[1].head_start) == (set(), ["Eve"], 0)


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


@pytest.mark.parametrize("setting", ["power_off", "phones", "sound", "Bots"])
def test_the_host_cannot_reach_the_boxs_own_settings_or_any_by_its_label(box, setting):
    answers = {command(box, "Choose", setting=setting, choice=one)[0] for one in ("false", "3")}
    assert (answers, command(box, "Choose", setting="bots", choice="3")[0]) == ({409}, 200)


@pytest.mark.parametrize("do", ["Join", "EndRound", "ConnectPhone", "FitSeats"])
def test_the_host_cannot_send_what_only_seats_and_the_table_may(box, do):
    assert command(box, do)[0] == 400


def test_the_server_outlives_phones_that_are_switched_off_while_called(box):
    async def switch_off(session):
        async with phone(session, box, name="Ann") as ann, phone(session, box, name="Bo"):
            assert command(box, "StartTournament", at_once=2, heats_each=1)[0] == 200
            assert list(state_of(box).party.called) == [9, 10]
            box.loop.call(lambda: state_of(box).choose({"phones": False}))
            await close_code(ann)

    def status(path):
        with suppress(OSError):  # while the server is replaced
            return get(box.url + path).status

    with_session(switch_off)
    assert eventually(lambda: (status("phone"), status("scoreboard")) == (404, 200))
    assert list(state_of(box).party.called) == [1, 2]


def test_a_new_party_has_new_codes(box):
    old_host, old_code = hosts_url(box), state_of(box).invitation.code
    command(box, "NewParty")
    assert get(old_host + "/party").status == 403
    assert state_of(box).invitation.code != old_code


def test_a_phone_that_asks_for_a_seat_too_often_is_cut_off(box):
    async def pester(session):
        async with phone(session, box) as eve:
            with suppress(ConnectionError):
                for _ in range(5 * HELLOS):
                    await eve.send_json({"code": state_of(box).invitation.code})
            return len([answer async for answer in eve])

    assert with_session(pester) < 2 * HELLOS


def test_codes_outlast_a_restart_in_a_file_that_only_the_box_reads(tmp_path):
    assert Codes(tmp_path).host(1) == Codes(tmp_path).host(1) != Codes(None).host(1)
    assert (tmp_path / "party.key").stat().st_mode & 0o777 == 0o600


def test_a_flooding_phone_is_cut_off_and_the_others_play_on(box):
    async def flood(session):
        async with phone(session, box, name="Ann") as ann, phone(session, box, name="Eve") as eve:
            with suppress(ConnectionError):
                for _ in range(2000):
                    await tap(eve, "roll")
            await close_code(eve)
            eventually(lambda: 10 not in state_of(box).party.phones)
            await tap(ann, "tenzi")
            return await screen(ann, lambda shown: shown["in_round"])

    assert (with_session(flood)["name"], list(state_of(box).party.playing)) == ("Ann", [9])


@pytest.mark.parametrize(
    ("path", "body", "status", "words"),
    [
        ("people", b"Ann\n" * (MAX_BYTES // 4 + 1), 413, "more than the limit"),
        ("people", b"\n\n", 400, "cannot be used"),
        ("party", b"[" * 50_000, 400, "cannot be done"),
        ("party", {"do": "StartTournament", "at_once": 33}, 409, "From 2 to 32"),
        ("party", {"do": "StartTournament", "at_once": 2}, 409, "two people or more"),
        ("party", {"do": "Rename", "person": 7, "name": "Al"}, 409, "not in this party"),
        ("party", {"do": "Strike", "round": 1}, 409, "no round 1"),
    ],
    ids=range(7),
)
def test_a_bad_upload_or_command_is_explained_and_changes_nothing(box, path, body, status, words):
    answer = post(f"{hosts_url(box)}/{path}", body)
    assert (answer[0], words in answer[1], names(box)) == (status, True, [])
