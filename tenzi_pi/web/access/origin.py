"""Checks that keep other web sites, and the names that they control, away from the box."""

import socket
from ipaddress import ip_address
from urllib.parse import urlsplit

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

from tenzi_pi.config.schema import ScoreboardConfig

HEADERS = {
    "Cache-Control": "no-cache",
    "Content-Security-Policy": (
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    # These two also earn a page finer event timestamps.
    "Cross-Origin-Embedder-Policy": "require-corp",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Referrer-Policy": "same-origin",  # an address may hold a party's code
    "Server": "tenzi-pi",
    "Vary": "Accept-Language",
    "X-Content-Type-Options": "nosniff",
}


def guard(where: ScoreboardConfig) -> Middleware:
    """Make the middleware that refuses a request for another host name, or from another site."""
    own = socket.gethostname()
    listed = ("localhost", own, f"{own.partition('.')[0]}.local", where.host, *where.names)
    names = {name.lower().rstrip(".") for name in listed}
    # A reverse proxy may change the Host, but the page's Origin still has the name.
    proxied = {name.lower().rstrip(".") for name in where.names}

    @web.middleware
    async def check(request: web.Request, handler: Handler) -> web.StreamResponse:
        headers = request.headers
        host = headers.get("Host", "").lower()
        if not _is_own_host(host, names, request.get_extra_info("sockname", ("",))[0]):
            raise web.HTTPForbidden(
                text="This box does not answer to that name. "
                "Add it to names, under [scoreboard] in the config."
            )
        origin = headers.get("Origin", f"http://{host}").lower()
        embedded = (
            headers.get("Sec-Fetch-Site") in ("cross-site", "same-site")
            and headers.get("Sec-Fetch-Mode") != "navigate"
        )
        scheme, _, site = origin.partition("://")
        ours = scheme in ("http", "https") and (site == host or _without_port(site) in proxied)
        if embedded or not ours:
            raise web.HTTPForbidden(text="Pages from other sites may not use this box.")
        return await handler(request)

    return check


def is_from_this_machine(request: web.Request) -> bool:
    """Whether a request began on this machine. One that a reverse proxy passed on did not."""
    name = _without_port(request.host)
    return is_loopback(request.remote) and is_loopback(name) and not is_passed_on(request)


def is_passed_on(request: web.Request) -> bool:
    """Whether a request came through a reverse proxy."""
    return "X-Forwarded-For" in request.headers or "Forwarded" in request.headers


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ip_address(str(host).removeprefix("::ffff:")).is_loopback
    except ValueError:
        return False


async def add_headers(_: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(HEADERS)


def _is_own_host(host: str, names: set[str], reached_at: str) -> bool:
    """Whether a Host header names this box. Any port will do, since a tunnel changes it."""
    name = _without_port(host)
    own_address = reached_at.removeprefix("::ffff:")  # IPv4, on a socket for both
    return bool(name) and (name in names or name == own_address or is_loopback(name))


def _without_port(host: str) -> str:
    try:
        return (urlsplit(f"//{host}").hostname or "").rstrip(".")
    except ValueError:
        return ""
