"""History's tables, and how a row of any version becomes one of today's."""

import json
import re
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from tenzi_pi.config import toml
from tenzi_pi.config.rules import read_rules
from tenzi_pi.game.twist import title_of
from tenzi_pi.table.settings import WIRED_SEATS

VERSION = 2
PAGE_BYTES = 4096

# No two tables have the same number of columns, so that a rescued row shows where it belongs.
TABLES = """
CREATE TABLE parties (
    id INTEGER PRIMARY KEY,
    changed TEXT NOT NULL,                     -- UTC
    state TEXT NOT NULL                        -- JSON: its people, tournament and unfinished match
);
CREATE TABLE rounds (
    number INTEGER PRIMARY KEY AUTOINCREMENT,  -- the only order: most Pis have no clock battery
    ended TEXT NOT NULL,                       -- UTC, by whatever the clock said
    round_of_match INTEGER NOT NULL,
    match_length INTEGER NOT NULL,
    names TEXT NOT NULL,                       -- JSON, by seat
    result TEXT NOT NULL,                      -- JSON, as `--json` prints it
    checksum INTEGER,                          -- the result's CRC-32
    title TEXT NOT NULL,
    players TEXT NOT NULL,                     -- JSON, by seat: "bot" and "level"
    cut_short INTEGER NOT NULL DEFAULT 0,
    party INTEGER REFERENCES parties,
    heat INTEGER,                              -- its number in the party's state
    stage TEXT,                                -- "heat", "play-off" or "final"
    void INTEGER NOT NULL DEFAULT 0            -- a heat that was played again
);
CREATE TABLE round_files (
    round INTEGER PRIMARY KEY REFERENCES rounds,
    text BLOB NOT NULL                         -- zlib
);
"""
TABLE_BY_WIDTH = {2: "round_files", 3: "parties", 14: "rounds"}
ROUND_COLUMNS = {
    1: "number ended round_of_match match_length names result round_file",
    2: "number ended round_of_match match_length names result checksum title players cut_short "
    "party heat stage void",
}

Row = Sequence[Any]


def upgraded(row: Row) -> Iterator[Row]:
    """Today's rows for a row of any version. One that is damaged is carried over as it is."""
    if len(row) != len(ROUND_COLUMNS[1].split()):
        yield row
    elif isinstance(row[2], int) and isinstance(row[3], int) and isinstance(row[6], bytes):
        players = {}
        with suppress(ValueError, TypeError, AttributeError, RecursionError):
            names = json.loads(row[4]).items()  # version 1 told a bot only by its name
            players = {seat: {"bot": True} for seat, name in names if name == f"Bot {seat}"}
        yield (*row[:6], None, _title(row[6]), json.dumps(players), 0, None, None, None, 0)
        yield row[0], row[6]


def _title(round_file: bytes) -> str:
    """Version 1 kept a house pattern nowhere but in the round file."""
    with suppress(zlib.error, ValueError):
        text = zlib.decompress(round_file).decode()
        keys = "\n".join(re.findall(r"(?m)^(?:modes|pattern) = .*", text[text.index("[rules]") :]))
        return title_of(read_rules(toml.parse(keys), range(1, WIRED_SEATS + 1)))
    return "Unknown"
