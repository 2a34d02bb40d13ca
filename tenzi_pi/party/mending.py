"""The commands that change a round after it has been played."""

from functools import reduce

from msgspec.structs import replace

from tenzi_pi.message import Refusal
from tenzi_pi.party.commands import Command, known_person
from tenzi_pi.party.results import Label, RoundResult, Who
from tenzi_pi.party.state import Party
from tenzi_pi.party.tournament import Heat, Progress, Tournament


class Strike(Command, frozen=True):
    """Stop counting a round, and whatever it decided. A heat is then called again."""

    changes_game = True

    round: int

    def applied(self, party: Party) -> Party:
        result = _counted(party, self.round)
        progress, heat = _heat_of(party, result)
        if progress and heat and progress is party.tournament:
            again = replace(heat, people=heat.counts_for, absent=(), put_off=0)
            party = _with_heat_changed(party, progress, again)
        return replace(party, results=party.results.amended([replace(result, struck=True)]))


class GivePlace(Command, frozen=True):
    """Give a seat's place in a round to the person who really sat there.

    If the round has them at another seat, the two change places. If it is a heat that they
    were not drawn for, they give up their last one in exchange.
    """

    changes_game = True

    round: int
    seat: int
    person: int

    def applied(self, party: Party) -> Party:
        result, name = _counted(party, self.round), known_person(party, self.person).name
        was = next((one.who for one in result.placings if one.seat == self.seat), None)
        if was is None or (isinstance(was, Label) and was.bot):
            raise Refusal("refusal.nobody_sat", seat=self.seat, round=self.round)
        if was == self.person:
            raise Refusal("refusal.has_place", name=name)
        swap: dict[Who, Who] = {was: self.person, self.person: was}
        progress, heat = _heat_of(party, result)
        if progress and heat:
            swapped = _swapped(heat.people, swap), _swapped(heat.absent, swap)
            mended = [replace(heat, people=swapped[0], absent=swapped[1], away=())]
            if self.person not in heat.counts_for:
                own = [h for h in progress.to_play if self.person in h.people and h.stage == "heat"]
                if not own:
                    raise Refusal("refusal.no_heat_left", name=name)
                mended.append(replace(own[-1], people=_swapped(own[-1].people, {self.person: was})))
            party = _with_heat_changed(party, progress, *mended)
        placings = (replace(one, who=swap.get(one.who, one.who)) for one in result.placings)
        result = replace(result, placings=tuple(placings))
        return replace(party, results=party.results.amended([result]))


def _counted(party: Party, number: int) -> RoundResult:
    if not 1 <= number <= party.last_round:
        raise Refusal("refusal.no_such_round", round=number)
    if (result := party.results.get(number)).struck:
        raise Refusal("refusal.struck_already", round=number)
    return result


def _heat_of(party: Party, result: RoundResult) -> tuple[Progress | None, Heat | None]:
    played = ((one, heat) for one in party.progress for heat in one.played)
    return next((pair for pair in played if pair[1].number == result.heat), (None, None))


def _swapped(people: tuple[int, ...], swap: dict[Who, Who]) -> tuple[int, ...]:
    swapped = dict.fromkeys(swap.get(one, one) for one in people)
    return tuple(who for who in swapped if isinstance(who, int))


def _with_heat_changed(party: Party, progress: Progress, changed: Heat, *others: Heat) -> Party:
    """The party with a played heat changed. An open tournament loses what followed from it."""
    (heat,) = (one for one in progress.played if one.number == changed.number)
    void = progress.decided_by(heat) if progress is party.tournament else []
    left = tuple(one for one in progress.tournament.heats if one not in void)
    mended = reduce(
        Tournament.with_heat, (changed, *others), replace(progress.tournament, heats=left)
    )
    tournaments = (mended if one is progress else one.tournament for one in party.progress)
    results = (progress.results[one.number] for one in void if one in progress.played)
    struck = party.results.amended(replace(result, struck=True) for result in results)
    return replace(party, tournaments=tuple(tournaments), results=struck)
