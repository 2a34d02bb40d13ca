"""Whose names a request may see, when it does not come from this machine."""

import json
import sqlite3
from contextlib import closing, suppress

import aiohttp
import pytest

from tenzi_pi.errors import BoxError
from tenzi_pi.party.commands import Add, Remove, Rename
from tenzi_pi.party.contests import NewParty
from tenzi_pi.party.forgetting import Forget
from tenzi_pi.storage.history import History
from tenzi_pi.table.commands import Undo
from tenzi_pi.web.access.codes import WRONG_CODES
from tenzi_pi.web.access.origin import is_loopback
from tests.web.evenings import CY, host_does, red_wins, two_parties
from tests.web.helpers import AFAR, CLOSE_ROUND, eventually, get, record, state_where, with_session

PATHS = ("access", "live", "events", "rounds", "rounds/3", "rounds/3.toml", "invitation")


@pytest.fixture
def box(open_box, tmp_path):
    two_parties(tmp_path)
    return open_box(table={"phones": True})


def ask(box, path, code="", method="GET"):
    return get(f"{box.url}{path}{'&' if '?' in path else '?'}code={code}", method, **AFAR)


def listed(box, code):
    return [past["round"] for past in json.loads(ask(box, "rounds", code).text)["rounds"]]


def test_no_code_shows_nothing_and_only_a_wrong_one_uses_up_a_guess(box):
    code = box.state.invitation.code
    for path in PATHS:
        for headers in ({}, {"Accept": "text/event-stream"}):
            refused = get(box.url + path, **AFAR, **headers)
            assert (refused.status, "party's code" in refused.text) == (403, True)
    assert ask(box, "rounds/3.toml", method="HEAD").status == 403
    assert ask(box, "access", code).status == 204
    for path in (PATHS * 2)[:WRONG_CODES]:
        assert ask(box, path, "BBBBBBBB").status == 403
    assert "Too many" in ask(box, "rounds", code).text
    assert get(box.url + "rounds").status == 200


def test_the_partys_code_shows_that_party_and_the_hosts_the_past(box, tmp_path):
    _, code, host_code, _ = box.state.invitation
    with closing(sqlite3.connect(tmp_path / "history.sqlite3")) as db, db:
        db.execute("UPDATE rounds SET result = '{' WHERE number = 1")
    assert listed(box, host_code) == [4, 3, 2]
    page = json.loads((answer := ask(box, "rounds", code)).text)
    assert (page["oldest"], page["more"], page["damaged"]) == (3, False, [])
    assert "Ann" not in answer.text
    assert ask(box, "rounds?before=3", code).text == ask(box, "rounds?before=1", code).text
    for ending in ("", ".toml"):
        assert "Ann" in ask(box, f"rounds/2{ending}", host_code).text
        assert "Cy" in ask(box, f"rounds/3{ending}", code).text
        for number in (2, 1, 9):
            answer = ask(box, f"rounds/{number}{ending}", code)
            assert (answer.status, answer.text) == (404, f"History has no round {number}.")
    invitation = ask(box, "invitation", host_code).text
    assert (code in invitation, host_code in invitation) == (True, False)


def test_an_address_that_is_not_loopback_needs_the_code(box):
    invitation = box.state.invitation
    if is_loopback(invitation.address.rpartition(":")[0]):
        pytest.skip("this machine is on no network")
    asked = ("rounds/3", f"rounds/3?code={invitation.code}", f"rounds/2?code={invitation.code}")
    assert [get(invitation.url(path)).status for path in asked] == [403, 200, 404]


def test_rounds_of_no_party_go_with_the_party_that_was_on(open_box, tmp_path):
    record(tmp_path, CLOSE_ROUND)
    box = open_box(table={"phones": True})
    first = box.state.invitation.code
    red_wins(box)
    assert eventually(lambda: listed(box, first)) == [2]
    host_does(box, NewParty())
    assert (ask(box, "rounds", first).status, listed(box, box.state.invitation.code)) == (403, [])
    host_does(box, Undo())
    assert listed(box, first) == [2]


@pytest.mark.parametrize(
    ("phones", "where", "status"),
    [
        (False, {}, 200),
        (True, {"host": "0.0.0.0"}, 200),
        (True, {"host": "0.0.0.0", "enabled": False}, 403),
    ],
)
def test_only_the_config_or_phones_being_off_waives_the_code(open_box, phones, where, status):
    assert ask(open_box(where=where, table={"phones": phones}), "rounds").status == status


def test_a_stream_ends_with_its_codes_party_whichever_way_that_goes(box):
    async def follow(session, code, command):
        options = {"params": {"code": code}, "headers": AFAR}
        own = await session.ws_connect(box.url + "live")
        live = await session.ws_connect(box.url + "live", **options)
        events = await session.get(box.url + "events", **options)
        options["headers"] = AFAR | {"Accept": "text/event-stream"}
        plain = await session.get(box.url + "live", **options)
        before = (await live.receive_json())["party_number"]
        host_does(box, command)
        await state_where(own, lambda state: state["party_number"] != before)
        heard = [message.data async for message in live]
        for stream in (events, plain):
            with suppress(aiohttp.ClientPayloadError):
                async for line in stream.content:
                    heard += line.decode().split("data: {")[1:]
        assert all(f'"party_number":{before}' in one for one in heard)

    with_session(lambda session: follow(session, box.state.invitation.code, NewParty()))
    with_session(lambda session: follow(session, box.state.invitation.host_code, Undo()))


def test_a_name_leaves_history_at_once_though_the_disk_takes_nothing(box, mocker):
    def answers():
        return [get(box.url + path).text for path in ("rounds", "rounds/3", "rounds/3.toml")]

    assert all("Cy" in text for text in answers())
    mocker.patch.object(History, "add", side_effect=BoxError("the disk is full"))
    for command, name in (Rename(CY, "Di"), "Di"), (Remove(CY), "Someone 2"):
        host_does(box, command)
        assert all(name in text and "Cy" not in text for text in answers())
    host_does(box, Forget("Ann"))
    assert set(answers()) == {"A name is being erased from past rounds."}
    mocker.stopall()
    host_does(box, Add(("Eve",)))
    assert "Ann" not in eventually(lambda: "Someone 1" in (page := answers()[0]) and page)
