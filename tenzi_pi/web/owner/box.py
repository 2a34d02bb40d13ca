"""The box as the owner's routes see it, whether or not its game could start."""

import asyncio
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from aiohttp import web

from tenzi_pi.config.files import MAX_TOTAL_BYTES
from tenzi_pi.errors import InputError
from tenzi_pi.runtime.admin import Request
from tenzi_pi.runtime.live import LiveBox
from tenzi_pi.ui.languages import ENGLISH
from tenzi_pi.ui.words import say
from tenzi_pi.web.bodies import as_json, read_body

MAX_BODY_BYTES = 2 * MAX_TOTAL_BYTES  # JSON doubles a line's end and a quote

T = TypeVar("T")
Ask = Callable[[Request[Any]], Any]


@dataclass
class OwnedBox:
    """A box's files, its way to root, and its game or else the `problem` that stopped that."""

    config_path: Path
    state_dir: Path
    ask: Ask
    game: LiveBox | None
    problem: str
    _changing: threading.Lock = field(default_factory=threading.Lock)

    def language(self) -> str:
        return self.game.state.settings.language if self.game else ENGLISH

    @property
    def in_round(self) -> bool:
        return bool(self.game and self.game.table.phase.in_round)

    def require_no_round(self) -> None:
        if self.in_round:
            raise web.HTTPConflict(text=say("owner_refusal.in_round"))

    async def relay(self, request: Request[Any]) -> web.Response:
        """Answer with what root answers."""
        return as_json(await asyncio.to_thread(self.ask, request) or {})

    async def restart_by(self, change: Callable[[], None]) -> web.Response:
        """Make a change that restarts the game, between rounds and one at a time.

        It has a thread, so it goes on to its end even if the phone has gone.
        """

        def carry_out() -> None:
            with self._changing:
                self.require_no_round()
                change()

        await asyncio.to_thread(carry_out)
        return as_json({})


async def sent(request: web.Request, kind: type[T]) -> T:
    """Return what a request's body holds. Raises InputError if that is not of this kind."""
    body = await read_body(request, MAX_BODY_BYTES, "owner_refusal.too_large")
    try:
        return msgspec.json.decode(body, type=kind)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise InputError(say("host.bad_command", why=error)) from None
