import os
from contextlib import ExitStack, closing

import pytest

from tests.outputs.mosquitto import PASSWORD, PROGRAM, USER, Mosquitto, Subscriber


@pytest.fixture
def broker(tmp_path):
    if PROGRAM is None:
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("no Mosquitto: run `sudo apt install mosquitto`")
    broker = Mosquitto(tmp_path)
    yield broker
    broker.stop()


@pytest.fixture
def subscribe(broker):
    with ExitStack() as stack:
        yield lambda topic: stack.enter_context(closing(Subscriber(broker, topic)))


@pytest.fixture
def login(broker, tmp_path):
    """The `[mqtt]` keys for the broker's guarded port, with their files in `tmp_path`."""
    (tmp_path / "mqtt-password").touch(0o600)
    (tmp_path / "mqtt-password").write_text(PASSWORD + "\n", encoding="utf-8")
    keys = {"host": "localhost", "port": broker.tls_port, "user": USER}
    return keys | {"tls": True, "ca_file": "broker.pem"}
