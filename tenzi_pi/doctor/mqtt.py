"""Checks the MQTT broker by logging in. It publishes nothing."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from time import monotonic

from paho.mqtt.reasoncodes import ReasonCode

from tenzi_pi.config.mqtt import MqttConfig, password_is_closed
from tenzi_pi.doctor.checks import RUN_THE_INSTALLER, Check, Pi
from tenzi_pi.errors import InputError
from tenzi_pi.outputs.broker import explain, new_client
from tenzi_pi.runtime.paths import SYSTEM_CONFIG

PATIENCE_S = 5


def check_mqtt(mqtt: MqttConfig, pi: Pi) -> Iterator[Check]:
    if _closed_to_the_service(mqtt, pi):
        text = f"MQTT: {mqtt.quote('password_file')}: the service may not read it"
        yield Check("FAIL", text, RUN_THE_INSTALLER)
    if password_is_closed(mqtt):
        text = "MQTT: you may not read the password, so the broker was not tried"
        yield Check("note", text, "run doctor with sudo")
    elif problem := _log_in(mqtt):
        text, _, fix = problem.rpartition("; ")
        yield Check("FAIL", f"MQTT: {text or fix}", text and fix)
    else:
        yield Check("ok", f"MQTT: the broker lets the box in, {'with' if mqtt.tls else 'no'} TLS")


def _log_in(mqtt: MqttConfig) -> str | None:
    """Log in to the broker, and return what went wrong, if anything did."""
    answers: list[ReasonCode] = []
    try:
        client = new_client(mqtt, "tenzi-pi.doctor")  # the box's own id would throw the box out
        client.on_connect = lambda _client, _data, _flags, reason, _: answers.append(reason)
        client.connect(mqtt.host, mqtt.port, keepalive=PATIENCE_S)
    except InputError as error:
        return str(error)
    except OSError as error:
        return explain(mqtt, error)
    gives_up_at = monotonic() + PATIENCE_S
    while not answers and client.socket() and monotonic() < gives_up_at:
        client.loop()
    client.disconnect()
    if not answers:
        return explain(mqtt, None)
    return explain(mqtt, answers[0]) if answers[0].is_failure else None


def _closed_to_the_service(mqtt: MqttConfig, pi: Pi) -> bool:
    """Whether the installed service may not read the password file, whoever is asking."""
    path = Path(mqtt.password_file or "")
    if path.parent == pi.root / SYSTEM_CONFIG.parent.relative_to("/"):
        with suppress(OSError, KeyError):
            return path.group() != "tenzi-pi" or not path.stat().st_mode & 0o040
    return False
