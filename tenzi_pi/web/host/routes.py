"""The host's routes. Each has the host's code in its path."""

import asyncio
from collections.abc import Callable
from io import StringIO
from time import monotonic_ns
from typing import TypeVar

import msgspec
from aiohttp import web

from tenzi_pi.config.class_list import MAX_BYTES
from tenzi_pi.errors import BoxError, InputError
from tenzi_pi.party import commands, contests, forgetting, mending, regulars
from tenzi_pi.party.state import Party
from tenzi_pi.storage.history import History
from tenzi_pi.storage.spreadsheets import write_standings
from tenzi_pi.table.commands import Choose, EndMatch, StartMatch, StopRound, Undo
from tenzi_pi.ui.languages import ENGLISH, languages
from tenzi_pi.ui.words import say, speaking, spoken
from tenzi_pi.web.access.codes import HOST_LETTERS, KEY_HEADER
from tenzi_pi.web.access.party import PartyAccess
from tenzi_pi.web.bodies import as_json, read_body
from tenzi_pi.web.host.results import describe_past_parties, describe_ranking
from tenzi_pi.web.host.state import HostState, describe_list
from tenzi_pi.web.host.warnings import report, warning
from tenzi_pi.web.scoreboard.state import Json

PATH = f"/{{code:[A-Za-z]{{{HOST_LETTERS}}}}}"
ROUNDS_LISTED = 20

T = TypeVar("T")


class RefuseClaim(commands.Command, frozen=True):
    """Say no to a phone that asks for somebody's name. The party does not change."""

    person: int


HostCommand = (
    commands.Add
    | commands.AddList
    | commands.Rename
    | commands.SetLevel
    | commands.SetHeadStart
    | commands.Remove
    | commands.BringBack
    | commands.FreeName
    | commands.SetClosed
    | commands.SeatPerson
    | commands.FillSeats
    | contests.StartTournament
    | contests.EndTournament
    | contests.PutHeatOff
    | contests.PlayWithout
    | contests.NewParty
    | mending.Strike
    | mending.GivePlace
    | regulars.MakeRegular
    | forgetting.Forget
    | forgetting.ForgetParty
    | Choose
    | StartMatch
    | EndMatch
    | StopRound
    | Undo
    | RefuseClaim
)


class HostRoutes:
    """The routes behind the host's page.

    A page that has given the code is also given a key, which keeps it in when a new party changes
    the code. The key lasts as long as the server does.
    """

    def __init__(self, access: PartyAccess) -> None:
        self._access, self._box, self._state = access, access.box, access.box.state
        self._host_states = {code: HostState(access.box.daemon) for code in languages()}

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get(f"{PATH}/party", self._look),
            web.post(f"{PATH}/party", self._command),
            web.post(f"{PATH}/people", self._preview),
            web.get(f"{PATH}/parties", self._past_parties),
            web.get(f"{PATH}/ranking", self._ranking),
            web.get(f"{PATH}/results.csv", self._results),
        ]

    async def _look(self, request: web.Request) -> web.Response:
        self._require_code(request)
        rounds = _number(request, "rounds", ROUNDS_LISTED)
        return as_json(await self._access.on_loop(lambda: self._describe(rounds)))

    async def _command(self, request: web.Request) -> web.Response:
        """Carry out a command. With `?ask`, one that would lose anything only gets its warning."""
        self._require_code(request)
        rounds = _number(request, "rounds", ROUNDS_LISTED)
        try:
            command = msgspec.json.decode(await _body(request), type=HostCommand)
        except (msgspec.DecodeError, RecursionError) as error:
            raise web.HTTPBadRequest(text=say("host.bad_command", why=error)) from None

        def carry_out() -> Json:
            if "ask" in request.query and (why := warning(self._state, command)):
                return self._describe(rounds) | {"warning": why}
            told = report(self._state, command)
            if isinstance(command, RefuseClaim):
                self._access.claims.refuse(command.person)
            else:
                self._box.daemon.command(command, monotonic_ns(), by_host=True)
            if isinstance(command, commands.FreeName):
                self._access.claims.settle(command.person)
            self._access.invite()
            return self._describe(rounds) | {"message": told}

        try:
            await _off_loop(lambda: self._box.check_with_history(command))
            return as_json(await self._access.on_loop(carry_out))
        except InputError as error:
            raise web.HTTPConflict(text=str(error)) from None

    async def _preview(self, request: web.Request) -> web.Response:
        self._require_code(request)
        data, party = await _body(request), self._state.party
        columns = [_whole("column", one) for one in request.query.getall("column", ())]
        try:
            return as_json(await _off_loop(lambda: describe_list(data, columns, party)))
        except InputError as error:
            raise web.HTTPBadRequest(text=say("host.bad_list", why=error)) from None

    async def _past_parties(self, request: web.Request) -> web.Response:
        self._require_code(request)
        history, now = self._history, self._state.party.number
        parties = await _off_loop(lambda: history.past_parties(now)) if history else []
        return as_json(describe_past_parties(parties))

    async def _ranking(self, request: web.Request) -> web.Response:
        return as_json(describe_ranking(await self._party_asked_for(request)))

    async def _results(self, request: web.Request) -> web.Response:
        party, sheet = await self._party_asked_for(request), StringIO()
        with speaking(ENGLISH):
            write_standings(party, sheet)
        file = f"tenzi-party-{party.number}.csv"
        return web.Response(
            body=sheet.getvalue().encode("utf-8-sig"),  # or Excel takes it for another encoding
            content_type="text/csv",
            charset="utf-8",
            headers={"Content-Disposition": f'attachment; filename="{file}"'},
        )

    @property
    def _history(self) -> History | None:
        return self._box.recorder.history if self._box.recorder else None

    async def _party_asked_for(self, request: web.Request) -> Party:
        self._require_code(request)
        party, history = self._state.party, self._history
        if (number := _number(request, "party", party.number)) == party.number:
            return party
        if history and (past := await _off_loop(lambda: history.past_party(number))):
            return past
        raise web.HTTPNotFound(text=say("host.party_unreadable", party=number))

    def _require_code(self, request: web.Request) -> None:
        access = self._access
        if access.codes.is_host_key(request.headers.get(KEY_HEADER, "")):
            return
        try:
            access.require(request, request.match_info["code"], access.codes.host(access.party))
        except InputError as error:
            raise web.HTTPForbidden(text=str(error)) from None

    def _describe(self, rounds: int) -> Json:
        party, recorder = self._state.party, self._box.recorder
        claimed = self._access.claims.unanswered(monotonic_ns())
        return self._host_states[spoken()].describe(rounds) | {
            "key": self._access.codes.host_key,
            "claims": [person for person in claimed if person in party.named],
            "is_erasing": bool(recorder and recorder.is_erasing),
        }


async def _off_loop(job: Callable[[], T]) -> T:
    """Do slow work on a thread, so that it holds up neither the game nor the phones."""
    try:
        return await asyncio.to_thread(job)
    except InputError:
        raise
    except BoxError:
        raise web.HTTPServiceUnavailable(text=say("past.unreadable")) from None


def _number(request: web.Request, name: str, usual: int) -> int:
    return _whole(name, request.query.get(name, str(usual)))


def _whole(name: str, given: str) -> int:
    if not (given.isdecimal() and len(given) < 10):
        raise web.HTTPBadRequest(text=f"{name} must be a whole number.")
    return int(given)


async def _body(request: web.Request) -> bytes:
    return await read_body(request, MAX_BYTES, "host.too_large")
