"""Keeps the table `bests`, an index into the rounds that can always be made again from them."""

import json
import re
import sqlite3
import zlib
from collections.abc import Collection, Iterator
from contextlib import suppress
from datetime import datetime
from functools import cache
from typing import NamedTuple

import msgspec

from tenzi_pi.game.result import SeatResult
from tenzi_pi.game.variant import Variant, variant_of
from tenzi_pi.party.records import Attempt, Mark
from tenzi_pi.storage.erasing import take_names_from_round_file
from tenzi_pi.storage.rounds import DAMAGE, read_players, read_seats, write_players

_UNREADABLE = (*DAMAGE, ValueError, zlib.error)
_REGULARS = """SELECT id, name FROM people
    WHERE CASE WHEN json_valid(details) THEN json_extract(details, '$.regular') END"""
_ADD_IF_BETTER = """INSERT OR IGNORE INTO bests SELECT :round, :person, :variant, :time, :stars
    FROM (SELECT min(time_ns) AS time, max(stars) AS stars FROM bests
        WHERE person = :person AND variant = :variant)
    WHERE :time < coalesce(time, :time + 1) OR :stars > coalesce(stars, 0)"""


class PastBest(NamedTuple):
    """An attempt that beat all before it, with its regular's name and its date."""

    attempt: Attempt
    name: str
    ended: datetime


def regulars(db: sqlite3.Connection) -> dict[int, str]:
    return {person: str(name) for person, name in db.execute(_REGULARS)}


def update(db: sqlite3.Connection, first: int, were: Collection[int]) -> int:
    """Follow changes to the rounds from `first` on, and to who `were` regulars.

    Returns the first round whose attempts may have changed.
    """
    now = regulars(db)
    for person in {*were} - now.keys():
        db.execute("DELETE FROM bests WHERE person = ?", [person])
    for person in now.keys() - {*were}:
        _give_rounds(db, person, now[person])
        _index(db, [person], 0, f'"person":{person}')
    if now:
        _index(db, now, first)
    return first if now.keys() == {*were} else 0


def rebuild(db: sqlite3.Connection) -> None:
    db.execute("DELETE FROM bests")
    update(db, 0, regulars(db))


def read_attempts(db: sqlite3.Connection, first: int = 0) -> list[Attempt]:
    """The attempts of the rounds from `first` on, oldest first."""
    attempts, decode = [], cache(msgspec.json.Decoder(Variant).decode)
    query = "SELECT * FROM bests WHERE round >= ? ORDER BY round, person"
    for number, person, variant, time, stars in db.execute(query, [first]):
        with suppress(*_UNREADABLE):
            attempts.append(
                Attempt(number, person, Mark(decode(variant), time and int(time), int(stars)))
            )
    return attempts


def read_bests(db: sqlite3.Connection) -> list[PastBest]:
    names, bests = regulars(db), []
    dates = dict(db.execute("SELECT number, ended FROM rounds JOIN bests ON number = round"))
    for one in read_attempts(db):
        with suppress(*_UNREADABLE):
            ended = datetime.fromisoformat(dates[one.round]).astimezone()
            bests.append(PastBest(one, names[one.person], ended))
    return bests


def _index(db: sqlite3.Connection, people: Collection[int], first: int, sign: str = "") -> None:
    """Index these people's rounds from `first` on. Only those that have the `sign` are read."""
    db.executemany(
        "DELETE FROM bests WHERE round >= ? AND +person = ?", [(first, n) for n in people]
    )
    rows = db.cursor()
    rows.row_factory = sqlite3.Row
    query = "SELECT * FROM rounds WHERE number >= ? AND NOT struck"
    query += " AND instr(replace(players, ' ', ''), ?) ORDER BY number"
    for row in rows.execute(query, [first, sign or '"person":']):
        with suppress(*_UNREADABLE):  # `history` reports a damaged round
            for person, (variant, time, stars) in _marks(db, row, people):
                values = {"variant": msgspec.json.encode(variant).decode(), "stars": stars}
                values |= {"round": row["number"], "person": person, "time": time}
                db.execute(_ADD_IF_BETTER, values)


def _marks(
    db: sqlite3.Connection, row: sqlite3.Row, people: Collection[int]
) -> Iterator[tuple[int, Mark]]:
    for seat, one in read_seats(row):
        if one.person is None or one.person not in people:
            continue
        if one.variant:
            yield one.person, Mark(one.variant, seat.time_ns, one.stars)
        elif seat.place and (mark := _mark_in_file(db, row["number"], seat)):
            yield one.person, mark


def _mark_in_file(db: sqlite3.Connection, number: int, seat: SeatResult) -> Mark | None:
    """The mark of a round that was stored with none. Parsing its presses too would be slow."""
    from tenzi_pi.storage.roundfile import parse_round

    (packed,) = db.execute("SELECT text FROM round_files WHERE round = ?", [number]).fetchone()
    text = re.sub(r"(?m)^events = \[\n(  .*\n)*\]", "", zlib.decompress(packed).decode())
    record = parse_round(text).record
    variant = variant_of(record.plan(), seat.seat, record.bots)
    return Mark(variant, seat.time_ns, int(record.rules.is_one_challenge)) if variant else None


def _give_rounds(db: sqlite3.Connection, person: int, name: str) -> None:
    """Give a new regular the rounds that were played at a seat of their name."""
    spellings = [json.dumps(name), msgspec.json.encode(name).decode()]
    query = "SELECT number, players FROM rounds WHERE instr(players, ?) OR instr(players, ?)"
    for number, text in db.execute(query, spellings).fetchall():
        with suppress(*_UNREADABLE):
            players = read_players(text)
            theirs = [one for one in players.values() if one.name == name and not one.bot]
            if theirs and all(one.person != person for one in players.values()):
                theirs[0].person, theirs[0].name = person, ""
                write_players(db, number, players)
                take_names_from_round_file(db, number)
