"""What carries a page's messages: a WebSocket, or plain HTTP for a browser that cannot open one."""

import asyncio
import secrets
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Protocol

from aiohttp import WSCloseCode, WSMsgType, web

MAX_POST_BYTES = 32 * 1024  # more than a page sends in the time that it waits for a silent box
MAX_UNREAD = 512  # messages
STALLED_MS = 30_000


class Carrier(Protocol):
    """One page's connection. Messages go each way in order, and none arrives twice."""

    @property
    def response(self) -> web.StreamResponse: ...

    async def receive(self) -> str:
        """Return the page's next message, or raise ConnectionError if it can have no more."""

    async def send(self, message: bytes) -> None: ...

    async def refuse(self) -> None:
        """End the connection, after all that has been sent."""


class Carriers:
    """The connections to one route, whose messages may be up to `max_bytes` long."""

    def __init__(self, max_bytes: int) -> None:
        self._max_bytes = max_bytes
        self._streams: dict[str, _Stream] = {}

    @asynccontextmanager
    async def open(
        self, request: web.Request, heartbeat_s: float | None = None, silent_s: float | None = None
    ) -> AsyncIterator[Carrier]:
        """Answer a request with the kind of carrier that it asks for, and cut that at the end."""
        if request.headers.get("Accept") == "text/event-stream":
            carrier: _Stream | _Socket = _Stream(request, self._max_bytes, silent_s)
        else:
            carrier = _Socket(self._max_bytes, heartbeat_s, silent_s)
        await carrier.response.prepare(request)
        key = secrets.token_urlsafe()
        try:
            if isinstance(carrier, _Stream):
                self._streams[key] = carrier
                await carrier.response.write(f"event: key\ndata: {key}\n\n".encode())
            yield carrier
        finally:
            self._streams.pop(key, None)
            if request.transport:
                request.transport.abort()  # closing politely would wait for ever on a frozen page

    async def take_post(self, request: web.Request) -> web.Response:
        """Take messages, one on each line, for the stream whose key is given."""
        if not (stream := self._streams.get(request.query.get("key", ""))):
            raise web.HTTPGone(text="That connection has ended.")
        try:
            body = await request.clone(client_max_size=MAX_POST_BYTES).read()
            stream.take(int(request.query.get("first", "")), body.split(b"\n"))
        except (ValueError, web.HTTPRequestEntityTooLarge):
            stream.end()
            raise web.HTTPBadRequest(text="Those messages cannot be taken.") from None
        return web.Response(status=204)


class _Socket:
    """A WebSocket that carries text."""

    def __init__(self, max_bytes: int, heartbeat_s: float | None, silent_s: float | None) -> None:
        self.response = web.WebSocketResponse(
            compress=False,
            heartbeat=heartbeat_s,
            max_msg_size=max_bytes,
            receive_timeout=silent_s,
            timeout=1,
        )

    async def receive(self) -> str:
        message = await self.response.receive()
        if message.type is not WSMsgType.TEXT:
            raise ConnectionError
        return str(message.data)

    async def send(self, message: bytes) -> None:
        await self.response.send_frame(message, WSMsgType.TEXT)

    async def refuse(self) -> None:
        await self.response.close(code=WSCloseCode.POLICY_VIOLATION, drain=False)


class _Stream:
    """Server-sent events to the page, and posts from it.

    The page posts each message at once, behind all those that it has had no answer for. So posts
    may be lost or overtake each other, and no press waits for an earlier post to come back.
    """

    def __init__(self, request: web.Request, max_bytes: int, silent_s: float | None) -> None:
        self.response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        self.response.force_close()  # or a browser would use it again just as it is cut
        self._max_bytes, self._silent_s = max_bytes, silent_s
        self._unread: asyncio.Queue[str | None] = asyncio.Queue()
        self._posts = self._taken = 0
        # A stream has no heartbeat, so Linux is asked to notice a page that has stopped reading.
        if (connection := request.get_extra_info("socket")) and hasattr(socket, "TCP_USER_TIMEOUT"):
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, STALLED_MS)

    def take(self, first: int, messages: list[bytes]) -> None:
        """Queue the new ones of messages numbered from `first`. Raise ValueError for a bad post."""
        new = messages[self._taken - first :]
        if not 0 <= first <= self._taken or any(len(one) > self._max_bytes for one in new):
            raise ValueError
        self._posts, self._taken = self._posts + 1, self._taken + len(new)
        # With no more posts than messages, a limit on messages is a limit on posts too.
        if self._posts > self._taken or self._unread.qsize() + len(new) > MAX_UNREAD:
            raise ValueError
        for message in new:
            self._unread.put_nowait(message.decode())

    def end(self) -> None:
        self._unread.put_nowait(None)

    async def receive(self) -> str:
        async with asyncio.timeout(self._silent_s):
            if (message := await self._unread.get()) is None:
                raise ConnectionError
        return message

    async def send(self, message: bytes) -> None:
        with suppress(RuntimeError):  # it has just been refused
            await self.response.write(b"data: %b\n\n" % message)

    async def refuse(self) -> None:
        await self.response.write_eof()
        self.end()
