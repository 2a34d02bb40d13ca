"""What a guest's and the host's routes share: the codes, the invitation and a way to the loop."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future
from ipaddress import ip_address
from time import monotonic_ns
from typing import TypeVar

from aiohttp import web
from segno import make_qr

from tenzi_pi.errors import InputError
from tenzi_pi.runtime import network
from tenzi_pi.runtime.live import LiveBox
from tenzi_pi.table.state import Invitation
from tenzi_pi.web.access.codes import Codes
from tenzi_pi.web.access.origin import is_from_this_machine

ADDRESS_CHECK_S = 5

T = TypeVar("T")


class PartyAccess:
    """Made on the game loop, once the server has its `host` and `port`."""

    def __init__(self, box: LiveBox, host: str, port: int) -> None:
        self.box, self.table, self.codes = box, box.daemon.table, Codes(box.state_dir)
        self._host, self._port = host, port
        self._place = self._whereabouts()
        self._invited: object = None
        self.invite()

    @property
    def party(self) -> int:
        return self.table.state.party.number

    def invite(self, *_: object) -> None:
        """On the game loop, after anything that could have changed the party or the address."""
        if self._invited != (self.party, self._place):
            self._invited = party, (address, wifi) = self.party, self._place
            codes = (self.codes.guest(party), self.codes.host(party))
            self.table.state.invitation = Invitation(address, *codes, wifi)

    async def on_loop(self, job: Callable[[], T]) -> T:
        done: Future[T] = Future()
        done.set_running_or_notify_cancel()  # so it runs, even if its request is given up

        def run() -> None:
            try:
                done.set_result(job())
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
        """For a scoreboard on the box's own screen, or one that has been given the code."""
        invitation = self.table.state.invitation
        assert invitation
        if not is_from_this_machine(request):
            if "code" not in request.query:
                raise web.HTTPForbidden(text="Give the party's code, to show it here.")
            try:
                self.require(request, request.query["code"], invitation.code)
            except InputError as error:
                raise web.HTTPForbidden(text=str(error)) from None
        url = invitation.url(invitation.code)
        steps = [{"title": "Scan to play", "words": url.removeprefix("http://"), "qr": marks(url)}]
        if invitation.wifi:
            words = "{}, password {}".format(*invitation.wifi)
            steps.insert(
                0, {"title": "Wi-Fi first", "words": words, "qr": marks(invitation.wifi_qr)}
            )
        return web.json_response(steps)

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
