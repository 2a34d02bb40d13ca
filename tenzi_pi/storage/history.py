"""Past rounds, people and parties, in SQLite."""

import sqlite3
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from tenzi_pi.disk import locked, make_private_folder
from tenzi_pi.errors import BoxError, InputError
from tenzi_pi.party.forgetting import Erasure
from tenzi_pi.party.records import Stored
from tenzi_pi.party.results import RoundResult
from tenzi_pi.party.state import Party
from tenzi_pi.storage import bests, database, migrations
from tenzi_pi.storage.bests import PastBest
from tenzi_pi.storage.erasing import erase, holds
from tenzi_pi.storage.folder import drop_other_histories
from tenzi_pi.storage.parties import (
    PastParty,
    StoredParty,
    list_parties,
    read_party,
    read_past_party,
    write_party,
)
from tenzi_pi.storage.rounds import Entry, PastRound, amend, read_round, with_names

FILE_NAME = "history.sqlite3"
MAX_BYTES = 64 * 1024 * 1024

_BATCH = 200
_LAST = 2**63 - 1

OnDamage = Callable[[int, ValueError], None]


class Changes(NamedTuple):
    """What is to be stored along with some rounds, in this order."""

    parties: Sequence[StoredParty] = ()
    amended: Sequence[RoundResult] = ()
    erasures: Sequence[Erasure] = ()


NO_CHANGES = Changes()


class PartyRounds(NamedTuple):
    """The rounds of one party, along with any of no party that are numbered from `first`."""

    party: int
    first: int

    def has(self, past: PastRound) -> bool:
        return past.number >= self.first if past.party is None else past.party == self.party


class History:
    """The history in a state folder. Each call opens it afresh, so any thread or process may."""

    _NAMES = "SELECT id, name FROM people"

    def __init__(self, state_dir: Path, max_bytes: int | None = None) -> None:
        self.path = state_dir / FILE_NAME
        self._max_bytes = max_bytes or MAX_BYTES
        self._ready = False
        # Rounds by the party's numbers for them: the latest, and any whose number was taken.
        self._stored_as: dict[int, int] = {}
        self.on_attempts: Callable[[Stored], None] | None = None  # told of them after each write

    @property
    def is_current(self) -> bool:
        """Whether the file is there and in today's format, by a glance at its header."""
        unreadable = suppress(sqlite3.Error, ValueError, BoxError)
        with unreadable, closing(database.connect(self.path)) as db:
            return database.version_of(db, self.path) == migrations.VERSION
        return False

    def add(self, entries: Sequence[Entry], changes: Changes = NO_CHANGES) -> list[int]:
        """Store all or none, and return the rounds' numbers.

        An entry may ask for a "number". It then replaces the last one that asked for the same.
        """
        with self._explained():
            make_private_folder(self.path.parent)
            with locked(self.path.parent):
                if self._ready and self.path.exists():
                    try:
                        return self._add(entries, changes)
                    except (sqlite3.Error, ValueError) as error:
                        if not database.is_damage(error):
                            raise
                database.prepare(self.path)
                self._ready = True
                return self._add(entries, changes)

    def rounds(
        self,
        newest: int = -1,
        up_to: int = _LAST,
        on_damage: OnDamage | None = None,
        only: PartyRounds | None = None,
    ) -> list[PastRound]:
        """The rounds up to a number, oldest first: all of them, or only the `newest` few."""
        among = "coalesce(party = ?, number >= ?)" if only else "1"
        with self._reading() as db:
            query = f"SELECT * FROM rounds WHERE {among} AND number <= ?"
            query += " ORDER BY number DESC LIMIT ?"
            rows = db.execute(query, [*(only or ()), up_to, newest]).fetchall()
            return list(_sound(rows[::-1], self._names(db), on_damage))

    def stream(self, on_damage: OnDamage) -> Iterator[PastRound]:
        """Every round, a few at a time, so that a slow reader keeps nobody from writing."""
        after, query = 0, "SELECT * FROM rounds WHERE number > ? ORDER BY number LIMIT ?"
        with self._reading() as db:
            while rows := db.execute(query, [after, _BATCH]).fetchall():
                yield from _sound(rows, self._names(db), on_damage)
                after = rows[-1]["number"]

    def party(self) -> Party:
        """The party that was on when the box last stopped."""
        with self._reading() as db:
            return read_party(db)

    def attempts(self) -> Stored:
        with self._reading() as db:
            return Stored(0, _LAST, bests.read_attempts(db))

    def bests(self) -> list[PastBest]:
        """Each attempt by which a regular beat their own time or stars, oldest first."""
        with self._reading() as db:
            return bests.read_bests(db)

    def past_parties(self, before: int) -> list[PastParty]:
        """The parties before a number that had any people or rounds, newest first."""
        with self._reading() as db:
            return list_parties(db, before)

    def past_party(self, number: int) -> Party | None:
        """A party as it stood when it ended, or None if history cannot give it."""
        with self._reading() as db:
            return read_past_party(db, min(number, _LAST))

    def holds(self, erasure: Erasure) -> bool:
        with self._reading() as db:
            return holds(db, erasure)

    def round_file(self, number: int) -> str:
        wanted = [min(max(number, 0), _LAST)]
        with self._reading() as db:
            found = db.execute("SELECT text FROM round_files WHERE round = ?", wanted).fetchone()
            rows = db.execute("SELECT * FROM rounds WHERE number = ?", wanted).fetchall()
            first, last = db.execute("SELECT min(number), max(number) FROM rounds").fetchone()
            past = next(_sound(rows, self._names(db), None), None)
        if found:
            try:
                text = zlib.decompress(found["text"]).decode()
            except (zlib.error, ValueError, TypeError) as error:
                raise BoxError(f"{self.path}: round {number}'s presses are damaged") from error
            return with_names(text, {s: p.name for s, p in past.players.items()}) if past else text
        if rows:
            raise InputError(f"{self.path} has only the result of round {number}, not its presses")
        held = f"it holds rounds {first} to {last}" if first else "it holds none yet"
        raise InputError(f"{self.path} has no round {number}; {held}")

    def _add(self, entries: Sequence[Entry], changes: Changes) -> list[int]:
        if not (entries or any(changes)):
            return []
        stored_as, numbers = dict(self._stored_as), []
        with closing(database.connect(self.path)) as db:
            # A rollback journal, not WAL: those who may only read the folder can then read it.
            db.execute("PRAGMA synchronous = EXTRA")
            db.execute("PRAGMA secure_delete = ON")  # or a former name would linger in the file
            db.execute("BEGIN IMMEDIATE")
            if database.version_of(db, self.path) != migrations.VERSION:
                raise ValueError("it has been replaced")
            regulars = bests.regulars(db)
            for entry in entries:
                wanted = entry.get("number", 0)
                numbers.append(stored_as.get(wanted) or max(wanted, database.last_round(db) + 1))
                _put(db, entry | {"number": numbers[-1]})
                if wanted:
                    stored_as = {n: to for n, to in stored_as.items() if n != to}
                    stored_as[wanted] = numbers[-1]
            for party in changes.parties:
                write_party(db, party)
            for result in changes.amended:
                amend(db, stored_as.get(result.number, result.number), result)
            for erasure in changes.erasures:
                erase(db, erasure)
                database.drop_copies(self.path)  # first, or a power cut could leave them for good
                drop_other_histories(self.path.parent)
            newest = database.last_round(db)
            amended = (stored_as.get(one.number, one.number) for one in changes.amended)
            first = bests.update(db, min([newest + 1, *numbers, *amended]), regulars)
            attempts = bests.read_attempts(db, first)
            self._make_room(db, newest)
            db.commit()
            self._stored_as = stored_as
            if self.on_attempts:
                self.on_attempts(Stored(first, newest, attempts))
            if changes.erasures:
                db.execute("VACUUM")  # for what is left of a name in the unused parts of pages
        database.note_saved(self.path, newest)
        return numbers

    def _names(self, db: sqlite3.Connection) -> dict[int, str]:
        return {person: str(name) for person, name in db.execute(self._NAMES)}

    def _make_room(self, db: sqlite3.Connection, newest: int) -> None:
        """Keep the file within its limit. Old presses go before any result. A best stays."""
        used = "SELECT (page_count - freelist_count) * page_size"
        used += " FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
        for table in ("round_files", "rounds"):
            spare = f"SELECT min(rowid) FROM {table} WHERE rowid NOT IN (SELECT round FROM bests)"
            oldest = f"DELETE FROM {table} WHERE rowid = ({spare})"
            while db.execute(used).fetchone()[0] > self._max_bytes:
                if not db.execute(f"{oldest} AND rowid < ?", [newest]).rowcount:
                    break

    @contextmanager
    def _reading(self) -> Iterator[sqlite3.Connection]:
        """The history in today's format. A reader may not write, so it migrates only a copy."""
        with self._explained(), ExitStack() as opened:
            exists = self.path.exists()
            db = opened.enter_context(closing(database.connect(self.path if exists else None)))
            if exists and database.version_of(db, self.path) != migrations.VERSION:
                old, db = db, opened.enter_context(closing(database.connect(None)))
                old.backup(db)
            migrations.migrate(db)
            db.row_factory = sqlite3.Row
            yield db

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError, ValueError) as error:
            fix = "`tenzi-pi doctor` checks it"
            if database.is_damage(error):
                fix = "the next start of the box, or of `tenzi-pi play`, rescues what it can"
            raise BoxError(f"{self.path}: {error}; {fix}") from error


def _put(db: sqlite3.Connection, entry: Entry) -> None:
    columns = [key for key in entry if key != "text"]
    marks = ", ".join(f":{key}" for key in columns)
    db.execute(f"REPLACE INTO rounds ({', '.join(columns)}) VALUES ({marks})", entry)
    db.execute("REPLACE INTO round_files VALUES (:number, :text)", entry)


def _sound(
    rows: Sequence[sqlite3.Row], names: dict[int, str], on_damage: OnDamage | None
) -> Iterator[PastRound]:
    for row in rows:
        try:
            past = read_round(row, names)
        except ValueError as error:
            if on_damage:
                on_damage(row["number"], error)
        else:
            yield past
