"""A guest's session: it gets a seat by the party's code, and can press only that seat's buttons."""

import asyncio
from contextlib import suppress
from time import monotonic_ns
from typing import Annotated, Literal

import msgspec
from aiohttp import web

from tenzi_pi.errors import InputError
from tenzi_pi.game.rules import Level
from tenzi_pi.inputs.browser import BrowserSeat
from tenzi_pi.message import Message
from tenzi_pi.party.commands import SetLevel
from tenzi_pi.party.seating import RenameSelf
from tenzi_pi.runtime.phones import Phones, PhoneScreen
from tenzi_pi.units import MS, SECOND
from tenzi_pi.web.access.limits import RateLimit, limit_by_address
from tenzi_pi.web.access.party import PartyAccess
from tenzi_pi.web.carriers import Carrier, Carriers
from tenzi_pi.web.phone.admission import Admission, Hello, refusal
from tenzi_pi.web.phone.screen import describe
from tenzi_pi.web.scoreboard.state import Json

MAX_MESSAGE_BYTES = 512
MESSAGES_A_SECOND = 60  # two thumbs and the reports make about 50
SILENT_S = 10
HELLOS, HELLO_EVERY = 20, SECOND // 2  # on one connection: so many at once, and then one each
_CHANGE_COSTS = 30  # messages, since a new name or level is written to the disk

Milliseconds = Annotated[float, msgspec.Meta(ge=0, le=1e13)]


class _PhoneMessage(msgspec.Struct, forbid_unknown_fields=True):
    ping: Milliseconds | None = None
    at: Milliseconds | None = None  # with no button, everything up to then has been sent
    button: Literal["roll", "tenzi"] | None = None
    down: bool = True
    name: str | None = None
    level: Level | None = None


class Guests:
    """The route that phones connect to."""

    def __init__(self, access: PartyAccess) -> None:
        self.followers: set[asyncio.Transport] = set()
        self.carriers = Carriers(MAX_MESSAGE_BYTES)
        recorder = access.box.recorder
        self.phones = Phones(access.box.daemon, lambda: recorder.saved_as if recorder else None)
        self._access, self._admission = access, Admission(access, self.phones)
        self._arrivals = limit_by_address(100, SECOND // 2)

    async def serve(self, request: web.Request) -> web.StreamResponse:
        transport = request.transport
        if transport is None or not self._arrivals(request.remote or "").spend(monotonic_ns()):
            raise web.HTTPTooManyRequests(text="Too many connections. Wait a moment.")
        async with self.carriers.open(request, silent_s=SILENT_S) as carrier:
            await self._attend(request, transport, carrier)
        return carrier.response

    async def _attend(
        self, request: web.Request, transport: asyncio.Transport, carrier: Carrier
    ) -> None:
        phone, screens = BrowserSeat(), _Newest()
        sender = None
        try:
            answer = await self._wait_for_seat(request, carrier, phone, screens)
            if "token" not in answer:
                return await _refuse(carrier, answer)
            self.followers.add(transport)
            await _send(carrier, answer)
            sender = asyncio.create_task(_show(carrier, screens))
            await self._listen(carrier, phone)
        except (msgspec.DecodeError, TimeoutError, ConnectionError):
            pass
        finally:
            self._access.box.loop.call(lambda: self.phones.disconnect(phone, monotonic_ns()))
            self.followers.discard(transport)
            if sender:
                sender.cancel()

    async def _wait_for_seat(
        self, request: web.Request, carrier: Carrier, phone: BrowserSeat, screens: "_Newest"
    ) -> Json:
        """Answer a phone's hellos for as long as it may ask again, and return the last answer."""
        allowance = RateLimit(HELLOS, HELLO_EVERY)
        while allowance.spend(monotonic_ns()):
            hello = msgspec.json.decode(await carrier.receive(), type=Hello)
            answer = await self._admission.answer(request, hello, phone, screens.put)
            if not answer.get("again"):
                return answer
            await _send(carrier, answer)
        raise ConnectionError

    async def _listen(self, carrier: Carrier, phone: BrowserSeat) -> None:
        allowance = RateLimit(SILENT_S * MESSAGES_A_SECOND // 2, SECOND // MESSAGES_A_SECOND)
        while True:
            message = msgspec.json.decode(await carrier.receive(), type=_PhoneMessage)
            now, changes = monotonic_ns(), message.name is not None or message.level
            if not allowance.spend(now, _CHANGE_COSTS if changes else 1):
                return
            if message.ping is not None:
                await _send(carrier, {"pong": message.ping, "now": now / MS})
            elif message.at is not None and message.button:
                phone.press(round(message.at * MS), message.button, message.down, now)
                if not self.phones.keeps_time:
                    self._access.box.loop.wake()
            elif message.at is not None:
                phone.report(round(message.at * MS), now)
            elif changes:
                await _send(carrier, {"problem": await self._change(phone, message)})

    async def _change(self, phone: BrowserSeat, message: _PhoneMessage) -> str:
        def change() -> None:
            daemon, person = self._access.box.daemon, self.phones.person_of(phone)
            if person and message.name is not None:
                daemon.command(RenameSelf(person, message.name), monotonic_ns())
            if person and message.level:
                daemon.command(SetLevel(person, message.level), monotonic_ns())

        try:
            await self._access.on_loop(change)
        except InputError as error:
            return str(error)
        return ""


class _Newest:
    """A phone's newest screen. No other is kept, so a slow phone skips some and queues none."""

    def __init__(self) -> None:
        self._loop, self._ready = asyncio.get_running_loop(), asyncio.Event()

    def put(self, screen: PhoneScreen | Message) -> None:
        """Offer a screen, from the game loop."""
        self._screen = screen
        with suppress(RuntimeError):  # the server has just closed
            self._loop.call_soon_threadsafe(self._ready.set)

    async def get(self) -> PhoneScreen | Message:
        await self._ready.wait()
        self._ready.clear()
        return self._screen


async def _show(carrier: Carrier, screens: _Newest) -> None:
    with suppress(ConnectionError):
        while not isinstance(screen := await screens.get(), Message):
            await _send(carrier, describe(screen))
        await _refuse(carrier, refusal(screen))


async def _send(carrier: Carrier, message: Json) -> None:
    await carrier.send(msgspec.json.encode(message))


async def _refuse(carrier: Carrier, answer: Json) -> None:
    with suppress(ConnectionError):
        await _send(carrier, answer)
        await carrier.refuse()
