"""Logs the failures of parts that must not stop a round."""

import logging

log = logging.getLogger(__name__)


class BugLog:
    """A bug log reports each kind of failure only once, since it may come at every press."""

    def __init__(self) -> None:
        self._told: set[tuple[str, type]] = set()

    def note(self, part: object, error: Exception) -> None:
        name = part if isinstance(part, str) else getattr(part, "__qualname__", repr(part))
        if (name, type(error)) not in self._told:
            self._told.add((name, type(error)))
            log.error("%s failed, and the game goes on without it", name, exc_info=error)
