"""History's formats. Step N makes version N from the one before, and a new file takes them all.

A step that has been released is never edited. To change the format, add one.
"""

import sqlite3
from contextlib import closing
from importlib import import_module

# Modules, which are imported only when they are needed.
STEPS = ["v1_rounds", "v2_parties", "v3_people", "v4_bests"]
VERSION = len(STEPS)


def migrate(db: sqlite3.Connection, to: int | None = None) -> None:
    """Take each step from the version that a database has. It must be a draft, not the history."""
    (version,) = db.execute("PRAGMA user_version").fetchone()
    for number, step in enumerate(STEPS[version:to], version + 1):
        import_module(f"{__name__}.{step}").migrate(db)
        db.execute(f"PRAGMA user_version = {number}")
        db.commit()


def version_by_tables(db: sqlite3.Connection) -> int | None:
    """The version whose tables and columns a database has, whatever its header says."""
    found = None
    with closing(sqlite3.connect(":memory:")) as model:
        for version in range(1, VERSION + 1):
            migrate(model, version)
            if all(columns(db, table) == columns(model, table) for table in tables(model)):
                found = version  # unless a later one only adds tables
    return found


def tables(db: sqlite3.Connection) -> set[str]:
    return {name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}


def columns(db: sqlite3.Connection, table: str) -> list[str]:
    return [name for (name,) in db.execute("SELECT name FROM pragma_table_info(?)", [table])]
