"""Logs failures, and keeps the names that an error may quote out of the log."""

import logging
import re
from collections.abc import Iterator
from traceback import format_tb

from tenzi_pi.errors import BoxError

log = logging.getLogger(__name__)

_QUOTED = re.compile(
    r"""
    (?<!\w) (?<!did\ you\ mean\ ) (?P<quote>['"]) (\\.|[^\\])*? ((?P=quote)|\\?\Z)
    | (?<=malformed\ database\ schema\ ) .*  # where SQLite quotes a row without quotes
    """,
    re.VERBOSE | re.DOTALL,
)


class BugLog:
    """A bug log reports each kind of failure only once, since it may come at every press."""

    def __init__(self) -> None:
        self._told: set[tuple[str, type]] = set()

    def note(self, part: object, error: Exception) -> None:
        name = part if isinstance(part, str) else getattr(part, "__qualname__", type(part).__name__)
        if (name, type(error)) not in self._told:
            self._told.add((name, type(error)))
            log.error("%s failed, and the game goes on without it", name, exc_info=error)


class NamelessFormatter(logging.Formatter):
    """A formatter that leaves out every text into which a person's name could find its way.

    Those are what an error quotes, the words of a traceback's errors, and a library's own lines.
    """

    def format(self, record: logging.LogRecord) -> str:
        if record.name.partition(".")[0] != "tenzi_pi":
            text = f"{record.name} complains, at line {record.lineno} of {record.filename}"
        elif record.args and isinstance(record.args, tuple):
            told = (nameless(one) if isinstance(one, Exception) else one for one in record.args)
            text = record.msg % tuple(told)
        else:
            text = record.getMessage()
        error = record.exc_info[1] if record.exc_info else None
        return "\n".join([f"{record.levelname}: {text}", *_traceback(error)])


def unquoted(text: str) -> str:
    """Return a text with dots in place of whatever it quotes."""
    return _QUOTED.sub("...", text)


def nameless(error: BaseException) -> str:
    """Return an expected error's words, without the stored data that a library may have quoted."""
    cause = error
    while isinstance(cause, BoxError) and cause.__cause__:
        cause = cause.__cause__
    if isinstance(cause, BoxError | OSError):  # these quote only a file's name or a setting
        return str(error)
    return str(error).replace(str(cause), unquoted(str(cause)))


def _traceback(error: BaseException | None) -> Iterator[str]:
    """Yield where an error and its causes were raised, and their types."""
    chain: list[BaseException] = []
    while error is not None and error not in chain:
        chain.append(error)
        error = error.__cause__ or error.__context__
    for one in reversed(chain):
        yield "Traceback (most recent call last):"
        yield from (frame.rstrip() for frame in format_tb(one.__traceback__))
        number = f": [Errno {one.errno}]" if isinstance(one, OSError) and one.errno else ""
        yield type(one).__name__ + number
