"""Any file but a sound backup is refused in words, and nothing at all changes."""

import os
import sqlite3
import struct
import zipfile
import zlib
from contextlib import closing
from types import SimpleNamespace

import pytest

from tenzi_pi.errors import InputError
from tenzi_pi.storage import backup, copying
from tenzi_pi.storage.backup import MAX_BACKUP_BYTES, stage_restore
from tests.helpers import only_in_ci
from tests.storage.backup.helpers import BACKUP, members, tree, zipped

FILES, WHOLE, HISTORY = members(BACKUP), BACKUP.read_bytes(), "history.sqlite3"


def with_file(name, content):
    return zipped(FILES | {name: content})


def with_sql(script):
    with closing(sqlite3.connect(":memory:")) as db:
        db.deserialize(FILES[HISTORY])
        db.executescript(script)
        return with_file(HISTORY, db.serialize())


def with_header(offset, value, content=b" " * 100_000):
    """An archive of one file, with a field of its entry in the zip's own list changed."""
    data = bytearray(zipped({"settings.json": content}))
    struct.pack_into("<I", data, data.rindex(b"PK\1\2") + offset, value)
    return data


BAD = {
    "empty": (lambda: b"", "not a tenzi-pi backup"),
    "a history": (lambda: FILES[HISTORY], "not a tenzi-pi backup"),
    "another zip": (lambda: WHOLE.replace(b"tenzi-pi-", b"somebody-"), "not a tenzi-pi backup"),
    "cut short": (lambda: WHOLE[:-1], "cut short"),
    "no files": (lambda: zipped({}), "it is empty"),
    "newer": (lambda: zipped({"new": ""}, {"format": 2, "files": 0}), "newer tenzi-pi"),
    "newer history": (lambda: with_sql("PRAGMA user_version = 99"), "newer tenzi-pi"),
    "newer settings": (lambda: with_file("settings.json", '{"version":2}'), "newer tenzi-pi"),
    "bad manifest": (lambda: zipped(FILES, {"format": "1"}), "damaged"),
    "a file missing": (lambda: zipped({}, {"files": [HISTORY]}), "is missing"),
    "a name twice": (lambda: zipped(FILES, twice=[HISTORY]), "two files of one name"),
    "many files": (lambda: zipped({f"{n:0999}": "" for n in range(300)}), "not a tenzi-pi"),
    "bzip2": (lambda: zipped(FILES, method=zipfile.ZIP_BZIP2), "not a tenzi-pi backup"),
    "encrypted": (lambda: with_header(8, 0x80001), "encrypted"),
    "wrong CRC": (lambda: with_header(16, 1), "Bad CRC"),
    "claims much": (lambda: with_header(24, MAX_BACKUP_BYTES + 1), "limit is 96 MiB"),
    "claims little": (lambda: with_header(24, 10), "Bad CRC"),
    "a key": (lambda: with_file("party.key", "k" * 32), "neither a config"),
    "a way up": (lambda: with_file("challenges/../../x.toml", ""), "neither a config"),
    "a long name": (lambda: with_file(f"challenges/{'é' * 200}.toml", ""), "too long"),
    "bad config": (lambda: with_file("config.toml", "seat = 1"), "config.toml: seat"),
    "not text": (lambda: with_file("config.toml", b"\xff"), "damaged"),
    "bad JSON": (lambda: with_file("buttons.json", '{"version":1}'), "buttons.json: "),
    "no database": (lambda: with_file(HISTORY, ""), "not tenzi-pi's"),
    "half a database": (lambda: with_file(HISTORY, FILES[HISTORY][:9000]), "malformed"),
    "a view": (lambda: with_sql("CREATE VIEW v AS SELECT 1"), "does not make"),
    "a column": (lambda: with_sql("ALTER TABLE people ADD more"), "not tenzi-pi's"),
    "a trigger": (
        lambda: with_sql("CREATE TRIGGER t INSERT ON rounds BEGIN DELETE FROM people; END"),
        "does not make",
    ),
    "a wrong index": (
        lambda: with_sql("""PRAGMA writable_schema = ON;
            UPDATE sqlite_master SET sql = replace(sql, '(number)', '(ended)')"""),
        "missing from index",
    ),
    "a vast round": (
        lambda: with_sql(f"UPDATE round_files SET text = x'{zlib.compress(bytes(10**5)).hex()}'"),
        "far larger",
    ),
}


@pytest.mark.parametrize("kind", BAD)
def test_a_bad_file_is_refused(kind, tmp_path, tenzi_pi, monkeypatch):
    monkeypatch.setattr(copying, "MAX_ROUND_FILE_BYTES", 10**5)
    make, words = BAD[kind]
    (file := tmp_path / "in.zip").write_bytes(make())
    status, _, said = tenzi_pi("restore", file)
    assert (status, [*tree(tmp_path)]) == (2, ["in.zip"])
    assert words in said


def test_a_vast_file_a_pipe_and_no_file_are_refused_unread(tmp_path, tenzi_pi):
    with (tmp_path / "vast").open("wb") as file:
        file.truncate(MAX_BACKUP_BYTES + 1)
    os.mkfifo(tmp_path / "pipe")
    for name, words in [("vast", "96 MiB"), ("pipe", "not a tenzi-pi"), ("none", "No such")]:
        status, _, said = tenzi_pi("restore", tmp_path / name)
        assert (status, words in said) == (2, True)


def test_a_full_disk_is_found_first(tmp_path, tenzi_pi, monkeypatch):
    def usage(folder):
        return SimpleNamespace(free=10**6 if folder == tmp_path else 10**9)

    monkeypatch.setattr(backup, "disk_usage", usage)
    status, _, said = tenzi_pi("restore", BACKUP)
    assert (status, "too little room" in said, tree(tmp_path)) == (1, True, {})


@only_in_ci
def test_a_changed_byte_is_refused_or_harmless(tmp_path):
    state, file = tmp_path / "state", tmp_path / "in.zip"
    expected = stage_restore(BACKUP, state), tree(state)
    for at in range(0, len(WHOLE), 7):
        file.write_bytes(WHOLE[:at] + bytes([WHOLE[at] ^ 1 << at % 8]) + WHOLE[at + 1 :])
        try:
            config = stage_restore(file, state)
        except InputError:
            config = expected[0]
        assert (config, tree(state)) == expected
