"""Prints a party's addresses and QR codes in the terminal, whenever they change."""

import os
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from io import StringIO
from queue import SimpleQueue
from typing import Self

import click
from segno import make_qr

from tenzi_pi.table.state import Invitation
from tenzi_pi.table.table import Table

LAST_WORDS_S = 1
_BLACK, _WHITE = 16, 231  # of the 256 colours. A terminal's theme changes only the first 16


class Printer:
    """Standard output, written by a thread so that a blocked one cannot hold up the game loop.

    Use it in the outermost `with`, because it ends the process if the output is stuck.
    """

    def __init__(self) -> None:
        self._texts: SimpleQueue[Callable[[], str] | None] = SimpleQueue()
        self._thread = threading.Thread(target=self._print, name="printer", daemon=True)
        self._printed_all = False
        self._invitation: Invitation | None = None

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        self._texts.put(None)
        self._thread.join(LAST_WORDS_S)
        if not (self._printed_all or failure) and sys.stdout is sys.__stdout__:
            os._exit(0)  # a normal exit would flush the output, and fail on it

    def announce(self, invitation: Invitation | None, before: str = "", after: str = "") -> None:
        """Print any invitation's addresses between two texts, and then its QR codes."""
        self._invitation = invitation
        self._texts.put(lambda: before + (_addresses(invitation) if invitation else "") + after)
        if invitation:
            self._texts.put(lambda: _codes(invitation))

    def watch(self, table: Table, now: int) -> None:
        """Announce the table's invitation if it has changed. This is a watcher for the daemon."""
        if (invitation := table.state.invitation) != self._invitation:
            self.announce(invitation)

    def _print(self) -> None:
        with suppress(OSError):  # the reader has gone
            while text := self._texts.get():
                click.echo(text(), nl=False)
            self._printed_all = True


def _addresses(invitation: Invitation) -> str:
    return (
        f"Guests:     {invitation.url(invitation.code)}\n"
        f"Television: {invitation.url(f'scoreboard?code={invitation.code}')}\n"
        f"Host:       {invitation.url(invitation.host_code)}\n"
    )


def _codes(invitation: Invitation) -> str:
    """Return both QR codes. The guests' is last, so that it is the one left on a small screen."""
    codes = {"the host only": invitation.host_code, "guests": invitation.code}
    drawn = (f"\nFor {who}:\n{_qr_code(invitation.url(code))}\n" for who, code in codes.items())
    return "".join(drawn) + "\n"


def _qr_code(url: str) -> str:
    """Draw a QR code with two rows to a line. In a pipe, click drops the colours."""
    make_qr(url).terminal(drawn := StringIO(), compact=True)
    return "\n".join(click.style(row, _WHITE, _BLACK) for row in drawn.getvalue().splitlines())
