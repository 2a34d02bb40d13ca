"""Keeps a copy of the last config that the service started on, for when an edit breaks it."""

import logging
from pathlib import Path

import msgspec

from tenzi_pi.bugs import unquoted
from tenzi_pi.config.files import CONFIG_NAME, ConfigFiles, check_files, read_files
from tenzi_pi.disk import write_atomically
from tenzi_pi.errors import InputError

log = logging.getLogger(__name__)

FILE_NAME = "good-config.json"


def keep_good(state_dir: Path, config_path: Path) -> None:
    """Store a config's files, unless they are stored already. A failure is only logged."""
    try:
        files = read_files(config_path)
        if CONFIG_NAME in files and files != _stored(state_dir):
            check_files(files)  # they may have been edited since the start
            write_atomically(state_dir / FILE_NAME, msgspec.json.encode(files))
    except (InputError, OSError) as error:
        log.warning("no copy of the config is kept: %s", unquoted(str(error)))


def last_good(state_dir: Path) -> ConfigFiles | None:
    """Return the stored files, if there are any and this version still accepts them."""
    files = _stored(state_dir)
    try:
        check_files(files)
    except InputError:
        return None
    return files


def _stored(state_dir: Path) -> ConfigFiles:
    try:
        return msgspec.json.decode((state_dir / FILE_NAME).read_bytes(), type=ConfigFiles)
    except (OSError, UnicodeError, msgspec.DecodeError):
        return {}
