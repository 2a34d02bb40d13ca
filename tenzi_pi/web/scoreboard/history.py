"""Serves history, at a pace that a live round does not notice."""

import asyncio
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from contextvars import copy_context
from time import monotonic

import msgspec
from aiohttp import web

from tenzi_pi.errors import BoxError, InputError
from tenzi_pi.party.results import Label
from tenzi_pi.storage.roundfile import parse_round
from tenzi_pi.storage.rounds import RECENT, PastRound, label, standings
from tenzi_pi.table.outcome import lone_verdict
from tenzi_pi.ui.words import game_title, ordinal, say, shown_name, spoken, worded
from tenzi_pi.web.access.permits import Permit
from tenzi_pi.web.scoreboard.names import RoomHistory
from tenzi_pi.web.scoreboard.replay import replay
from tenzi_pi.web.scoreboard.state import Json, placing, standing

REST_IN_ROUND = 19  # times as long as the work took, which leaves a live round 95% of the time
JSON = {"Content-Type": "application/json"}
_KEPT_ANSWERS = 4
_PIECE_BYTES = 8192
_NEWEST = 10**18

_Reader = Callable[..., bytes]


async def send_in_pieces(
    request: web.Request, body: bytes, headers: dict[str, str]
) -> web.StreamResponse:
    """Send a body in pieces, so that each slow browser costs a piece and not a copy of it all."""
    response = web.StreamResponse(headers=headers)
    response.content_length = len(body)
    writer = await response.prepare(request)
    if writer and request.transport and request.method != "HEAD":
        request.transport.set_write_buffer_limits(0)
        for start in range(0, len(body), _PIECE_BYTES):
            await response.write(body[start : start + _PIECE_BYTES])
            await writer.drain()
    return response


class HistoryRoutes:
    """The routes for past rounds. One that a request may not see is one that does not exist."""

    def __init__(
        self,
        history: RoomHistory | None,
        colour: Callable[[int], str],
        in_round: Callable[[], bool],
        permit: Callable[[web.Request], Permit],
    ) -> None:
        self.saves, self._permit = 0, permit
        self._history, self._colour, self._in_round = history, colour, in_round
        self._worker = ThreadPoolExecutor(1, "history")
        self._turn = asyncio.Lock()
        self._rests_until = 0.0
        self._answers: dict[object, bytes] = {}

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/rounds", self._get_page),
            web.get("/rounds/{number:[0-9]{1,18}}", self._get_replay),
            web.get("/rounds/{number:[0-9]{1,18}}.toml", self._get_file),
        ]

    def close(self) -> None:
        self._worker.shutdown(cancel_futures=True)

    async def _get_page(self, request: web.Request) -> web.StreamResponse:
        permit, before = self._permit(request), request.query.get("before", str(_NEWEST))
        if not (before.isdecimal() and len(before) < 20 and int(before) <= _NEWEST):
            raise web.HTTPBadRequest(text="before must be the number of a round.")
        body = await self.fetch(self._page, permit, int(before))
        return await send_in_pieces(request, body, JSON)

    async def _get_replay(self, request: web.Request) -> web.StreamResponse:
        number = int(request.match_info["number"])
        body = await self.fetch(self._replay, self._permit(request), number)
        return await send_in_pieces(request, body, JSON)

    async def _get_file(self, request: web.Request) -> web.StreamResponse:
        number = int(request.match_info["number"])
        headers = {
            "Content-Type": "application/toml",
            "Content-Disposition": f'attachment; filename="round-{number}.toml"',
        }
        body = await self.fetch(self._export, self._permit(request), number)
        return await send_in_pieces(request, body, headers)

    async def fetch(self, read: _Reader, *arguments: Hashable) -> bytes:
        """Read from history. Answers are kept, since every scoreboard asks the same things."""
        history = self._history
        while True:  # a name may be forgotten during the reading, which is then done again
            renames = history.renames if history else 0
            key = (read, arguments, spoken(), self.saves, renames)
            if history and history.recorder.is_erasing:
                raise web.HTTPServiceUnavailable(text=say("access.erasing"))
            if key not in self._answers:
                async with self._turn:
                    if key not in self._answers:
                        self._answers[key] = await self._work(read, *arguments)
                        if len(self._answers) > _KEPT_ANSWERS:
                            del self._answers[next(iter(self._answers))]
            if not history or history.renames == renames:
                return self._answers[key]

    async def _work(self, read: _Reader, *arguments: Hashable) -> bytes:
        if self._in_round():
            await asyncio.sleep(self._rests_until - monotonic())
        began, in_language = monotonic(), copy_context().run
        try:
            return await asyncio.wrap_future(self._worker.submit(in_language, read, *arguments))
        except BoxError as error:
            raise web.HTTPServiceUnavailable(text=say("past.unreadable")) from error
        finally:
            self._rests_until = monotonic() + REST_IN_ROUND * (monotonic() - began)

    def _page(self, permit: Permit, before: int) -> bytes:
        rounds, damaged = self._newest(permit, RECENT, before - 1)
        oldest = min([*(past.number for past in rounds), *damaged], default=0)
        has_more = any(self._newest(permit, 1, oldest - 1))
        page = {
            "rounds": [self._summary(past) | {"own": permit.own.has(past)} for past in rounds],
            "damaged": damaged,
            "standings": self._standings(rounds),
            "oldest": oldest,
            "more": has_more,
            "covers": say("score.last_rounds", n=len(rounds)) if has_more else "",
        }
        return msgspec.json.encode(page)

    def _replay(self, permit: Permit, number: int) -> bytes:
        text, past = self._stored(permit, number)
        if not past:
            raise web.HTTPNotFound(text=say("page.scoreboard.damaged", round=number))
        shown, first = replay(past, parse_round(text), self._colour), past.seats[0]
        if self._is_against_best(past) and first.time_ns:
            name = past.players[first.seat].name
            shown["verdict"] = worded(lone_verdict(name, first.time_ns))
        return msgspec.json.encode(shown)

    def _export(self, permit: Permit, number: int) -> bytes:
        """A round's file, unless it is still being played: its seed gives the throws to come."""
        for past in self._newest(permit, 1, _NEWEST)[0] if self._in_round() else ():
            if past.number == number and past.cut_short:
                raise web.HTTPConflict(text=say("refusal.in_round"))
        return self._stored(permit, number)[0].encode()

    def _stored(self, permit: Permit, number: int) -> tuple[str, PastRound | None]:
        """A round's file, and the round itself unless its row is damaged."""
        rounds, damaged = self._newest(permit, 1, number)
        past = next((one for one in rounds if one.number == number), None)
        with suppress(InputError):
            if self._history and (past or number in damaged):
                return self._history.round_file(number), past
        if past:
            raise web.HTTPNotFound(text=say("past.only_result", round=number))
        raise web.HTTPNotFound(text=say("past.no_round", round=number))

    def _newest(self, permit: Permit, count: int, up_to: int) -> tuple[list[PastRound], list[int]]:
        """Some rounds, newest first, and the numbers of any among them that are damaged."""
        damaged: list[int] = []
        if not self._history:
            return [], damaged
        rounds = self._history.rounds(count, up_to, lambda n, _: damaged.append(n), permit.only)
        return rounds[::-1], damaged

    def _summary(self, past: PastRound) -> Json:
        winners = [
            self._who(seat.seat, past.players[seat.seat].name) | placing(1, seat.time_ns)
            for seat in past.seats
            if seat.place == 1
        ]
        title = game_title(past.title)
        if past.struck or self._is_against_best(past):
            title = say("result.struck" if past.struck else "past.alone", game=past.title)
        return {"round": past.number, "title": title, "winners": winners}

    def _is_against_best(self, past: PastRound) -> bool:
        """Whether a round was played alone, on a box whose panels then give a time and no win."""
        return bool(self._history and self._history.has_regulars) and len(past.seats) == 1

    def _standings(self, rounds: list[PastRound]) -> list[Json]:
        seats = {who: seat for past in reversed(rounds) for seat, who in past.players.items()}
        rows = standings(rounds)

        def name(who: Label) -> str:
            return who.name if label(who, rows) == who.name else say("score.bot", name=who.name)

        return [
            self._who(seats[who], who.name) | standing(ordinal(rank), name(who), places[1])
            for rank, who, places in rows
        ]

    def _who(self, seat: int, name: str) -> Json:
        return {"seat": seat, "name": shown_name(name), "colour": self._colour(seat)}
