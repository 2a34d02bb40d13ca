"""Lets somebody who has yet to join say which of the regulars they are, if any."""

from tenzi_pi.party.commands import SeatPerson
from tenzi_pi.table.state import TableState
from tenzi_pi.units import NEVER, SECOND

OFFER_TIME = 15 * SECOND


class Offers:
    """The name that each seat offers. TENZI goes to the next, and only joining takes one."""

    def __init__(self, state: TableState) -> None:
        self._state = state
        self._offered: dict[int, int | None] = {}
        self.until = NEVER

    def choices(self, seat: int) -> list[int | None]:
        """Who sat there last, then nobody, and then the other regulars, the seatless first."""
        state, party = self._state, self._state.party
        is_open = party.regulars and not (party.heat or state.invitation)
        if not is_open or seat in party.joined or seat not in party.own_seats:
            return []
        others = [one for one in party.free_people(seat) if one in party.regulars]
        others.sort(key=[*party.seated.values()].__contains__)
        choices = [*dict.fromkeys([party.seated.get(seat), None, *others])]
        return choices if choices[1:] and state.seats[seat].has_panel else []

    def offered(self, seat: int) -> int | None:
        is_standing = seat in self._offered and self._offered[seat] in self.choices(seat)
        return self._offered[seat] if is_standing else self._state.party.seated.get(seat)

    def offer_next(self, seat: int, at: int) -> None:
        if choices := self.choices(seat):
            self._offered[seat] = choices[(choices.index(self.offered(seat)) + 1) % len(choices)]
            self.until = at + OFFER_TIME

    def accept(self, seat: int) -> None:
        if (person := self.offered(seat)) != self._state.party.seated.get(seat):
            self._state.apply(SeatPerson(person, seat))
        self._offered.pop(seat, None)

    def withdraw(self) -> None:
        """Go back to whoever sat there last, so that a stray TENZI renames nobody for long."""
        self._offered, self.until = {}, NEVER
