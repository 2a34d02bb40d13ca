"""Adds a party's routes to a server."""

from aiohttp import web

from tenzi_pi.runtime.live import LiveBox
from tenzi_pi.web.access.party import PartyAccess
from tenzi_pi.web.files import without_slash
from tenzi_pi.web.host import routes as host
from tenzi_pi.web.phone.guests import Guests
from tenzi_pi.web.server import Server


def fit_party(server: Server, box: LiveBox) -> None:
    access = PartyAccess(box, server.host, server.port)
    server.permits.codes = access.codes
    guests = Guests(access)
    server.undo.callback(guests.phones.close)
    server.undo.callback(setattr, box.state, "invitation", None)
    server.subscribe(box.daemon.listeners, access.invite)
    server.followers.append(guests.followers)
    server.tasks.append(access.follow_the_network)
    server.routes += [
        web.get("/phone", guests.serve),
        web.post("/phone", guests.carriers.take_post),
        web.get("/invitation", access.serve_invitation),
        web.get("/{code:[^/]+}/", without_slash),
        *host.HostRoutes(access).routes(),
    ]
    # A page is served for any code, so that asking for one tells nothing.
    server.pages[host.PATH] = "host.html"
    server.pages["/{code:[^/]+}"] = "phone.html"
