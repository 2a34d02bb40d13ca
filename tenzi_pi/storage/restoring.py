"""Swaps a state folder's files for checked ones, so that a power cut leaves the old or the new.

One rename commits a restore. Every later step can be taken again, so the next start finishes it.
"""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from shutil import copyfileobj, rmtree

from tenzi_pi.config import choices
from tenzi_pi.disk import (
    as_owner_of,
    locked,
    make_private_folder,
    next_numbered,
    put_in_place,
    sync_folder,
)
from tenzi_pi.inputs.usb import learned
from tenzi_pi.storage.folder import KEPT, KEY_FILE, PENDING, STAGED, history_files, if_unused

JSON_FILES = (choices.FILE_NAME, learned.FILE_NAME)

# The folder of new files has the first name until all the old ones are set aside, beside it.
_WAITING, _PLACING = "waiting", "placing"


def stage(files: Iterable[Path], state_dir: Path) -> None:
    """Copy checked files into the state folder, in place of any that are staged already."""
    make_private_folder(state_dir)
    waiting = state_dir / STAGED / _WAITING
    with locked(state_dir):
        try:
            with as_owner_of(state_dir):
                _drop_staged(state_dir)
                waiting.mkdir(parents=True)
            for path in files:
                with path.open("rb") as source, as_owner_of(state_dir):
                    with (draft := waiting / "draft").open("xb") as copy:
                        copyfileobj(source, copy)
                    put_in_place(draft, waiting / path.name)
        except BaseException:
            with as_owner_of(state_dir):
                _drop_staged(state_dir)
            raise


def commit_restore(state_dir: Path) -> Path:
    """Have the next start put the staged files in place. Returns where it will keep the old."""
    with as_owner_of(state_dir), locked(state_dir):
        pending = state_dir / PENDING
        sync_folder(state_dir / STAGED)
        if _is_untouched(pending):  # the later of two restores stands
            _move(pending, dropped := state_dir / STAGED / "dropped")
            rmtree(dropped)
        elif pending.exists():
            _swap(state_dir)
        _move(state_dir / STAGED, pending)
        return next_numbered(state_dir / KEPT)


def drop_restore(state_dir: Path) -> None:
    """Take back a restore, whether it is staged or committed, unless a start has begun on it."""
    if state_dir.is_dir():
        with as_owner_of(state_dir), locked(state_dir):
            _drop_staged(state_dir)
            if _is_untouched(state_dir / PENDING):
                _move(state_dir / PENDING, state_dir / STAGED)
                _drop_staged(state_dir)


def finish_restore(state_dir: Path) -> bool:
    """Put any committed restore in place. Returns False if a box has the folder open."""
    with as_owner_of(state_dir), locked(state_dir), if_unused(state_dir) as unused:
        if unused and (state_dir / PENDING).exists():
            _swap(state_dir)
        return unused


def _swap(state_dir: Path) -> None:
    pending = state_dir / PENDING
    if (pending / _WAITING).exists():
        # Codes follow from the key and a party's number, and the numbers are about to go back.
        (state_dir / KEY_FILE).unlink(missing_ok=True)
        for path in [*history_files(state_dir), *(state_dir / name for name in JSON_FILES)]:
            with suppress(FileNotFoundError):
                _move(path, pending / path.name)
        sync_folder(state_dir)
        _move(pending / _WAITING, pending / _PLACING)
    if (pending / _PLACING).exists():
        for path in [*(pending / _PLACING).iterdir()]:
            _move(path, state_dir / path.name)
        (pending / _PLACING).rmdir()
    if any(pending.iterdir()):
        _move(pending, next_numbered(state_dir / KEPT))
    else:
        pending.rmdir()


def _is_untouched(pending: Path) -> bool:
    return [path.name for path in pending.glob("*")] == [_WAITING]


def _drop_staged(state_dir: Path) -> None:
    with suppress(FileNotFoundError):
        rmtree(state_dir / STAGED)


def _move(path: Path, to: Path) -> None:
    path.replace(to)
    sync_folder(to.parent)
