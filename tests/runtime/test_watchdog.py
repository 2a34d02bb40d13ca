import shutil
import socket
from pathlib import Path
from types import SimpleNamespace

import pytest

from tenzi_pi.config.schema import standard_config
from tenzi_pi.runtime import systemd
from tenzi_pi.runtime.live import LiveBox
from tenzi_pi.runtime.loop import Loop
from tenzi_pi.units import NEVER

pytestmark = pytest.mark.skipif(not hasattr(socket, "AF_UNIX"), reason="systemd needs Unix")


def test_only_a_step_of_the_game_loop_feeds_the_watchdog(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)  # a socket's path must be short
    monkeypatch.setenv("NOTIFY_SOCKET", "notify")
    monkeypatch.setenv("WATCHDOG_USEC", "3")
    loop, heard = Loop(), []

    def step(now):
        try:
            heard.append(manager.recv(100, socket.MSG_DONTWAIT))
        except BlockingIOError:
            heard.append(None)
        if len(heard) == 3:
            loop.stop()
        return NEVER  # an idle table must still wake to feed it

    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager:
        manager.bind("notify")
        loop.run(SimpleNamespace(step=step, inputs=[]))
    loop.close()
    assert heard == [None, b"WATCHDOG=1", b"WATCHDOG=1"]


def test_only_a_start_that_must_migrate_asks_for_more_time(mocker, tmp_path):
    shutil.copy(Path(__file__).parents[1] / "stored/v2/history.sqlite3", tmp_path)
    notify = mocker.patch.object(systemd, "notify")
    for _ in range(2):
        LiveBox(standard_config(1), None, None, tmp_path).close()
    notify.assert_called_once_with("EXTEND_TIMEOUT_USEC=900000000")


def test_outside_a_unit_there_is_no_watchdog_and_no_power_off(monkeypatch):
    for name in ("WATCHDOG_USEC", "RUNTIME_DIRECTORY"):
        monkeypatch.delenv(name, raising=False)
    assert (systemd.watchdog_period(), systemd.power_off_request()) == (NEVER, None)
