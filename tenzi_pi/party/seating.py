"""The commands that come from seats and from the table, and never from the host."""

from msgspec.structs import replace

from tenzi_pi.message import Refusal
from tenzi_pi.party.commands import (
    Command,
    edited,
    free_name,
    known_person,
    unseated,
    with_newcomer,
)
from tenzi_pi.party.contests import NewMatch
from tenzi_pi.party.people import MAX_SEATS, WIRED_SEATS, Occupant, Person
from tenzi_pi.party.results import Label, Results, RoundResult, Who
from tenzi_pi.party.state import Party


class FitSeats(Command, frozen=True):
    """Tell the party which wired seats the box has, by their own names. Any other is freed."""

    names: dict[int, str]

    def applied(self, party: Party) -> Party:
        seating = {seat: one for seat, one in party.seating.items() if seat in self.names}
        return replace(party, wired=self.names, seating=seating)


class Join(Command, frozen=True):
    """Put a seat in the next round. In a tournament, only one that is called can join."""

    seat: int

    def applied(self, party: Party) -> Party:
        seat, seats = self.seat, party.called if party.heat else (*party.own_seats, *party.phones)
        if seat in party.joined or seat not in seats:
            return party
        occupant = replace(party.seating.get(seat, Occupant()), joined=True)
        return replace(party, seating=party.seating | {seat: occupant})


class Leave(Command, frozen=True):
    """Take seats out of the next round. Whoever is named at one stays there."""

    changes_game = True

    seats: frozenset[int]

    def applied(self, party: Party) -> Party:
        left = {s: replace(party.seating[s], joined=False) for s in party.joined & self.seats}
        return replace(party, seating=party.seating | left)


class ConnectPhone(Command, frozen=True):
    """Seat a phone by its `ticket`. A new one gives a name instead, and gets the next ticket.

    A name that another phone has had is in doubt, unless this one `is_same_phone`. So is a
    regular's while there are guests, since their records would be at stake.
    """

    ticket: int = 0
    name: str = ""
    is_same_phone: bool = False

    def applied(self, party: Party) -> Party:
        party = party if self.ticket else self._admitted(party)
        ticket = self.ticket or party.tickets
        person = next((n for n, one in party.people.items() if one.ticket == ticket), None)
        if person is None:
            raise Refusal("refusal.not_in_party")
        if not party.people[person].present:
            raise Refusal("refusal.you_are_removed")
        seat = _phone_seat(party, person)
        occupant = Occupant(person, seat in party.joined or not party.heat, by_phone=True)
        party = unseated(edited(party, person, phone_seat=seat), person)
        return replace(party, seating=party.seating | {seat: occupant})

    def _admitted(self, party: Party) -> Party:
        """The party with a ticket given out, to a newcomer or to somebody who is in it already."""
        person = party.find(self.name)
        if person is None:
            if party.is_closed:
                raise Refusal("refusal.party_is_closed")
            party = with_newcomer(party, Person(free_name(party, self.name)))
            person = party.last_person
        known = party.people[person]
        if not known.present:
            raise Refusal("refusal.you_are_removed")
        busy = party.playing | {s: party.seated[s] for s in party.joined & party.seated.keys()}
        is_playing = any(who == person and s != known.phone_seat for s, who in busy.items())
        has_phone = person in party.phones.values() or (known.ticket and not self.is_same_phone)
        is_guarded = known.regular and party.has_guests and not (known.ticket or known.is_let_in)
        if is_playing or has_phone or is_guarded:
            raise Refusal("refusal.name_in_doubt", name=known.name)
        ticket = party.tickets + 1
        return replace(edited(party, person, ticket=ticket, is_let_in=False), tickets=ticket)


class RenameSelf(Command, frozen=True):
    """Change a name from its own phone, unless the host has set it."""

    person: int
    name: str

    def applied(self, party: Party) -> Party:
        if known_person(party, self.person).named_by_host:
            raise Refusal("refusal.named_by_host")
        return edited(party, self.person, name=free_name(party, self.name, self.person))


class DisconnectPhones(Command, frozen=True):
    """Free the seats of phones that have gone."""

    seats: frozenset[int]

    def applied(self, party: Party) -> Party:
        gone = self.seats & party.phones.keys()
        return replace(party, seating={s: one for s, one in party.seating.items() if s not in gone})


class LineUp(Command, frozen=True):
    """Say who plays the round that is beginning, and how long a match it belongs to."""

    players: dict[int, Who]
    match_length: int

    def applied(self, party: Party) -> Party:
        if party.match.over or party.match_length != self.match_length:
            party = NewMatch().applied(party)
        for seat, who in self.players.items():
            if not (isinstance(who, Label) and who.bot):
                party = Join(seat).applied(party)
        return replace(party, playing=self.players, match_length=self.match_length)


class EndRound(Command, frozen=True):
    """End the round that is on, with its result if it has one. The `idle` seats leave."""

    result: RoundResult | None = None
    idle: frozenset[int] = frozenset()

    def applied(self, party: Party) -> Party:
        party = replace(Leave(self.idle).applied(party), playing={})
        if not self.result:
            return party
        results = party.results.with_latest(self.result)
        party = replace(party, results=results, last_round=self.result.number)
        if party.has_begun:
            return party
        # A box with no party holds on only to its last finished match, and any since. The mark
        # that a strike leaves of an older round has no places, and stays so that it can be undone.
        first = party.match_id if self.result.match and party.match.over else party.kept_from
        kept = (r for r in results.rounds if (r.match and r.number >= first) or not r.placings)
        return replace(party, results=Results(tuple(kept)), kept_from=first)


def _phone_seat(party: Party, person: int) -> int:
    """Their own seat if it is free. Last come bots', absent phones' and unused wired seats."""
    order = [*range(WIRED_SEATS + 1, MAX_SEATS + 1), *range(WIRED_SEATS, 0, -1)]
    users = {seat: party.seated.get(seat) for seat in party.joined} | party.seated | party.playing
    own = party.people[person].phone_seat
    mine = {seat for seat, who in party.playing.items() if who == person and seat == own}
    mine |= {seat for seat, who in party.phones.items() if who == person}
    free: list[int] = [seat for seat in order if seat in mine or seat not in users]
    if not free:
        raise Refusal("refusal.table_is_full", most=MAX_SEATS)
    kept = {one.phone_seat for one in party.people.values() if one.ticket and one.present}
    return min(free, key=lambda s: (s not in mine, s in party.wired, s != own, s in kept))
