"""A real Mosquitto on loopback, and a subscriber to it."""

import os
import shutil
import signal
import socket
import subprocess
from contextlib import contextmanager, suppress
from queue import SimpleQueue

from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion

from tests.web.helpers import PATIENCE_S, eventually

PROGRAM = shutil.which("mosquitto", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
USER, PASSWORD = "zoë", ' hunter2 "é" #$ '


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


def make_certificate(folder, name):
    """Self-signed, for localhost."""
    subprocess.run(
        f"openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 "
        f"-subj /CN={name} -addext subjectAltName=DNS:localhost "
        f"-keyout {name}.key -out {name}.pem".split(),
        cwd=folder,
        check=True,
        capture_output=True,
    )


class Mosquitto:
    """`port` is open to all. `tls_port` needs TLS, USER and PASSWORD."""

    def __init__(self, folder):
        with socket.create_server(("127.0.0.1", 0)) as held:  # so that the two ports differ
            self.folder, self.port, self.tls_port = folder, held.getsockname()[1], free_port()
        make_certificate(folder, "broker")
        add_user = ["mosquitto_passwd", "-c", "-b", folder / "users", USER, PASSWORD]
        subprocess.run(add_user, check=True)
        (folder / "mosquitto.conf").write_text(
            "user root\nper_listener_settings true\n"  # root would otherwise lose this folder
            f"listener {self.tls_port} 127.0.0.1\n"
            "password_file users\ncertfile broker.pem\nkeyfile broker.key\n"
            f"listener {self.port} 127.0.0.1\nallow_anonymous true\n"
        )
        self.start()

    def start(self):
        command = [PROGRAM, "-c", "mosquitto.conf"]
        self._process = subprocess.Popen(command, cwd=self.folder, stderr=subprocess.DEVNULL)
        eventually(self._listens)

    def stop(self):
        self._process.kill()
        self._process.wait()

    @contextmanager
    def frozen(self):
        self._process.send_signal(signal.SIGSTOP)
        os.waitpid(self._process.pid, os.WUNTRACED)
        yield
        self._process.send_signal(signal.SIGCONT)

    def _listens(self):
        with suppress(ConnectionError), socket.create_connection(("127.0.0.1", self.port)):
            return True


class Subscriber:
    def __init__(self, broker, topic):
        self._messages, subscribed = SimpleQueue(), SimpleQueue()
        self._client = client = Client(CallbackAPIVersion.VERSION2, reconnect_on_failure=False)
        client.on_message = lambda _client, _data, message: self._messages.put(message)
        client.on_subscribe = lambda *_: subscribed.put(True)
        client.connect("127.0.0.1", broker.port)
        client.subscribe(topic)
        client.loop_start()
        subscribed.get(timeout=PATIENCE_S)

    def next(self):
        return self._messages.get(timeout=PATIENCE_S)

    def close(self):
        self._client.disconnect()
