"""The commands that begin, steer and end a match, a tournament or the party itself."""

from msgspec.structs import replace

from tenzi_pi.message import Refusal
from tenzi_pi.party.commands import Command, known_person, with_regulars_seated, with_tournament
from tenzi_pi.party.people import MAX_SEATS
from tenzi_pi.party.state import Party
from tenzi_pi.party.tournament import MAX_HEATS_EACH, Heat, Tournament, usual_heats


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
        people, wired = len(party.present), len(party.own_seats)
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
        return replace(party, tournaments=(*party.tournaments, new), is_hosted=True)


class EndTournament(Command, frozen=True):
    """Stop calling heats. Every result stays as it is."""

    changes_game = True

    def applied(self, party: Party) -> Party:
        if not party.tournament:
            raise Refusal("refusal.no_tournament")
        return with_tournament(party, replace(party.tournaments[-1], ended_after=party.last_round))


class PutHeatOff(Command, frozen=True):
    """Call the next heat, and this one after all the others."""

    changes_game = True

    heat: int

    def applied(self, party: Party) -> Party:
        heat, (*_, last) = _called(party, self.heat), party.progress[-1].to_play
        if last is heat:
            raise Refusal("refusal.only_heat")
        later = replace(heat, put_off=last.put_off + 1)
        return with_tournament(party, party.tournaments[-1].with_heat(later))


class PlayWithout(Command, frozen=True):
    """Let the heat that is being called go ahead without somebody, who takes no place in it."""

    changes_game = True

    heat: int
    person: int

    def applied(self, party: Party) -> Party:
        heat, name = _called(party, self.heat), known_person(party, self.person).name
        if self.person not in heat.people:
            raise Refusal("refusal.not_in_heat", name=name)
        others = tuple(one for one in heat.people if one != self.person)
        if not others and heat.stage != "heat":
            raise Refusal("refusal.nobody_left", name=name)
        smaller = replace(heat, people=others, absent=(*heat.absent, self.person))
        return with_tournament(party, party.tournaments[-1].with_heat(smaller))


class NewParty(Command, frozen=True):
    """Start again with no results, and no people but the regulars."""

    changes_game = True

    def applied(self, party: Party) -> Party:
        own = {(one.own_seat, n) for n, one in party.regulars.items()}
        staying = (seat for seat in party.own_seats if seat in party.seating)
        new = Party(
            number=party.number + 1,
            people={n: one.for_new_party() for n, one in party.regulars.items()},
            seating={
                seat: party.seating[seat]
                for seat in staying
                if seat not in party.seated or (seat, party.seated[seat]) in own
            },
            wired=party.wired,
            match_id=party.last_round + 1,
            kept_from=party.last_round + 1,
            tickets=party.tickets,
            last_person=party.last_person,
            last_round=party.last_round,
        )
        return with_regulars_seated(new)


def _called(party: Party, number: int) -> Heat:
    """The heat that is being called, unless the host's page still shows an earlier one."""
    if not party.heat or party.heat.number != number:
        raise Refusal("refusal.heat_not_called")
    return party.heat
