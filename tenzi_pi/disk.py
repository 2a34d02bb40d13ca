"""Reads and writes files on a box whose plug may be pulled at any moment."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from filecmp import cmp
from itertools import chain, count
from pathlib import Path
from shutil import copyfile

from tenzi_pi.errors import InputError


def read_limited(path: Path, max_bytes: int) -> bytes:
    """Read a file that a user named. Raises InputError if it is unreadable or too large."""
    try:
        with path.open("rb") as file:
            data = file.read(max_bytes + 1)
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}") from None
    if len(data) > max_bytes:
        raise InputError(f"is larger than the limit of {max_bytes // 1024:,} KiB")
    return data


def make_private_folder(folder: Path) -> None:
    """Make a folder that no other user may enter. One that is there already stays as it is."""
    folder.mkdir(0o700, parents=True, exist_ok=True)


def write_atomically(path: Path, data: bytes) -> None:
    """Write a file so that a power cut leaves the old one or the new one, never a part."""
    make_private_folder(path.parent)
    draft = path.with_name(path.name + ".new")
    draft.write_bytes(data)
    put_in_place(draft, path)


def put_in_place(draft: Path, path: Path) -> None:
    with draft.open("r+b") as file:
        os.fsync(file.fileno())
    draft.replace(path)
    sync_folder(path.parent)


def sync_folder(folder: Path) -> None:
    """Make the names in a folder outlast a power cut."""
    with suppress(PermissionError):  # Windows cannot open a folder
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)


def next_numbered(path: Path) -> Path:
    """Return the path with the first ending of -1, -2 and so on that nothing has yet."""
    names = (path.with_name(f"{path.name}-{number}") for number in count(1))
    return next(name for name in names if not name.exists())


def keep_copy(path: Path, suffix: str = "damaged-1") -> Path:
    """Copy a file to its name plus `suffix`, numbered if that is taken, and return the copy."""
    stem = suffix.removesuffix("-1")
    suffixes = chain([suffix], (f"{stem}-{number}" for number in count(2)))
    names = (path.with_name(f"{path.name}.{one}") for one in suffixes)
    kept = next(name for name in names if not name.exists() or cmp(name, path, shallow=False))
    draft = path.with_name(path.name + ".copy")
    try:
        copyfile(path, draft)
        put_in_place(draft, kept)
    finally:
        draft.unlink(missing_ok=True)
    return kept


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Lock a folder against other processes that lock it, on systems that have file locks."""
    try:
        from fcntl import LOCK_EX, flock
    except ImportError:
        yield
        return
    handle = os.open(folder, os.O_RDONLY)
    try:
        flock(handle, LOCK_EX)
        yield
    finally:
        os.close(handle)


@contextmanager
def as_owner_of(folder: Path) -> Iterator[None]:
    """Have root act as a folder's owner, so that no link in it leads anywhere that they cannot go.

    What is made meanwhile is theirs. It holds for every thread, and does nothing for other users.
    """
    if os.name != "posix" or os.geteuid() or not (owner := folder.stat()).st_uid:
        yield
        return
    group, groups = os.getegid(), os.getgroups()
    try:
        os.setgroups([])
        os.setegid(owner.st_gid)
        os.seteuid(owner.st_uid)
        yield
    finally:
        os.seteuid(0)
        os.setegid(group)
        os.setgroups(groups)
