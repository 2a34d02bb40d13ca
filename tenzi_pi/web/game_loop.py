"""Lets a request have work done on the game loop, which alone may change the table."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future
from contextvars import copy_context
from typing import TypeVar

from tenzi_pi.runtime.loop import Loop

T = TypeVar("T")


async def on_loop(loop: Loop, job: Callable[[], T]) -> T:
    """Do a job on the game loop, in the language of this request."""
    context = copy_context()
    done: Future[T] = Future()
    done.set_running_or_notify_cancel()  # so it runs, even if its request is given up

    def run() -> None:
        try:
            done.set_result(context.run(job))
        except Exception as error:
            done.set_exception(error)

    loop.call(run)
    return await asyncio.wrap_future(done)
