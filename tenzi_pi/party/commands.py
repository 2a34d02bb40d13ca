"""The commands, which alone make one party from another. The host may send those of this module."""

from typing import Any, ClassVar

from msgspec import Struct
from msgspec.structs import replace

from tenzi_pi.game.rules import HeadStart, Level
from tenzi_pi.message import Refusal
from tenzi_pi.party.people import MAX_PEOPLE, MAX_SEATS, Occupant, Person
from tenzi_pi.party.results import Results, RoundResult
from tenzi_pi.party.state import Party
from tenzi_pi.party.tournament import MAX_HEATS_EACH, Tournament, usual_heats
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
        party = _with_tournament(party, progress.arranged(party.present, party.playing.values()))
    return party if party.playing else _with_heat_seated(party)


class Add(Command, frozen=True):
    """Add people to the party."""

    names: tuple[str, ...]
    regular: bool = False

    def applied(self, party: Party) -> Party:
        if len(party.people) + len(self.names) > MAX_PEOPLE:
            raise Refusal("refusal.party_is_full", most=MAX_PEOPLE)
        for name in self.names:
            if (known := party.find(name)) and not party.people[known].present:
                raise Refusal("refusal.removed", name=party.name(known))
            person, number = Person(free_name(party, name), regular=self.regular), party.last_person
            party = replace(
                party, people=party.people | {number + 1: person}, last_person=number + 1
            )
        return party


class Rename(Command, frozen=True):
    """Give a person another name, in their past rounds too."""

    person: int
    name: str

    def applied(self, party: Party) -> Party:
        return edited(party, self.person, name=free_name(party, self.name, self.person))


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
    """Take a person out of the party. Their results stay, and their phone is let in no more."""

    person: int

    def applied(self, party: Party) -> Party:
        return unseated(edited(party, self.person, present=False, ticket=0), self.person)


class BringBack(Command, frozen=True):
    """Let a person who was removed play again."""

    person: int

    def applied(self, party: Party) -> Party:
        return edited(party, self.person, present=True)


class SeatPerson(Command, frozen=True):
    """Put a person at a wired seat, and free any seat that they had. None unnames the seat."""

    changes_game = True

    person: int | None
    seat: int

    def applied(self, party: Party) -> Party:
        if self.seat not in party.wired:
            raise Refusal("refusal.no_such_seat", seat=self.seat, seats=[*map(str, party.wired)])
        if party.heat:
            raise Refusal("refusal.heats_seat_people")
        occupant = Occupant(self.person, self.seat in party.joined)
        if self.person is not None:
            person = _known(party, self.person)
            if not person.present:
                raise Refusal("refusal.removed", name=person.name)
            if self.person in party.phones.values():
                raise Refusal("refusal.has_phone", name=person.name)
            party = unseated(party, self.person)
        return replace(party, seating=party.seating | {self.seat: occupant})


class NewMatch(Command, frozen=True):
    """Have the next round be the first of a match."""

    changes_game = True

    def applied(self, party: Party) -> Party:
        return replace(party, match_id=party.last_round + 1)


class StartTournament(Command, frozen=True):
    """Draw a tournament for everybody who is here. It ends any other, and any match."""

    changes_game = True

    at_once: int
    heats_each: int | None = None  # or else as many as is usual
    seed: int = 0

    def applied(self, party: Party) -> Party:
        people, wired = len(party.present), len(party.wired)
        heats_each = (
            usual_heats(people, self.at_once) if self.heats_each is None else self.heats_each
        )
        if not 2 <= self.at_once <= MAX_SEATS:
            raise Refusal("refusal.at_once", most=MAX_SEATS)
        if not 1 <= heats_each <= MAX_HEATS_EACH:
            raise Refusal("refusal.heats_each", most=MAX_HEATS_EACH)
        if people < 2:
            raise Refusal("refusal.too_few")
        if min(self.at_once, without := people - len(party.phones)) > wired:
            raise Refusal("refusal.too_few_seats", people=without, seats=wired)
        party = NewMatch().applied(EndTournament().applied(party) if party.tournament else party)
        drawn = max([0, *(earlier.drawn for earlier in party.tournaments)])
        new = Tournament(at_once=self.at_once, heats_each=heats_each, seed=self.seed, drawn=drawn)
        return replace(party, tournaments=(*party.tournaments, new))


class EndTournament(Command, frozen=True):
    """Stop calling heats. Every result stays as it is."""

    changes_game = True

    def applied(self, party: Party) -> Party:
        if not party.tournament:
            raise Refusal("refusal.no_tournament")
        return _with_tournament(party, replace(party.tournaments[-1], ended_after=party.last_round))


class Strike(Command, frozen=True):
    """Stop counting a round, and whatever it decided. A heat is then called again."""

    changes_game = True

    round: int

    def applied(self, party: Party) -> Party:
        if not 1 <= self.round <= party.last_round:
            raise Refusal("refusal.no_such_round", round=self.round)
        if self.round in party.results.struck:
            raise Refusal("refusal.struck_already", round=self.round)
        # A round from before this party is not held, and only has to be marked in history.
        held = {self.round: RoundResult(number=self.round)}
        held |= {one.number: one for one in party.results.rounds}
        struck = {self.round}
        if progress := party.tournament:
            heats = (heat for heat in progress.played if heat.number == held[self.round].heat)
            undone = [later for heat in heats for later in progress.decided_by(heat)]
            struck |= {progress.results[h.number].number for h in undone if h in progress.played}
            left = tuple(heat for heat in progress.tournament.heats if heat not in undone)
            party = _with_tournament(party, replace(progress.tournament, heats=left))
        rounds = (replace(held[n], struck=True) if n in struck else held[n] for n in sorted(held))
        return replace(party, results=Results(tuple(rounds)))


class NewParty(Command, frozen=True):
    """Start again with no results, and no people but the regulars."""

    changes_game = True

    def applied(self, party: Party) -> Party:
        regulars = {n: one for n, one in party.people.items() if one.regular}
        return Party(
            number=party.number + 1,
            people={n: replace(one, present=True, ticket=0) for n, one in regulars.items()},
            seating={seat: one for seat, one in party.seating.items() if not one.person},
            wired=party.wired,
            match_id=party.last_round + 1,
            kept_from=party.last_round + 1,
            last_person=party.last_person,
            last_round=party.last_round,
        )


def free_name(party: Party, typed: str, owner: int | None = None) -> str:
    """A name as it is kept. It is refused if a seat has it, or anybody but its `owner`."""
    if not (name := tidy_name(typed)):
        raise Refusal("refusal.bad_name", most=MAX_NAME)
    seats = {name_key(one) for one in party.wired.values()}
    if party.find(name) not in (None, owner) or name_key(name) in seats:
        raise Refusal("refusal.name_taken", name=name)
    return name


def edited(party: Party, person: int, **changes: Any) -> Party:
    return replace(party, people=party.people | {person: replace(_known(party, person), **changes)})


def unseated(party: Party, person: int) -> Party:
    seating = {seat: one for seat, one in party.seating.items() if one.person != person}
    return replace(party, seating=seating)


def _known(party: Party, person: int) -> Person:
    if person not in party.people:
        raise Refusal("refusal.no_such_person")
    return party.people[person]


def _with_tournament(party: Party, latest: Tournament) -> Party:
    return replace(party, tournaments=(*party.tournaments[:-1], latest))


def _with_heat_seated(party: Party) -> Party:
    """The party with the called heat at the wired seats. Its people keep those until it is over."""
    heat, seating = party.heat, party.seating
    number = heat.number if heat else 0
    if number != party.seated_for:
        seating = {seat: Occupant(person) for seat, person in party.phones.items()}
    elif not heat:
        return party
    if heat:
        stays = (*party.phones.values(), *heat.people)
        seating = {seat: one for seat, one in seating.items() if one.person in stays}
        seated = {one.person for one in seating.values()}
        free = [seat for seat in party.wired if seat not in seating]
        waiting = (Occupant(person) for person in heat.people if person not in seated)
        seating |= dict(zip(free, waiting, strict=False))
    return replace(party, seating=seating, seated_for=number)
