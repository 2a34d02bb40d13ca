"""The web server, on a thread of its own so that it cannot hold up the game loop."""

import asyncio
import logging
import threading
from collections.abc import Callable, Collection, Coroutine
from contextlib import ExitStack, suppress
from typing import TypeVar

from aiohttp import web
from aiohttp.http import HttpProcessingError
from msgspec.structs import replace

from tenzi_pi.config.schema import ScoreboardConfig
from tenzi_pi.runtime.live import LiveBox
from tenzi_pi.runtime.network import local_name
from tenzi_pi.web.access.origin import add_headers, guard, is_loopback
from tenzi_pi.web.access.permits import Permits
from tenzi_pi.web.events import EventStream
from tenzi_pi.web.feed import Feed
from tenzi_pi.web.files import FILES, serve_file
from tenzi_pi.web.language import speak
from tenzi_pi.web.listener import listen
from tenzi_pi.web.scoreboard.history import HistoryRoutes
from tenzi_pi.web.scoreboard.names import RoomHistory
from tenzi_pi.web.scoreboard.state import Json, ScoreboardState

MAX_CONNECTIONS = 256
IDLE_S = 15
SCOREBOARD_PERIOD_S = 0.1
_SCOREBOARD = "scoreboard.html"

T = TypeVar("T")

# aiohttp logs a traceback for each malformed request, which would let anyone fill the journal.
_log = logging.getLogger(__name__)
_log.addFilter(lambda record: not record.exc_info or _is_our_fault(record.exc_info[1]))


class Server:
    """The scoreboard's server, made on the game loop. With `phones` it listens on the network."""

    def __init__(
        self, box: LiveBox, where: ScoreboardConfig, phones: bool, port_advice: str
    ) -> None:
        if phones and is_loopback(where.host):
            where = replace(where, host="0.0.0.0")
        self._box, self._where = box, where
        self._listener = listen(where, port_advice)
        self.host, self.port = self._listener.getsockname()[:2]
        self.undo = ExitStack()
        self.undo.callback(self._listener.close)
        self.scoreboard = scoreboard = ScoreboardState(box.daemon)
        self.permits = permits = Permits(box, phones)
        self._history = history = (
            RoomHistory(box.recorder, box.state.party) if box.recorder else None
        )
        self._past = past = HistoryRoutes(
            history, scoreboard.colour, lambda: scoreboard.in_round, permits.require
        )
        self._live = Feed(self._describe, SCOREBOARD_PERIOD_S)
        self._stream = EventStream(permits.require, lambda: box.state.party.number)
        self.table_page = ""  # shown at / to this machine alone, in the scoreboard's place
        self.pages = {"/scoreboard": _SCOREBOARD}
        self.routes = [
            web.get("/access", self._serve_access),
            web.get("/live", self._serve_live),
            web.get("/events", self._stream.serve, allow_head=False),
            *past.routes(),
        ]
        # These connections are never closed to make room for others.
        self.followers: list[Collection[asyncio.Transport]] = []
        self.followers += [self._live.followers, self._stream.followers]
        self.tasks: list[Callable[[], Coroutine[None, None, None]]] = []
        self._stopping = asyncio.Event()
        scoreboard.on_change.append(self._live.changed)
        self.subscribe(box.daemon.watchers, scoreboard.watch)
        self.subscribe(box.daemon.listeners, self._stream.hear)
        if history:
            self.subscribe(box.daemon.listeners, history.hear)
            self.subscribe(history.recorder.on_saved, self._saved)

    @property
    def url(self) -> str:
        host = local_name() if self.host in ("0.0.0.0", "::") else self.host
        return f"http://[{host}]:{self.port}/" if ":" in host else f"http://{host}:{self.port}/"

    def subscribe(self, subscribers: list[T], subscriber: T) -> None:
        subscribers.append(subscriber)
        self.undo.callback(subscribers.remove, subscriber)

    def start(self) -> None:
        app = web.Application(middlewares=[guard(self._where), speak(self._box.state)])
        app.on_response_prepare.append(add_headers)
        self.pages |= {f"/static/{name}": name for name in FILES if not name.endswith(".html")}
        scoreboard, table = serve_file(_SCOREBOARD), serve_file(self.table_page or _SCOREBOARD)

        async def home(request: web.Request) -> web.StreamResponse:
            return await (table if is_loopback(request.remote) else scoreboard)(request)

        pages = (web.get(url, serve_file(name)) for url, name in self.pages.items())
        app.add_routes([web.get("/", home), *self.routes, *pages])
        self._loop = asyncio.new_event_loop()
        thread = threading.Thread(target=self._run, args=(app,), name="web", daemon=True)
        thread.start()
        state = self._box.state
        state.scoreboard = self.url.removeprefix("http://").rstrip("/")
        self.undo.callback(setattr, state, "scoreboard", "")
        self.undo.callback(self._past.close)
        self.undo.callback(thread.join, 2)
        self.undo.callback(self._loop.call_soon_threadsafe, self._stopping.set)

    def close(self) -> None:
        self.undo.close()

    async def _serve_access(self, request: web.Request) -> web.Response:
        """Tell a page whether it is let in, which a socket that is refused does not."""
        self.permits.require(request)
        return web.Response(status=204)

    async def _serve_live(self, request: web.Request) -> web.StreamResponse:
        holds_in = self.permits.require(request).holds_in
        return await self._live.serve(request, may_see=lambda live: holds_in(live["party_number"]))

    def _describe(self) -> Json:
        state, recorder = self._box.state, self._box.recorder
        invitation = state.invitation
        return self.scoreboard.describe() | {
            "saves": self._past.saves,
            "renames": self._history.renames if self._history else 0,
            "saved_as": recorder.saved_as if recorder else None,
            "playable": bool(self.table_page),
            "invitation": invitation and f"{state.party.number} {invitation.address}",
        }

    def _saved(self) -> None:
        self._past.saves += 1
        self._live.changed()

    def _run(self, app: web.Application) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._serve(app))

    async def _serve(self, app: web.Application) -> None:
        runner = web.AppRunner(
            app,
            access_log=None,
            logger=_log,
            handler_cancellation=True,
            keepalive_timeout=IDLE_S,
            shutdown_timeout=0.5,
        )
        await runner.setup()
        server = runner.server
        assert server

        def admit() -> asyncio.Protocol:
            # The oldest that follows no feed makes room, so idle sockets cannot lock anyone out.
            open_ = [handler.transport for handler in server.connections if handler.transport]
            following = {transport for some in self.followers for transport in some}
            spare = [one for one in open_ if one not in following]
            for transport in spare[: max(0, len(open_) + 1 - MAX_CONNECTIONS)]:
                transport.abort()
            return server()

        accepting = await self._loop.create_server(admit, sock=self._listener)
        running = [asyncio.create_task(task()) for task in self.tasks]
        await self._stopping.wait()
        # asyncio leaves a connection open and unanswered if it is closed halfway through accepting.
        with suppress(NotImplementedError):  # Windows
            self._loop.remove_reader(self._listener)
        await asyncio.sleep(0.01)
        accepting.close()
        for task in running:
            task.cancel()
        for handler in server.connections:
            if handler.transport:
                handler.transport.abort()
        await runner.cleanup()


def _is_our_fault(error: BaseException | None) -> bool:
    return not isinstance(error, HttpProcessingError | ConnectionError)
