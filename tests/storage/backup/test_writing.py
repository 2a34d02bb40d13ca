"""A backup holds all that the box knows and no secret, whatever state the box is in."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from tenzi_pi.storage.history import History
from tests.storage.backup.helpers import BACKUP, backed_up, members, tree
from tests.storage.helpers import ENTRY, numbers

HISTORY = "history.sqlite3"


@pytest.fixture
def state(tmp_path):
    (state := tmp_path / "box").mkdir()
    for name, data in members(BACKUP).items():
        (state / name).parent.mkdir(exist_ok=True)
        (state / name).write_bytes(data)
    return state


def rounds_in(files, folder):
    (folder / HISTORY).write_bytes(files[HISTORY])
    return numbers(folder)


def test_it_is_private_changes_nothing_and_holds_no_secret(state, tmp_path, tenzi_pi):
    for name in ("party.key", "mqtt-password", "hotspot.json"):
        (state / name).write_text("hunter2")
    (config := state / "config.toml").write_text(
        '# Ours\n[mqtt] # password = "hunter2"\nhost = "ha"\nuser = "#pw=me"\n# me:hunter2@ha\n'
    )
    before, file = tree(state), tmp_path / "out.zip"
    status, _, said = tenzi_pi("backup", file, "--state-dir", state, "--config", config)
    files = members(file)
    assert (status, file.stat().st_mode & 0o777, tree(state)) == (0, 0o600, before)
    assert files.keys() == members(BACKUP).keys()
    assert files["config.toml"] == b'# Ours\n[mqtt] \nhost = "ha"\nuser = "#pw=me"\n\n'
    assert "each comment in config.toml that seems to hold a password" in said


def test_unused_pages_and_somebodys_own_view_stay_behind(state, tmp_path):
    with closing(sqlite3.connect(state / HISTORY)) as db:
        db.executescript("""PRAGMA secure_delete = OFF; CREATE VIEW mine AS SELECT 1;
            INSERT INTO people VALUES (99, 'Quentin', ''); DELETE FROM people WHERE id = 99""")
    assert b"Quentin" in (state / HISTORY).read_bytes()
    files, notes = backed_up(state)
    assert (b"Quentin" in files[HISTORY], b"VIEW" in files[HISTORY], notes) == (False, False, [])
    assert rounds_in(files, tmp_path) == [1, 2]


def test_a_round_that_is_being_saved_is_left_for_the_next_backup(state, tmp_path):
    with closing(sqlite3.connect(state / HISTORY)) as saving:
        saving.execute("INSERT INTO rounds (number) VALUES (3)")
        files, _ = backed_up(state)
        saving.commit()
    with closing(sqlite3.connect(state / HISTORY)) as db:
        assert db.execute("SELECT count(*) FROM rounds").fetchone() == (3,)
    (tmp_path / HISTORY).write_bytes(files[HISTORY])
    assert History(tmp_path).add([ENTRY]) == [3]


@pytest.mark.parametrize(
    ("name", "content", "why"),
    [
        (HISTORY, "junk" * 100, "not a database"),
        ("settings.json", "{", "truncated"),
        ("buttons.json", '{"version": 2}', "newer"),
        ("config.toml", "[mqtt]\npassword = hunter2", "line 2 seems to hold a password"),
    ],
)
def test_a_file_that_cannot_be_used_is_named_and_the_rest_is_kept(state, name, content, why):
    (state / name).write_text(content)
    files, (note,) = backed_up(state, state / "config.toml")
    gone = {name, "challenges/ours.toml"} if name == "config.toml" else {name}
    assert files.keys() == members(BACKUP).keys() - gone
    assert (name in note, why in note, "hunter2" in note) == (True, True, False)


def test_the_good_copy_stands_in_for_a_damaged_history(state, tmp_path):
    shutil.copy(state / HISTORY, state / f"{HISTORY}.good")
    (state / HISTORY).write_text("junk" * 100)
    files, notes = backed_up(state)
    assert (rounds_in(files, tmp_path), "last good copy" in notes[1]) == ([1, 2], True)


def test_it_replaces_only_a_backup(state, tmp_path, tenzi_pi):
    before = tree(tmp_path)
    for file in (state / HISTORY, state, tmp_path / "missing" / "out.zip"):
        assert tenzi_pi("backup", file, "--state-dir", state)[0] == 2
    assert tree(tmp_path) == before
    shutil.copy(BACKUP, file := tmp_path / "out.zip")
    assert tenzi_pi("backup", file, "--state-dir", state)[0] == 0
    assert members(file).keys() == {HISTORY, "settings.json", "buttons.json"}


@pytest.mark.parametrize("folder", [".", "missing"])
def test_a_folder_with_nothing_in_it_gets_an_error_and_no_file(tmp_path, tenzi_pi, folder):
    status, _, said = tenzi_pi("backup", tmp_path / "out.zip", "--state-dir", tmp_path / folder)
    assert (status, "nothing to back up" in said, tree(tmp_path)) == (2, True, {})
