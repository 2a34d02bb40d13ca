"""`GET /events`."""

import json
import socket
import subprocess
import sys
from contextlib import ExitStack
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import Request, urlopen

import pytest

from tenzi_pi.table.events import PublicEvent, RoundOver
from tenzi_pi.web import events, serving
from tenzi_pi.web.table.box import BrowserBox, browser_config
from tests.outputs.events import place, play_a_match
from tests.test_docs import block, read
from tests.web.helpers import PATIENCE_S, eventually, get


@pytest.fixture
def box():
    with BrowserBox(browser_config(0), None) as box:
        box.url = box.serve() + "events"
        box.stream = box._server._stream
        assert box.stream.hear in box.daemon.listeners
        yield box


@pytest.fixture
def follow(box):
    with ExitStack() as stack:

        def start(**headers):
            response = urlopen(Request(box.url, headers=headers), timeout=PATIENCE_S)
            assert response.headers.get_content_type() == "text/event-stream"
            assert next_block(stack.enter_context(response)) == [": listening"]
            return response

        yield start


def next_block(response):
    return list(iter(lambda: response.readline().decode().rstrip("\n"), ""))


def next_event(response):
    name, data = next_block(response)
    event = json.loads(data.removeprefix("data: "))
    assert name == f"event: {event['event']}"
    return event


def test_every_follower_gets_a_match_as_the_harness_tells_it(box, follow):
    followers = follow(), follow()
    events = play_a_match(box.stream.hear)
    for follower in followers:
        assert [next_event(follower) for _ in events] == events


def test_a_latecomer_gets_no_old_win(box, follow):
    early = follow()
    box.stream.hear(place(1))
    next_event(early)
    late = follow(**{"Last-Event-ID": "0"})
    box.stream.hear(place(2))
    assert next_event(late)["place"] == 2


def test_what_is_told_as_the_box_stops_still_arrives(box, follow):
    follower = follow()
    for number in (1, 2, 3):
        box.stream.hear(place(number))
    box.close()
    assert [next_event(follower)["place"] for _ in range(3)] == [1, 2, 3]


def test_a_quiet_stream_is_kept_alive(follow, monkeypatch):
    monkeypatch.setattr(events, "HEARTBEAT_S", 0.001)
    assert next_block(follow()) == [": still here"]


def test_a_stalled_follower_is_cut_off_and_the_others_miss_nothing(box, follow, monkeypatch):
    monkeypatch.setattr(events, "MAX_BEHIND", 2)
    _stalled, reader = follow(), follow()
    for _ in range(200):
        box.stream.hear(RoundOver("x" * 100_000, (), {}, 1, "Classic"))
        assert next_event(reader)["event"] == "round_over"
        if len(box.stream.followers) == 1:
            return
    pytest.fail("20 MB were kept for a follower that reads nothing")


def test_a_crowd_is_turned_away_until_somebody_leaves(box, follow, monkeypatch):
    monkeypatch.setattr(events, "MAX_FOLLOWERS", 1)
    first = follow()
    with pytest.raises(HTTPError, match="503"):
        follow()
    first.close()
    eventually(lambda: not box.stream.followers)
    follow()


def test_idle_connections_do_not_push_a_follower_out(box, follow, monkeypatch):
    monkeypatch.setattr(serving, "MAX_CONNECTIONS", 2)
    follower = follow()
    with socket.create_connection(("127.0.0.1", urlsplit(box.url).port)):
        assert get(box.url.removesuffix("events")).status == 200
        assert get(box.url.removesuffix("events")).status == 200
    box.stream.hear(place(1))
    assert next_event(follower)["place"] == 1


def test_another_site_may_not_follow(box):
    assert get(box.url, Origin="http://other.example").status == 403


def test_the_manuals_example_prints_each_event(box):
    script = block("docs/events.md", "python").replace("http://127.0.0.1:8710/events", box.url)
    with subprocess.Popen([sys.executable, "-uc", script], stdout=subprocess.PIPE) as example:
        try:
            eventually(lambda: box.stream.followers)
            box.stream.hear(place(1))
            assert example.stdout.readline().startswith(b"{'event': 'place', 'place': 1,")
        finally:
            example.kill()


def test_the_manual_names_every_event_and_field():
    rows = {row.split("`")[1]: row for row in read("docs/events.md").split("\n") if "| `" in row}
    for kind in PublicEvent.__subclasses__():
        row = rows[kind.__struct_config__.tag]
        assert [field for field in kind.__struct_fields__ if f"`{field}`" not in row] == []
