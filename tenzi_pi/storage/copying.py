"""Copies a history for a backup, and checks one that comes from a backup."""

import re
import sqlite3
import zlib
from contextlib import closing, suppress
from pathlib import Path

from tenzi_pi.disk import as_owner_of
from tenzi_pi.storage import database, migrations

MAX_ROUND_FILE_BYTES = 32 * 1024 * 1024  # several times what `replay` takes


def copy_history(path: Path, copy: Path) -> None:
    """Copy a history as it stood at one moment, with nothing but our own rows in the copy."""
    copy.unlink(missing_ok=True)
    with closing(database.connect(copy, "rwc")) as db:
        db.execute("PRAGMA synchronous = OFF")
        with as_owner_of(path.parent):
            original = database.connect(path)
        with closing(original):
            with as_owner_of(path.parent):  # taking the lock may roll a journal back
                original.execute("BEGIN").execute("SELECT count(*) FROM sqlite_master").fetchall()
            original.backup(db)
        db.execute("PRAGMA journal_mode = OFF")
        ours = _schema_of_version(database.version_of(db, path))
        for kind, name in _schema(db).keys() - ours.keys():  # somebody's own view or index
            quoted = name.replace('"', '""')
            db.execute(f'DROP {kind} IF EXISTS "{quoted}"')
        db.execute("VACUUM")  # or the unused parts of pages could hold a former name
    check_history(copy)


def check_history(path: Path) -> None:
    """Raise ValueError or sqlite3.Error unless a private copy is a sound history of ours."""
    with closing(database.connect(path)) as db:
        db.executescript("PRAGMA trusted_schema = OFF; PRAGMA cell_size_check = ON")
        version = database.version_of(db, path)
        if _schema(db) != _schema_of_version(version):
            raise ValueError("it has a table, a view or a trigger that tenzi-pi does not make")
        if (verdict := db.execute("PRAGMA integrity_check(1)").fetchone()[0]) != "ok":
            raise ValueError(" ".join(verdict.split()))
        column = "round_file FROM rounds" if version == 1 else "text FROM round_files"
        for (packed,) in db.execute(f"SELECT {column}"):
            with suppress(zlib.error, TypeError):  # one damaged round spoils no other
                text = zlib.decompressobj().decompress(packed, MAX_ROUND_FILE_BYTES)
                if len(text) == MAX_ROUND_FILE_BYTES:
                    raise ValueError("a round in it is far larger than any that can be played")
    with path.open("rb") as file:
        if file.read(20)[18:] != b"\1\1":  # a rollback journal, and a format that may be written
            raise ValueError("its header is wrong")


def _schema(db: sqlite3.Connection) -> dict[tuple[str, str], object]:
    """Describe each table, index, view and trigger. Releases worded the same table differently."""
    schema: dict[tuple[str, str], object] = {}
    for kind, name, sql in db.execute("SELECT type, name, sql FROM sqlite_master").fetchall():
        clauses = re.findall(r"\b(?:AUTOINCREMENT|CHECK|UNIQUE|VIRTUAL)\b", str(sql).upper())
        is_plain = kind == "table" and "VIRTUAL" not in clauses
        columns = "SELECT name, pk, hidden FROM pragma_table_xinfo(?)"
        schema[kind, name] = clauses, db.execute(columns, [name]).fetchall() if is_plain else []
    return schema


def _schema_of_version(version: int) -> dict[tuple[str, str], object]:
    with closing(sqlite3.connect(":memory:")) as model:
        migrations.migrate(model, version)
        return _schema(model)
