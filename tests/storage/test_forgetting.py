"""A forgotten name is in no byte of the state folder, and its rounds are all still there."""

import json
import shutil
import sqlite3
import zlib
from contextlib import closing

import pytest

from tenzi_pi.party.forgetting import ForgetParty
from tenzi_pi.storage.history import History
from tests.driving import begin, box_of, download, play, scoreboard
from tests.storage.helpers import box
from tests.storage.test_migrations import FILES, opened


def everything_in(folder):
    """The bytes of every file, and of every stored round file once it is unpacked."""
    with closing(sqlite3.connect(folder / "history.sqlite3")) as db:
        packed = db.execute("SELECT text FROM round_files").fetchall()
    files = (path.read_bytes() for path in folder.iterdir())
    return b"".join([*files, *(zlib.decompress(text) for (text,) in packed)])


def results(folder):
    return [(past.number, past.result, past.struck) for past in History(folder).rounds()]


def win_as(table, name):
    table.host.add(name)
    table.host.seat(name, 1)
    play(table, 1, 2)


def test_a_name_goes_from_every_party_copy_and_export(tmp_path, tenzi_pi):
    table = box(tmp_path)
    win_as(table, "Quentin Xu")
    win_as(table, "Wilhelmina")
    table.host.new_party()
    win_as(table, "Rude Word")
    table.host.rename("Rude Word", "QUENTIN XU")
    for copy in ("damaged-1", "v2", "migrated-1"):
        shutil.copy(tmp_path / "history.sqlite3", tmp_path / f"history.sqlite3.{copy}")
    before = results(tmp_path)
    table.host.forget("quentin xu")
    printed = [
        tenzi_pi("history", *how, "--state-dir", tmp_path)[1]
        for how in ([], ["--json"], ["--csv"], ["--export", 1], ["--export", 3])
    ]
    shown = [scoreboard(table), download(table), table.export(), table.seat(1).text, printed]
    found = (everything_in(tmp_path) + repr(shown).encode()).lower()
    assert (b"quentin" in found, b"rude" in found, b"wilhelmina" in found) == (False, False, True)
    assert (results(tmp_path), table.host.standings) == (before, ["Someone 3", "Blue"])
    with pytest.raises(ValueError, match="nothing to undo"):
        table.host.undo()
    table.restart(power_cut=True)
    assert table.host.standings == ["Someone 3", "Blue"]


def test_a_name_that_is_forgotten_in_mid_round_is_not_stored_with_that_round(tmp_path):
    table = box(tmp_path)
    win_as(table, "Quentin")
    begin(table, 1, 2)
    table.run_until(1.5)
    table.host.forget("Quentin")
    assert table.finish().places == {1: 1, 2: 2}
    assert b"Quentin" not in everything_in(tmp_path) + table.export().encode()
    assert "Quentin" not in repr(scoreboard(table))


def test_forgetting_a_party_spares_the_regulars_and_other_parties(tmp_path):
    table = box(tmp_path)
    table.host.add("Grandmother", regular=True)
    win_as(table, "Quentin")
    table.host.new_party()
    win_as(table, "Wilhelmina")
    box_of(table).command(ForgetParty(1))
    found = everything_in(tmp_path)
    kept = [name in found for name in (b"Quentin", b"Grandmother", b"Wilhelmina")]
    assert (kept, len(results(tmp_path))) == ([False, True, True], 2)


def test_a_name_that_nobody_has_is_refused_and_costs_no_copy(tmp_path):
    table = opened("v2", tmp_path)
    with pytest.raises(ValueError, match="anybody called Quentin"):
        table.host.forget("Quentin")
    assert (tmp_path / "history.sqlite3.v2").exists()


@pytest.mark.parametrize("folder", FILES)
def test_names_that_an_earlier_release_stored_are_erased_and_their_rounds_replay(
    folder, tmp_path, tenzi_pi
):
    table, history = opened(folder, tmp_path), History(tmp_path)
    before, players = results(tmp_path), history.rounds()[0].players.values()
    for name in [one.name for one in players if not one.bot and len(one.name) > 2]:
        written = [name.encode(), json.dumps(name).encode()]
        assert any(one in everything_in(tmp_path) for one in written)
        table.host.forget(name)
        assert not any(one in everything_in(tmp_path) for one in written)
        assert name not in {one.name for past in history.rounds() for one in past.players.values()}
    assert results(tmp_path) == before
    (exported := tmp_path / "round.toml").write_text(history.round_file(before[0][0]), "utf-8")
    assert json.loads(tenzi_pi("replay", "--json", exported)[1]) == before[0][1]
