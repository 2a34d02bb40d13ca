"""Reads a request's body within a limit, and writes an answer's."""

from typing import Any

import msgspec
from aiohttp import web

from tenzi_pi.ui.words import say


def as_json(answer: Any) -> web.Response:
    return web.Response(body=msgspec.json.encode(answer), content_type="application/json")


async def read_body(request: web.Request, max_bytes: int, too_large: str) -> bytes:
    """Return the body, or refuse it with the message whose id is `too_large`."""
    try:
        return await request.clone(client_max_size=max_bytes + 1).read()
    except web.HTTPRequestEntityTooLarge as error:
        error.text = say(too_large, size=max_bytes // 1024)
        raise
