"""A poor network between a browser and the box."""

import asyncio
import random
import threading
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager, suppress
from urllib.parse import urlsplit

from tests.web.helpers import PATIENCE_S


@contextmanager
def background_loop():
    """Gives a function that waits for a coroutine. Playwright has this thread's own loop."""
    started = Future()

    async def serve():
        started.set_result((asyncio.get_running_loop(), stop := asyncio.Event()))
        await stop.wait()

    thread = threading.Thread(target=asyncio.run, args=(serve(),))
    thread.start()
    loop, stop = started.result()
    try:
        yield lambda work: asyncio.run_coroutine_threadsafe(work, loop).result(PATIENCE_S)
    finally:
        loop.call_soon_threadsafe(stop.set)
        thread.join()


class Proxy:
    """Delays each direction by `delay_s` and up to `jitter_s` more, and keeps the order.

    Without `sockets`, a WebSocket is left connecting for ever.
    """

    def __init__(self, target_url, delay_s=0, jitter_s=0, seed=0, sockets=True):
        self._target, self._sockets = urlsplit(target_url), sockets
        self.delay_s, self._jitter_s, self._random = delay_s, jitter_s, random.Random(seed)
        self._flowing, self._refusing, self._writers = asyncio.Event(), False, set()
        self._flowing.set()

    def __enter__(self):
        with ExitStack() as stack:
            self._wait = stack.enter_context(background_loop())
            server = self._wait(asyncio.start_server(self._join, "127.0.0.1", 0))
            stack.callback(self._call, server.close)
            self._stack = stack.pop_all()
        port = server.sockets[0].getsockname()[1]
        self.url = self._target._replace(netloc=f"127.0.0.1:{port}").geturl()
        return self

    def __exit__(self, *_):
        self._stack.close()

    def stall(self):
        self._call(self._flowing.clear)

    def resume(self):
        self._call(self._flowing.set)

    def drop(self):
        """Cuts the open connections, and loses whatever was on its way."""
        self._call(lambda: [writer.transport.abort() for writer in self._writers])

    def refuse(self, refusing=True):
        self._refusing = refusing

    def _call(self, function):
        async def call():
            function()

        self._wait(call())

    async def _join(self, from_client, to_client):
        with ExitStack() as stack, suppress(OSError, asyncio.CancelledError):
            self._keep(to_client, stack)
            if self._refusing:
                return
            where = self._target.hostname, self._target.port
            from_box, to_box = await asyncio.open_connection(*where)
            self._keep(to_box, stack)
            await asyncio.gather(self._carry(from_client, to_box), self._carry(from_box, to_client))

    def _keep(self, writer, stack):
        self._writers.add(writer)
        stack.callback(self._writers.remove, writer)
        stack.callback(writer.close)

    async def _carry(self, reader, writer):
        now, on_the_way = asyncio.get_running_loop().time, asyncio.Queue()

        async def take():  # apart from the giving, so that delays do not add up
            with suppress(OSError):
                while data := await reader.read(65536):
                    delay_s = self.delay_s + self._random.uniform(0, self._jitter_s)
                    if self._sockets or b"upgrade: websocket" not in data.lower():
                        on_the_way.put_nowait((now() + delay_s, data))
            on_the_way.put_nowait((now() + self.delay_s, b""))

        async def give():
            while not writer.is_closing():
                due, data = await on_the_way.get()
                await asyncio.sleep(due - now())
                await self._flowing.wait()
                if data and not writer.is_closing():
                    writer.write(data)
                else:
                    writer.close()

        await asyncio.gather(take(), give())
