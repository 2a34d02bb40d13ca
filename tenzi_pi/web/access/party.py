"""What a guest's and the host's routes share: the codes, the invitation and a way to the loop."""

import asyncio
from collections.abc import Callable
from time import monotonic_ns
from typing import TypeVar

from aiohttp import web
from segno import make_qr

from tenzi_pi.runtime.live import LiveBox
from tenzi_pi.table.state import Invitation, wifi_qr
from tenzi_pi.ui.words import say
from tenzi_pi.web.access.claims import Claims
from tenzi_pi.web.access.codes import Codes
from tenzi_pi.web.access.origin import is_from_this_machine
from tenzi_pi.web.access.permits import require_code
from tenzi_pi.web.address import ADDRESS_CHECK_S, whereabouts
from tenzi_pi.web.game_loop import on_loop

T = TypeVar("T")


class PartyAccess:
    """The party's codes and address. It is made on the game loop, once the server has a port."""

    def __init__(self, box: LiveBox, host: str, port: int) -> None:
        self.box, self.codes = box, Codes(box.state_dir)
        self.claims = Claims()  # used on the game loop alone
        self._host, self._port = host, port
        self._place = whereabouts(self._host, self._port)
        self._invited: object = None
        self.invite()

    @property
    def party(self) -> int:
        return self.box.state.party.number

    def invite(self, *_: object) -> None:
        """Bring the table's invitation up to date with the party and the address, on the loop."""
        if self._invited != (self.party, self._place):
            self._invited = party, (address, wifi) = self.party, self._place
            codes = (self.codes.guest(party), self.codes.host(party))
            self.box.state.invitation = Invitation(address, *codes, wifi)

    async def on_loop(self, job: Callable[[], T]) -> T:
        """Do a job on the game loop, in the language of this request."""
        return await on_loop(self.box.loop, job)

    def require(self, request: web.Request, given: str, right: str) -> None:
        self.codes.require(given, right, request.remote or "", monotonic_ns())

    async def follow_the_network(self) -> None:
        while True:
            await asyncio.sleep(ADDRESS_CHECK_S)
            if (place := whereabouts(self._host, self._port)) != self._place:
                self._place = place
                self.box.loop.call(self.invite)

    async def serve_invitation(self, request: web.Request) -> web.Response:
        """Give the QR codes to a scoreboard on this machine, or to one that has either code."""
        invitation, party = self.box.state.invitation, self.party
        assert invitation
        if not is_from_this_machine(request):
            require_code(request, self.codes, party)
        url = invitation.url(self.codes.guest(party))
        steps, address = [], url.removeprefix("http://")
        if invitation.wifi:
            words = say(
                "invitation.wifi_words", name=invitation.wifi[0], password=invitation.wifi[1]
            )
            steps.append((say("invitation.wifi_first"), words, wifi_qr(invitation.wifi)))
            address = say("invitation.address_and_data", address=address)
        steps.append((say("invitation.scan"), address, url))
        return web.json_response([{"title": t, "words": w, "qr": marks(q)} for t, w, q in steps])


def marks(text: str) -> list[str]:
    """A QR code, as rows of 0 and 1."""
    return ["".join(map(str, row)) for row in make_qr(text).matrix]
