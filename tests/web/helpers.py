"""Boxes that run in real time on a thread, and plain clients for them."""

import asyncio
import json
import threading
import time
from contextlib import contextmanager
from http.client import HTTPConnection
from urllib.parse import urlsplit

import aiohttp

from tenzi_pi.party.state import Party
from tenzi_pi.storage.history import History, PartyRounds
from tenzi_pi.storage.recorder import Recorder
from tenzi_pi.storage.roundfile import parse_round
from tenzi_pi.storage.rounds import to_entry
from tenzi_pi.table.settings import Settings
from tenzi_pi.virtual.simulation import replay_round
from tenzi_pi.web.access.permits import Permit
from tenzi_pi.web.scoreboard.history import HistoryRoutes
from tenzi_pi.web.scoreboard.names import RoomHistory

PATIENCE_S = 30
AFAR = {"X-Forwarded-For": "192.168.1.9"}  # with this, a request is not from this machine

# Red calls too soon, then loses to Blue by 0.4 ms. Green never finishes.
CLOSE_ROUND = """
seats = 3
events = [
  { at = 0.1, seat = 1, button = "tenzi" },
  { at = 1.0, seat = 1, button = "roll" },
  { at = 1.2, seat = 2, button = "roll" },
  { at = 2.0, seat = 2, button = "tenzi" },
  { at = 2.0004, seat = 1, button = "tenzi" },
]
[dice]
1 = [3, 3, 3, 3, 3, 3, 3, 3, 3, 1,  3]
2 = [5, 5, 5, 5, 5, 5, 5, 5, 2, 4,  5, 5]
"""


def record(state_dir, *round_files):
    rows = [to_entry(replay_round(parse_round(text)).recorded) for text in round_files]
    History(state_dir).add(rows)


def history_routes(state_dir, in_round):
    """The routes for past rounds with no box behind them, open to everybody."""
    history = RoomHistory(Recorder(state_dir, Settings()), Party())
    return HistoryRoutes(history, str, in_round, lambda _: Permit(PartyRounds(1, 1)))


@contextmanager
def looping(box):
    with box:
        thread = threading.Thread(target=box.loop.run, args=(box.daemon,))
        thread.start()
        try:
            yield box
        finally:
            box.loop.stop()
            thread.join()


def eventually(condition):
    gives_up_at = time.monotonic() + PATIENCE_S
    while not (found := condition()):
        assert time.monotonic() < gives_up_at, "it never happened"
        time.sleep(0.005)
    return found


def get(url, method="GET", **headers):
    """The response, with its body as `text`."""
    parts = urlsplit(url)
    connection = HTTPConnection(parts.netloc, timeout=PATIENCE_S)
    try:
        named = {name.replace("_", "-"): value for name, value in headers.items()}
        connection.request(method, url.removeprefix(f"http://{parts.netloc}"), headers=named)
        response = connection.getresponse()
        response.text = response.read().decode()
        return response
    finally:
        connection.close()


def get_json(url):
    response = get(url)
    assert response.status == 200, response.text
    return json.loads(response.text)


def with_session(visit):
    """Runs `visit(session)` to its end."""

    async def run():
        async with asyncio.timeout(PATIENCE_S), aiohttp.ClientSession() as session:
            return await visit(session)

    return asyncio.run(run())


async def state_where(socket, wanted):
    while not wanted(state := await socket.receive_json()):
        pass
    return state


async def close_code(socket):
    async for _ in socket:
        pass
    return socket.close_code
