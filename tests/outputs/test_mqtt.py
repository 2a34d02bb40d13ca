"""The publisher, `run` and `doctor`, against a real Mosquitto."""

import json
import os
import socket
import subprocess
import sys
from contextlib import ExitStack, closing

import pytest

from tenzi_pi.config.mqtt import read_mqtt
from tenzi_pi.outputs import mqtt
from tenzi_pi.outputs.mqtt import Publisher
from tests.outputs.events import AWKWARD_NAME, place, play_a_match, write_box
from tests.outputs.mosquitto import USER, free_port, make_certificate
from tests.web.helpers import PATIENCE_S, eventually

ON_MOCK_PINS = """
from tenzi_pi.cli import main
from tenzi_pi.runtime import live, pi
from tenzi_pi.virtual.wires import emulate
from tenzi_pi.virtual.pins import mock_factory
pi.open_pi = lambda config, _: live.LiveBox(config, mock_factory(), emulate(config)[1].get, None)
"""


@pytest.fixture
def publish(broker, subscribe, tmp_path):
    """Starts a publisher, and waits until it is online."""
    with ExitStack() as stack:

        def start(**keys):
            config = read_mqtt({"host": "127.0.0.1", "port": broker.port} | keys, tmp_path)
            status = subscribe(f"{config.topic}/status")
            publisher = stack.enter_context(closing(Publisher(config)))
            assert status.next().payload == b"online"
            return publisher

        yield start


@pytest.fixture
def run(tmp_path):
    with ExitStack() as stack:

        def start(keys, script=""):
            command = [sys.executable, "-c", f"{ON_MOCK_PINS}{script}\nmain()", "run"]
            command += ["--config", write_box(tmp_path, keys) if keys else os.devnull]
            output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
            box = stack.enter_context(subprocess.Popen(command, **output))
            stack.callback(box.kill)
            return box

        yield start


def test_a_match_arrives_as_the_harness_tells_it_with_a_login_over_tls(publish, subscribe, login):
    room = subscribe("games/tenzi/event/#")
    events = play_a_match(publish(**login, topic="games/tenzi").hear)
    assert events[0]["players"][0]["name"] == AWKWARD_NAME
    for event in events:
        message = room.next()
        assert message.topic == f"games/tenzi/event/{event['event']}"
        assert json.loads(message.payload) == event


@pytest.mark.parametrize("discovery", ["homeassistant", False])
def test_a_latecomer_finds_the_box_but_no_old_win(publish, subscribe, discovery):
    publisher, early = publish(discovery=discovery), subscribe("tenzi/event/#")
    publisher.hear(place(1))
    early.next()
    late, kept = subscribe("#"), {}
    publisher.hear(place(2))
    while (message := late.next()).retain:
        kept[message.topic] = message.payload
    assert kept.pop("tenzi/status") == b"online"
    if discovery:
        entity = json.loads(kept.pop("homeassistant/event/tenzi-pi-tenzi/config"))
        kinds = ["go", "false_call", "place", "best", "star", "round_over", "champion"]
        assert entity["event_types"] == kinds
        assert entity["availability_topic"] == "tenzi/status"
        assert entity["state_topic"] == "tenzi/event/+"
    assert kept == {}


def test_a_stalled_broker_holds_up_no_round_and_gets_no_stale_win(
    broker, publish, subscribe, mocker
):
    clock = mocker.patch.object(mqtt, "monotonic", return_value=0)
    publisher, room = publish(), subscribe("tenzi/event/#")
    with broker.frozen():
        play_a_match(publisher.hear)
        clock.return_value += mqtt.FRESH_S + 0.1
        publisher.hear(place(7))
    assert json.loads(room.next().payload)["place"] == 7


def test_a_restarted_broker_gets_the_box_again_but_nothing_that_it_missed(
    broker, publish, subscribe, caplog
):
    publisher = publish()
    broker.stop()
    eventually(lambda: "lost the MQTT broker" in caplog.text)
    play_a_match(publisher.hear)
    broker.start()
    room = subscribe("#")
    assert {room.next().topic.rpartition("/")[2] for _ in range(2)} == {"config", "status"}
    publisher.hear(place(7))
    assert json.loads(room.next().payload)["place"] == 7


def test_each_reason_for_a_failure_is_logged_once(login, tmp_path, caplog, mocker):
    mocker.patch("paho.mqtt.client.Client._reconnect_wait")
    tries = mocker.spy(mqtt, "explain")
    keys = login | {"user": "quentin"}
    with closing(Publisher(read_mqtt(keys, tmp_path))):
        eventually(lambda: tries.call_count >= 3)
    assert ["refused the login" in message for message in caplog.messages] == [True]


@pytest.mark.parametrize("stop", ["terminate", "kill"])
def test_run_is_online_until_it_dies_or_has_sent_its_last_event(run, subscribe, login, stop):
    script = """
from tenzi_pi.table import events, table
table.Table.stop = lambda self, *_: self.state.outbox.append(events.Champion(()))"""
    room, box = subscribe("tenzi/#"), run(login, script)
    assert room.next().payload == b"online"
    assert any("ready" in line for line in box.stdout)
    getattr(box, stop)()
    if stop == "terminate":
        assert room.next().topic == "tenzi/event/champion"
    assert room.next().payload == b"offline"
    assert subscribe("tenzi/status").next().payload == b"offline"
    assert "WARNING" not in box.communicate(timeout=PATIENCE_S)[0]


@pytest.mark.parametrize(
    ("mode", "said"), [(0o600, "refused the login"), (0o644, "every user may read it")]
)
def test_run_plays_on_with_a_bad_password_and_does_not_log_it(run, login, tmp_path, mode, said):
    (tmp_path / "mqtt-password").write_text("hunter3")
    (tmp_path / "mqtt-password").chmod(mode)
    box, log = run(login), ""
    while not ("ready" in log and said in log):
        line = box.stdout.readline()
        assert line, log
        log += line
    box.terminate()
    assert "hunter" not in log + box.communicate(timeout=PATIENCE_S)[0]
    assert box.returncode == 0


@pytest.mark.parametrize("on", [False, True])
def test_with_no_table_there_is_no_library_and_no_thread(run, broker, on):
    script = """
import sys, threading
live.LiveBox.run = lambda _: print(*sys.modules, *(one.name for one in threading.enumerate()))"""
    box = run(on and {"host": "127.0.0.1", "port": broker.port}, script)
    loaded = box.communicate(timeout=PATIENCE_S)[0].split()
    assert "tenzi_pi.runtime.daemon" in loaded
    found = ["paho" in loaded, "ssl" in loaded, any("paho-mqtt" in name for name in loaded)]
    assert found == [on] * 3


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({}, "ok    MQTT: the broker lets the box in, with TLS"),
        ({"user": "quentin"}, "refused the login"),
        ({"password_file": "absent"}, "there is no such file"),
        ({"ca_file": "other.pem"}, "not trusted (self-signed certificate)"),
        ({"ca_file": False}, "not trusted (self-signed certificate)"),
        ({"ca_file": "mqtt-password"}, "holds no certificate"),
        ({"host": "127.0.0.1"}, "not trusted (IP address mismatch)"),
        ({"tls": False, "ca_file": False}, "there, without TLS"),
        ({"port": free_port}, "does not answer (Connection refused)"),
    ],
)
def test_doctor_tries_the_broker_and_its_report_names_nothing(
    tenzi_pi, login, tmp_path, change, said
):
    make_certificate(tmp_path, "other")
    change = {key: value() if callable(value) else value for key, value in change.items()}
    config = write_box(tmp_path, login | change)
    told = tenzi_pi("doctor", "--config", config)[1]
    report = tenzi_pi("doctor", "--report", "--config", config)[1]
    assert said in told
    assert said in report
    assert ("FAIL  MQTT" in told) == bool(change)
    assert "hunter" not in told
    private = ("hunter", USER, "quentin", "localhost", "127.0.0.1", tmp_path.name)
    assert [word for word in private if word in report] == []


def test_doctor_does_not_throw_the_running_box_out(tenzi_pi, publish, subscribe, login, tmp_path):
    publisher, room = publish(**login), subscribe("tenzi/#")
    assert "ok    MQTT" in tenzi_pi("doctor", "--config", write_box(tmp_path, login))[1]
    publisher.hear(place(1))
    assert [room.next().topic for _ in range(2)] == ["tenzi/status", "tenzi/event/place"]


def test_doctor_explains_a_name_that_is_not_found(tenzi_pi, tmp_path, mocker):
    mocker.patch("socket.getaddrinfo", side_effect=socket.gaierror)
    told = tenzi_pi("doctor", "--config", write_box(tmp_path, {"host": "localhost"}))[1]
    assert 'FAIL  MQTT: mqtt.host = "localhost": that name is not found' in told
