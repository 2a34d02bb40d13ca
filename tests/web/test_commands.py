"""`play`, and the scoreboard under `run`."""

import socket
import subprocess
import sys
from signal import SIGINT, SIGTERM

import pytest

from tenzi_pi.runtime.live import LiveBox
from tenzi_pi.storage.history import History
from tenzi_pi.virtual.pins import mock_factory
from tenzi_pi.virtual.wires import emulate
from tests.web.helpers import eventually, get, state_where, with_session

WITHOUT_LINUX = """
import sys
sys.modules.update(dict.fromkeys(["gpiod", "smbus2", "fcntl", "termios", "lgpio"]))
from tenzi_pi.cli import main
main()
"""
RIGGED_FOR_RED = """
from tenzi_pi.cli import main
from tenzi_pi.game.plan import Plan
from tenzi_pi.table import countdown
countdown.COUNT_FROM = 1
MIXED = [1, 2, 3, 4, 5] * 2
Plan.throw = lambda _, seat, drawn, count: [6] * count if seat == 1 else MIXED[:count]
main()
"""
RUN_AND_LIST_IMPORTS = """
import sys
from tenzi_pi.cli import tenzi_pi
from tenzi_pi.runtime import live, pi
from tenzi_pi.virtual.pins import mock_factory
pi.open_pi = lambda config, _: live.LiveBox(config, mock_factory(), None, None)
live.LiveBox.run = lambda _: print("aiohttp" in sys.modules)
tenzi_pi()
"""


@pytest.fixture
def busy_port():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        yield taken.getsockname()[1]


@pytest.fixture
def run(tenzi_pi, mocker, tmp_path):
    """`run` with this `[scoreboard]`, on mock pins, calling `during` in place of the game."""

    def open_mock_pi(config, state_dir):
        return LiveBox(config, mock_factory(), emulate(config)[1].__getitem__, state_dir)

    def run_with(scoreboard, during=None):
        mocker.patch("tenzi_pi.runtime.pi.open_pi", open_mock_pi)
        game = mocker.patch.object(LiveBox, "run", side_effect=during)
        (tmp_path / "box.toml").write_text(f"[scoreboard]\nenabled = true\n{scoreboard}")
        status, _, errors = tenzi_pi("run", "--config", tmp_path / "box.toml")
        assert (status, game.call_count) == (0, 1)
        return errors

    return run_with


def test_play_needs_nothing_of_linux_and_seats_one_person_with_three_bots(tmp_path):
    flags = ["--port", "0", "--no-browser", "--state-dir", tmp_path]
    command = [sys.executable, "-c", WITHOUT_LINUX, "play", *flags]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as play:
        try:
            url = play.stdout.readline().decode().split()[-1]

            async def visit(session):
                table = await session.ws_connect(url + "table")
                await table.send_json({"at": 0, "seat": 1, "button": "roll", "down": True})
                state = await state_where(table, lambda state: state["people"])
                play.terminate()  # with a browser still there
                return state

            assert url.startswith("http://127.0.0.1:")
            assert [lane["seat"] for lane in with_session(visit)["lanes"] if lane["bot"]] == [
                2,
                3,
                4,
            ]
            assert b"Traceback" not in play.communicate(timeout=30)[1]
            assert play.returncode == 0
        finally:
            play.kill()


def test_play_opens_the_browser_at_the_table(tenzi_pi, mocker):
    browser, pages = mocker.patch("webbrowser.open"), []

    def game():
        pages.append(get(eventually(lambda: browser.call_args).args[0]).text)

    mocker.patch.object(LiveBox, "run", side_effect=game)
    assert tenzi_pi("play", "--port", 0)[0] == 0
    assert "table.js" in pages[0]


def test_play_explains_a_busy_port(tenzi_pi, busy_port):
    status, _, errors = tenzi_pi("play", "--port", busy_port, "--no-browser")
    assert status == 1
    assert f"port {busy_port} is in use" in errors
    assert "--port" in errors


def test_run_serves_the_scoreboard_when_it_is_on(run):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    url, pages = f"http://127.0.0.1:{port}/", []
    assert url in run(f"port = {port}", lambda: pages.append(get(url).text))
    assert "scoreboard.js" in pages[0]


def test_run_plays_on_when_the_port_is_busy(run, busy_port):
    assert f"no scoreboard: port {busy_port} is in use" in run(f"port = {busy_port}")


def test_run_plays_on_when_the_host_is_no_address(run):
    assert "scoreboard.host must be an address of this machine" in run(f'host = "{"é" * 70}"')


def test_run_does_not_load_the_web_server_when_the_scoreboard_is_off(tmp_path):
    (tmp_path / "box.toml").write_text("[[seat]]\npanel = false")
    command = [sys.executable, "-c", RUN_AND_LIST_IMPORTS, "run", "--config", tmp_path / "box.toml"]
    assert subprocess.check_output(command, text=True) == "False\n"


@pytest.mark.parametrize("signal", [SIGINT, SIGTERM])
def test_stopping_play_after_a_win_keeps_the_round_and_says_so(tmp_path, signal):
    flags = ["--port", "0", "--no-browser", "--state-dir", tmp_path]
    command = [sys.executable, "-c", RIGGED_FOR_RED, "play", *flags]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as play:
        try:
            url = play.stdout.readline().decode().split()[-1]

            async def visit(session):
                table = await session.ws_connect(url + "table")

                async def tap(button, until):
                    for down in (True, False):
                        await table.send_json({"at": 0, "seat": 1, "button": button, "down": down})
                    return await state_where(table, until)

                await tap("roll", lambda state: state["people"])
                await tap("tenzi", lambda state: len(state["lanes"][0]["kept"]) == 10)
                return await tap("tenzi", lambda state: state["lanes"][0]["place"])

            assert with_session(visit)["phase"] == "round"
            play.send_signal(signal)
            assert b"round over, with 1. seat 1" in play.communicate(timeout=30)[1]
        finally:
            play.kill()
    (past,) = History(tmp_path).rounds()
    assert [seat.place for seat in past.seats] == [1, None, None, None]
