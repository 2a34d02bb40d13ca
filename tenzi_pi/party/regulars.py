"""The commands that make regulars, who belong to the box and keep records."""

from msgspec.structs import replace

from tenzi_pi.game.rules import Rules
from tenzi_pi.message import Refusal
from tenzi_pi.party.commands import (
    BringBack,
    Command,
    SeatPerson,
    edited,
    free_name,
    unseated,
    with_newcomer,
    with_regulars_seated,
)
from tenzi_pi.party.people import NamedSeat, Person
from tenzi_pi.party.state import Party


class MakeRegular(Command, frozen=True):
    """Make a guest a regular, with records from the rounds that they have played."""

    person: int

    def applied(self, party: Party) -> Party:
        party = edited(party, self.person, regular=True, named_by_host=True)
        seat = next((s for s in party.own_seats if party.seated.get(s) == self.person), None)
        return SeatPerson(self.person, seat).applied(party) if seat and not party.heat else party


class NewRegular(Command, frozen=True):
    """Seat a regular whose name has been spelled at that seat. They may be one already."""

    changes_game = True

    name: str
    seat: int

    def applied(self, party: Party) -> Party:
        if party.has_guests:  # or a guest could give themselves lasting records
            raise Refusal("refusal.regular_at_party")
        if (person := party.find(self.name)) and person in party.regulars:  # perhaps removed
            party = BringBack(person).applied(party)
        if person not in party.free_people(self.seat):
            new = Person(free_name(party, self.name), regular=True, named_by_host=True)
            party = replace(with_newcomer(party, new), is_hosted=party.is_hosted)
            person = party.last_person
        return SeatPerson(person, self.seat).applied(party)


class NameSeats(Command, frozen=True):
    """Have a regular for each seat that the config names, and put the regulars at their seats.

    Only what has changed in the config since last time overrules what the regular has chosen.
    """

    seats: tuple[NamedSeat, ...]
    rules: Rules  # with the levels and head starts that the seats have now

    def applied(self, party: Party) -> Party:
        names = {seat.name for seat in self.seats}
        for number, one in party.people.items():
            if one.named_seat and one.named_seat.name not in names:
                party = edited(party, number, named_seat=None, own_seat=0)
                party = party if party.heat else unseated(party, number)
        for seat in self.seats:
            party = self._with_regular(party, seat)
        return with_regulars_seated(party)

    def _with_regular(self, party: Party, seat: NamedSeat) -> Party:
        known = {one.named_seat.name: n for n, one in party.people.items() if one.named_seat}
        namesake = party.find(seat.name)
        person = known.get(seat.name) or (None if namesake in known.values() else namesake)
        if not person and party.heat:  # a newcomer would have its heats drawn again
            return replace(party, wired=party.wired | {seat.number: seat.name})
        if not person:
            person = party.last_person + 1
            people = party.people | {person: Person(seat.name)}
            party = replace(party, people=people, last_person=person)
        one = party.people[person]
        if one.named_seat == seat:
            return party
        was, number = one.named_seat, seat.number
        level, start = self.rules.levels.get(number), self.rules.head_start.get(number, 0)
        if not was:
            one = replace(one, name=seat.name, present=True, regular=True, named_by_host=True)
        if was.level != seat.level if was else level:
            one = replace(one, level=level)
        if was.head_start != seat.head_start if was else start:
            one = replace(one, head_start=start)
        party = replace(party, people=party.people | {person: replace(one, named_seat=seat)})
        if (was and was.number == number) or party.heat or not one.present:
            return party
        return SeatPerson(person, number).applied(party)
