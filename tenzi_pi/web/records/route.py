"""Serves the records to the host, and to the box's own machine."""

from zlib import crc32

import msgspec
from aiohttp import web

from tenzi_pi.storage.history import History
from tenzi_pi.table.state import TableState
from tenzi_pi.web.access.permits import Permits
from tenzi_pi.web.records.state import Regular, describe_records
from tenzi_pi.web.scoreboard.history import JSON, HistoryRoutes, send_in_pieces


class RecordsRoute:
    """The route that the records page polls. It reads history in turn with the past rounds."""

    def __init__(
        self, state: TableState, history: History | None, past: HistoryRoutes, permits: Permits
    ) -> None:
        self._state, self._history, self._past, self._permits = state, history, past, permits

    async def serve(self, request: web.Request) -> web.StreamResponse:
        code = self._permits.require_host(request)
        body = await self._past.fetch(self._read, len(self._state.party.regulars))
        headers = {"ETag": f'"{crc32(body)}"', "X-Host-Code": code}
        if request.headers.get("If-None-Match") == headers["ETag"]:
            return web.Response(status=304, headers=headers)
        return await send_in_pieces(request, body, JSON | headers)

    def _read(self, _regulars: int) -> bytes:
        """Read the records. The count of regulars makes a kept answer lapse when one is added."""
        party = self._state.party  # its names are newer than the disk's
        regulars = {n: Regular(party.name(n), one.present) for n, one in party.regulars.items()}
        attempts = self._history.attempts().attempts if self._history and regulars else []
        theirs = [one for one in attempts if one.person in regulars]
        return msgspec.json.encode(describe_records(regulars, theirs, self._state.deck))
