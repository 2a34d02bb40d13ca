"""One opening of the owner's page, which is kept in a file so that it outlasts a restart."""

import logging
import os
from contextlib import suppress
from pathlib import Path

import msgspec

log = logging.getLogger(__name__)


class Opening(msgspec.Struct):
    """The code and the port of a page that is open, and when it closes by the monotonic clock."""

    code: str
    port: int
    closes_at: int


def opening_file() -> Path | None:
    """Return the file, in the folder that systemd keeps over a restart and empties at a boot."""
    folder = os.environ.get("RUNTIME_DIRECTORY")
    return Path(folder, "owner-page") if folder else None


def kept_opening(now: int) -> Opening | None:
    """Return the opening that an earlier run of the service left, unless its time is up."""
    if file := opening_file():
        with suppress(OSError, msgspec.DecodeError):
            opening = msgspec.json.decode(file.read_bytes(), type=Opening)
            return opening if now < opening.closes_at else None
    return None


def keep_opening(opening: Opening | None) -> None:
    """Keep an opening where only the service can read it, or with None forget the last."""
    try:
        if (file := opening_file()) and opening:
            file.touch(0o600)
            file.write_bytes(msgspec.json.encode(opening))
        elif file:
            file.unlink(missing_ok=True)
    except OSError as error:
        log.warning("the owner's page may not outlast a restart: %s", error)
