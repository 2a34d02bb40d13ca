"""Decides whose names a request may see: everybody's, this party's alone, or nobody's."""

from time import monotonic_ns
from typing import NamedTuple

from aiohttp import web

from tenzi_pi.errors import InputError
from tenzi_pi.runtime.live import LiveBox
from tenzi_pi.storage.history import PartyRounds
from tenzi_pi.ui.words import say
from tenzi_pi.web.access.codes import KEY_HEADER, Codes
from tenzi_pi.web.access.origin import is_from_this_machine, is_loopback


class Permit(NamedTuple):
    """What one request may see."""

    own: PartyRounds  # those of the party that was on when it came
    sees_past: bool = True
    by_code: bool = False

    @property
    def only(self) -> PartyRounds | None:
        """The rounds that it is held to, or None if it may see them all."""
        return None if self.sees_past else self.own

    def holds_in(self, party: int) -> bool:
        """Whether it is good for a party. One that was had by a code is good for that code's."""
        return not self.by_code or party == self.own.party


class Permits:
    """The rule for one server. With phones on, it must be given `codes` before that starts."""

    def __init__(self, box: LiveBox, phones: bool) -> None:
        self.codes: Codes | None = None
        configured = box.config.scoreboard
        self._is_open = not phones or (configured.enabled and not is_loopback(configured.host))
        self._state, self._first_round = box.state, box.state.party.last_round + 1

    def require(self, request: web.Request) -> Permit:
        """Return what a request may see, or raise HTTPForbidden if that is nothing."""
        party = self._state.party
        began = party.kept_from if party.number > 1 else 0  # the first party's moves on
        own = PartyRounds(party.number, max(began, self._first_round))
        if self._is_open or is_from_this_machine(request):
            return Permit(own)
        assert self.codes
        return Permit(own, require_code(request, self.codes, party.number), by_code=True)

    def require_host(self, request: web.Request) -> str:
        """Raise HTTPForbidden unless a request is the host's or this machine's, whatever is open.

        Returns the host's code of today, if the request has shown its right to that.
        """
        codes, party = self.codes, self._state.party.number
        if codes and codes.is_host_key(request.headers.get(KEY_HEADER, "")):
            return codes.host(party)
        if is_from_this_machine(request):
            return ""
        if not codes:
            raise web.HTTPForbidden(text=say("access.no_host_code"))
        why = say("access.hosts_only")
        if request.query.get("code", "").strip() and require_code(request, codes, party, why):
            return codes.host(party)
        raise web.HTTPForbidden(text=why)


def require_code(request: web.Request, codes: Codes, party: int, where: str = "") -> bool:
    """Raise HTTPForbidden unless `?code=` is one of a party's. Returns whether it is the host's."""
    where = where or say("access.where")
    if not (given := request.query.get("code", "").strip()):
        raise web.HTTPForbidden(text=say("access.no_code", where=where))
    try:
        return codes.require_either(given, party, request.remote or "", monotonic_ns())
    except InputError as error:
        text = say("access.bad_code", why=str(error), where=where)
        raise web.HTTPForbidden(text=text) from None
