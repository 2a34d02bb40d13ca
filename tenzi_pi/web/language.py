"""Chooses the language of each request: the box's for the room, and a browser's for its owner."""

import asyncio
import re
from collections.abc import Callable

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

from tenzi_pi.ui.languages import ENGLISH, catalogue, languages
from tenzi_pi.ui.words import speaking

_WISH = re.compile(r"\s*([\w-]+)\s*(?:;\s*q=([01](?:\.\d*)?)\s*)?")


def speak(box_language: Callable[[], str]) -> Middleware:
    """Make the middleware that has each request answered in its reader's language."""
    loaded = {ENGLISH}

    @web.middleware
    async def answer(request: web.Request, handler: Handler) -> web.StreamResponse:
        code = best_language(_wishes(request)) or box_language()
        if code not in loaded:  # read here, it holds up neither the game nor other phones
            await asyncio.to_thread(catalogue, code)
            loaded.add(code)
        with speaking(code):
            return await handler(request)

    return answer


def best_language(wishes: str) -> str | None:
    """Return the language of ours that an Accept-Language header likes best, if it likes any."""
    if not wishes or wishes in languages():  # so the room and /events never need Babel
        return wishes or None
    from babel import negotiate_locale

    found = filter(None, map(_WISH.fullmatch, wishes.split(",")))
    weighed = [(wish[1].replace("-", "_"), float(wish[2] or 1)) for wish in found]
    tags = [tag for tag, weight in sorted(weighed, key=lambda one: -one[1]) if weight]
    ours = {code.lower(): code for code in languages()}
    return ours.get((negotiate_locale(tags, ours, aliases={}) or "").lower())


def _wishes(request: web.Request) -> str:
    """Return the languages that a request's reader wants, or "" if the reader is the room."""
    browsers = request.headers.get("Accept-Language", "")
    if "code" in request.match_info:  # a guest's page, the host's or the owner's
        return browsers
    # A guest's page names its language, so that all that it shows is in the same one.
    if request.path == "/phone":
        return request.query.get("language", browsers)
    if request.path.startswith("/rounds"):
        return request.query.get("language", "")
    return ENGLISH if request.path == "/events" else ""
