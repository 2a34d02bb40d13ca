"""A party as rows of history, and back again. Its results are the rounds themselves."""

import logging
import sqlite3
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

import msgspec
from msgspec import Struct, json

from tenzi_pi.party.contests import EndTournament
from tenzi_pi.party.people import MAX_PEOPLE, Occupant, Person
from tenzi_pi.party.results import MAX_HELD, Results
from tenzi_pi.party.state import Party
from tenzi_pi.party.tournament import Tournament
from tenzi_pi.storage.bests import regulars
from tenzi_pi.storage.database import last_round
from tenzi_pi.storage.rounds import now, read_result

log = logging.getLogger(__name__)

_DAMAGE = (msgspec.DecodeError, ValueError, KeyError, TypeError)
_PUT_PARTY = """REPLACE INTO parties SELECT :id, :now, :state
    WHERE NOT EXISTS (SELECT 1 FROM parties WHERE id = :id AND state = :state)"""
_PUT_PERSON = """REPLACE INTO people SELECT :id, :name, :details
    EXCEPT SELECT * FROM people WHERE id = :id"""
_DROP_UNDONE_PARTY = """DELETE FROM parties WHERE id = ?1
    AND NOT EXISTS (SELECT 1 FROM rounds WHERE (party OR match) AND party = ?1)"""
_HELD = """SELECT * FROM rounds WHERE number IN (
    SELECT number FROM rounds WHERE heat AND party = :party AND number >= :first UNION
    SELECT * FROM (
        SELECT number FROM rounds WHERE (party OR match) AND number >= :first
        AND coalesce(party, :party) = :party ORDER BY number DESC LIMIT :latest
    )) ORDER BY number"""


class _State(Struct, kw_only=True):
    """The `state` column of `parties`. What it shares with `Party` has the same name there."""

    people: list[int]
    seated: dict[int, int]  # at the wired seats
    tournaments: tuple[Tournament, ...]
    seated_for: int = 0
    match_id: int
    match_length: int
    kept_from: int
    is_hosted: bool = False
    is_closed: bool = False
    tickets: int


_SHARED = [field for field in _State.__struct_fields__ if field not in ("people", "seated")]


class StoredParty(NamedTuple):
    """As much of a party as is stored. While it stays equal, nothing needs to be written."""

    number: int
    state: _State
    people: dict[int, Person]

    @classmethod
    def of(cls, party: Party) -> "StoredParty":
        seated = {seat: person for seat, person in party.seated.items() if seat in party.own_seats}
        shared = {field: getattr(party, field) for field in _SHARED}
        state = _State(people=list(party.people), seated=seated, **shared)
        return cls(party.number, state, party.people)


class PastParty(NamedTuple):
    """A party as a list of them shows it."""

    number: int
    ended: datetime | None
    rounds: int


def write_party(db: sqlite3.Connection, party: StoredParty) -> None:
    """Write whatever is not stored already, so that merely switching on leaves the file alone."""
    state = json.encode(party.state).decode()
    db.execute(_PUT_PARTY, {"id": party.number, "now": now(), "state": state})
    for number, person in party.people.items():
        details = msgspec.to_builtins(person)
        row = {"id": number, "name": details.pop("name"), "details": json.encode(details).decode()}
        db.execute(_PUT_PERSON, row)
    db.execute(_DROP_UNDONE_PARTY, [party.number + 1])


def read_party(db: sqlite3.Connection) -> Party:
    """The latest party. One that cannot be read is left as it is, and another is begun."""
    ever = "SELECT party FROM rounds WHERE party OR match ORDER BY number DESC LIMIT 1"
    latest = db.execute(f"SELECT max(id) FROM parties UNION ALL SELECT ({ever})")
    number = max([0, *(one for (one,) in latest if isinstance(one, int))])
    (last_person,) = db.execute("SELECT coalesce(max(id), 0) FROM people").fetchone()
    last = last_round(db)
    new = Party(number=number + 1, match_id=last + 1, kept_from=last + 1)
    try:
        party = _read(db, number, MAX_HELD) if number else new
    except _DAMAGE as error:
        log.warning("party %d is damaged (%s); a new one begins", number, type(error).__name__)
        party = msgspec.structs.replace(new, people=_readable_regulars(db))
        # Its people's rows may be what is lost, and their ids must not go to anybody else.
        last_person += MAX_PEOPLE
    return msgspec.structs.replace(party, last_person=last_person, last_round=last)


def read_past_party(db: sqlite3.Connection, number: int) -> Party | None:
    with suppress(*_DAMAGE):
        party = _read(db, number)
        return EndTournament().applied(party) if party.tournament else party
    return None


def list_parties(db: sqlite3.Connection, before: int) -> list[PastParty]:
    """The parties before a number that had any people or rounds, newest first."""
    tally = "SELECT party, count(*), max(ended) FROM rounds WHERE party OR match GROUP BY party"
    played = {party: (count, ended) for party, count, ended in db.execute(tally)}
    query, parties = "SELECT id, changed, state FROM parties WHERE id < ? ORDER BY id DESC", []
    for number, changed, state in db.execute(query, [before]):
        (count, ended), date = played.get(number, (0, changed)), None
        with suppress(*_DAMAGE):
            date = datetime.fromisoformat(ended).astimezone()
            if not (count or json.decode(state, type=_State).people):
                continue
        parties.append(PastParty(number, date, count))
    return parties


def _read_person(db: sqlite3.Connection, number: int) -> Person:
    name, details = db.execute("SELECT name, details FROM people WHERE id = ?", [number]).fetchone()
    return msgspec.convert(json.decode(details) | {"name": name}, Person)


def _readable_regulars(db: sqlite3.Connection) -> dict[int, Person]:
    people = {}
    for number in regulars(db):
        with suppress(*_DAMAGE):
            people[number] = _read_person(db, number).for_new_party()
    return people


def _read(db: sqlite3.Connection, number: int, latest: int = -1) -> Party:
    """A party with all its rounds, or else with its heats and only so many of the `latest`."""
    (text,) = db.execute("SELECT state FROM parties WHERE id = ?", [number]).fetchone()
    state, results = json.decode(text, type=_State), []
    people = {person: _read_person(db, person) for person in state.people}
    names = {person: one.name for person, one in people.items()}
    for row in db.execute(_HELD, {"first": state.kept_from, "party": number, "latest": latest}):
        with suppress(ValueError):  # `history` reports a damaged round
            results.append(read_result(row, names))
    party = Party(
        number=number,
        people=people,
        seating={seat: Occupant(person) for seat, person in state.seated.items()},
        results=Results(tuple(results)),
        **{field: getattr(state, field) for field in _SHARED},
    )
    drawn = (person for one in party.tournaments for heat in one.heats for person in heat.people)
    party.names([*party.seated.values(), *drawn])  # which fails for anybody who is unknown
    return party
