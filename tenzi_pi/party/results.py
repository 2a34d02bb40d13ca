"""The one list of results, and the standings and matches that follow from it."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from msgspec import Struct

from tenzi_pi.party.standings import Standing, standings_of

MAX_HELD = 500  # a party's latest rounds, or some five hours of play. Heats are all held


class Label(NamedTuple):
    """The name of a bot, or of a seat at which nobody is named. A bot is never its namesake."""

    name: str
    bot: bool = False


Who = int | Label  # a person's id, or else a label


class Placing(Struct, frozen=True, gc=False):
    """How one seat did in a round."""

    seat: int
    who: Who
    place: int | None
    team: int  # its lowest seat


class RoundResult(Struct, frozen=True, kw_only=True):
    """A round's places, and what it was played for."""

    number: int  # in history
    placings: tuple[Placing, ...] = ()
    party: int | None = None
    match: int | None = None
    match_length: int = 1
    heat: int | None = None
    struck: bool = False

    @property
    def places(self) -> dict[Who, int | None]:
        return {placing.who: placing.place for placing in self.placings}

    @property
    def ranked(self) -> tuple[Placing, ...]:
        """The placings that standings go by. A round that was played alone has none."""
        return self.placings if len(self.placings) > 1 else ()


class Match(Struct, frozen=True, dict=True):
    """The rounds that count towards one match."""

    length: int
    rounds: tuple[RoundResult, ...] = ()

    @property
    def played(self) -> int:
        return len(self.rounds)

    @property
    def over(self) -> bool:
        return self.played >= self.length

    @cached_property
    def standings(self) -> list[Standing[Who]]:
        """Its players, best first. Constant partners count as one, so the second team is second."""
        rows = standings_of((p.who, p.place) for one in self.rounds for p in one.ranked)
        teams: dict[Who, tuple[tuple[int, int], ...]] = {}
        for one in self.rounds:
            for placing in one.placings:
                teams[placing.who] = (*teams.get(placing.who, ()), (one.number, placing.team))
        return [
            row._replace(rank=1 + len({teams[r.who] for r in rows if r.rank < row.rank}))
            for row in rows
        ]

    @property
    def leaders(self) -> list[Who]:
        """Those who are ranked first, if they have won a round."""
        return [row.who for row in self.standings if row.rank == 1 and row.places[1]]


def _tally(rounds: Iterable[RoundResult]) -> Counter[tuple[Who, int | None]]:
    """How often each player took each place, in a party's rounds that count. Bots are left out."""
    placings = (p for one in rounds if one.party and not one.struck for p in one.ranked)
    return Counter((p.who, p.place) for p in placings if isinstance(p.who, int) or not p.who.bot)


class Results(Struct, frozen=True, dict=True):
    """Rounds in the order that they were played. What is derived from them is worked out once."""

    rounds: tuple[RoundResult, ...] = ()

    @cached_property
    def counted(self) -> list[RoundResult]:
        return [one for one in self.rounds if not one.struck]

    @cached_property
    def by_number(self) -> dict[int, RoundResult]:
        return {one.number: one for one in self.rounds}

    def get(self, number: int) -> RoundResult:
        """A round. One from before this party is not held, so it has only its number."""
        return self.by_number.get(number) or RoundResult(number=number)

    def amended(self, rounds: Iterable[RoundResult]) -> "Results":
        """The results with these in the place of those that have their numbers."""
        held = self.by_number | {one.number: one for one in rounds}
        return Results(tuple(held[n] for n in sorted(held) if held[n].placings or held[n].struck))

    def with_latest(self, result: RoundResult) -> "Results":
        """The results with one more. A party that never ends lets its oldest round go."""
        rounds = (*self.rounds, result)
        older = rounds[:-MAX_HELD]
        kept = [one for one in older if one.heat or not one.placings]
        later = Results((*kept, *rounds[-MAX_HELD:]))
        # The count is carried on, so that a round's end costs no more in a long party.
        vars(later)["tally"] = self.tally + _tally([*kept, result]) - _tally(older)
        return later

    def changes_since(self, earlier: "Results") -> list[RoundResult]:
        """The rounds, as they are here, that were otherwise in `earlier`."""
        numbers = () if earlier is self else sorted(self.by_number | earlier.by_number)
        return [self.get(n) for n in numbers if self.get(n) != earlier.get(n)]

    @cached_property
    def heats(self) -> dict[int, RoundResult]:
        """The result that counts for each heat, by the heat's number."""
        return {one.heat: one for one in self.counted if one.heat}

    @cached_property
    def matches(self) -> dict[int, Match]:
        rounds: dict[int, list[RoundResult]] = {}
        for one in self.counted:
            if one.match:
                rounds.setdefault(one.match, []).append(one)
        return {key: Match(some[0].match_length, tuple(some)) for key, some in rounds.items()}

    @cached_property
    def tally(self) -> Counter[tuple[Who, int | None]]:
        return _tally(self.rounds)

    @cached_property
    def standings(self) -> list[Standing[Who]]:
        return standings_of(self.tally)

    def last_seat(self, who: Who) -> int:
        """The seat from which they last played, or 0 if they have not."""
        placings = (placing for one in reversed(self.rounds) for placing in one.placings)
        return next((placing.seat for placing in placings if placing.who == who), 0)
