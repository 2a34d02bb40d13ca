"""Histories of every release open whole, and go on where they stood, whenever the power goes."""

import csv
import json
import os
import shutil
import sqlite3
import sys
import types
import zlib
from contextlib import closing
from pathlib import Path

import pytest
from msgspec import to_builtins

from tenzi_pi.storage import migrations
from tenzi_pi.storage.history import History
from tenzi_pi.testing import VirtualTable
from tests.driving import box_of, download, play, scoreboard

STORED = Path(__file__).parents[1] / "stored"
EVENINGS = ["match", "team-match", "party-match", "tournament", "play-off", "champion"]
FILES = sorted(str(path.parent.relative_to(STORED)) for path in STORED.rglob("history.sqlite3"))


def opened(folder, state_dir, config=None):
    shutil.copy(STORED / folder / "history.sqlite3", state_dir)
    if (shown := STORED / folder / "shown.json").exists():
        config = json.loads(shown.read_text("utf-8"))["config"]
    return VirtualTable(config, pictures=False, state_dir=state_dir)


def contents(state_dir):
    history = History(state_dir)
    return history.rounds(), history.party()


def as_json(value):
    return json.loads(json.dumps(to_builtins(value)))


@pytest.mark.parametrize("folder", FILES)
def test_every_round_and_its_presses_are_carried_over(folder, tmp_path):
    old = STORED / folder / "history.sqlite3"
    files = "number, round_file FROM rounds" if "v1" in folder else "round, text FROM round_files"
    with closing(sqlite3.connect(f"{old.as_uri()}?mode=ro", uri=True)) as db:
        results = dict(db.execute("SELECT number, result FROM rounds"))
        texts = {n: zlib.decompress(text).decode() for n, text in db.execute(f"SELECT {files}")}
    opened(folder, tmp_path)
    history = History(tmp_path)
    assert {one.number: json.dumps(one.result) for one in history.rounds()} == results
    for number, text in texts.items():
        # Each file has a person who was renamed after some of their rounds.
        renamed = {"v2/party-match": ("Bo", "Bob"), "v2/tournament": ("Ann", "Anna")}
        before, after = renamed.get(folder, ("", ""))
        expected = (
            text if number == 1 and before == "Bo" else text.replace(f'"{before}"', f'"{after}"')
        )
        assert history.round_file(number) == expected
    assert (tmp_path / f"history.sqlite3.{folder[:2]}").read_bytes() == old.read_bytes()


@pytest.mark.parametrize("evening", EVENINGS)
def test_a_version_2_box_shows_what_it_showed(evening, tmp_path):
    shown = json.loads((STORED / "v2" / evening / "shown.json").read_text("utf-8"))
    table = opened(f"v2/{evening}", tmp_path)
    for _ in ("as it is migrated", "and after a restart"):
        assert as_json(scoreboard(table).party) == shown["party"]
        assert as_json(scoreboard(table).match) == shown["match"]
        assert download(table) == list(csv.reader(shown["download"].splitlines()))
        assert table.host.called == {seat: shown["seats"][str(seat)] for seat in shown["called"]}
        if evening != "champion":  # whose finalists' seats are now freed
            assert {n: box_of(table).state.name(int(n)) for n in shown["seats"]} == shown["seats"]
        table.restart(power_cut=True)


@pytest.mark.parametrize(
    ("folder", "order", "champions"),
    [
        ("v1/match", (3, 1, 2), ["Green"]),
        ("v2/match", (3, 2, 1), ["Green"]),
        ("v2/party-match", (1, 3, 2), ["Ann"]),
    ],
)
def test_a_half_played_match_is_finished_by_its_last_round(folder, order, champions, tmp_path):
    table = opened(folder, tmp_path, {"rules": {"rounds_played": 3}})
    assert (scoreboard(table).match.played, table.host.champions) == (2, [])
    play(table, *order)
    assert table.host.champions == champions


@pytest.mark.parametrize(("evening", "struck"), [("tournament", [4, 7, 9]), ("play-off", [])])
def test_a_half_played_tournament_goes_on_to_its_champion(evening, struck, tmp_path):
    table = opened(f"v2/{evening}", tmp_path)
    while table.host.called:
        finalists = list(table.host.called.values())
        play(table)
    assert table.host.champions == finalists[:1]
    assert [past.number for past in History(tmp_path).rounds() if past.struck] == struck


def test_a_final_that_version_2_undid_is_struck(tmp_path):
    assert opened("v2/champion", tmp_path).host.champions == ["Cy"]
    assert [past.number for past in History(tmp_path).rounds() if past.struck] == [3, 5]


def test_a_version_2_person_keeps_their_level_and_their_phone(tmp_path):
    table = opened("v2/party", tmp_path)
    score, people = scoreboard(table).party, box_of(table).state.party.people
    assert (score.title, score.up, score.rows[0].name) == (
        "Heat 2 of 4",
        ("Flo", "Di", "Zoë"),
        "Ann",
    )
    assert (people[6].level, people[6].head_start) == ("pick", 2)
    assert (people[5].present, people[7].ticket, people[7].phone_seat) == (False, 1, 9)


def test_a_migrated_name_is_stored_once(tmp_path):
    table = opened("v2/party-match", tmp_path)
    table.host.rename("Bob", "Robert")
    history = History(tmp_path)
    assert {past.players[2].name for past in history.rounds()[1:]} == {"Robert"}
    assert '2 = "Robert"' in history.round_file(2)
    assert b'"Bo"' not in history.path.read_bytes()


@pytest.mark.parametrize("folder", ["v1/match", "v2/tournament"])
def test_one_more_step_loses_nothing(folder, tmp_path, monkeypatch):
    shutil.copy(STORED / folder / "history.sqlite3", tmp_path)
    before = contents(tmp_path)
    step = types.SimpleNamespace(migrate=lambda db: db.execute("CREATE TABLE more (id)"))
    monkeypatch.setitem(sys.modules, f"{migrations.__name__}.next", step)
    monkeypatch.setattr(migrations, "STEPS", [*migrations.STEPS, "next"])
    monkeypatch.setattr(migrations, "VERSION", migrations.VERSION + 1)
    History(tmp_path).add([])
    assert contents(tmp_path) == before
    with closing(sqlite3.connect(tmp_path / "history.sqlite3")) as db:
        assert "more" in migrations.tables(db)


def states_on_disk(folder, work, monkeypatch):
    """Each state that a power cut during `work` could leave the folder in.

    The folder is read after every line that runs. A file whose bytes have not been synced may be
    whole, or torn, or empty, which covers each of SQLite's own writes to it.
    """
    synced, states = {path.read_bytes() for path in folder.iterdir()}, []

    def sync(handle):
        paths = (path for path in folder.iterdir() if path.stat().st_ino == os.fstat(handle).st_ino)
        synced.update(path.read_bytes() for path in paths)

    def trace(frame, *_):
        if "tenzi_pi" not in frame.f_code.co_filename:
            return None
        files = {path.name: path.read_bytes() for path in folder.iterdir()}
        for part in (1, 0.5, 0):
            cut = {n: b if b in synced else b[: int(len(b) * part)] for n, b in files.items()}
            states.extend([cut] if cut not in states else [])
        return trace

    monkeypatch.setattr(os, "fsync", sync)
    before = sys.gettrace()
    sys.settrace(trace)
    try:
        work()
    finally:
        sys.settrace(before)
    return states


@pytest.mark.parametrize("folder", ["v1/match", "v2/tournament"])
def test_a_power_cut_at_any_write_of_a_migration_loses_nothing(folder, tmp_path, monkeypatch):
    old = (STORED / folder / "history.sqlite3").read_bytes()
    (first := tmp_path / "first").mkdir()
    (first / "history.sqlite3").write_bytes(old)
    whole = contents(first)
    states = states_on_disk(first, lambda: History(first).add([]), monkeypatch)
    assert len(states) > 15
    for number, files in enumerate(states):
        (state_dir := tmp_path / str(number)).mkdir()
        for name, data in files.items():
            (state_dir / name).write_bytes(data)
        assert contents(state_dir) == whole
        History(state_dir).add([])
        assert contents(state_dir) == whole
        assert [kept.read_bytes() for kept in state_dir.glob("*.v[12]*")] == [old]
        assert not list(state_dir.glob("*damaged*"))
