"""Writes all that a box knows to one file, and checks such a file before it is restored."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from shutil import disk_usage
from tempfile import TemporaryDirectory
from typing import BinaryIO

from tenzi_pi.config import choices
from tenzi_pi.config.files import MAX_TOTAL_BYTES, ConfigFiles, check_files, read_files
from tenzi_pi.config.mqtt import without_passwords
from tenzi_pi.config.schema import load_config
from tenzi_pi.disk import as_owner_of
from tenzi_pi.errors import BoxError, InputError
from tenzi_pi.inputs.usb import learned
from tenzi_pi.storage import database, history
from tenzi_pi.storage.archive import MAX_BACKUP_BYTES, damaged, open_archive, pack, too_large
from tenzi_pi.storage.copying import check_history, copy_history
from tenzi_pi.storage.folder import PENDING
from tenzi_pi.storage.restoring import JSON_FILES, commit_restore, drop_restore, stage
from tenzi_pi.text import printable
from tenzi_pi.ui.words import say
from tenzi_pi.versioned import MAX_JSON_BYTES

__all__ = ["MAX_BACKUP_BYTES", "commit_restore", "drop_restore", "stage_restore", "write_backup"]

_SPARE_BYTES = 1024 * 1024
_MAX_HISTORY_BYTES = MAX_BACKUP_BYTES - 2 * MAX_TOTAL_BYTES

# Each raises ValueError or sqlite3.Error if its file is damaged, and BoxError if it is newer.
_CHECKS: dict[str, Callable[[Path], object]] = {
    history.FILE_NAME: check_history,
    choices.FILE_NAME: lambda path: choices.standing_choices(path.parent, load_config(None)),
    learned.FILE_NAME: lambda path: learned.read_learned(path.parent),
}


def write_backup(target: BinaryIO, state_dir: Path, config: Path | None) -> list[str]:
    """Write a backup, and return a sentence for each thing that it had to leave out.

    Raises InputError if there is nothing to back up, and BoxError or OSError if a disk fails.
    """
    if (state_dir / PENDING).exists():
        raise BoxError(say("backup.waiting"))
    files: dict[str, Path | bytes] = {}
    notes: list[str] = []
    with TemporaryDirectory() as folder:

        def add(source: Path, copy: Callable[[Path, Path], None]) -> None:
            name = source.name.removesuffix(".good")
            if source.exists():
                with _leaving_out(source, notes):
                    copy(source, Path(folder, name))
                    files[name] = Path(folder, name)

        add(state_dir / history.FILE_NAME, _copy_history)
        if notes:
            add(database.good_copy(state_dir / history.FILE_NAME), _copy_history)
            notes += [say("backup.good_copy")] if files else []
        for name in JSON_FILES:
            add(state_dir / name, _copy_json)
        if config and config.exists():
            with _leaving_out(config, notes):
                files |= _config_files(config, notes)
        if not files:
            raise InputError(" ".join([say("backup.nothing", folder=state_dir), *notes]))
        pack(target, files)
    return notes


def stage_restore(archive: Path, state_dir: Path) -> ConfigFiles:
    """Check a backup, and leave its state ready for `commit_restore`. Returns its config's files.

    There are none if it has no config. An InputError means that nothing at all has changed.
    """
    with open_archive(archive) as backup, TemporaryDirectory() as name:
        folder, state = Path(name), [one for one in _CHECKS if one in backup.sizes]
        others = [one for one in backup.sizes if one not in state]
        if not backup.sizes:
            raise damaged("it is empty")
        if sum(backup.sizes[one] for one in others) > MAX_TOTAL_BYTES:
            raise damaged(f"its config is over the limit of {MAX_TOTAL_BYTES >> 20} MiB")
        config = _checked_config({one: backup.read(one) for one in others})
        size = sum(backup.sizes[one] for one in state)
        _require_room(folder, size)
        for one in state:
            with (folder / one).open("wb") as copy:
                copy.writelines(backup.pieces(one))
            with _checking(one):
                _CHECKS[one](folder / one)
        _require_room(state_dir, 2 * size)  # the box will make a good copy of the history
        stage([folder / one for one in state], state_dir)
    return config


def _copy_history(path: Path, copy: Path) -> None:
    copy_history(path, copy)
    if copy.stat().st_size > _MAX_HISTORY_BYTES:
        raise too_large()


def _copy_json(path: Path, copy: Path) -> None:
    with as_owner_of(path.parent), path.open("rb") as file:
        data = file.read(MAX_JSON_BYTES + 1)
    copy.write_bytes(data)
    _CHECKS[copy.name](copy)


def _config_files(config: Path, notes: list[str]) -> dict[str, bytes]:
    texts = read_files(config)
    check_files(texts)
    kept = {name: without_passwords(text) for name, text in texts.items()}
    files = {name: text.encode() for name, text in kept.items()}
    if sum(map(len, files.values())) > MAX_TOTAL_BYTES:
        raise InputError(f"its files are over the limit of {MAX_TOTAL_BYTES >> 20} MiB")
    notes += [say("backup.no_comment", file=name) for name in texts if kept[name] != texts[name]]
    return files


def _checked_config(files: dict[str, bytes]) -> ConfigFiles:
    try:
        texts = {name: data.decode() for name, data in files.items()}
        if texts:
            check_files(texts)
    except (ValueError, OSError) as error:  # a name may be too long for a file
        raise damaged(getattr(error, "strerror", error)) from None
    return texts


@contextmanager
def _leaving_out(path: Path, notes: list[str]) -> Iterator[None]:
    """Note a file that is damaged or newer, and go on. A failing disk is still an error."""
    try:
        yield
    except (sqlite3.Error, OSError, ValueError, BoxError) as error:
        if isinstance(error, sqlite3.Error | OSError) and not database.is_damage(error):
            raise BoxError(f"{path}: {error}") from error
        why = "it is from a newer tenzi-pi" if type(error) is BoxError else error
        notes.append(printable(say("backup.left_out", file=path.name, why=why)))


@contextmanager
def _checking(name: str) -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, ValueError) as error:
        raise damaged(f"{name}: {error}") from None
    except BoxError:
        raise InputError(say("backup.newer")) from None


def _require_room(folder: Path, size: int) -> None:
    existing = next(one for one in (folder, *folder.absolute().parents) if one.exists())
    if disk_usage(existing).free < size + _SPARE_BYTES:
        raise BoxError(say("backup.no_room", folder=existing, size=(size + 2 * _SPARE_BYTES) >> 20))
