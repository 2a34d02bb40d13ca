"""What the server refuses, and what it outlasts."""

import asyncio
import socket
from contextlib import ExitStack, suppress
from urllib.parse import urlsplit

import aiohttp
import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer as LocalServer

from tenzi_pi.config.schema import load_config
from tenzi_pi.web import feed, serving
from tests.web.helpers import PATIENCE_S, close_code, eventually, get, state_where, with_session

ROLL = {"at": 1, "seat": 1, "button": "roll", "down": True}
STALLED_UPGRADE = (
    b"GET /live HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
    b"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: MDEyMzQ1Njc4OWFiY2RlZg==\r\n\r\n"
)


def connect(box):
    return socket.create_connection(("127.0.0.1", urlsplit(box.url).port), PATIENCE_S)


def test_the_scoreboard_is_off_and_on_loopback_unless_told():
    where = load_config(None).scoreboard
    assert (where.enabled, where.host) == (False, "127.0.0.1")


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:8710", 200),
        ("127.0.0.1:9000", 200),
        ("[::1]:8710", 200),
        (socket.gethostname(), 200),
        ("Games.Example.:8710", 200),
        ("other.example", 403),
        ("localhost.other.example", 403),
        ("192.0.2.1", 403),
        ("[", 403),
        ("", 403),
    ],
)
def test_it_answers_only_to_its_own_names(open_box, host, status):
    assert get(open_box(names=("games.example",)).url, Host=host).status == status


@pytest.mark.parametrize("origin", ["http://other.example", "null", "http://127.0.0.1:1"])
def test_another_origin_gets_no_data_and_no_buttons(open_table, origin):
    box = open_table()
    assert get(box.url + "rounds", Origin=origin).status == 403

    async def visit(session):
        for path in ("live", "table"):
            with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
                await session.ws_connect(box.url + path, origin=origin)

    with_session(visit)


def test_another_site_may_link_to_it_but_not_embed_it(open_box):
    url = open_box().url
    assert get(url, Sec_Fetch_Site="cross-site", Sec_Fetch_Mode="no-cors").status == 403
    linked = get(url, Sec_Fetch_Site="cross-site", Sec_Fetch_Mode="navigate")
    assert linked.status == 200
    assert "frame-ancestors 'none'" in linked.headers["Content-Security-Policy"]


def test_a_real_box_takes_no_presses(open_box):
    box = open_box()
    assert get(box.url + "table").status == 404
    assert get(box.url + "rounds", "POST").status == 405

    async def visit(session):
        live = await session.ws_connect(box.url + "live")
        await live.send_json(ROLL)
        return await close_code(live)

    assert with_session(visit) == aiohttp.WSCloseCode.POLICY_VIOLATION
    assert box.factory.pin(box.config.seats[1].roll).state
    assert box.daemon.table.state.party.joined == set()


@pytest.mark.parametrize("path", ["static/../server.py", "static/%2e%2e/server.py", "static/"])
def test_only_its_own_pages_are_served(open_box, path):
    assert get(open_box().url + path).status == 404


@pytest.mark.parametrize(
    ("message", "code"),
    [("not JSON", 1008), ('{"at": 1' + " " * feed.MAX_MESSAGE_BYTES + "}", 1009)],
    ids=["malformed", "too big"],
)
def test_a_bad_message_ends_that_connection_and_lets_its_buttons_go(open_table, message, code):
    box = open_table()

    async def visit(session):
        table = await session.ws_connect(box.url + "table")
        await table.send_json(ROLL)
        await state_where(table, lambda state: state["people"] == [1])
        await table.send_str(message)
        return await close_code(table)

    assert with_session(visit) == code
    eventually(lambda: not box.buttons.holders[1, "roll"])


def test_one_browser_too_many_is_turned_away_until_another_leaves(open_box):
    url = open_box().url + "live"

    async def visit(session):
        sockets = [await session.ws_connect(url) for _ in range(feed.MAX_FOLLOWERS)]
        with pytest.raises(aiohttp.WSServerHandshakeError, match="503"):
            await session.ws_connect(url)
        await sockets[0].close()
        return await (await session.ws_connect(url)).receive_json()

    assert with_session(visit)["phase"] == "lobby"


def test_idle_connections_make_room_for_new_ones(open_box, monkeypatch):
    monkeypatch.setattr(serving, "MAX_CONNECTIONS", 4)
    box = open_box()
    with ExitStack() as stack:
        idle = []
        for _ in range(6):
            idle.append(stack.enter_context(connect(box)))
            assert get(box.url).status == 200
        idle[0].settimeout(serving.IDLE_S / 2)  # so that it was evicted, and did not time out
        with suppress(ConnectionResetError):
            assert idle[0].recv(1) == b""


def test_a_malformed_request_is_refused_and_not_logged(open_box, caplog):
    with connect(open_box()) as connection:
        connection.sendall(b"GET / NOT-HTTP\r\n\r\n")
        assert b" 400 " in connection.recv(100)
    assert caplog.records == []


def test_a_stalled_browser_holds_up_nobody_queues_nothing_and_is_dropped(monkeypatch):
    size, count = 100_000, 200  # far more than the kernel's buffers take
    state = [0, "x" * size]
    stream = feed.Feed(lambda: state, period_s=0)

    async def visit(session):
        app = web.Application()
        app.router.add_get("/live", stream.serve)
        async with LocalServer(app) as local:
            with socket.create_connection((local.host, local.port)) as stalled:
                stalled.sendall(STALLED_UPGRADE)
                while not stream.followers:
                    await asyncio.sleep(0)
                (transport,) = stream.followers
                live = await session.ws_connect(local.make_url("/live"))
                for number in range(1, count):
                    state[0] = number
                    stream.changed()
                    await state_where(live, lambda seen: seen[0] == state[0])
                assert 0 < transport.get_write_buffer_size() < 5 * size

            monkeypatch.setattr(feed, "HEARTBEAT_S", 0.05)
            await live.close()
            with socket.create_connection((local.host, local.port)) as vanished:
                vanished.sendall(STALLED_UPGRADE)
                while set(stream.followers) <= {transport}:
                    await asyncio.sleep(0)
                while stream.followers:
                    state[0] += 1
                    stream.changed()
                    await asyncio.sleep(0)

    with_session(visit)
