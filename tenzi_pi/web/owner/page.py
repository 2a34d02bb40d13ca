"""Opens the owner's page, lets in only those who have its code, and closes it again."""

import asyncio
import logging
import secrets
import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from time import monotonic_ns
from typing import Self

from aiohttp import web
from aiohttp.typedefs import Handler
from msgspec.structs import replace

from tenzi_pi.config.schema import ScoreboardConfig
from tenzi_pi.errors import BoxError, InputError
from tenzi_pi.runtime import admin, network
from tenzi_pi.runtime.live import LiveBox
from tenzi_pi.table.state import OwnerAccess
from tenzi_pi.ui.words import say
from tenzi_pi.units import SECOND
from tenzi_pi.web import address
from tenzi_pi.web.access.codes import LETTERS, Guesses
from tenzi_pi.web.files import serve_file, without_slash
from tenzi_pi.web.listener import listen
from tenzi_pi.web.owner.box import Ask, OwnedBox
from tenzi_pi.web.owner.opening import Opening, keep_opening, kept_opening
from tenzi_pi.web.owner.routes import owner_routes
from tenzi_pi.web.serving import Serving, application

log = logging.getLogger(__name__)

CODE_LETTERS = 8
OPEN_FOR = 15 * 60 * SECOND  # after it was last used
ALL_ADDRESSES = "0.0.0.0"


class OwnerPage:
    """The owner's page. It serves nothing until it is opened, and any thread may open it.

    With no `game`, it shows the `problem` that stopped that. `on_change` is called from any thread
    with the access whenever the page is opened or its address changes, and with None when it has
    closed. Leaving its `with` stops it.
    """

    def __init__(
        self,
        config_path: Path,
        state_dir: Path,
        *,
        game: LiveBox | None = None,
        problem: str = "",
        on_change: Callable[[OwnerAccess | None], None] = lambda access: None,
        ask: Ask = admin.ask,
        where: ScoreboardConfig | None = None,
        clock: Callable[[], int] = monotonic_ns,
    ) -> None:
        self._box = OwnedBox(config_path, state_dir, ask, game, problem)
        self._where = where or (game.config.scoreboard if game else ScoreboardConfig())
        self._on_change, self._clock = on_change, clock
        self._guesses = Guesses("owner_refusal.wrong_code")
        self._lock = threading.RLock()
        self._open: tuple[Opening, Serving] | None = None
        self._access: OwnerAccess | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def stop(self) -> None:
        """Stop the server, and leave the code for the service's next start."""
        with self._lock:
            was, self._open = self._open, None
        if was:
            was[1].stop()

    def open(self) -> OwnerAccess:
        """Open the page, or keep it open. It blocks, and raises BoxError in words for a panel."""
        if not network.hotspot() and network.own_address() == network.local_name():
            try:
                self._box.ask(admin.OfferHotspot())
            except BoxError as error:
                log.warning("the owner's page has no network: %s", error)
                raise BoxError(say("owner.no_network")) from None
        with self._lock:
            opening = self._open[0] if self._open else self._serve(kept_opening(self._clock()))
            self._renew()
            return self._announce(opening)

    def resume(self) -> None:
        """Open the page only if it was open when the service last stopped, and for no longer."""
        with self._lock:
            if self._open:
                return
            if kept := kept_opening(self._clock()):
                self._announce(self._serve(kept))
            else:
                keep_opening(None)

    def close(self) -> None:
        """Close the page, so that its code never opens it again."""
        with self._lock:
            was, self._open = self._open, None
            if was:
                keep_opening(None)
                self._on_change(None)
        if was:
            log.info("the owner's page is closed")
            was[1].stop()

    def _serve(self, kept: Opening | None) -> Opening:
        beside_scoreboard = self._where.port and (self._where.port + 1) % 65536
        listener = self._listen(kept.port if kept else beside_scoreboard)
        code = "".join(secrets.choice(LETTERS) for _ in range(CODE_LETTERS))
        opening = kept or Opening(code, 0, self._clock() + OPEN_FOR)
        opening.port = listener.getsockname()[1]
        app = application(self._where, self._box.language)
        routes = [web.post("/close", self._close_by_request), *owner_routes(self._box)]
        app.add_routes(
            web.route(one.method, "/{code}" + one.path, self._behind_code(one.handler))
            for one in routes
        )
        # The page is served for any code, so that asking for one tells nothing.
        app.router.add_get("/{code:[^/]*}", serve_file("owner.html"))
        app.router.add_get("/{code:[^/]+}/", without_slash)
        self._open = opening, Serving(app, listener, [self._watch])
        log.info("the owner's page is open")
        return opening

    def _listen(self, port: int) -> socket.socket:
        with suppress(BoxError):
            return listen(replace(self._where, host=ALL_ADDRESSES, port=port), "")
        return listen(replace(self._where, host=ALL_ADDRESSES, port=0), "no other is free")

    def _announce(self, opening: Opening) -> OwnerAccess:
        self._access = access = _access_to(opening)
        self._on_change(access)
        return access

    def _renew(self) -> None:
        with self._lock:
            if self._open:
                self._open[0].closes_at = self._clock() + OPEN_FOR
                keep_opening(self._open[0])

    async def _watch(self) -> None:
        """Follow the network, and close the page when its time is up."""
        while True:
            await asyncio.sleep(address.ADDRESS_CHECK_S)
            with self._lock:
                if not self._open or self._clock() >= self._open[0].closes_at:
                    return self.close()
                if _access_to(self._open[0]) != self._access:
                    self._announce(self._open[0])

    def _behind_code(self, handler: Handler) -> Handler:
        """Guard a route with the code. Any request keeps the page open, unless it says `?idle`."""

        async def answer(request: web.Request) -> web.StreamResponse:
            with self._lock:
                now, opening = self._clock(), self._open and self._open[0]
            if not opening or now >= opening.closes_at:
                raise web.HTTPForbidden(text=say("owner.closed"))
            try:
                given = request.match_info["code"]
                self._guesses.require(given, opening.code, request.remote or "", now)
            except InputError as error:
                raise web.HTTPForbidden(text=str(error)) from None
            if "idle" not in request.query:
                self._renew()
            try:
                return await handler(request)
            except InputError as error:
                raise web.HTTPBadRequest(text=str(error)) from None
            except ConnectionError:
                raise  # the phone has gone
            except (BoxError, OSError) as error:
                raise web.HTTPServiceUnavailable(text=str(error)) from None

        return answer

    async def _close_by_request(self, request: web.Request) -> web.StreamResponse:
        response = web.json_response({})
        try:
            await response.prepare(request)
            await response.write_eof()
        finally:
            self.close()
        return response


def _access_to(opening: Opening) -> OwnerAccess:
    at, wifi = address.whereabouts(ALL_ADDRESSES, opening.port)
    return OwnerAccess(at, opening.code, wifi)
