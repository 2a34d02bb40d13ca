"""A phone's session and a feed, over plain HTTP."""

import json
from contextlib import asynccontextmanager, suppress
from time import monotonic_ns

import aiohttp
import pytest

from tenzi_pi.game.mix import plan_round
from tenzi_pi.game.rules import Rules
from tenzi_pi.inputs.browser import BrowserSeat
from tenzi_pi.units import MS, SECOND
from tenzi_pi.web import carriers
from tenzi_pi.web.phone import guests
from tests.web.helpers import eventually, get, state_where, with_session
from tests.web.party import refusal, screen, state_of

EVENTS = {"Accept": "text/event-stream"}
PING = {"ping": 1}


@pytest.fixture
def box(open_box):
    return open_box(table={"phones": True}, seat=[{}, {}])


class Stream:
    def __init__(self, session, url, events):
        self._session, self._url, self._events = session, url, events

    async def read(self):
        return (await self._events.content.readuntil(b"\n\n")).partition(b"data: ")[2].strip()

    async def receive_json(self):
        return json.loads(await self.read())

    async def post(self, first, *messages, **headers):
        """The status."""
        query, body = {"key": self.key, "first": first}, "\n".join(map(json.dumps, messages))
        async with self._session.post(self._url, params=query, data=body, headers=headers) as done:
            return done.status

    async def ends(self):
        with suppress(aiohttp.ClientPayloadError):
            await self._events.read()


@asynccontextmanager
async def listening(session, url):
    async with session.get(url, headers=EVENTS) as events:
        stream = Stream(session, url, events)
        stream.key = (await stream.read()).decode()
        yield stream


@asynccontextmanager
async def seated(session, box, name):
    """A phone that has sent message 0, and has its seat."""
    async with listening(session, box.url + "phone") as stream:
        await stream.post(0, {"code": state_of(box).invitation.code, "name": name})
        await screen(stream)
        yield stream


def test_presses_count_once_and_in_order_though_posts_overtake_each_other(box, mocker):
    pressed, now = mocker.spy(BrowserSeat, "press"), monotonic_ns() // 10**6
    edges = [{"at": now + n, "button": "roll"} for n in range(3)]

    async def press(session):
        async with seated(session, box, "Ann") as ann:
            posts = [(1, *edges[:2]), (1, edges[0]), (2, *edges[1:]), (3, edges[2], PING)]
            statuses = {await ann.post(*post) for post in posts}
            await state_where(ann, lambda message: "pong" in message)
            return statuses

    assert with_session(press) == {204}
    assert [call.args[1] // 10**6 - now for call in pressed.call_args_list] == [0, 1, 2]


def test_a_screen_says_which_round_is_on_and_whether_that_holds_the_call(box):
    go = monotonic_ns() - SECOND

    def start():
        plan = plan_round(Rules(), [9], 0, {9: [3] * 10})
        box.daemon.table.skip_to_go(plan, go)

    async def call(session):
        async with seated(session, box, "Ann") as ann:
            box.loop.call(start)
            before = await screen(ann, lambda shown: shown["in_round"])
            await ann.post(1, {"at": monotonic_ns() / MS, "button": "tenzi"})
            after = await screen(ann, lambda shown: not shown["in_round"])
            return [(shown["go"], shown["called"]) for shown in (before, after)]

    assert with_session(call) == [(go / MS, False), (None, False)]


def test_a_seat_takes_the_code_and_a_post_takes_its_streams_key_and_origin(box):
    async def intrude(session):
        async with listening(session, box.url + "phone") as eve:
            key, eve.key = eve.key, "guess"
            statuses, eve.key = [await eve.post(0, {})], key
            statuses.append(await eve.post(0, {}, Origin="http://other.example"))
            statuses.append(await eve.post(0, {}, Host="other.example"))
            await eve.post(0, {"code": "AAAAA", "name": "Eve"})
            said = await refusal(eve)
            await eve.ends()
            return [*statuses, await eve.post(1, PING)], said

    statuses, said = with_session(intrude)
    assert (statuses, "not this party's code" in said) == ([410, 403, 403, 410], True)
    assert get(box.url + "phone", Origin="http://other.example", **EVENTS).status == 403


def test_a_phone_that_breaks_a_limit_is_cut_off(box, monkeypatch):
    monkeypatch.setattr(guests, "SILENT_S", 60)  # so that silence is not what ends it
    monkeypatch.setattr(guests, "MESSAGES_A_SECOND", 1)
    faults = {
        "a long message": (1, {"name": "x" * guests.MAX_MESSAGE_BYTES}),
        "a long post": (0, "x" * carriers.MAX_POST_BYTES, PING),
        "a flood": (1, *[PING] * 99),
        "a gap": (2, PING),
        "nothing new": (0, PING),
        "no number": ("", PING),
    }

    async def offend(session):
        for fault, post in faults.items():
            async with seated(session, box, fault) as eve:
                await eve.post(*post)
                await eve.ends()

    with_session(offend)
    eventually(lambda: not state_of(box).party.phones)


def test_a_silent_phone_is_cut_off(box, monkeypatch):
    monkeypatch.setattr(guests, "SILENT_S", 0.01)

    async def wait(session):
        async with listening(session, box.url + "phone") as stream:
            await stream.ends()
            return await stream.post(0, {})

    assert with_session(wait) == 410


def test_the_scoreboards_stream_takes_no_posts_and_the_tables_takes_presses(open_table):
    box = open_table()

    async def visit(session):
        url, roll = box.url, {"seat": 1, "button": "roll", "down": True}
        async with listening(session, url + "live") as live, listening(session, url + "table") as t:
            statuses = [await live.post(0, roll), await t.post(0, roll)]
            await state_where(live, lambda state: state["people"] == [1])
            return statuses

    assert with_session(visit) == [405, 204]
