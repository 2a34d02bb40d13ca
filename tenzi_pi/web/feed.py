"""One stream of whole states, shared by every browser that follows it."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import msgspec
from aiohttp import web

from tenzi_pi.web.carriers import Carrier, Carriers

MAX_FOLLOWERS = 64
MAX_MESSAGE_BYTES = 256
HEARTBEAT_S = 20.0
REPEAT_S = 5.0  # a page cannot see pings, so this is how it knows that the box is there


class Feed:
    """A route that sends the newest state. A slow browser skips some, and queues none."""

    def __init__(self, describe: Callable[[], Any], period_s: float) -> None:
        self.followers: dict[asyncio.Transport, asyncio.Event] = {}
        self.carriers = Carriers(MAX_MESSAGE_BYTES)
        self._describe, self._period_s = describe, period_s
        self._state: Any = None
        self._message = b""
        self._loop: Any = None
        self._changed = self._ticking = False

    def changed(self) -> None:
        """Note that the state has changed. Any thread may, and it mostly just sets a flag."""
        self._changed = True
        if self.followers and not self._ticking:
            self._ticking = True
            with suppress(RuntimeError):  # the server has just closed
                self._loop.call_soon_threadsafe(self._tick_later)

    async def serve(
        self,
        request: web.Request,
        hear: Callable[[str], str | None] = lambda _: None,
        may_see: Callable[[Any], bool] = lambda _: True,
    ) -> web.StreamResponse:
        """Keep a browser up to date until it leaves, or until a state that it may not see.

        `hear` answers its messages, or refuses one with None.
        """
        transport = request.transport
        if transport is None or len(self.followers) >= MAX_FOLLOWERS:
            raise web.HTTPServiceUnavailable(text=f"{MAX_FOLLOWERS} browsers are watching already.")
        async with self.carriers.open(request, heartbeat_s=HEARTBEAT_S) as carrier:
            if self._loop is not asyncio.get_running_loop():  # the server may have been replaced
                self._loop, self._ticking = asyncio.get_running_loop(), False
            behind = self.followers[transport] = asyncio.Event()
            self._publish()
            behind.set()
            sender = asyncio.create_task(self._send(carrier, behind, may_see))
            sender.add_done_callback(lambda _: transport.abort())
            try:
                with suppress(ConnectionError):
                    while (answer := hear(await carrier.receive())) is not None:
                        if answer:
                            await carrier.send(answer.encode())
                    await carrier.refuse()
            finally:
                del self.followers[transport]
                sender.cancel()
        return carrier.response

    async def _send(
        self, carrier: Carrier, behind: asyncio.Event, may_see: Callable[[Any], bool]
    ) -> None:
        with suppress(ConnectionError):
            while True:
                with suppress(TimeoutError):
                    async with asyncio.timeout(REPEAT_S):
                        await behind.wait()
                behind.clear()
                if not may_see(self._state):
                    return
                await carrier.send(self._message)

    def _tick_later(self) -> None:
        self._loop.call_later(self._period_s, self._tick)

    def _tick(self) -> None:
        if self._changed and self.followers:
            self._tick_later()
            self._publish()
        else:
            self._ticking = False
            if self._changed:  # it came between the test and the line above
                self.changed()

    def _publish(self) -> None:
        self._changed = False
        self._state = self._describe()
        message = msgspec.json.encode(self._state)
        if message != self._message:
            self._message = message
            for behind in self.followers.values():
                behind.set()
