"""Finishes a committed restore before the state folder is used. With none, that is one `stat`."""

import logging
import os
from pathlib import Path

from tenzi_pi.storage.folder import PENDING

log = logging.getLogger(__name__)


def finish_pending_restore(state_dir: Path) -> None:
    """Put a committed restore in place, unless a box has the folder open. Raises OSError."""
    if os.path.lexists(state_dir / PENDING):
        from tenzi_pi.storage.restoring import finish_restore

        finish_restore(state_dir)


def restored(state_dir: Path | None) -> Path | None:
    """Return the folder once any restore is in place, or None if it must be left as it is."""
    try:
        if state_dir:
            finish_pending_restore(state_dir)
    except OSError as error:
        log.error("a restore cannot be finished (%s); play goes on, and nothing is saved", error)
        return None
    return state_dir
