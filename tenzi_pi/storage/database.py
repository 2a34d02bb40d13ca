"""Gets a history file ready to be written: makes it, migrates it, or rescues what it can.

Each of those builds a draft, and then puts it in the old file's place. A power cut leaves one or
the other.
"""

import logging
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from tenzi_pi.disk import keep_copy, put_in_place
from tenzi_pi.errors import BoxError
from tenzi_pi.storage import bests, migrations

log = logging.getLogger(__name__)

COPIED_PER_ROUND = 256 * 1024  # bytes. A larger history gets a new good copy less often

_TABLES = {"rounds", "round_files", "parties", "people", "bests"}
_NEWEST_CREDIBLE_VERSION = 0xFFFF
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


def connect(path: Path | None, mode: str = "rw") -> sqlite3.Connection:
    """Open a database. With no path it is a temporary one, which goes when it is closed."""
    db = sqlite3.connect(f"{path.resolve().as_uri()}?mode={mode}" if path else "", uri=True)
    db.text_factory = lambda text: text.decode(errors="replace")
    return db


def version_of(db: sqlite3.Connection, path: Path) -> int:
    """The format of an open history. Raises ValueError if it is no history of ours."""
    version: int = db.execute("PRAGMA user_version").fetchone()[0]
    if migrations.VERSION < version <= _NEWEST_CREDIBLE_VERSION:
        raise BoxError(f"{path} was written by a newer tenzi-pi; upgrade this one")
    is_current = version == migrations.VERSION and migrations.tables(db) >= _TABLES
    if not is_current and version != migrations.version_by_tables(db):
        raise ValueError("its tables are not tenzi-pi's")
    return version


def last_round(db: sqlite3.Connection) -> int:
    """The highest number that a round has had, even if that round is gone."""
    used = "SELECT seq FROM sqlite_sequence UNION ALL SELECT max(number) FROM rounds"
    return max([0, *(number for (number,) in db.execute(used) if isinstance(number, int))])


def is_damage(error: Exception) -> bool:
    """Whether the file itself is damaged. A full, busy or read-only disk is not damage."""
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    return isinstance(error, ValueError) or code in _DAMAGE


def prepare(path: Path) -> None:
    """Leave a sound history of today's format at `path`, with a good copy beside it."""
    try:
        version = _check(path) if path.exists() else 0
    except (sqlite3.Error, ValueError) as error:
        if not is_damage(error):
            raise
        _rescue(path, error)
    else:
        if version == migrations.VERSION:
            return
        kept = keep_copy(path, f"v{version}") if version else None
        with _replacing(path, kept) as db:
            migrations.migrate(db)
            db.execute("VACUUM")
        if kept:
            log.info("%s is now in the new format; the old one is kept as %s", path, kept.name)
    with suppress(sqlite3.Error, OSError):
        _copy_as_good(path)


def note_saved(path: Path, newest: int) -> None:
    """Keep what a rescue would need: the newest round's number, and now and then a good copy."""
    with suppress(OSError):
        path.with_suffix(".last").write_text(str(newest))
    copied = 0
    with suppress(sqlite3.Error), closing(connect(good_copy(path), "ro")) as good:
        copied = last_round(good)
    with suppress(sqlite3.Error, OSError, ValueError):
        if newest - copied >= path.stat().st_size // COPIED_PER_ROUND and _check(path):
            _copy_as_good(path)


def drop_copies(path: Path) -> None:
    """Delete every copy and draft of a history. Nobody can be sure what names they hold."""
    for copy in path.parent.glob(f"{path.name}.*"):
        copy.unlink()


def good_copy(path: Path) -> Path:
    return path.with_name(f"{path.name}.good")


def _copy_as_good(path: Path) -> None:
    with _replacing(good_copy(path), path):
        pass


def _check(path: Path) -> int:
    """The version of a history that SQLite finds no fault with. Raises an error for any other."""
    with closing(connect(path)) as db:
        version = version_of(db, path)
        if (verdict := db.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
            raise ValueError(" ".join(verdict.split()))
    with path.open("rb") as file:
        # SQLite takes any higher number here for a format that it may only read.
        if file.read(19)[18:] > b"\2":
            raise ValueError("its header is wrong")
    return version


@contextmanager
def _replacing(path: Path, source: Path | None) -> Iterator[sqlite3.Connection]:
    """A draft, empty or else a copy of `source`, which then takes the place of `path`."""
    draft = path.with_name(f"{path.name}.new")
    draft.unlink(missing_ok=True)
    try:
        with closing(connect(draft, "rwc")) as db:
            db.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
            if source:
                with closing(connect(source)) as original:
                    original.backup(db)
            yield db
            db.commit()
        Path(f"{path}-journal").unlink(missing_ok=True)  # the old file's would spoil the new
        put_in_place(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def _rescue(path: Path, error: Exception) -> None:
    """Keep a damaged history, and make one of the rows that it and the good copy still give."""
    kept, last = keep_copy(path, "damaged-1"), 0
    with suppress(OSError, ValueError):  # numbers are not used again, even if nothing is left
        last = int(path.with_suffix(".last").read_bytes()[:12])
    with _replacing(path, None) as db:
        for source in (kept, good_copy(path)):
            with closing(connect(source if source.exists() else None, "ro")) as old:
                version = None
                with suppress(sqlite3.Error, UnicodeError):
                    old.execute("PRAGMA writable_schema = ON")  # or a file cut short gives nothing
                    version = migrations.version_by_tables(old)
                migrations.migrate(db, version or 0)
                if version and version == version_of(db, path):
                    _copy_rows(old, db)
        migrations.migrate(db)
        last = max(last, last_round(db))
        db.execute("DELETE FROM round_files WHERE round NOT IN (SELECT number FROM rounds)")
        bests.rebuild(db)
        db.execute("DELETE FROM sqlite_sequence")
        db.execute("INSERT INTO sqlite_sequence VALUES ('rounds', ?)", [last])
        (count,) = db.execute("SELECT count(*) FROM rounds").fetchone()
        db.commit()
        db.execute("VACUUM")  # or the tables of an older format would linger, with their names
    told = "%s is damaged (%s); %d rounds were rescued, and the file is kept as %s"
    log.warning(told, path, error, count, kept.name)


def _copy_rows(old: sqlite3.Connection, new: sqlite3.Connection) -> None:
    """Copy each table from its start up to any damage, and then back from its end."""

    def readable(table: str) -> Iterator[tuple[object, ...]]:
        for order in ("ASC", "DESC"):
            with suppress(sqlite3.DatabaseError):
                yield from old.execute(f"SELECT * FROM {table} ORDER BY rowid {order}")

    for table in migrations.tables(new):
        marks = ", ".join("?" * len(migrations.columns(new, table)))
        new.executemany(f"INSERT OR IGNORE INTO {table} VALUES ({marks})", readable(table))
