"""The host's routes. Each has the host's code in its path."""

from collections.abc import Callable
from io import StringIO
from time import monotonic_ns

import msgspec
from aiohttp import web

from tenzi_pi.config.class_list import MAX_BYTES, read_class_list
from tenzi_pi.errors import InputError
from tenzi_pi.party import commands, contests, mending
from tenzi_pi.storage.spreadsheets import write_standings
from tenzi_pi.table.commands import Choose
from tenzi_pi.ui.words import say
from tenzi_pi.web.access.codes import HOST_LETTERS
from tenzi_pi.web.access.party import PartyAccess
from tenzi_pi.web.host.state import HostState
from tenzi_pi.web.scoreboard.state import Json

PATH = f"/{{code:[A-Za-z]{{{HOST_LETTERS}}}}}"

HostCommand = (
    commands.Rename
    | commands.SetLevel
    | commands.SetHeadStart
    | commands.Remove
    | commands.BringBack
    | commands.SeatPerson
    | contests.NewMatch
    | contests.StartTournament
    | contests.EndTournament
    | mending.Strike
    | contests.NewParty
    | Choose
)


class HostRoutes:
    """The routes behind the host's page. Each answers with all that the page shows."""

    def __init__(self, access: PartyAccess) -> None:
        self._access, self._daemon, self._state = access, access.box.daemon, access.box.state
        self._host_state = HostState(self._state)

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get(f"{PATH}/party", self._look),
            web.post(f"{PATH}/party", self._command),
            web.post(f"{PATH}/people", self._upload),
            web.get(f"{PATH}/results.csv", self._results),
        ]

    async def _look(self, request: web.Request) -> web.Response:
        self._require_code(request)
        return await self._answer(lambda: None)

    async def _command(self, request: web.Request) -> web.Response:
        self._require_code(request)
        try:
            command = msgspec.json.decode(await _body(request), type=HostCommand)
        except (msgspec.DecodeError, RecursionError) as error:
            raise web.HTTPBadRequest(text=f"That cannot be done: {error}.") from None
        return await self._answer(lambda: self._daemon.command(command, monotonic_ns()))

    async def _upload(self, request: web.Request) -> web.Response:
        self._require_code(request)
        data, state = await _body(request), self._state
        try:
            names, notes = read_class_list(data, [seat.name for seat in state.seats.values()])
        except InputError as error:
            raise web.HTTPBadRequest(text=f"The list cannot be used: {error}.") from None

        def add() -> None:
            new = [name for name in names if not state.party.find(name)]
            self._daemon.command(commands.Add(tuple(new)), monotonic_ns())
            notes.insert(
                0, say("host.added_one" if len(new) == 1 else "host.added", count=len(new))
            )
            if known := [name for name in names if name not in new]:
                notes.append(say("host.already_here", names=", ".join(known)))

        return await self._answer(add, notes)

    async def _results(self, request: web.Request) -> web.Response:
        self._require_code(request)
        sheet = StringIO()
        await self._access.on_loop(lambda: write_standings(self._state.party, sheet))
        return web.Response(
            body=sheet.getvalue().encode("utf-8-sig"),  # or Excel takes it for another encoding
            content_type="text/csv",
            charset="utf-8",
            headers={"Content-Disposition": 'attachment; filename="tenzi-results.csv"'},
        )

    def _require_code(self, request: web.Request) -> None:
        access = self._access
        try:
            access.require(request, request.match_info["code"], access.codes.host(access.party))
        except InputError as error:
            raise web.HTTPForbidden(text=str(error)) from None

    async def _answer(
        self, job: Callable[[], None], notes: list[str] | None = None
    ) -> web.Response:
        def run() -> Json:
            job()
            self._access.invite()
            return self._host_state.describe() | {"notes": notes or []}

        try:
            body = msgspec.json.encode(await self._access.on_loop(run))
        except InputError as error:
            raise web.HTTPConflict(text=str(error)) from None
        return web.Response(body=body, content_type="application/json")


async def _body(request: web.Request) -> bytes:
    try:
        return await request.clone(client_max_size=MAX_BYTES + 1).read()
    except web.HTTPRequestEntityTooLarge as error:
        error.text = f"That is more than the limit of {MAX_BYTES // 1024} KiB. Send only the names."
        raise
