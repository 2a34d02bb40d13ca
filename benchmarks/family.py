"""A family of four regulars, their games, and the history of many years of them."""

import json
import random
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing
from itertools import cycle, islice
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from tenzi_pi.config.challenges import deck_with
from tenzi_pi.config.schema import load_config
from tenzi_pi.game.mix import plan_round
from tenzi_pi.game.rules import Rules
from tenzi_pi.game.twist import modes
from tenzi_pi.party.contests import NewParty
from tenzi_pi.storage import bests, migrations
from tenzi_pi.storage.history import FILE_NAME
from tenzi_pi.storage.recorder import Recorder
from tenzi_pi.table.settings import Speed
from tenzi_pi.virtual.box import VirtualBox

NAMES = ("Ada", "Ben", "Cleo", "Dad")
SPEEDS: dict[int, Speed] = {1: "quick", 2: "ordinary", 3: "ordinary", 4: "slow"}
CONFIG = "config.toml"
SPREAD = 0.25  # of the logarithm of a copied round's times

# Every mode and every challenge, at two levels.
GAMES = [
    replace(rules, level=level)
    for level in ("easy", "sharp")
    for rules in (
        *(Rules(modes=(mode,)) for mode in modes()),
        *(Rules(challenge=one) for one in deck_with().challenges),
    )
]


def name_seats(folder: Path, *names: str) -> None:
    (folder / CONFIG).write_text("".join(f'[[seat]]\nname = "{name}"\n' for name in names))


def switch_on(folder: Path) -> tuple[VirtualBox, Recorder]:
    """Return a box that makes views and draws none. As on a real one, its loop saves nothing."""
    box = VirtualBox(load_config(folder / CONFIG), state_dir=folder)
    assert box.recorder
    box.schedulers = []
    box.daemon.listeners[box.daemon.listeners.index(box.recorder.hear_and_save)] = box.recorder.hear
    return box, box.recorder


def play(box: VirtualBox, rules: Rules, seed: int) -> None:
    """Play a round in which bots' hands press for the regulars, so that it counts as theirs."""
    box.table.skip_to_go(plan_round(rules, list(SPEEDS), seed), box.now, speeds=SPEEDS)
    box.wake()
    box.finish()


def make_empty(folder: Path, in_party: bool) -> None:
    folder.mkdir(mode=0o700)
    name_seats(folder, *NAMES)
    box, recorder = switch_on(folder)
    if in_party:
        box.command(NewParty())
    recorder.save()


def fill(folder: Path, real: int, rounds: int) -> None:
    """Play some real rounds, and copy them with other times. Only bests keep their presses."""
    box, recorder = switch_on(folder)
    box.daemon.outputs.clear()
    for seed, rules in enumerate(islice(cycle(GAMES), real)):
        play(box, rules, seed)
    recorder.save()
    with closing(sqlite3.connect(folder / FILE_NAME)) as db, db:
        db.row_factory = sqlite3.Row
        rows = db.execute("SELECT * FROM rounds").fetchall()
        insert = f"INSERT INTO rounds VALUES ({', '.join(f':{key}' for key in dict(rows[0]))})"
        db.executemany(insert, islice(_copies(rows), rounds - len(rows)))
        bests.rebuild(db)
        _copy_presses(db, "SELECT round FROM bests", len(rows))


def fill_party(folder: Path, source: Path) -> None:
    """Give a party every round of another history."""
    with closing(sqlite3.connect(folder / FILE_NAME)) as db, db:
        db.execute("ATTACH ? AS source", [str(source / FILE_NAME)])
        columns = ", ".join(one for one in migrations.columns(db, "rounds") if one != "party")
        party = "(SELECT max(id) FROM main.parties)"
        db.execute(
            f"INSERT INTO rounds (party, {columns}) SELECT {party}, {columns} FROM source.rounds"
        )
        for table in ("round_files", "bests"):
            db.execute(f"INSERT INTO {table} SELECT * FROM source.{table}")


def unname(folder: Path, name: str, real: int, every: int) -> None:
    """Make some rounds as an older release stored them, with this name at the last seat."""
    some = f"SELECT number FROM rounds WHERE number % {every} = 0"
    with closing(sqlite3.connect(folder / FILE_NAME)) as db, db:
        player = "json_set(players, '$.4', json_object('name', ?))"
        db.execute(f"UPDATE rounds SET players = {player} WHERE number IN ({some})", [name])
        db.execute(f"DELETE FROM bests WHERE person = 4 AND round IN ({some})")
        _copy_presses(db, some, real)


def _copy_presses(db: sqlite3.Connection, rounds: str, real: int) -> None:
    """Give the copies that a query selects the round file of the real round that they came from."""
    query = f"""INSERT OR IGNORE INTO round_files SELECT number, text FROM rounds
        JOIN round_files ON round = (number - 1) % ?1 + 1 WHERE number IN ({rounds})"""
    db.execute(query, [real])


def _copies(rows: list[sqlite3.Row]) -> Iterator[dict[str, Any]]:
    chance = random.Random(1)
    for row in cycle(rows):
        result, pace = json.loads(row["result"]), chance.lognormvariate(0, SPREAD)
        for seat in result["seats"]:
            seat["time_ns"] = seat["time_ns"] and int(seat["time_ns"] * pace)
        text = json.dumps(result)
        yield dict(row) | {"number": None, "result": text, "checksum": zlib.crc32(text.encode())}
