"""Keeps a running box and a restore from using the state folder at the same time."""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from shutil import rmtree

from tenzi_pi.disk import as_owner_of, make_private_folder
from tenzi_pi.storage.database import connect

KEY_FILE = "party.key"
LOCK_FILE = "box.lock"  # an empty database, since SQLite's locks are the same on every system
STAGED = "pending-restore.new"  # a restore that is not committed
PENDING = "pending-restore"  # one that is, until it is in place
KEPT = "before-restore"  # with a number, what a restore replaced


@contextmanager
def in_use(state_dir: Path) -> Iterator[None]:
    """Keep any restore from changing the folder, as long as the process lives."""
    with ExitStack() as held:
        with suppress(OSError, sqlite3.Error):  # the recorder says what is wrong with the disk
            make_private_folder(state_dir)
            with as_owner_of(state_dir):
                db = held.enter_context(closing(connect(state_dir / LOCK_FILE, "rwc")))
                db.execute("BEGIN").execute("SELECT * FROM sqlite_master")
        yield


@contextmanager
def if_unused(state_dir: Path) -> Iterator[bool]:
    """Yield whether no box has the folder open. If so, none can open it until the block ends."""
    with ExitStack() as held:
        unused = True
        try:
            db = held.enter_context(closing(connect(state_dir / LOCK_FILE, "rwc")))
            db.executescript("PRAGMA busy_timeout = 0; PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
        except sqlite3.Error as error:
            unused = error.sqlite_errorcode != sqlite3.SQLITE_BUSY
        yield unused


def history_files(folder: Path) -> list[Path]:
    """Return a folder's history, with its journal, its copies and its last round's number."""
    return [*folder.glob("history.sqlite3*"), *folder.glob("history.last")]


def drop_other_histories(state_dir: Path) -> None:
    """Delete each history that a restore replaced, and any that one left half ready."""
    for kept in state_dir.glob(f"{KEPT}-*"):
        for path in history_files(kept):
            path.unlink()
    with suppress(FileNotFoundError):
        rmtree(state_dir / STAGED)
