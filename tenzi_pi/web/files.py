"""Serves the pages' files. The `{id}` marks in a page are filled in its reader's language."""

import json
import re
from functools import cache
from html import escape
from pathlib import Path
from urllib.parse import quote

from aiohttp import web
from aiohttp.typedefs import Handler

from tenzi_pi.ui.languages import english_file
from tenzi_pi.ui.words import say, spoken

_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}
FILES = {file.name: file for kind in _TYPES for file in Path(__file__).parent.glob(f"*/*.{kind}")}


def serve_file(name: str) -> Handler:
    """Make the handler for one file, which is read now."""
    source = FILES[name].read_bytes()
    page, _, kind = name.rpartition(".")

    @cache
    def filled(language: str) -> bytes:
        return _fill(source.decode(), page, language).encode()

    async def serve(_: web.Request) -> web.Response:
        body = filled(spoken()) if kind == "html" else source
        return web.Response(body=body, content_type=_TYPES[kind], charset="utf-8")

    return serve


async def without_slash(request: web.Request) -> web.Response:
    """Send a browser to the same address with no last slash, where a page can find its files."""
    raise web.HTTPFound("../" + quote(request.match_info["code"], safe="", errors="replace"))


def _fill(html: str, page: str, language: str) -> str:
    """Put words in a page's marks. `{words}` takes all those that its scripts may say."""
    sections = ("page.shared.", f"page.{page}.")
    ids = ["language.decimal_mark", *(i for i in english_file("pages") if i.startswith(sections))]
    own = {"language": language, "words": json.dumps({i: say(i) for i in ids}, ensure_ascii=False)}
    return re.sub(r"\{([a-z][\w.]+)\}", lambda mark: escape(own.get(mark[1]) or say(mark[1])), html)
