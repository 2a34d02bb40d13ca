"""A restore puts everything back, keeps what it replaces, and survives a power cut."""

import os
import shutil
import tempfile
from itertools import count
from pathlib import Path

import pytest

from tenzi_pi.config.files import replace_files
from tenzi_pi.config.schema import standard_config
from tenzi_pi.errors import BoxError
from tenzi_pi.inputs.usb.learned import read_learned
from tenzi_pi.runtime import admin, paths
from tenzi_pi.runtime.live import LiveBox
from tenzi_pi.storage import restoring
from tenzi_pi.storage.backup import commit_restore, drop_restore, stage_restore
from tenzi_pi.storage.history import History
from tenzi_pi.storage.pending import finish_pending_restore
from tenzi_pi.web.access.codes import Codes
from tests.driving import box_of
from tests.storage.backup.helpers import BACKUP, backed_up, members, tree, zipped
from tests.storage.helpers import ENTRY, box, numbers
from tests.storage.test_migrations import FILES, STORED, contents

HISTORY = "history.sqlite3"
NOBODY = 65534
as_root = pytest.mark.skipif(os.name != "posix" or os.geteuid() != 0, reason="needs root")


@pytest.fixture
def state(tmp_path):
    """The folder of a box that has played one round."""
    History(state := tmp_path / "box").add([ENTRY])
    return state


@pytest.fixture
def installed(state, tenzi_pi, monkeypatch):
    """Makes that folder the installed box's, and returns what root is asked."""
    monkeypatch.setattr(paths, "SYSTEM_STATE", state)
    asked, umask = [], os.umask(0o077)

    def ask(request):
        asked.append(request)
        replace_files(request.files, paths.SYSTEM_CONFIG)

    monkeypatch.setattr(admin, "ask", ask)
    yield asked
    os.umask(umask)


def running(state):
    return LiveBox(standard_config(1), None, None, state)


def test_the_stored_backup_opens_whole(tmp_path, tenzi_pi):
    status, said, _ = tenzi_pi("restore", BACKUP, "--state-dir", state := tmp_path / "new")
    assert (status, "does not hold the MQTT password" in said) == (0, True)
    table = box(state, paths.own_config())
    settings = box_of(table).state.settings
    assert (table.host.standings[0], numbers(state)) == ("Zoë", [1, 2])
    assert (settings.rules.challenge, settings.bots) == ("Ours", 1)
    assert read_learned(state)[1, "roll"].code == 288
    assert (state.stat().st_mode & 0o777, [*state.glob("before-*")]) == (0o700, [])


@pytest.mark.parametrize("folder", FILES)
def test_each_releases_history_is_backed_up_and_restored_as_it_is(folder, tmp_path):
    shutil.copy(STORED / folder / HISTORY, tmp_path)
    files, notes = backed_up(tmp_path)
    (tmp_path / "in.zip").write_bytes(zipped(files))
    state = tmp_path / "new"
    assert (stage_restore(tmp_path / "in.zip", state), notes) == ({}, [])
    commit_restore(state)
    finish_pending_restore(state)
    assert contents(state) == contents(tmp_path)


def test_what_is_replaced_is_kept_and_old_codes_are_void(state, tmp_path, tenzi_pi):
    for name in (f"{HISTORY}-journal", "buttons.json"):
        (state / name).write_text("old")
    (config := tmp_path / "ours.toml").write_text("# old")
    before, token = tree(state), Codes(state).token(1, 1)
    files = {name: data for name, data in members(BACKUP).items() if name != "buttons.json"}
    (file := tmp_path / "in.zip").write_bytes(zipped(files))
    _, said, _ = tenzi_pi("restore", file, "--state-dir", state, "--config", config)
    assert tree(state / "before-restore-1") == before
    assert {path.name for path in state.glob("*.*")} == {HISTORY, "settings.json", "box.lock"}
    assert tree(tmp_path / "earlier-1") == {"config.toml": b"# old"}
    assert all(str(one) in said for one in (state / "before-restore-1", tmp_path / "earlier-1"))
    assert (config.read_bytes(), Codes(state).ticket(1, token)) == (files["config.toml"], None)


def test_a_cut_at_any_step_leaves_the_old_state_or_the_new(state, tmp_path, monkeypatch):
    old, copies, steps = tree(state), [], count()

    def photographed(step):
        def take(*arguments):
            step(*arguments)
            copies.append(shutil.copytree(state, tmp_path / str(next(steps))))

        return take

    with monkeypatch.context() as patch:
        for name in ("replace", "rmdir"):
            patch.setattr(Path, name, photographed(getattr(Path, name)))
        stage_restore(BACKUP, state)
        staged = len(copies)
        commit_restore(state)
        finish_pending_restore(state)
    assert 0 < staged < len(copies) - 8
    for number, copy in enumerate(copies):
        finish_pending_restore(copy)
        if number < staged:
            drop_restore(copy)
        assert tree(copy) == (old if number < staged else tree(state))


def test_a_restore_can_be_taken_back_or_replaced_until_a_start(state, tmp_path):
    before = tree(state)
    for _ in range(2):
        stage_restore(BACKUP, state)
        commit_restore(state)
    with pytest.raises(BoxError, match="restore is waiting"):
        backed_up(state)
    drop_restore(state)
    assert tree(state) == before


def test_a_running_box_keeps_its_folder(state, tenzi_pi):
    with running(state):
        status, _, said = tenzi_pi("restore", BACKUP, "--state-dir", state)
        assert (status, "stop it" in said, paths.own_config().exists()) == (1, True, False)
        stage_restore(BACKUP, state)
        kept = commit_restore(state)
        assert len(tenzi_pi("history", "--json", "--state-dir", state)[1].splitlines()) == 1
    assert len(tenzi_pi("history", "--json", "--state-dir", state)[1].splitlines()) == 2
    assert numbers(kept) == [1]


def test_a_box_that_cannot_finish_a_restore_plays_and_leaves_the_folder_alone(state, monkeypatch):
    def fail(*_):
        raise OSError("read-only")

    stage_restore(BACKUP, state)
    commit_restore(state)
    monkeypatch.setattr(restoring, "_move", fail)
    with running(state) as live:
        assert live.recorder is None


def test_forgetting_reaches_what_a_restore_kept_or_staged(tmp_path):
    for _ in range(2):
        stage_restore(BACKUP, tmp_path)
        commit_restore(tmp_path)
        table = box(tmp_path)
    stage_restore(BACKUP, tmp_path)
    assert "Zoë".encode() in tree(tmp_path)[f"before-restore-1/{HISTORY}"]
    table.host.forget("Zoë")
    assert "Zoë".encode() not in b"".join(filter(None, tree(tmp_path).values()))


def test_the_installed_box_needs_root_and_its_own_config(installed, tmp_path, tenzi_pi, mocker):
    before = tree(tmp_path)
    mocker.patch("os.geteuid", return_value=1000)
    status, _, said = tenzi_pi("restore", BACKUP)
    assert (status, "sudo" in said) == (1, True)
    assert tenzi_pi("restore", BACKUP, "--config", tmp_path / "other.toml")[0] == 2
    assert (tree(tmp_path), installed) == (before, [])


@as_root
def test_the_installed_box_restores_as_it_restarts(installed, state, tenzi_pi):
    with running(state):
        status, said, _ = tenzi_pi("restore", BACKUP)
        assert (status, numbers(state), "before-restore-1" in said) == (0, [1], True)
    assert "does not hold the MQTT password" in said
    assert [[*request.files] for request in installed] == [["config.toml", "challenges/ours.toml"]]
    with running(state) as live:
        assert (live.state.party.last_round, (state / HISTORY).stat().st_mode & 0o777) == (2, 0o644)


@as_root
def test_nothing_changes_if_root_refuses_the_config(installed, state, tenzi_pi, mocker):
    before = tree(state)
    mocker.patch.object(admin, "ask", side_effect=BoxError("the overlay is on"))
    assert (tenzi_pi("restore", BACKUP)[0], tree(state)) == (1, before)


@as_root
def test_root_writes_as_the_folders_owner_and_follows_no_link(tmp_path, tenzi_pi):
    (secret := tmp_path / "secret").write_text('{"version":1,"choices":{}}')
    before = secret.read_text()
    with tempfile.TemporaryDirectory() as name:
        os.chown(state := Path(name), NOBODY, NOBODY)
        (state / "settings.json").symlink_to(secret)
        assert tenzi_pi("backup", tmp_path / "out.zip", "--state-dir", state)[0] == 1
        assert tenzi_pi("restore", BACKUP, "--state-dir", state)[0] == 0
        assert {path.lstat().st_uid for path in state.iterdir()} == {NOBODY}
        assert (secret.read_text(), os.geteuid()) == (before, 0)
