"""What a guest's and the host's routes share: the codes, the invitation and a way to the loop."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future
from contextvars import copy_context
from ipaddress import ip_address
from time import monotonic_ns
from typing import TypeVar

from aiohttp import web
from segno import make_qr

from tenzi_pi.runtime import network
from tenzi_pi.runtime.live import LiveBox
from tenzi_pi.table.state import Invitation
from tenzi_pi.ui.words import say
from tenzi_pi.web.access.claims import Claims
from tenzi_pi.web.access.codes import Codes
from tenzi_pi.web.access.origin import is_from_this_machine
from tenzi_pi.web.access.permits import require_code

ADDRESS_CHECK_S = 5

T = TypeVar("T")


class PartyAccess:
    """The party's codes and address. It is made on the game loop, once the server has a port."""

    def __init__(self, box: LiveBox, host: str, port: int) -> None:
        self.box, self.codes = box, Codes(box.state_dir)
        self.claims = Claims()  # used on the game loop alone
        self._host, self._port = host, port
        self._place = self._whereabouts()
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
        context = copy_context()
        done: Future[T] = Future()
        done.set_running_or_notify_cancel()  # so it runs, even if its request is given up

        def run() -> None:
            try:
                done.set_result(context.run(job))
            except Exception as error:
                done.set_exception(error)

        self.box.loop.call(run)
        return await asyncio.wrap_future(done)

    def require(self, request: web.Request, given: str, right: str) -> None:
        self.codes.require(given, right, request.remote or "", monotonic_ns())

    async def follow_the_network(self) -> None:
        while True:
            await asyncio.sleep(ADDRESS_CHECK_S)
            if (place := self._whereabouts()) != self._place:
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
            steps.append((say("invitation.wifi_first"), words, invitation.wifi_qr))
            address = say("invitation.address_and_data", address=address)
        steps.append((say("invitation.scan"), address, url))
        return web.json_response([{"title": t, "words": w, "qr": marks(q)} for t, w, q in steps])

    def _whereabouts(self) -> tuple[str, tuple[str, str] | None]:
        host = f"[{self._host}]" if ":" in self._host else self._host
        if not ip_address(self._host).is_unspecified:
            return f"{host}:{self._port}", None
        if own := network.hotspot():
            return f"{own.address}:{self._port}", (own.name, own.password)
        return f"{network.own_address()}:{self._port}", None


def marks(text: str) -> list[str]:
    """A QR code, as rows of 0 and 1."""
    return ["".join(map(str, row)) for row in make_qr(text).matrix]
