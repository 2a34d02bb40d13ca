"""The table's public events, as server-sent events."""

import asyncio
from contextlib import suppress

from aiohttp import web
from msgspec import json

from tenzi_pi.table.events import Event, PublicEvent
from tenzi_pi.web.feed import HEARTBEAT_S, MAX_FOLLOWERS

MAX_BEHIND = 256  # events


class EventStream:
    """The route that streams events. A follower that stops reading is cut off."""

    def __init__(self) -> None:
        self.followers: dict[asyncio.Transport, asyncio.Queue[bytes]] = {}

    def hear(self, event: Event) -> None:
        """Pass an event from the game loop to the followers."""
        if self.followers and isinstance(event, PublicEvent):
            with suppress(RuntimeError):  # the server has just closed
                self._loop.call_soon_threadsafe(self._share, event)

    async def serve(self, request: web.Request) -> web.StreamResponse:
        transport = request.transport
        if transport is None or len(self.followers) >= MAX_FOLLOWERS:
            raise web.HTTPServiceUnavailable(
                text=f"{MAX_FOLLOWERS} programs are listening already."
            )
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream; charset=utf-8"})
        self._loop = asyncio.get_running_loop()
        unsent = self.followers[transport] = asyncio.Queue(MAX_BEHIND)
        try:
            await response.prepare(request)
            message = b": listening\n\n"
            while True:
                await response.write(message)
                message = b": still here\n\n"  # finds a follower that has vanished
                with suppress(TimeoutError):
                    async with asyncio.timeout(HEARTBEAT_S):
                        message = await unsent.get()
        except ConnectionError:
            return response
        finally:
            del self.followers[transport]

    def _share(self, event: PublicEvent) -> None:
        name, data = event.__struct_config__.tag, json.encode(event).decode()
        message = f"event: {name}\ndata: {data}\n\n".encode()
        for transport, unsent in self.followers.items():
            if unsent.full():
                transport.abort()
            else:
                unsent.put_nowait(message)
