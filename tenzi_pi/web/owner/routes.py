"""All that the owner's page can ask of the box, once it has given the code."""

import asyncio
import secrets
from collections.abc import Iterator

import msgspec
from aiohttp import web

from tenzi_pi.errors import InputError
from tenzi_pi.outputs.panels.probing import why_silent
from tenzi_pi.runtime.admin import Examine
from tenzi_pi.runtime.live import LiveBox
from tenzi_pi.runtime.network import local_name
from tenzi_pi.storage import backup
from tenzi_pi.ui.languages import ENGLISH, catalogue, languages
from tenzi_pi.ui.words import say
from tenzi_pi.web.bodies import as_json
from tenzi_pi.web.game_loop import on_loop
from tenzi_pi.web.owner.backup import BackupRoutes
from tenzi_pi.web.owner.box import OwnedBox, sent
from tenzi_pi.web.owner.config import ConfigRoutes
from tenzi_pi.web.owner.wifi import wifi_routes


class _Language(msgspec.Struct, forbid_unknown_fields=True):
    code: str


def owner_routes(box: OwnedBox) -> list[web.RouteDef]:
    run = secrets.token_hex(8)  # a page that sees another knows that the box has restarted

    async def look(_: web.Request) -> web.Response:
        return as_json(
            {
                "run": run,
                "in_round": box.in_round,
                "language": box.language() if box.game else None,
                "languages": languages(),
                "host_name": local_name(),
                "max_backup_bytes": backup.MAX_BACKUP_BYTES,
            }
        )

    async def set_language(request: web.Request) -> web.Response:
        code, game = (await sent(request, _Language)).code, box.game
        if not game or code not in languages():
            raise InputError(say("refusal.no_such_choice"))
        if code != ENGLISH:
            await asyncio.to_thread(catalogue, code)  # or the game would wait for it
        await on_loop(game.loop, lambda: game.state.choose({"language": code}))
        return await look(request)

    async def examine(_: web.Request) -> web.Response:
        checks = await asyncio.to_thread(box.ask, Examine())
        return as_json([*checks, *(_panel_checks(box.game) if box.game else ())])

    return [
        web.get("/state", look),
        web.post("/language", set_language),
        web.get("/checks", examine),
        *ConfigRoutes(box).routes(),
        *wifi_routes(box),
        *BackupRoutes(box).routes(),
    ]


def _panel_checks(game: LiveBox) -> Iterator[tuple[str, str, str]]:
    """Say which I2C panels answer the game, since doctor may not use a bus that it is on."""
    panels = {seat: one for scheduler in game.schedulers for seat, one in scheduler.panels.items()}
    for number, seat in game.config.seats.items():
        if seat.panel and seat.panel.cs is None:
            label = f"Seat {number}'s panel"
            if panels[number].present:
                yield "ok", f"{label}: answers the game", ""
            else:
                yield "FAIL", f"{label}: does not answer the game", why_silent(seat.panel)
