"""Heats for everybody, then a final for the best. A tournament holds the draw, and no results."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property
from math import ceil
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from tenzi_pi.game.dice import shuffled
from tenzi_pi.party.draw import draw_heats
from tenzi_pi.party.results import RoundResult, Who
from tenzi_pi.party.standings import Standing, standings_of

HeatStage = Literal["heat", "play-off", "final"]

MAX_HEATS_EACH = 9
MAX_PLAY_OFFS = 10  # for one person. A tie that outlasts them is settled by lot
_UNPLACED = 99
_ABSENT = 100  # whoever was not in a round ranks below all who were


def usual_heats(people: int, at_once: int) -> int:
    """How many heats each gets. In pairs, an odd number of people need an even number."""
    return 4 if at_once == 2 and people % 2 else 3


class Heat(Struct, frozen=True):
    """One round of a tournament. Once it is `called`, it is never drawn again."""

    number: int  # never used twice in a party
    stage: HeatStage
    people: tuple[int, ...]
    called: bool = False
    away: tuple[int, ...] = ()  # they were drawn for it, and have been removed
    absent: tuple[int, ...] = ()  # it goes ahead without them, and they take no place in it
    put_off: int = 0  # the higher this is, the later it is called

    @property
    def counts_for(self) -> tuple[int, ...]:
        return (*self.people, *self.absent)


class Tournament(Struct, frozen=True, kw_only=True):
    """The draw. Play-offs and the final follow the heats, and are drawn when they are due."""

    at_once: int
    heats_each: int
    seed: int
    drawn: int = 0  # the highest number that a heat has had
    entrants: tuple[int, ...] = ()
    heats: tuple[Heat, ...] = ()
    ended_after: int | None = None  # the number of the last round before the host ended it

    def with_heat(self, changed: Heat) -> "Tournament":
        heats = (changed if heat.number == changed.number else heat for heat in self.heats)
        return replace(self, heats=tuple(heats))

    def with_heats(
        self, stage: HeatStage, groups: Iterable[Sequence[int]], put_off: int = 0
    ) -> "Tournament":
        numbered = enumerate(groups, self.drawn + 1)
        new = [Heat(n, stage, tuple(people), put_off=put_off) for n, people in numbered]
        return replace(self, heats=(*self.heats, *new), drawn=self.drawn + len(new))


class Progress:
    """A tournament seen with the results of its heats: who leads, and what is still to play."""

    def __init__(self, tournament: Tournament, results: Mapping[int, RoundResult]) -> None:
        self.tournament, self.results = tournament, results
        self.played = [heat for heat in tournament.heats if heat.number in results]
        self.final = next((results[h.number] for h in self.played if h.stage == "final"), None)
        self.is_on = tournament.ended_after is None and not self.final
        unplayed = (heat for heat in tournament.heats if heat.people and heat.number not in results)
        self.to_play = sorted(unplayed, key=lambda heat: heat.put_off) if self.is_on else []

    @cached_property
    def ranking(self) -> list[Standing[int]]:
        """The entrants, best first: by the final, then by the heats, then by play-offs."""
        entrants = self.tournament.entrants
        rows = standings_of((p, n) for p in entrants for n in [None, *self.places_of(p, "heat")])

        def score(row: Standing[int]) -> tuple[list[int], int, list[int]]:
            final = [place or _UNPLACED for place in self.places_of(row.who, "final")]
            if final and final != [_UNPLACED]:  # a dead heat in the final is not broken
                return final, 0, []
            play_offs = [place or _UNPLACED for place in self.places_of(row.who, "play-off")]
            return final or [_ABSENT], row.rank, [*play_offs, _ABSENT]

        order = sorted(map(score, rows))
        ranked = (row._replace(rank=order.index(score(row)) + 1) for row in rows)
        return sorted(ranked, key=lambda row: (row.rank, row.who))

    @property
    def champions(self) -> list[int]:
        """The best of those who were still there when the final ended."""
        return [row.who for row in self.ranking if row.rank == 1] if self.final else []

    def places_of(self, person: int, stage: HeatStage) -> list[int | None]:
        return self._places.get((person, stage), [])

    def bots_in(self, heat: Heat) -> int:
        """How many bots make up a heat's numbers. A latecomer's would otherwise be walkovers."""
        usual = max(len(one.people) for one in self.tournament.heats if one.stage == heat.stage)
        return max(0, max(2, usual - 1) - len(heat.people))

    def decided_by(self, heat: Heat) -> list[Heat]:
        """The play-offs and the final whose players were chosen by this heat's result."""
        heats, people = self.tournament.heats, set(heat.counts_for)
        decided = []
        for later in heats[heats.index(heat) + 1 :]:
            shared = people.intersection(later.counts_for)
            if later.stage != "heat" and (heat.stage == "heat" or later.stage == "final" or shared):
                decided.append(later)
                people.update(later.counts_for)
        return decided

    def arranged(self, present: Sequence[int], playing: Collection[Who]) -> Tournament:
        """The draw for those who are here. Between rounds, its next heat is drawn and called."""
        if not self.is_on:
            return self.tournament
        tournament = self._with_those_here(present, playing)
        is_deciding = any(heat.stage != "heat" for heat in tournament.heats)
        if is_deciding:  # so it is too late for a newcomer
            known = {person for heat in tournament.heats for person in heat.counts_for}
            present = [person for person in present if person in known]
        tournament = replace(tournament, entrants=tuple(present))
        if playing:  # drawing for a crowd would hold the round up
            return tournament
        if not is_deciding:  # new heats come after the one that is up, even if that was put off
            tournament = _with_owed_heats(
                tournament, self.to_play[0].put_off if self.to_play else 0
            )
        progress = Progress(tournament, self.results)
        if tournament.entrants and not progress.to_play:
            progress = Progress(progress._with_deciders(), self.results)
        up, heats = progress.to_play[:1], progress.tournament.heats
        called = (replace(heat, called=True) if heat in up else heat for heat in heats)
        return replace(progress.tournament, heats=tuple(called))

    @cached_property
    def _places(self) -> dict[tuple[int, HeatStage], list[int | None]]:
        places: dict[tuple[int, HeatStage], list[int | None]] = {}
        for heat in self.played:
            taken = self.results[heat.number].places
            for person in heat.counts_for:
                places.setdefault((person, heat.stage), []).append(taken.get(person))
        return places

    def _with_those_here(self, present: Sequence[int], playing: Collection[Who]) -> Tournament:
        """The draw with leavers out of the heats that stand, and in again if they are back."""
        heats = []
        for heat in self.tournament.heats:
            if heat.number in self.results:  # whoever missed an ordinary heat gets another
                heat = replace(heat, away=()) if heat.stage == "heat" else heat
            elif heat.called or heat.stage != "heat":
                drawn = (*heat.people, *heat.away)
                may_play = heat.people if playing else drawn
                people = tuple(one for one in may_play if one in present or one in playing)
                away = tuple(one for one in drawn if people and one not in people)
                heat = replace(heat, people=people, away=away)
            heats.append(heat)
        # An emptied heat stays in the list, so that no other is renumbered.
        kept = (heat for heat in heats if heat.people or heat.stage == "heat")
        return replace(self.tournament, heats=tuple(kept))

    def _with_deciders(self) -> Tournament:
        """The draw with the final, unless a tie for its last seat must be played off first."""
        tournament, ranking = self.tournament, self.ranking
        at_once, count = tournament.at_once, len(ranking)
        seats = at_once if count > at_once else max(2, ceil(count / 2))
        if count <= seats or ranking[seats - 1].rank != ranking[seats].rank:
            return tournament.with_heats("final", [[row.who for row in ranking[:seats]]])
        tied = [row.who for row in ranking if row.rank == ranking[seats].rank]
        tied = list(shuffled(tournament.seed, f"play-off{tournament.drawn}", tied))
        if len(self.places_of(tied[0], "play-off")) >= MAX_PLAY_OFFS:
            ahead = [row.who for row in ranking if row.rank < ranking[seats].rank]
            return tournament.with_heats("final", [[*ahead, *tied][:seats]])
        count = ceil(len(tied) / at_once)
        return tournament.with_heats("play-off", [tied[index::count] for index in range(count)])


def _with_owed_heats(tournament: Tournament, put_off: int) -> Tournament:
    """The draw in which every entrant has all their heats. Only uncalled heats are drawn again."""
    called = tuple(heat for heat in tournament.heats if heat.called)
    had = Counter(person for heat in called for person in heat.counts_for)
    owed = {person: tournament.heats_each - had[person] for person in tournament.entrants}
    drawn = (person for heat in tournament.heats if not heat.called for person in heat.people)
    if Counter(drawn) == Counter(owed):
        return tournament
    groups = draw_heats(owed, [h.people for h in called], tournament.at_once, tournament.seed)
    return replace(tournament, heats=called).with_heats("heat", groups, put_off)
