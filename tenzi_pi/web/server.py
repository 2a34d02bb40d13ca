"""The server of the scoreboard, to which a party and `play` add their pages."""

import asyncio
from collections.abc import Collection
from contextlib import ExitStack
from typing import TypeVar

from aiohttp import web
from msgspec.structs import replace

from tenzi_pi.config.schema import ScoreboardConfig
from tenzi_pi.runtime.live import LiveBox
from tenzi_pi.runtime.network import local_name
from tenzi_pi.web.access.origin import is_loopback
from tenzi_pi.web.access.permits import Permits
from tenzi_pi.web.events import EventStream
from tenzi_pi.web.feed import Feed
from tenzi_pi.web.files import serve_file
from tenzi_pi.web.listener import listen
from tenzi_pi.web.records.route import RecordsRoute
from tenzi_pi.web.scoreboard.history import HistoryRoutes
from tenzi_pi.web.scoreboard.names import RoomHistory
from tenzi_pi.web.scoreboard.state import Json, ScoreboardState
from tenzi_pi.web.serving import Serving, Task, application

SCOREBOARD_PERIOD_S = 0.1
_SCOREBOARD = "scoreboard.html"

T = TypeVar("T")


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
        self.pages = {"/scoreboard": _SCOREBOARD, "/records": "records.html"}
        self.routes = [
            web.get("/access", self._serve_access),
            web.get("/live", self._serve_live),
            web.get("/events", self._stream.serve, allow_head=False),
            web.get("/records.json", RecordsRoute(box.state, history, past, permits).serve),
            *past.routes(),
        ]
        # These connections are never closed to make room for others.
        self.followers: list[Collection[asyncio.Transport]] = []
        self.followers += [self._live.followers, self._stream.followers]
        self.tasks: list[Task] = []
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
        state = self._box.state
        app = application(self._where, lambda: state.settings.language)
        scoreboard, table = serve_file(_SCOREBOARD), serve_file(self.table_page or _SCOREBOARD)

        async def home(request: web.Request) -> web.StreamResponse:
            return await (table if is_loopback(request.remote) else scoreboard)(request)

        pages = (web.get(url, serve_file(name)) for url, name in self.pages.items())
        app.add_routes([web.get("/", home), *self.routes, *pages])
        serving = Serving(app, self._listener, self.tasks, self.followers)
        state.scoreboard = self.url.removeprefix("http://").rstrip("/")
        self.undo.callback(setattr, state, "scoreboard", "")
        self.undo.callback(self._past.close)
        self.undo.callback(serving.stop)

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
