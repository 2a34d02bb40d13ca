"""Past rounds, in SQLite."""

import json
import logging
import sqlite3
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from tenzi_pi.disk import locked
from tenzi_pi.errors import BoxError, InputError
from tenzi_pi.game.twist import title_of
from tenzi_pi.storage import database, schema
from tenzi_pi.storage.export import write_round
from tenzi_pi.storage.rounds import PastRound, read_party, read_row
from tenzi_pi.table.events import Progress, Recorded
from tenzi_pi.table.party import Party

log = logging.getLogger(__name__)

FILE_NAME = "history.sqlite3"
MAX_BYTES = 64 * 1024 * 1024

_BATCH = 200
_LAST = 2**63 - 1

Entry = dict[str, Any]
OnDamage = Callable[[int, ValueError], None]


def to_entry(recorded: Recorded) -> Entry:
    record = recorded.record
    assert record.result
    result = json.dumps(record.result.as_dict())
    levels = record.plan().levels
    players = {seat: {"bot": seat in record.bots, "level": levels[seat]} for seat in record.seats}
    return {
        "ended": _now(),
        "round_of_match": recorded.round_of_match,
        "match_length": record.rules.rounds_played,
        "names": json.dumps(record.names),
        "result": result,
        "checksum": zlib.crc32(result.encode()),
        "title": title_of(record.rules),
        "players": json.dumps(players),
        "cut_short": record.stopped_at is not None,
        "party": recorded.party,
        "heat": recorded.heat,
        "stage": recorded.stage,
        "text": zlib.compress(write_round(record).encode()),
    }


class History:
    """Each call opens the file afresh, so any thread or process may use it."""

    def __init__(self, state_dir: Path, max_bytes: int = MAX_BYTES) -> None:
        self.path = state_dir / FILE_NAME
        self._max_bytes = max_bytes
        self._ready = False

    def add(
        self,
        entries: Sequence[Entry],
        replacing: int | None = None,
        parties: Sequence[Progress] = (),
    ) -> list[int]:
        """Store all or none, the first of them in the place of a round. Returns their numbers."""
        with self._explained():
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with locked(self.path.parent):
                if self._ready and self.path.exists():
                    try:
                        return self._add(entries, replacing, parties)
                    except (sqlite3.Error, ValueError) as error:
                        if not database.is_damage(error):
                            raise
                database.prepare(self.path)
                self._ready = True
                return self._add(entries, replacing, parties)

    def rounds(
        self, newest: int = -1, up_to: int = _LAST, on_damage: OnDamage | None = None
    ) -> list[PastRound]:
        """Oldest first: all of them up to a number, or only the `newest` few of those."""
        rows = self._read("WHERE number <= ? ORDER BY number DESC LIMIT ?", up_to, newest)
        return list(_sound(rows[::-1], on_damage))

    def stream(self, on_damage: OnDamage) -> Iterator[PastRound]:
        """All of them, a few at a time, so that a slow reader keeps nobody from writing."""
        after = 0
        while rows := self._read("WHERE number > ? ORDER BY number LIMIT ?", after, _BATCH):
            yield from _sound(rows, on_damage)
            after = rows[-1][0]

    def party(self) -> Party:
        """The latest. One that cannot be read is left as it is, and another is begun."""
        with self._reading() as (db, version):
            latest = "SELECT id, state FROM parties ORDER BY id DESC LIMIT 1"
            number, state = (version > 1 and db.execute(latest).fetchone()) or (1, "{}")
        try:
            return read_party(state)
        except ValueError as error:
            log.warning("%s: party %d is damaged (%s); a new one begins", self.path, number, error)
            return Party(number=number + 1)

    def round_file(self, number: int) -> str:
        first, last, found = 0, 0, None
        with self._reading() as (db, version):
            if version:
                table = "round_file FROM rounds" if version == 1 else "text FROM round_files"
                query = f"SELECT {table} WHERE rowid = ?"
                found = db.execute(query, [min(max(number, 0), _LAST)]).fetchone()
                first, last = db.execute("SELECT min(number), max(number) FROM rounds").fetchone()
        if found:
            try:
                return zlib.decompress(found[0]).decode()
            except (zlib.error, ValueError, TypeError) as error:
                raise BoxError(f"{self.path}: round {number}'s presses are damaged") from error
        if first and first <= number <= last and self._read("WHERE number = ?", number):
            raise InputError(f"{self.path} has only the result of round {number}, not its presses")
        held = f"it holds rounds {first} to {last}" if first else "it holds none yet"
        raise InputError(f"{self.path} has no round {number}; {held}")

    def _add(
        self, entries: Sequence[Entry], replacing: int | None, parties: Sequence[Progress]
    ) -> list[int]:
        if not (entries or parties):
            return []
        with closing(database.connect(self.path)) as db:
            # A rollback journal, not WAL: those who may only read the folder can then read it.
            db.execute("PRAGMA synchronous = EXTRA")
            db.execute("PRAGMA secure_delete = ON")  # or a rescue could find an outdated row
            db.execute("BEGIN IMMEDIATE")
            if database.version_of(db, self.path) != schema.VERSION:
                raise ValueError("it has been replaced")
            rows = ((one.party, _now(), one.state) for one in parties)
            db.executemany("REPLACE INTO parties VALUES (?, ?, ?)", rows)
            numbers = [_put(db, one, None if n else replacing) for n, one in enumerate(entries)]
            if numbers:
                self._make_room(db, numbers[-1])
            db.execute("COMMIT")
        if not numbers:
            return []
        with suppress(OSError):
            database.last_number_file(self.path).write_text(str(max(numbers)))
        return numbers

    def _make_room(self, db: sqlite3.Connection, newest: int) -> None:
        """Old presses go before any result does."""
        for table in ("round_files", "rounds"):
            oldest = f"DELETE FROM {table} WHERE rowid = (SELECT min(rowid) FROM {table})"
            while _bytes_used(db) > self._max_bytes:
                if not db.execute(f"{oldest} AND rowid < ?", [newest]).rowcount:
                    break

    def _read(self, clause: str, *parameters: int) -> list[schema.Row]:
        with self._reading() as (db, version):
            rows = db.execute(f"SELECT * FROM rounds {clause}", parameters) if version else ()
            return [next(schema.upgraded(row), row) for row in rows]

    @contextmanager
    def _reading(self) -> Iterator[tuple[sqlite3.Connection, int]]:
        """An old file is read as it is, since its reader may not be allowed to migrate it."""
        with self._explained():
            db = database.connect(self.path) if self.path.exists() else sqlite3.connect(":memory:")
            with closing(db):
                yield db, database.version_of(db, self.path)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError, ValueError) as error:
            fix = "`tenzi-pi doctor` checks it"
            if database.is_damage(error):
                fix = "the next start of the box, or of `tenzi-pi play`, rescues what it can"
            raise BoxError(f"{self.path}: {error}; {fix}") from error


def _put(db: sqlite3.Connection, entry: Entry, number: int | None) -> int:
    row = {key: value for key, value in entry.items() if key != "text"} | {"number": number}
    if entry["heat"]:
        db.execute("UPDATE rounds SET void = 1 WHERE party = :party AND heat = :heat", row)
    marks = ", ".join(f":{key}" for key in row)
    number = db.execute(f"REPLACE INTO rounds ({', '.join(row)}) VALUES ({marks})", row).lastrowid
    assert number
    db.execute("REPLACE INTO round_files VALUES (?, ?)", [number, entry["text"]])
    return number


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def _sound(rows: Sequence[schema.Row], on_damage: OnDamage | None) -> Iterator[PastRound]:
    for row in rows:
        try:
            past = read_row(row)
        except ValueError as error:
            if on_damage:
                on_damage(row[0], error)
        else:
            yield past


def _bytes_used(db: sqlite3.Connection) -> int:
    query = "SELECT page_count - freelist_count FROM pragma_page_count, pragma_freelist_count"
    return int(db.execute(query).fetchone()[0] * schema.PAGE_BYTES)
