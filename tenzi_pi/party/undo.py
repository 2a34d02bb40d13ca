"""Takes a command back, and keeps whatever the guests and the rounds have done since."""

from msgspec.structs import asdict, replace

from tenzi_pi.message import Refusal
from tenzi_pi.party.commands import Command, changed, free_name, unseated
from tenzi_pi.party.contests import NewMatch, NewParty
from tenzi_pi.party.people import FORGOTTEN, Occupant, Person
from tenzi_pi.party.results import RoundResult
from tenzi_pi.party.state import Party


class TakeBack(Command, frozen=True):
    """Put back whatever differs between the parties `before` and `after` a command."""

    command: Command
    before: Party
    after: Party

    def applied(self, party: Party) -> Party:
        before, after = self.before, self.after
        if party.playing and self.command.changes_game:
            raise Refusal("refusal.in_round")
        has_played = bool(party.playing or before.playing or party.last_round > after.last_round)
        if party.number != after.number or (has_played and self._is_built_on):
            raise Refusal("refusal.too_late_to_undo")
        if before.number != after.number:
            return self._last_party(party)
        party = self._with_people(party)
        party = replace(party, results=party.results.amended(self._results))
        if before.is_closed != after.is_closed:
            party = replace(party, is_closed=before.is_closed)
        if before.match_id != after.match_id:
            party = replace(party, match_id=before.match_id)
        # Otherwise the draw only followed from who is here, and does so again.
        if self._changed_draw or (party.tournaments == after.tournaments and not has_played):
            party = replace(party, tournaments=before.tournaments, seated_for=before.seated_for)
        elif party.heat:
            return party
        return self._with_seats(party, has_played)

    @property
    def _results(self) -> list[RoundResult]:
        return self.before.results.changes_since(self.after.results)

    @property
    def _changed_draw(self) -> bool:
        return changed(self.before, self.command).tournaments != self.before.tournaments

    @property
    def _is_built_on(self) -> bool:
        """Whether the command decided what a later round would count for."""
        after = self.after
        is_new = isinstance(self.command, NewMatch | NewParty)
        revived = (one for one in self._results if after.results.get(one.number).struck)
        return is_new or self._changed_draw or any(one.match or one.heat for one in revived)

    def _last_party(self, party: Party) -> Party:
        """The party that a new one replaced. Its phones come back by themselves.

        Regulars belong to the box, so they stay as they are now.
        """
        before = self.before
        newcomers = dict.fromkeys(party.people.keys() - before.people.keys(), FORGOTTEN)
        people = before.people | newcomers
        for number, now in party.regulars.items():
            if after := self.after.people.get(number):
                people[number] = _restored(now, before.people[number], after)
            elif before.find(now.name):
                raise Refusal("refusal.name_taken", name=now.name)
            else:
                people[number] = now
        return replace(
            before,
            people=people,
            seating={seat: one for seat, one in before.seating.items() if not one.by_phone},
            tickets=party.tickets,
            last_person=party.last_person,
        )

    def _with_people(self, party: Party) -> Party:
        for number, after in self.after.people.items():
            now, before = party.people[number], self.before.people.get(number)
            if before == after:
                continue
            if before:
                person = _restored(now, before, after)
                if person.name != now.name:
                    free_name(party, person.name, number)  # which refuses one that is taken since
            elif party.results.last_seat(number) or number in party.playing.values():
                person = replace(now, present=False)
            else:
                person = FORGOTTEN
            party = replace(party, people=party.people | {number: person})
            if not person.present or person.ticket != now.ticket:
                party = unseated(party, number)
        return party

    def _with_seats(self, party: Party, has_played: bool) -> Party:
        """The party with the wired seats as they were, for those who are still free to sit."""
        for seat in party.own_seats:
            was = self.before.seating.get(seat, Occupant())
            if was == self.after.seating.get(seat, Occupant()):
                continue
            if was.by_phone or was.person in party.phones.values():
                was = Occupant()
            party = unseated(party, was.person) if was.person else party
            was = replace(was, joined=seat in party.joined) if has_played else was
            party = replace(party, seating=party.seating | {seat: was})
        return party


def _restored(now: Person, before: Person, after: Person) -> Person:
    was, became = asdict(before), asdict(after)
    return replace(now, **{field: was[field] for field in was if was[field] != became[field]})
