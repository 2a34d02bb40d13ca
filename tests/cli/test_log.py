"""No name reaches the log or a bug report, whatever goes wrong."""

import asyncio
import logging
import sqlite3
import threading
from contextlib import closing
from functools import partial

import msgspec
import pytest

from tenzi_pi.bugs import BugLog
from tenzi_pi.cli.common import logging_to_stderr
from tenzi_pi.storage.history import History
from tenzi_pi.storage.recorder import Recorder
from tenzi_pi.table.settings import Settings, Speed

NAME = "Quentin"
log = logging.getLogger("tenzi_pi.test")


def look_up(name):
    try:
        return {}[name]
    except KeyError as error:
        raise ValueError(f"{name} is not here") from error


def in_a_listener():
    try:
        look_up(NAME)
    except ValueError as error:
        BugLog().note(partial(look_up, NAME), error)


def in_a_thread():
    thread = threading.Thread(target=look_up, args=[NAME])
    thread.start()
    thread.join()


def in_the_web_servers_loop():
    with closing(asyncio.new_event_loop()) as loop:
        loop.call_soon(look_up, NAME)
        loop.call_soon(loop.stop)
        loop.run_forever()


def in_a_finalizer():
    type("Doomed", (), {"__del__": lambda _: look_up(NAME)})()


@pytest.mark.parametrize(
    "bug", [in_a_listener, in_a_thread, in_the_web_servers_loop, in_a_finalizer]
)
def test_a_bug_is_logged_by_its_place_and_type_alone(bug, capsys, caplog):
    with logging_to_stderr():
        bug()
    caplog.clear()
    logged = capsys.readouterr().err
    assert NAME not in logged
    assert all(part in logged for part in ("ERROR: ", "in look_up", "\nKeyError\n", "\nValueError"))


def test_so_is_a_bug_that_stops_the_game_loop(capsys):
    with pytest.raises(SystemExit, match="1"), logging_to_stderr():
        look_up(NAME)
    logged = capsys.readouterr().err
    assert (NAME in logged, "in look_up" in logged) == (False, True)


def test_an_error_keeps_its_words_and_its_file_but_not_the_data_that_it_quotes(capsys):
    with pytest.raises(msgspec.ValidationError) as refused:
        msgspec.convert(f'O\'Neil "{NAME}"', Speed)
    with logging_to_stderr():
        log.warning("%s; %s", refused.value, OSError(28, "Full", "/a/file"))
    assert (
        capsys.readouterr().err == "WARNING: Invalid enum value ...; [Errno 28] Full: '/a/file'\n"
    )


def test_a_name_that_has_strayed_into_the_historys_schema_is_not_logged(tmp_path, capsys):
    (history := History(tmp_path)).add([])
    with closing(sqlite3.connect(history.path)) as db, db:
        db.execute("PRAGMA writable_schema = ON")
        db.execute("INSERT INTO sqlite_master VALUES ('table', ?1, ?1, 0, ?1)", [NAME])
    with logging_to_stderr():
        Recorder(tmp_path, Settings()).party()
    logged = capsys.readouterr().err
    assert (NAME in logged, "malformed database schema" in logged) == (False, True)


@pytest.mark.parametrize("command", [["run"], ["doctor", "--report"]], ids=" ".join)
@pytest.mark.parametrize(
    ("config", "kept"),
    [
        (f'[[seat]]\nname = "{NAME}"\n' * 2, "seat 2: name = ...: seat 1 has it too"),
        (f'[[seat]]\nnmae = "{NAME}"', 'did you mean "name"?'),
        (f'[[seat]]\nname = "{NAME * 20}"', "seat 1: name = ..."),
        (f"[[seat]]\nname = {NAME}", "line 2"),
    ],
    ids=["twice", "misspelt", "long", "unquoted"],
)
def test_a_configs_error_has_no_name_in_the_journal_or_beside_a_report(
    tenzi_pi, tmp_path, monkeypatch, mocker, command, config, kept
):
    mocker.patch("tenzi_pi.setup.service.serve")
    monkeypatch.setenv("NOTIFY_SOCKET", str(tmp_path / "systemd"))
    (tmp_path / "box.toml").write_text(config)
    status, output, errors = tenzi_pi(*command, "--config", tmp_path / "box.toml")
    assert status == (0 if command == ["run"] else 2)  # the service stays up until it is stopped
    assert (NAME in output + errors, kept in errors) == (False, True), errors
