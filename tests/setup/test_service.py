"""What `tenzi-pi run` does as the service, on the real loop."""

import signal
import threading

import pytest

from tenzi_pi.runtime import paths
from tenzi_pi.storage.good_config import last_good
from tenzi_pi.virtual.pins import mock_factory
from tests.setup.bench import Bench

NO_PARTS = "[box]\npiezo = false\n[[seat]]\npanel = false\n"


@pytest.fixture
def bench(tmp_path, mocker, monkeypatch):
    """A bench whose systemd stops the service as soon as it has fed the watchdog."""
    bench = Bench(tmp_path)
    bench.told = []

    def notify(message):
        bench.told.append(message)
        if message == "WATCHDOG=1":
            signal.raise_signal(signal.SIGTERM)

    mocker.patch("tenzi_pi.runtime.systemd.notify", notify)
    mocker.patch("tenzi_pi.setup.service._this_machine", return_value=bench.machine)
    mocker.patch("tenzi_pi.runtime.pi.open_factory", return_value=mock_factory())
    mocker.patch("sys.setswitchinterval")
    monkeypatch.setattr(paths, "FIND_PARTS", tmp_path / "find-parts")
    monkeypatch.setenv("NOTIFY_SOCKET", str(tmp_path / "systemd"))
    monkeypatch.setenv("WATCHDOG_USEC", "10000000")
    return bench


@pytest.mark.parametrize(
    ("file", "logged"), [("find-parts", "looking for parts"), ("etc/config.toml", "is broken")]
)
def test_the_service_stays_up_until_it_is_stopped(bench, tenzi_pi, file, logged):
    bench.put(file, "name = nonsense!\n")
    status, _, errors = tenzi_pi("run", "--state-dir", bench.state)
    assert (status, logged in errors, "nonsense" in errors) == (0, True, False), errors
    assert bench.told == ["READY=1", "WATCHDOG=1", "STOPPING=1"]


def test_a_terminal_neither_finds_parts_nor_stays_up(bench, tenzi_pi, monkeypatch):
    monkeypatch.delenv("NOTIFY_SOCKET")
    for file in ("find-parts", "etc/config.toml"):
        bench.put(file, "nonsense")
    status, _, errors = tenzi_pi("run", "--state-dir", bench.state)
    assert (status, "not valid TOML" in errors, bench.told) == (2, True, [])


def test_a_start_keeps_its_config_as_the_last_good_one(bench, tenzi_pi):
    bench.put(bench.config, NO_PARTS)
    assert tenzi_pi("run", "--state-dir", bench.state)[0] == 0
    for thread in threading.enumerate():
        if "_keep_good" in thread.name:
            thread.join()
    assert last_good(bench.state) == {"config.toml": NO_PARTS}
