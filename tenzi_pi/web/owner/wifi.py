"""The owner's routes for Wi-Fi. Root checks each request, and does the work."""

import asyncio

from aiohttp import web

from tenzi_pi.runtime.admin import JoinNetwork, SetCountry, ShowWifi
from tenzi_pi.ui.countries import countries
from tenzi_pi.ui.words import spoken
from tenzi_pi.web.bodies import as_json
from tenzi_pi.web.owner.box import OwnedBox, sent


def wifi_routes(box: OwnedBox) -> list[web.RouteDef]:
    async def look(_: web.Request) -> web.Response:
        return await box.relay(ShowWifi())

    async def join(request: web.Request) -> web.Response:
        return await box.relay(await sent(request, JoinNetwork))

    async def set_country(request: web.Request) -> web.Response:
        return await box.relay(await sent(request, SetCountry))

    async def list_countries(_: web.Request) -> web.Response:
        return as_json(await asyncio.to_thread(countries, spoken()))

    return [
        web.get("/wifi", look),
        web.post("/wifi", join),
        web.get("/countries", list_countries),
        web.post("/country", set_country),
    ]
