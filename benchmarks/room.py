"""From a place that the daemon announces to a subscriber on loopback, in another process."""

import multiprocessing
import os
import shutil
import socket
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from itertools import count
from pathlib import Path
from queue import SimpleQueue
from typing import Any
from urllib.request import urlopen

from msgspec.structs import replace
from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion

from benchmarks.figures import percentile_ms, table
from benchmarks.realtime import SlowWire
from tenzi_pi.config.mqtt import MqttConfig
from tenzi_pi.config.schema import ScoreboardConfig, standard_config
from tenzi_pi.game.mix import plan_round
from tenzi_pi.game.rules import Rules
from tenzi_pi.outputs.mqtt import Publisher
from tenzi_pi.runtime.live import LiveBox
from tenzi_pi.table.events import Event, Place
from tenzi_pi.table.playing import Playing
from tenzi_pi.table.table import Table
from tenzi_pi.units import MS, SECOND
from tenzi_pi.virtual.panels import EmulatedPanel
from tenzi_pi.virtual.pins import mock_factory
from tenzi_pi.web.launcher import Launcher

SEATS = (1, 2, 3, 4)
APART = 60 * MS  # a little over the judging window, so that each place is announced by itself
TARGET_MS = 20


def _follow_http(url: str, arrivals: Any) -> None:
    for line in urlopen(url + "events"):
        if line.startswith((b": listening", b'data: {"event":"place"')):
            arrivals.put(time.monotonic_ns())


def _follow_mqtt(port: int, arrivals: Any) -> None:
    def note(_client: Any, _data: Any, message: Any) -> None:
        if message.topic.endswith(("/status", "/place")):
            arrivals.put(time.monotonic_ns())

    client = Client(CallbackAPIVersion.VERSION2)
    client.on_message = note
    client.connect("127.0.0.1", port)
    client.subscribe("tenzi/#")
    client.loop_forever()


@contextmanager
def _mosquitto() -> Iterator[int]:
    """With no config it listens on loopback alone, and with its default settings."""
    program = shutil.which("mosquitto", path=f"{os.environ['PATH']}:/usr/sbin")
    if program is None:
        raise SystemExit("This benchmark needs Mosquitto: run `sudo apt install mosquitto`.")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with subprocess.Popen([program, "-p", str(port)], stderr=subprocess.PIPE) as broker:
        try:
            assert broker.stderr and any(b" running" in line for line in broker.stderr)
            yield port
        finally:
            broker.kill()


def _play(box: LiveBox, rounds: int) -> None:
    """Every first throw is a Tenzi, and the seats call it one after another."""
    seeds, goes = count(), SimpleQueue[int]()

    def begin_a_round(table: Table, now: int) -> None:
        if isinstance(table.phase, Playing):
            return
        if (seed := next(seeds)) >= rounds:
            box.loop.stop()
            return
        plan = plan_round(Rules(settle_ms=50), SEATS, seed, dict.fromkeys(SEATS, (6,) * 10))
        table.skip_to_go(plan, now)
        goes.put(now)
        box.loop.wake()

    def call() -> None:
        assert box.factory
        for go in (goes.get() for _ in range(rounds)):
            for seat in SEATS:
                for down, at in ((True, go + seat * APART), (False, go + seat * APART + 30 * MS)):
                    time.sleep(max(0, at - time.monotonic_ns()) / SECOND)
                    box.factory.pin(box.config.seats[seat].tenzi).edge(time.monotonic_ns(), down)

    box.daemon.watchers.append(begin_a_round)
    threading.Thread(target=call, daemon=True).start()
    box.run()


def measure(quick: bool) -> dict[str, Any]:
    config = replace(standard_config(4), scoreboard=ScoreboardConfig(enabled=True, port=0))
    wire = SlowWire(0x70, [(s.panel, EmulatedPanel()) for s in config.seats.values() if s.panel])
    context, announced = multiprocessing.get_context("spawn"), []

    def stamp(event: Event) -> None:
        if isinstance(event, Place):
            announced.append(time.monotonic_ns())

    with (
        _mosquitto() as port,
        tempfile.TemporaryDirectory() as state_dir,
        LiveBox(config, mock_factory(), lambda _: wire, Path(state_dir)) as box,
        closing(Publisher(MqttConfig(host="127.0.0.1", port=port))) as publisher,
    ):
        box.daemon.listeners.insert(0, stamp)
        server = Launcher(box).open()
        assert server
        url = server.url
        ways = {"`/events`": partial(_follow_http, url), "MQTT": partial(_follow_mqtt, port)}
        box.daemon.listeners.append(publisher.hear)
        arrivals = {way: context.Queue() for way in ways}
        for way, follow in ways.items():
            follower = context.Process(target=follow, args=(arrivals[way],))
            follower.start()
            box.callback(follower.kill)
            arrivals[way].get(timeout=30)  # the stream's first line, or the box's "online"
        _play(box, 10 if quick else 80)
        return {way: [arrivals[way].get(timeout=5) - at for at in announced] for way in ways}


def report(figures: dict[str, Any]) -> str:
    rows = [
        [way, len(delays), *(f"{percentile_ms(delays, s):.2f} ms" for s in (0.5, 0.99, 1))]
        for way, delays in figures.items()
    ]
    headings = ["From an announced place to a subscriber", "Places", "Median"]
    return table([*headings, f"p99 (target {TARGET_MS} ms)", "Worst"], rows)
