"""The table's public events, as server-sent events."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from aiohttp import web
from msgspec import json

from tenzi_pi.table.events import Event, PartyChanged, PublicEvent
from tenzi_pi.web.access.permits import Permit
from tenzi_pi.web.feed import HEARTBEAT_S, MAX_FOLLOWERS

MAX_BEHIND = 256  # events


class EventStream:
    """The route that streams events. A follower is cut off if it stalls or its permit lapses."""

    def __init__(self, permit: Callable[[web.Request], Permit], party: Callable[[], int]) -> None:
        self.followers: dict[asyncio.Transport, tuple[Permit, asyncio.Queue[bytes]]] = {}
        self._permit, self._party = permit, party

    def hear(self, event: Event) -> None:
        """Pass an event from the game loop to the followers."""
        if self.followers and isinstance(event, PublicEvent | PartyChanged):
            with suppress(RuntimeError):  # the server has just closed
                self._loop.call_soon_threadsafe(self._share, event, self._party())

    async def serve(self, request: web.Request) -> web.StreamResponse:
        permit, transport = self._permit(request), request.transport
        if transport is None or len(self.followers) >= MAX_FOLLOWERS:
            raise web.HTTPServiceUnavailable(
                text=f"{MAX_FOLLOWERS} programs are listening already."
            )
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream; charset=utf-8"})
        self._loop = asyncio.get_running_loop()
        unsent: asyncio.Queue[bytes] = asyncio.Queue(MAX_BEHIND)
        self.followers[transport] = permit, unsent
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

    def _share(self, event: Event, party: int) -> None:
        message = _message(event) if isinstance(event, PublicEvent) else None
        for transport, (permit, unsent) in self.followers.items():
            if unsent.full() or not permit.holds_in(party):
                transport.abort()
            elif message:
                unsent.put_nowait(message)


def _message(event: PublicEvent) -> bytes:
    name, data = event.__struct_config__.tag, json.encode(event).decode()
    return f"event: {name}\ndata: {data}\n\n".encode()
