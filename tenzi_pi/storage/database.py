"""Gets a history file ready to be written: makes it, migrates it, or rescues what it can.

All three build a new file in one transaction and then put it in the old one's place, so a power
cut leaves one or the other.
"""

import logging
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from pathlib import Path

from tenzi_pi.disk import keep_copy, put_in_place
from tenzi_pi.errors import BoxError
from tenzi_pi.storage import schema
from tenzi_pi.storage.schema import Row

log = logging.getLogger(__name__)

_NEWEST_CREDIBLE_VERSION = 0xFFFF
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


def connect(path: Path, mode: str = "rw") -> sqlite3.Connection:
    db = sqlite3.connect(f"{path.resolve().as_uri()}?mode={mode}", uri=True, isolation_level=None)
    db.text_factory = lambda text: text.decode(errors="replace")
    return db


def version_of(db: sqlite3.Connection, path: Path) -> int:
    """0 for a file with nothing in it. Raises ValueError if it is no history of ours."""
    version: int = db.execute("PRAGMA user_version").fetchone()[0]
    if schema.VERSION < version <= _NEWEST_CREDIBLE_VERSION:
        raise BoxError(f"{path} was written by a newer tenzi-pi; upgrade this one")
    tables = {name for (name,) in db.execute("SELECT name FROM sqlite_master")}
    columns = " ".join(column[1] for column in db.execute("PRAGMA table_info(rounds)"))
    whole = version == 1 or tables >= set(schema.TABLE_BY_WIDTH.values())
    if (version or tables) and not (whole and columns == schema.ROUND_COLUMNS.get(version)):
        raise ValueError("its tables are not tenzi-pi's")
    return version


def is_damage(error: Exception) -> bool:
    """As against a disk that is full, busy or read-only."""
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    return isinstance(error, ValueError) or code in _DAMAGE


def last_number_file(path: Path) -> Path:
    """Round numbers are never used again, even if nothing is left of the history."""
    return path.with_suffix(".last")


def prepare(path: Path) -> None:
    try:
        version = _check(path) if path.exists() else 0
    except (sqlite3.Error, ValueError) as error:
        if not is_damage(error):
            raise
        from tenzi_pi.storage.rescue import scan

        kept = keep_copy(path, "damaged-1")
        rounds = _rebuild(path, scan(kept), _last_number(path))
        told = "%s is damaged (%s); %d rounds were rescued, and the file is kept as %s"
        log.warning(told, path, error, rounds, kept.name)
        return
    if version == 0:
        _rebuild(path, (), _last_number(path) if path.exists() else 0)
    elif version < schema.VERSION:
        kept = keep_copy(path, f"v{version}")
        _rebuild(path, _rows_of_version_1(kept), 0)
        log.info("%s is now in the new format; the old one is kept as %s", path, kept.name)


def _check(path: Path) -> int:
    with closing(connect(path)) as db:
        version = version_of(db, path)
        if (verdict := db.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
            raise ValueError(" ".join(verdict.split()))
    with path.open("rb") as file:
        # SQLite takes any higher number here for a format that it may only read.
        if file.read(19)[18:] > b"\2":
            raise ValueError("its header is wrong")
    return version


def _last_number(path: Path) -> int:
    with suppress(OSError, ValueError):
        return int(last_number_file(path).read_bytes()[:12])
    return 0


def _rows_of_version_1(path: Path) -> Iterator[Row]:
    with closing(connect(path)) as db:
        yield from db.execute("SELECT * FROM rounds")
        yield from db.execute("SELECT * FROM sqlite_sequence")


def _rebuild(path: Path, rows: Iterable[Row], last_number: int) -> int:
    """Returns how many rounds the new file holds."""
    draft = path.with_name(path.name + ".new")
    draft.unlink(missing_ok=True)
    try:
        with closing(connect(draft, "rwc")) as db:
            db.executescript(
                f"PRAGMA page_size = {schema.PAGE_BYTES}; PRAGMA journal_mode = OFF; BEGIN;"
                f"{schema.TABLES} PRAGMA user_version = {schema.VERSION};"
            )
            for old in rows:
                if len(old) == 2 and old[0] == "rounds" and isinstance(old[1], int):
                    last_number = max(last_number, old[1])  # from sqlite_sequence
                for row in schema.upgraded(old):
                    table = schema.TABLE_BY_WIDTH.get(len(row))
                    if table and isinstance(row[0], int):
                        marks = ", ".join("?" * len(row))
                        db.execute(f"INSERT OR IGNORE INTO {table} VALUES ({marks})", row)
            db.execute("DELETE FROM round_files WHERE round NOT IN (SELECT number FROM rounds)")
            count, newest = db.execute("SELECT count(*), max(number) FROM rounds").fetchone()
            db.execute("DELETE FROM sqlite_sequence WHERE name = 'rounds'")
            last_number = max(last_number, newest or 0)
            db.execute("INSERT INTO sqlite_sequence VALUES ('rounds', ?)", [last_number])
            db.execute("COMMIT")
        Path(f"{path}-journal").unlink(missing_ok=True)  # the old file's would spoil the new
        put_in_place(draft, path)
    finally:
        draft.unlink(missing_ok=True)
    return int(count)
