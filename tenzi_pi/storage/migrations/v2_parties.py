"""Version 2 adds parties, and keeps round files in a table of their own."""

import json
import re
import sqlite3
import zlib
from contextlib import suppress
from typing import Any

from tenzi_pi.config import toml
from tenzi_pi.config.rules import read_rules
from tenzi_pi.game.twist import title_of
from tenzi_pi.party.people import WIRED_SEATS

# What reading a damaged row can raise. Such a row is carried over as it is.
DAMAGE = (ValueError, TypeError, LookupError, AttributeError, RecursionError, zlib.error)


def migrate(db: sqlite3.Connection) -> None:
    db.create_function("title", 1, _title)
    db.create_function("bots", 1, _bots)
    db.executescript("""
        ALTER TABLE rounds RENAME TO old;
        CREATE TABLE parties (id INTEGER PRIMARY KEY, changed TEXT NOT NULL, state TEXT NOT NULL);
        CREATE TABLE round_files (round INTEGER PRIMARY KEY, text BLOB NOT NULL);
        CREATE TABLE rounds (
            number INTEGER PRIMARY KEY AUTOINCREMENT, ended, round_of_match, match_length, names,
            result, checksum, title, players, cut_short, party, heat, stage, void
        );
        UPDATE sqlite_sequence SET name = 'rounds';
        INSERT INTO round_files SELECT number, round_file FROM old;
        INSERT INTO rounds SELECT
            number, ended, round_of_match, match_length, names, result, NULL, title(round_file),
            bots(CAST(names AS BLOB)), 0, NULL, NULL, NULL, 0
        FROM old;
    """)
    with suppress(*DAMAGE):
        _keep_unfinished_match(db)
    db.execute("DROP TABLE old")


def _keep_unfinished_match(db: sqlite3.Connection) -> None:
    """Give the first party the match that the last rounds began, if they did not finish it."""
    newest = "SELECT round_of_match, match_length, ended, names, result, round_file FROM old"
    rows = db.execute(f"{newest} ORDER BY number DESC LIMIT 99").fetchall()
    played, length, ended = rows[0][:3]
    rows = rows[:played][::-1]
    if played < length and [row[:2] for row in rows] == [(n + 1, length) for n in range(played)]:
        state = {"match_length": length, "match_rounds": [_match_round(*row[3:]) for row in rows]}
        db.execute("INSERT INTO parties VALUES (1, ?, ?)", [ended, json.dumps(state)])


def _match_round(names: str, result: str, round_file: bytes) -> dict[str, Any]:
    places = {one["seat"]: one["place"] for one in json.loads(result)["seats"] if one["place"]}
    teams = {seat: team for team in _rules(round_file, "teams").get("teams", ()) for seat in team}
    return {"names": json.loads(names), "places": places, "teams": teams}


def _bots(names: bytes) -> str:
    """The `players` of a round. Version 1 told a bot only by its name."""
    with suppress(*DAMAGE):
        named = json.loads(names).items()
        return json.dumps({seat: {"bot": True} for seat, name in named if name == f"Bot {seat}"})
    return "{}"


def _title(round_file: bytes) -> str:
    """The game's title. Version 1 kept a house pattern nowhere but in the round file."""
    with suppress(*DAMAGE):
        return title_of(read_rules(_rules(round_file, "modes|pattern"), range(1, WIRED_SEATS + 1)))
    return "Unknown"


def _rules(round_file: bytes, keys: str) -> dict[str, Any]:
    """Some keys of a round file's rules, since parsing the whole of every file would be slow."""
    text = zlib.decompress(round_file).decode()
    return toml.parse(
        "\n".join(re.findall(rf"(?m)^(?:{keys}) = .*", text[text.index("[rules]") :]))
    )
