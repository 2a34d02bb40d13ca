"""Publishes the table's events to an MQTT broker, at once or not at all."""

import logging
import socket
import sys
import threading
from collections import deque
from time import monotonic
from typing import Any

from msgspec import json
from paho.mqtt.reasoncodes import ReasonCode

from tenzi_pi.config.mqtt import MqttConfig
from tenzi_pi.outputs.broker import explain, new_client
from tenzi_pi.table.events import Event, PublicEvent

log = logging.getLogger(__name__)

FRESH_S = 2.0  # an older event is dropped
KEEPALIVE_S = 15
MAX_RETRY_S = 10
GOODBYE_S = 1.0
MAX_WAITING = 256


class Publisher:
    """A listener that publishes events. `hear` runs on the game loop, and a thread does the rest.

    A broker that has stalled still takes bytes, and would pass a win on when it woke. So an event
    waits here until the broker has answered a question, and is dropped if that took too long.
    """

    def __init__(self, mqtt: MqttConfig) -> None:
        self._mqtt, self._status = mqtt, f"{mqtt.topic}/status"
        self._waiting: deque[tuple[float, PublicEvent]] = deque(maxlen=MAX_WAITING)
        self._answered, self._gone = threading.Event(), threading.Event()
        self._greeting: ReasonCode | None = None  # the broker's, on this connection
        self._complaints: set[str] = set()
        self._closing = False
        # With a steady id, a new connection ends the old one before that can say "offline".
        self._client = client = new_client(mqtt, _box_id(mqtt))
        client.on_socket_open = _tune
        client.on_connect = self._connected
        client.on_connect_fail = lambda *_: self._complain(sys.exception())
        client.on_disconnect = self._disconnected
        client.on_unsubscribe = self._send_waiting
        client.will_set(self._status, "offline", retain=True)
        client.reconnect_delay_set(max_delay=MAX_RETRY_S)
        client.connect_async(mqtt.host, mqtt.port, KEEPALIVE_S)
        client.loop_start()

    def hear(self, event: Event) -> None:
        if isinstance(event, PublicEvent) and self._client.is_connected():
            self._waiting.append((monotonic(), event))
            self._ask()

    def close(self) -> None:
        """Say "offline" and disconnect. The thread may be stuck in a look-up, so is not joined."""
        self._closing = True
        if connected := self._client.is_connected():
            self._answered.clear()
            self._ask()
            self._answered.wait(GOODBYE_S)
            self._client.publish(self._status, "offline", retain=True)
        self._client.disconnect()
        if connected:
            self._gone.wait(GOODBYE_S)

    def _ask(self) -> None:
        """Ask the broker for an answer. Only an unsubscribe always gets one and changes nothing."""
        self._client.unsubscribe(self._status)

    def _send_waiting(self, *_: object) -> None:
        while self._waiting:
            heard_at, event = self._waiting.popleft()
            if monotonic() - heard_at <= FRESH_S:
                topic = f"{self._mqtt.topic}/event/{event.__struct_config__.tag}"
                self._client.publish(topic, json.encode(event))
        self._answered.set()

    def _connected(self, _client: Any, _data: Any, _flags: Any, reason: ReasonCode, _: Any) -> None:
        self._greeting = reason
        if reason.is_failure:
            return
        log.info("connected to the MQTT broker")
        self._complaints.clear()
        self._gone.clear()
        self._waiting.clear()
        if self._mqtt.discovery:
            topic = f"{self._mqtt.discovery}/event/{_box_id(self._mqtt)}/config"
            self._client.publish(topic, json.encode(_entity(self._mqtt)), retain=True)
        self._client.publish(self._status, "online", retain=True)

    def _disconnected(self, *_: object) -> None:
        greeting, self._greeting = self._greeting, None
        if greeting is None or greeting.is_failure:
            self._complain(greeting)
        elif not self._closing:
            log.warning("lost the MQTT broker. The game goes on, and the box keeps trying")
        self._gone.set()

    def _complain(self, failure: BaseException | ReasonCode | None) -> None:
        why = explain(self._mqtt, failure)
        if why not in self._complaints and not self._closing:
            self._complaints.add(why)
            log.warning("no MQTT broker: %s. The game goes on, and the box keeps trying", why)


def _box_id(mqtt: MqttConfig) -> str:
    return f"tenzi-pi-{mqtt.topic.replace('/', '-')}"


def _entity(mqtt: MqttConfig) -> dict[str, Any]:
    """Describe the box as a Home Assistant event entity, which wants the name in `event_type`."""
    name = "Tenzi" if mqtt.topic == "tenzi" else f"Tenzi ({mqtt.topic})"
    return {
        "name": None,  # so it takes the device's
        "unique_id": _box_id(mqtt),
        "device": {"identifiers": [_box_id(mqtt)], "name": name, "model": "tenzi-pi"},
        "icon": "mdi:dice-multiple",
        "availability_topic": f"{mqtt.topic}/status",
        "state_topic": f"{mqtt.topic}/event/+",
        "event_types": [kind.__struct_config__.tag for kind in PublicEvent.__subclasses__()],
        "value_template": "{{ dict(value_json, event_type=value_json.event) | to_json }}",
    }


def _tune(_client: Any, _data: Any, connection: Any) -> None:
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    if sys.platform == "linux":
        # Otherwise the kernel would go on resending a win until the Wi-Fi came back.
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, int(FRESH_S * 1000))
