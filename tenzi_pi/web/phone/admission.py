"""Answers a phone that has no seat: with a seat, or with why not and what its page is to offer."""

from collections.abc import Callable
from time import monotonic_ns

import msgspec
from aiohttp import web

from tenzi_pi.errors import InputError
from tenzi_pi.inputs.browser import BrowserSeat
from tenzi_pi.message import Message, Refusal, Wording, message
from tenzi_pi.party.seating import ConnectPhone
from tenzi_pi.party.state import Party
from tenzi_pi.runtime.phones import Phones, PhoneScreen
from tenzi_pi.ui.words import worded
from tenzi_pi.web.access.origin import is_passed_on
from tenzi_pi.web.access.party import PartyAccess
from tenzi_pi.web.scoreboard.state import Json

# The step that a page goes to after each refusal. After any other, it asks for a name.
_STEPS = {
    "phone.new_party": "code",
    "refusal.name_in_doubt": "doubt",
    "phone.claim_waits": "wait",
    "phone.finding": "wait",
    "refusal.table_is_full": "wait",
    "refusal.you_are_removed": "wait",
    "phone.at_wired_seat": "resume",
    "phone.moved": "resume",
    "phone.seat_given_away": "resume",
}


class Hello(msgspec.Struct, forbid_unknown_fields=True):
    """A request for a seat, by a token, a person's id or a name. With none, it asks for names."""

    code: str = ""
    token: str = ""
    person: int = 0
    name: str | None = None
    claims: bool = False  # the guest says that a name which is in doubt is theirs
    insists: bool = (
        False  # the guest has asked to play on the phone, even if they have a wired seat
    )


def refusal(why: Wording, step: str = "name") -> Json:
    """Make a refusal. With `again`, the page may go on asking, and needs no tap to do so."""
    step = _STEPS.get(why.id, step) if isinstance(why, Message) else step
    again = step in ("name", "wait") or why == message("phone.new_party")
    return {"refused": worded(why), "step": step, "again": again}


class Admission:
    """Decides which phones get a seat. One that must wait costs the game loop nothing."""

    def __init__(self, access: PartyAccess, phones: Phones) -> None:
        self._access, self._phones, self._state = access, phones, access.box.state
        self._last_seen: dict[int, str] = {}  # the address that each ticket last came from

    async def answer(
        self,
        request: web.Request,
        hello: Hello,
        phone: BrowserSeat,
        show: Callable[[PhoneScreen | Message], None],
    ) -> Json:
        """Seat a phone and return its token, or else return a refusal."""
        access, party, address = self._access, self._state.party, _own_address(request)
        ticket = access.codes.ticket(party.number, hello.token) or 0
        if not ticket and (turned_away := self._check_code(request, hello, party.number)):
            return turned_away
        if not (hello.token or hello.person or hello.name is not None):
            return refusal("") | _free_names(party)

        def seat() -> Json:
            if (latest := self._state.party).number != party.number:
                raise Refusal("phone.new_party")
            command = self._command(latest, hello, ticket, address)
            given = self._phones.connect(phone, command, show, monotonic_ns())
            person = self._state.party.phones[phone.seat]
            self._last_seen[given] = address
            if not ticket:
                access.claims.settle(person)
            return {"token": access.codes.token(party.number, given)}

        try:
            self._command(party, hello, ticket, address)  # a party never changes, so this is safe
            return await access.on_loop(seat)
        except Refusal as refused:
            return await self._explain(refused.message, hello, ticket)

    def _check_code(self, request: web.Request, hello: Hello, party: int) -> Json | None:
        """Return the answer to a hello that has no token of this party, unless it has its code."""
        codes = self._access.codes
        # The last party's phones make no guess, and may wait in case the host undoes the new one.
        if codes.ticket(party - 1, hello.token):
            return refusal(message("phone.new_party"))
        try:
            is_hosts = codes.require_either(hello.code, party, request.remote or "", monotonic_ns())
        except InputError as error:
            return refusal(str(error), "code")
        return refusal("", "host") if is_hosts else None

    def _command(self, party: Party, hello: Hello, ticket: int, address: str) -> ConnectPhone:
        """Return the command that seats a phone, if the party would take it. Raises Refusal."""
        person = _person(party, hello, ticket)
        if person is None and (hello.token or hello.person):
            raise Refusal("phone.no_name")
        if person is None:
            command = ConnectPhone(name=hello.name or "")
        else:
            is_asked_for = hello.insists or hello.claims or hello.name is not None
            if not is_asked_for and (seat := _wired_seat(party, person)):
                raise Refusal("phone.at_wired_seat", seat=seat)
            known = party.people[person]
            is_same = bool(address) and self._last_seen.get(known.ticket) == address
            command = ConnectPhone(ticket, known.name, is_same)
        command.applied(party)
        return command

    async def _explain(self, why: Message, hello: Hello, ticket: int) -> Json:
        access, party = self._access, self._state.party
        person = _person(party, hello, ticket)
        if person and hello.claims and why.id == "refusal.name_in_doubt":
            waits = await access.on_loop(lambda: access.claims.ask(person, monotonic_ns()))
            why = message("phone.claim_waits" if waits else "phone.claim_refused", **why.values)
        answer = refusal(why)
        # A page goes on by the id, or its asking again would bring back a name that is forgotten.
        return answer | (_free_names(party) if answer["step"] == "name" else {"person": person})


def _person(party: Party, hello: Hello, ticket: int) -> int | None:
    """Return the person of this party whom a hello is from, if there is one."""
    if hello.token:
        return next((n for n, one in party.people.items() if ticket and one.ticket == ticket), None)
    if hello.person:
        return hello.person if hello.person in party.named else None
    return party.find(hello.name or "")


def _wired_seat(party: Party, person: int) -> int | None:
    """Return the wired seat that is a person's, and that their phone must not take them from.

    A heat calls somebody to one whenever their phone is away. That is theirs once they answer.
    """
    seats = (seat for seat in party.own_seats if party.seated.get(seat) == person)
    return next((seat for seat in seats if not party.heat or seat in party.joined), None)


def _free_names(party: Party) -> Json:
    free = [(n, one.name) for n, one in party.people.items() if one.present and not one.ticket]
    return {"names": free, "closed": party.is_closed}


def _own_address(request: web.Request) -> str:
    """Return a phone's address, or "" if a reverse proxy has given every phone the same one."""
    return "" if is_passed_on(request) else request.remote or ""
