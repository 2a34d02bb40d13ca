"""Runs a web application on a thread of its own, so that it cannot hold up the game loop."""

import asyncio
import logging
import socket
import threading
from collections.abc import Callable, Collection, Coroutine, Sequence
from contextlib import suppress

from aiohttp import web
from aiohttp.http import HttpProcessingError

from tenzi_pi.config.schema import ScoreboardConfig
from tenzi_pi.web.access.origin import add_headers, guard
from tenzi_pi.web.files import FILES, serve_file
from tenzi_pi.web.language import speak

MAX_CONNECTIONS = 256
IDLE_S = 15

Task = Callable[[], Coroutine[None, None, None]]

# aiohttp logs a traceback for each malformed request, which would let anyone fill the journal.
_log = logging.getLogger(__name__)
_log.addFilter(lambda record: not record.exc_info or _is_our_fault(record.exc_info[1]))


def application(where: ScoreboardConfig, box_language: Callable[[], str]) -> web.Application:
    """Make an application with what all pages share: the guard, headers, languages and scripts."""
    app = web.Application(middlewares=[guard(where), speak(box_language)])
    app.on_response_prepare.append(add_headers)
    static = (name for name in FILES if not name.endswith(".html"))
    app.add_routes(web.get(f"/static/{name}", serve_file(name)) for name in static)
    return app


class Serving:
    """An application that is being served, with `tasks` that run for as long as it is.

    The connections among `followers` are never closed to make room for others.
    """

    def __init__(
        self,
        app: web.Application,
        listener: socket.socket,
        tasks: Sequence[Task],
        followers: Sequence[Collection[asyncio.Transport]] = (),
    ) -> None:
        self._listener, self._tasks, self._followers = listener, tasks, followers
        self._loop, self._stopping = asyncio.new_event_loop(), asyncio.Event()
        self._thread = threading.Thread(target=self._run, args=(app,), name="web", daemon=True)
        self._thread.start()

    def stop(self) -> None:
        """Stop serving. Any thread but the server's own waits a moment for that."""
        self._loop.call_soon_threadsafe(self._stopping.set)
        if threading.current_thread() is not self._thread:
            self._thread.join(2)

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
            following = {transport for some in self._followers for transport in some}
            spare = [one for one in open_ if one not in following]
            for transport in spare[: max(0, len(open_) + 1 - MAX_CONNECTIONS)]:
                transport.abort()
            return server()

        accepting = await self._loop.create_server(admit, sock=self._listener)
        running = [asyncio.create_task(task()) for task in self._tasks]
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
