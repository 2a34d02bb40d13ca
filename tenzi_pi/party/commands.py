"""The commands, which alone make one party from another, and those for its people and seats."""

from typing import Any, ClassVar

from msgspec import Struct
from msgspec.structs import replace

from tenzi_pi.game.rules import HeadStart, Level
from tenzi_pi.message import Refusal
from tenzi_pi.party.people import MAX_PEOPLE, Occupant, Person
from tenzi_pi.party.state import Party
from tenzi_pi.party.tournament import Tournament
from tenzi_pi.text import MAX_NAME, name_key, tidy_name


class Command(Struct, frozen=True, tag_field="do", tag=True, forbid_unknown_fields=True):
    """Something to be done to the party, as data. `apply` is the way to have it done."""

    # Such a command is refused during a round, and takes the last result off the screens.
    changes_game: ClassVar[bool] = False

    def applied(self, party: Party) -> Party:
        """The party with this change alone. Raises Refusal."""
        return party


def changed(party: Party, command: Command) -> Party:
    """The party with a command's own change, before any heat is drawn. Raises Refusal."""
    if command.changes_game and party.playing:
        raise Refusal("refusal.in_round")
    return command.applied(party)


def apply(party: Party, command: Command) -> Party:
    """The party after a command, with its next heat drawn and seated. Raises Refusal."""
    party = changed(party, command)
    if progress := party.tournament:
        party = with_tournament(party, progress.arranged(party.present, party.playing.values()))
    return party if party.playing else _with_heat_seated(party)


class Add(Command, frozen=True):
    """Add people to the party."""

    names: tuple[str, ...]
    regular: bool = False

    def applied(self, party: Party) -> Party:
        for name in self.names:
            if (known := party.find(name)) and not party.people[known].present:
                raise Refusal("refusal.removed", name=party.own_name(known))
            person = Person(free_name(party, name), regular=self.regular, named_by_host=True)
            party = with_newcomer(party, person)
        return party


class AddList(Command, frozen=True):
    """Have everybody on a list in the party. Anybody on it who was removed comes back."""

    names: tuple[str, ...]

    def applied(self, party: Party) -> Party:
        listed = set()
        for name in self.names:
            if not tidy_name(name):
                raise Refusal("refusal.listed_bad_name", name=name[: 2 * MAX_NAME], most=MAX_NAME)
            if (key := name_key(name)) in listed:
                raise Refusal("refusal.listed_twice", name=name)
            listed.add(key)
            known = party.find(name)
            party = (BringBack(known) if known else Add((name,))).applied(party)
        return party


class Rename(Command, frozen=True):
    """Give a person another name, in their past rounds too."""

    person: int
    name: str

    def applied(self, party: Party) -> Party:
        name = free_name(party, self.name, self.person)
        return edited(party, self.person, name=name, named_by_host=True)


class SetLevel(Command, frozen=True):
    """Give a person a level of their own, or with None the table's."""

    person: int
    level: Level | None

    def applied(self, party: Party) -> Party:
        return edited(party, self.person, level=self.level)


class SetHeadStart(Command, frozen=True):
    """Give a person dice that are matched before they roll."""

    person: int
    head_start: HeadStart

    def applied(self, party: Party) -> Party:
        return edited(party, self.person, head_start=self.head_start)


class Remove(Command, frozen=True):
    """Take a person out of the party. Their results stay, and their phone waits outside."""

    person: int

    def applied(self, party: Party) -> Party:
        return unseated(edited(party, self.person, present=False), self.person)


class BringBack(Command, frozen=True):
    """Let a person who was removed play again."""

    person: int

    def applied(self, party: Party) -> Party:
        return edited(party, self.person, present=True)


class FreeName(Command, frozen=True):
    """Part a person from their phone and their seat, so that another phone can take their name."""

    person: int

    def applied(self, party: Party) -> Party:
        return unseated(edited(party, self.person, ticket=0, is_let_in=True), self.person)


class SetClosed(Command, frozen=True):
    """Close the party to newcomers, or open it again. Those who are in it can always join."""

    closed: bool

    def applied(self, party: Party) -> Party:
        return replace(party, is_closed=self.closed)


class SeatPerson(Command, frozen=True):
    """Put a person at a wired seat, and free any seat that they had. None unnames the seat."""

    changes_game = True

    person: int | None
    seat: int

    def applied(self, party: Party) -> Party:
        if self.seat not in party.wired:
            raise Refusal("refusal.no_such_seat", seat=self.seat, seats=[*map(str, party.wired)])
        has_joined = self.seat in party.joined and self.seat in party.own_seats
        if self.person is not None:
            if not (person := known_person(party, self.person)).present:
                raise Refusal("refusal.removed", name=person.name)
            party = unseated(party, self.person)
        if party.heat and self.person not in party.heat.people:
            raise Refusal("refusal.heats_seat_people")
        if self.person in party.regulars and not party.heat:
            party = _with_own_seat(party, self.person, self.seat)
        occupant = Occupant(self.person, has_joined)
        return replace(party, seating=party.seating | {self.seat: occupant})


class FillSeats(Command, frozen=True):
    """Put people who have no seat and no phone at the wired seats where nobody is named."""

    changes_game = True

    def applied(self, party: Party) -> Party:
        for seat, person in seats_to_fill(party).items():
            party = SeatPerson(person, seat).applied(party)
        return party


def seats_to_fill(party: Party) -> dict[int, int]:
    """The person whom `FillSeats` would put at each seat."""
    free = [] if party.heat else [seat for seat in party.wired if seat not in party.seated]
    standing = (n for n in party.present if n not in party.seated.values())
    return dict(zip(free, (n for n in standing if not party.people[n].ticket), strict=False))


def with_newcomer(party: Party, person: Person) -> Party:
    if len(party.named) >= MAX_PEOPLE:
        raise Refusal("refusal.party_is_full", most=MAX_PEOPLE)
    number = party.last_person + 1
    people = party.people | {number: person}
    return replace(party, people=people, last_person=number, is_hosted=True)


def with_regulars_seated(party: Party) -> Party:
    """The party with each regular who has no seat back at their own, if nobody is named there."""
    seating = dict(party.seating)
    for number, one in () if party.heat else party.regulars.items():
        is_free = one.own_seat in party.own_seats and one.own_seat not in party.seated
        if is_free and one.present and number not in party.seated.values():
            seating[one.own_seat] = Occupant(number)
    return replace(party, seating=seating)


def free_name(party: Party, typed: str, owner: int | None = None) -> str:
    """A name as it is kept. It is refused if anybody but its `owner` goes by it, or a seat."""
    if not (name := tidy_name(typed)):
        raise Refusal("refusal.bad_name", most=MAX_NAME)
    hidden = (party.name(n) for n, one in party.people.items() if not one.present)
    kept = {name_key(one) for one in (*party.wired.values(), *hidden)}
    if party.find(name) not in (None, owner) or name_key(name) in kept:
        raise Refusal("refusal.name_taken", name=name)
    return name


def edited(party: Party, person: int, **changes: Any) -> Party:
    changed = replace(known_person(party, person), **changes)
    return replace(party, people=party.people | {person: changed})


def unseated(party: Party, person: int) -> Party:
    seating = {seat: one for seat, one in party.seating.items() if one.person != person}
    return replace(party, seating=seating)


def known_person(party: Party, person: int) -> Person:
    if person not in party.named:
        raise Refusal("refusal.no_such_person")
    return party.people[person]


def with_tournament(party: Party, latest: Tournament) -> Party:
    return replace(party, tournaments=(*party.tournaments[:-1], latest))


def _with_own_seat(party: Party, person: int | None, seat: int) -> Party:
    """The party in which a seat is this regular's own, and no other's."""
    changed = {
        n: replace(one, own_seat=0) for n, one in party.people.items() if one.own_seat == seat
    }
    changed |= {n: replace(one, own_seat=seat) for n, one in party.regulars.items() if n == person}
    return replace(party, people=party.people | changed)


def _with_heat_seated(party: Party) -> Party:
    """The party with the called heat at the wired seats. Its people keep those until it is over."""
    heat, seating = party.heat, party.seating
    number = heat.number if heat else 0
    if number != party.seated_for:
        seating = {seat: replace(seating[seat], joined=False) for seat in party.phones}
    elif not heat:
        return party
    if heat:
        stays = (*party.phones.values(), *heat.people)
        seating = {seat: one for seat, one in seating.items() if one.person in stays}
        seated = {one.person for one in seating.values()}
        free = [seat for seat in party.wired if seat not in seating]
        waiting = (Occupant(person) for person in heat.people if person not in seated)
        seating |= dict(zip(free, waiting, strict=False))
    return with_regulars_seated(replace(party, seating=seating, seated_for=number))
