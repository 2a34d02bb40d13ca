"""A damaged history loses only what cannot be read, and an old one is migrated whole."""

import json
import os
import random
import shutil
import signal
import sqlite3
import sys
from contextlib import closing
from itertools import count

import pytest

from tenzi_pi.storage import schema
from tenzi_pi.storage.history import History
from tests.storage.helpers import ENTRY, box, forks, numbers, win
from tests.storage.test_stored import V1, lines

STORED = lines("every-mode/history.jsonl")


def listed(state_dir):
    return [{"round": past.number, **past.result} for past in History(state_dir).rounds()]


@pytest.fixture(params=[1, 2], ids=["version 1", "version 2"])
def file(request, tmp_path):
    shutil.copy(V1 / "every-mode/history.sqlite3", tmp_path)
    if request.param == 2:
        History(tmp_path).add([])
    return tmp_path / "history.sqlite3"


@pytest.fixture(autouse=True)
def quick_disk(mocker):
    mocker.patch("os.fsync")


def overwrite(file, offset, data):
    with file.open("r+b") as opened:
        opened.seek(offset)
        opened.write(data)


@pytest.mark.parametrize(
    ("column", "old", "new"),
    [
        ("result", "{", "["),
        ("result", '"seat"', '"seas"'),
        ("result", '"seat": 1', '"seat": 7'),
        ("names", '"1"', '"x"'),
        ("ended", "T", "?x"),
    ],
)
def test_one_damaged_row_is_reported_and_the_rest_are_listed(file, tenzi_pi, column, old, new):
    with closing(sqlite3.connect(file)) as db, db:
        db.execute(
            f"UPDATE rounds SET {column} = replace({column}, ?, ?) WHERE number = 3", [old, new]
        )
    for _ in ("as it is", "once it has been written to"):
        status, output, errors = tenzi_pi("history", "--state-dir", file.parent, "--json")
        rounds = [json.loads(line)["round"] for line in output.splitlines()]
        assert (status, rounds) == (0, [past["round"] for past in STORED if past["round"] != 3])
        assert "round 3 is damaged" in errors
        assert "round 3 is damaged" in tenzi_pi("history", "--state-dir", file.parent)[2]
        History(file.parent).add([])


def test_a_changed_digit_in_a_result_is_noticed(tmp_path):
    History(tmp_path).add([ENTRY, ENTRY])
    file = tmp_path / "history.sqlite3"
    overwrite(file, file.read_bytes().index(b'"place": 2') + 9, b"1")
    assert len(numbers(tmp_path)) == 1


def test_no_byte_of_the_header_can_stop_saving_or_lose_a_round(file):
    whole = file.read_bytes()
    for offset in sorted(set(range(104)) - {62, 63}):  # those two would claim a newer version
        file.write_bytes(whole)
        overwrite(file, offset, bytes([whole[offset] ^ 0xFF]))
        assert History(file.parent).add([ENTRY]) == [len(STORED) + 1], offset
        assert listed(file.parent)[:-1] == STORED, offset
        for kept in [*file.parent.glob("*.sqlite3.*"), file.with_suffix(".last")]:
            kept.unlink()


def test_a_rescue_keeps_the_damaged_file_and_says_so(file, caplog):
    before = [History(file.parent).round_file(past["round"]) for past in STORED]
    overwrite(file, 0, bytes(4096))
    damaged = file.read_bytes()
    win(box(file.parent), 1)
    assert listed(file.parent)[:-1] == STORED
    assert [History(file.parent).round_file(past["round"]) for past in STORED] == before
    assert (file.parent / "history.sqlite3.damaged-1").read_bytes() == damaged
    assert f"{len(STORED)} rounds were rescued" in caplog.text


def test_a_ruined_page_costs_only_its_own_rounds_and_no_number_is_used_again(file):
    whole, chance = file.read_bytes(), random.Random(1)
    for page in range(len(whole) // 4096):
        for damage, most_lost in ((b"\xff" * 60, 0), (chance.randbytes(4096), 12)):
            file.write_bytes(whole)
            overwrite(file, 4096 * page, damage)
            assert History(file.parent).add([ENTRY]) == [len(STORED) + 1]
            rescued = listed(file.parent)[:-1]
            assert all(past in STORED for past in rescued)
            assert len(rescued) >= len(STORED) - most_lost, page
            for kept in [*file.parent.glob("*.sqlite3.*"), file.with_suffix(".last")]:
                kept.unlink()


def test_a_long_round_file_is_rescued_from_its_overflow_pages(tmp_path):
    texts = [random.Random(size).randbytes(size) for size in (4050, 4058, 4059, 9000, 50_000)]
    History(tmp_path).add([ENTRY | {"text": text} for text in texts])
    overwrite(tmp_path / "history.sqlite3", 0, bytes(100))
    History(tmp_path).add([])
    with closing(sqlite3.connect(tmp_path / "history.sqlite3")) as db:
        assert [text for (text,) in db.execute("SELECT text FROM round_files")] == texts


@pytest.mark.parametrize("left", [b"", b"not a database" * 999])
def test_numbers_go_on_even_if_nothing_is_left(tmp_path, left):
    History(tmp_path).add([ENTRY] * 3)
    (tmp_path / "history.sqlite3").write_bytes(left)
    assert History(tmp_path).add([ENTRY]) == [4]


@pytest.mark.parametrize("version", [0, 1, 2])
def test_somebody_elses_database_is_set_aside(tmp_path, tenzi_pi, version):
    with closing(sqlite3.connect(tmp_path / "history.sqlite3")) as db, db:
        db.execute("CREATE TABLE rounds (id INTEGER PRIMARY KEY, drinks TEXT)")
        db.execute("INSERT INTO rounds VALUES (1, 'tea')")
        db.execute(f"PRAGMA user_version = {version}")
    theirs = (tmp_path / "history.sqlite3").read_bytes()
    status, _, errors = tenzi_pi("history", "--state-dir", tmp_path)
    assert (status, "not tenzi-pi's" in errors) == (1, True)
    win(box(tmp_path), 1)
    assert len(numbers(tmp_path)) == 1
    assert (tmp_path / "history.sqlite3.damaged-1").read_bytes() == theirs


def test_the_tables_can_be_told_apart_by_their_widths(tmp_path):
    History(tmp_path).add([])
    with closing(sqlite3.connect(tmp_path / "history.sqlite3")) as db:
        for width, table in schema.TABLE_BY_WIDTH.items():
            assert len(db.execute(f"PRAGMA table_info({table})").fetchall()) == width
    assert schema.TABLES.count("CREATE TABLE") == len(schema.TABLE_BY_WIDTH)


@forks
def test_kill_9_at_every_line_of_a_migration_loses_nothing(tmp_path):
    old = (V1 / "every-mode/history.sqlite3").read_bytes()
    for steps in count(1):
        state = tmp_path / str(steps)
        state.mkdir()
        (state / "history.sqlite3").write_bytes(old)
        if (child := os.fork()) == 0:
            _migrate_and_die(state, steps)
        killed = os.waitpid(child, 0)[1] == signal.SIGKILL
        assert listed(state) == STORED
        assert History(state).add([ENTRY]) == [len(STORED) + 1]
        assert listed(state)[:-1] == STORED
        assert [kept.read_bytes() for kept in state.glob("*.v1*")] == [old]
        if not killed:
            break
    assert steps > 40


def _migrate_and_die(state, steps):
    """After this many of the lines that touch the disk, each counted once."""
    seen = set()

    def trace(frame, event, _):
        if not frame.f_code.co_filename.endswith(("database.py", "disk.py")):
            return None
        seen.add((frame.f_code, frame.f_lineno))
        if len(seen) >= steps:
            os.kill(os.getpid(), signal.SIGKILL)
        return trace

    try:
        sys.settrace(trace)
        History(state).add([])
    finally:
        os._exit(0)
