"""A party as rows of history, and back again. Its results are the rounds themselves."""

import logging
import sqlite3
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

import msgspec
from msgspec import Struct, json

from tenzi_pi.party.people import MAX_PEOPLE, Occupant, Person
from tenzi_pi.party.results import Results
from tenzi_pi.party.state import Party
from tenzi_pi.party.tournament import Tournament
from tenzi_pi.storage.database import last_round
from tenzi_pi.storage.rounds import now, read_result

log = logging.getLogger(__name__)

_PUT_PARTY = """REPLACE INTO parties SELECT :id, :now, :state
    WHERE NOT EXISTS (SELECT 1 FROM parties WHERE id = :id AND state = :state)"""
_PUT_PERSON = """REPLACE INTO people SELECT :id, :name, :details
    EXCEPT SELECT * FROM people WHERE id = :id"""


class _State(Struct, kw_only=True):
    """The `state` column of `parties`. What it shares with `Party` has the same name there."""

    people: list[int]
    seated: dict[int, int]  # at the wired seats
    tournaments: tuple[Tournament, ...]
    seated_for: int = 0
    match_id: int
    match_length: int
    kept_from: int
    tickets: int


_SHARED = [field for field in _State.__struct_fields__ if field not in ("people", "seated")]


class StoredParty(NamedTuple):
    """As much of a party as is stored. While it stays equal, nothing needs to be written."""

    number: int
    state: _State
    people: dict[int, Person]
    struck: list[int]

    @classmethod
    def of(cls, party: Party) -> "StoredParty":
        seated = {seat: person for seat, person in party.seated.items() if seat in party.wired}
        shared = {field: getattr(party, field) for field in _SHARED}
        state = _State(people=list(party.people), seated=seated, **shared)
        return cls(party.number, state, party.people, party.results.struck)


def write_party(db: sqlite3.Connection, party: StoredParty, struck: Iterable[int]) -> None:
    """Write whatever is not stored already, so that merely switching on leaves the file alone."""
    state = json.encode(party.state).decode()
    db.execute(_PUT_PARTY, {"id": party.number, "now": now(), "state": state})
    for number, person in party.people.items():
        details = msgspec.to_builtins(person)
        row = {"id": number, "name": details.pop("name"), "details": json.encode(details).decode()}
        db.execute(_PUT_PERSON, row)
    strike = "UPDATE rounds SET struck = 1 WHERE number = ? AND NOT struck"
    db.executemany(strike, ([number] for number in struck))


def read_party(db: sqlite3.Connection) -> Party:
    """The latest party. One that cannot be read is left as it is, and another is begun."""
    ever = "SELECT party FROM rounds WHERE party OR match ORDER BY number DESC LIMIT 1"
    latest = db.execute(f"SELECT max(id) FROM parties UNION ALL SELECT ({ever})")
    number = max([0, *(one for (one,) in latest if isinstance(one, int))])
    (last_person,) = db.execute("SELECT coalesce(max(id), 0) FROM people").fetchone()
    last = last_round(db)
    new = Party(number=number + 1, match_id=last + 1, kept_from=last + 1)
    try:
        party = _read(db, number) if number else new
    except (msgspec.DecodeError, ValueError, KeyError, TypeError) as error:
        log.warning("party %d is damaged (%s); a new one begins", number, type(error).__name__)
        party = new
        # Its people's rows may be what is lost, and their ids must not go to anybody else.
        last_person += MAX_PEOPLE
    return msgspec.structs.replace(party, last_person=last_person, last_round=last)


def _read(db: sqlite3.Connection, number: int) -> Party:
    (text,) = db.execute("SELECT state FROM parties WHERE id = ?", [number]).fetchone()
    state, people, results = json.decode(text, type=_State), {}, []
    for person in state.people:
        query = "SELECT name, details FROM people WHERE id = ?"
        name, details = db.execute(query, [person]).fetchone()
        people[person] = msgspec.convert(json.decode(details) | {"name": name}, Person)
    names = {person: one.name for person, one in people.items()}
    held = "SELECT * FROM rounds WHERE (party OR match) AND number >= ? ORDER BY number"
    for row in db.execute(held, [state.kept_from]):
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
