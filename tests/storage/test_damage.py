"""A damaged history loses only what cannot be read."""

import json
import random
import re
import shutil
import sqlite3
from contextlib import closing

import pytest

from tenzi_pi.storage import database
from tenzi_pi.storage.history import History
from tests.driving import play
from tests.storage.helpers import ENTRY, box, numbers, win
from tests.storage.test_stored import V1, lines

STORED = lines("every-mode/history.jsonl")


def listed(state_dir):
    return [{"round": past.number, **past.result} for past in History(state_dir).rounds()]


@pytest.fixture(params=[False, True], ids=["version 1", "today's"])
def file(request, tmp_path):
    shutil.copy(V1 / "every-mode/history.sqlite3", tmp_path)
    if request.param:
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
        ("players", '"1"', '"x"'),
        ("ended", "T", "?x"),
    ],
)
def test_one_damaged_row_is_reported_and_the_rest_are_listed(file, tenzi_pi, column, old, new):
    if column == "players" and not file.with_suffix(".sqlite3.v1").exists():
        column = "names"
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


@pytest.fixture
def restore(file):
    """Puts the whole folder back as it was, and damages the history."""
    before = {path: path.read_bytes() for path in file.parent.iterdir()}

    def damaged(offset, data):
        for path in file.parent.iterdir():
            path.write_bytes(before[path]) if path in before else path.unlink()
        overwrite(file, offset, data)

    return damaged


only_todays = pytest.mark.parametrize("file", [True], indirect=True)


@only_todays
def test_no_byte_of_the_header_can_stop_saving_or_lose_a_round(file, restore):
    whole = file.read_bytes()
    for offset in sorted(set(range(104)) - {62, 63}):  # those two would claim a newer version
        restore(offset, bytes([whole[offset] ^ 0xFF]))
        assert History(file.parent).add([ENTRY]) == [len(STORED) + 1], offset
        assert listed(file.parent)[:-1] == STORED, offset


@only_todays
def test_a_rescue_keeps_the_damaged_file_and_says_so(file, caplog):
    before = [History(file.parent).round_file(past["round"]) for past in STORED]
    overwrite(file, 0, bytes(4096))
    damaged = file.read_bytes()
    win(box(file.parent), 1)
    assert listed(file.parent)[:-1] == STORED
    assert [History(file.parent).round_file(past["round"]) for past in STORED] == before
    assert (file.parent / "history.sqlite3.damaged-1").read_bytes() == damaged
    assert f"{len(STORED)} rounds were rescued" in caplog.text


@only_todays
def test_a_ruined_page_costs_no_round_that_the_good_copy_has(file, restore):
    chance = random.Random(1)
    for page in range(file.stat().st_size // 4096):
        restore(4096 * page, chance.randbytes(4096))
        assert History(file.parent).add([ENTRY]) == [len(STORED) + 1]
        assert listed(file.parent)[:-1] == STORED, page


def test_with_no_good_copy_a_ruined_page_of_rounds_costs_only_its_own(file, restore):
    starts = re.finditer(rb'\{"modes"', file.read_bytes())
    for page in {found.start() // 4096 for found in starts}:
        restore(4096 * page, b"\xff" * 4096)
        file.with_suffix(".sqlite3.good").unlink(missing_ok=True)
        assert History(file.parent).add([ENTRY]) == [len(STORED) + 1]
        rescued = listed(file.parent)[:-1]
        assert all(past in STORED for past in rescued)
        assert len(STORED) - 14 <= len(rescued) < len(STORED), page


def test_a_large_history_is_copied_less_often_and_its_newest_rounds_are_still_read(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(database, "COPIED_PER_ROUND", 4096)
    history = History(tmp_path)
    history.add([ENTRY] * 60)
    good = (tmp_path / "history.sqlite3.good").read_bytes()
    history.add([ENTRY] * 3)
    assert (tmp_path / "history.sqlite3.good").read_bytes() == good
    overwrite(history.path, good.index(b'{"modes"') // 4096 * 4096, b"\xff" * 4096)
    History(tmp_path).add([])
    assert numbers(tmp_path) == list(range(1, 64))


def test_a_tournament_goes_on_after_its_history_is_destroyed(tmp_path):
    table = box(tmp_path)
    table.host.add("Ann", "Bo", "Cy", "Di")
    table.host.tournament(2, 2)
    play(table)
    before = (table.host.called, table.host.standings)
    (tmp_path / "history.sqlite3").write_bytes(b"")
    table.restart(power_cut=True)
    assert (table.host.called, table.host.standings) == before


def test_a_history_that_is_deleted_in_a_party_gets_its_people_again(tmp_path):
    table = box(tmp_path)
    table.host.add("Ann")
    table.host.seat("Ann", 1)
    win(table, 1)
    (tmp_path / "history.sqlite3").unlink()
    win(table, 2)
    assert [past.players[1].name for past in History(tmp_path).rounds()] == ["Ann"]


@pytest.mark.parametrize("ruin", ["UPDATE parties SET state = '{'", "DELETE FROM people"])
def test_a_damaged_party_gives_way_to_a_new_one_and_its_rounds_stay(tmp_path, caplog, ruin):
    table = box(tmp_path)
    table.host.add("Ann", "Bo")
    table.host.tournament(2, 1)
    play(table)
    with closing(sqlite3.connect(tmp_path / "history.sqlite3")) as db, db:
        db.execute(ruin)
    table.restart()
    table.host.add("Cy")
    assert (table.host.called, numbers(tmp_path)) == ({}, [1])
    assert "party 1 is damaged" in caplog.text
    assert "Cy" not in [who.name for who in History(tmp_path).rounds()[0].players.values()]


@pytest.mark.parametrize("left", [b"", b"not a database" * 999])
def test_numbers_go_on_even_if_nothing_is_left(tmp_path, left):
    History(tmp_path).add([ENTRY] * 3)
    (tmp_path / "history.sqlite3").write_bytes(left)
    (tmp_path / "history.sqlite3.good").unlink()
    assert History(tmp_path).add([ENTRY]) == [4]


@pytest.mark.parametrize("version", [0, 1, 2, 3])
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
