"""Erases names from the rows of history."""

import sqlite3
import zlib

import msgspec

from tenzi_pi.party.forgetting import Erasure
from tenzi_pi.party.people import neutral_seat_name
from tenzi_pi.storage.rounds import read_players, with_names, write_players

_DAMAGE = (msgspec.DecodeError, zlib.error, ValueError, TypeError)


class _Members(msgspec.Struct):
    """The part of a party's `state` that says who was in it."""

    people: list[int]


class _Details(msgspec.Struct):
    """The part of a person's `details` that says whether they belong to the box."""

    regular: bool = False


def erase(db: sqlite3.Connection, erasure: Erasure) -> None:
    """Erase the names that a command covers. A cell that is too damaged to search is emptied."""
    parties = _parties_by_person(db)
    for person, name, details in db.execute("SELECT id, name, details FROM people").fetchall():
        try:
            regular = msgspec.json.decode(details, type=_Details).regular
        except _DAMAGE:
            regular = False
        if erasure.covers(str(name), parties.get(person), regular):
            forgotten = """UPDATE people SET name = '', details = '{"present":false}'"""
            db.execute(f"{forgotten} WHERE id = ?", [person])
    named = "SELECT number, party, players, rules IS NULL FROM rounds"
    for number, party, text, is_migrated in db.execute(named).fetchall():
        if _erase_players(db, number, party, text, erasure) and is_migrated:
            take_names_from_round_file(db, number)


def holds(db: sqlite3.Connection, erasure: Erasure) -> bool:
    """Whether history has any name that a command covers, whatever its party."""
    if any(erasure.covers(str(name), None) for (name,) in db.execute("SELECT name FROM people")):
        return True
    for (text,) in db.execute("SELECT DISTINCT players FROM rounds"):
        try:
            players = read_players(text).values()
        except _DAMAGE:
            continue
        if any(erasure.covers(one.name, None) for one in players):
            return True
    return False


def _parties_by_person(db: sqlite3.Connection) -> dict[int, int]:
    parties: dict[int, int] = {}
    for party, state in db.execute("SELECT id, state FROM parties ORDER BY id").fetchall():
        try:
            parties |= dict.fromkeys(msgspec.json.decode(state, type=_Members).people, party)
        except _DAMAGE:  # one that a migration could not read still has its names in it
            db.execute("UPDATE parties SET state = '' WHERE id = ?", [party])
    return parties


def _erase_players(
    db: sqlite3.Connection, number: int, party: int | None, text: str, erasure: Erasure
) -> bool:
    """Erase names from a round that knows its players by name. Returns whether it had any."""
    try:
        players = read_players(text)
    except _DAMAGE:
        db.execute("UPDATE rounds SET players = NULL WHERE number = ?", [number])
        return True
    # A bot is no member of a party, but an older release may have given it a person's name.
    named = {seat: one for seat, one in players.items() if not one.person}
    seats = [s for s, one in named.items() if erasure.covers(one.name, None if one.bot else party)]
    for seat in seats:
        players[seat].name = neutral_seat_name(seat)
    if seats:
        write_players(db, number, players)
    return bool(seats)


def take_names_from_round_file(db: sqlite3.Connection, number: int) -> None:
    """Take the names out of a round file that an older release stored with them."""
    query = "SELECT text FROM round_files WHERE round = ?"
    for (packed,) in db.execute(query, [number]).fetchall():
        try:
            text = zlib.compress(with_names(zlib.decompress(packed).decode(), {}).encode())
        except _DAMAGE:
            text = b""
        db.execute("UPDATE round_files SET text = ? WHERE round = ?", [text, number])
