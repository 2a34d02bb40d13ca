"""The small JSON files that the box keeps, each of which states its format's version."""

from pathlib import Path
from typing import TypeVar

import msgspec

from tenzi_pi.disk import keep_copy, write_atomically
from tenzi_pi.errors import BoxError

MAX_JSON_BYTES = 64 * 1024


class Versioned(msgspec.Struct):
    """The content of such a file. A subclass adds the other keys."""

    version: int


V = TypeVar("V", bound=Versioned)


def read_versioned(path: Path, default: V) -> V:
    """Read a JSON file of the default's type, or return the default if there is no file.

    Raises ValueError if the file is damaged, and BoxError if it is newer than the default.
    """
    try:
        with path.open("rb") as file:
            data = file.read(MAX_JSON_BYTES + 1)
        if len(data) > MAX_JSON_BYTES:
            raise ValueError(f"it is larger than the limit of {MAX_JSON_BYTES // 1024} KiB")
        if msgspec.json.decode(data, type=Versioned).version > default.version:
            raise BoxError(f"{path} was written by a newer tenzi-pi; upgrade this one")
        return msgspec.json.decode(data, type=type(default))
    except FileNotFoundError:
        return default
    except (msgspec.DecodeError, RecursionError) as error:
        raise ValueError(str(error)) from None


def write_versioned(path: Path, content: Versioned) -> None:
    """Replace a JSON file. A damaged one is copied first, and a newer one raises BoxError."""
    try:
        read_versioned(path, content)
    except ValueError:
        keep_copy(path)
    write_atomically(path, msgspec.json.encode(content))
