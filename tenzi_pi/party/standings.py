"""Standings over several rounds, by places alone."""

from collections import Counter
from collections.abc import Hashable, Iterable
from typing import Generic, NamedTuple, TypeVar

from msgspec import Struct

Who = TypeVar("Who", bound=Hashable)


class Standing(NamedTuple, Generic[Who]):
    rank: int
    who: Who
    places: Counter[int]  # how often they took each


class Tally(Generic[Who]):
    def __init__(self) -> None:
        self._places: dict[Who, Counter[int]] = {}

    def add(self, who: Who, place: int | None, times: int = 1) -> None:
        if who not in self._places:
            self._places[who] = Counter()
        if place:
            self._places[who][place] += times

    def standings(self) -> list[Standing[Who]]:
        """Best first: most firsts, then most seconds, and so on. Equals share a rank."""
        taken = sorted({place for places in self._places.values() for place in places})
        scores = {who: [-places[n] for n in taken] for who, places in self._places.items()}
        order = sorted(scores.values())
        return [
            Standing(order.index(scores[who]) + 1, who, self._places[who])
            for who in sorted(scores, key=scores.__getitem__)
        ]


class MatchRound(Struct, frozen=True):
    names: dict[int, str]
    places: dict[int, int]
    teams: dict[int, tuple[int, ...]]


class Match:
    def __init__(self, length: int, rounds: Iterable[MatchRound] = ()) -> None:
        self.length = length
        self.rounds: list[MatchRound] = []
        self.standings: list[Standing[tuple[int, str]]] = []  # of (seat, name)
        self._tally: Tally[tuple[int, str]] = Tally()
        self._teams: dict[tuple[int, str], tuple[Hashable, ...]] = {}  # in each round
        for played in rounds:
            self.add(played)

    @property
    def played(self) -> int:
        return len(self.rounds)

    @property
    def over(self) -> bool:
        return self.played >= self.length

    @property
    def champions(self) -> dict[int, str]:
        """By seat, once the match is over. It takes a win to be one."""
        if self.length < 2 or not self.over:
            return {}
        return dict(row.who for row in self.standings if row.rank == 1 and row.places[1])

    def add(self, played: MatchRound) -> None:
        """Those who were always partners count as one, so the second team is second."""
        self.rounds.append(played)
        for who in played.names.items():
            self._tally.add(who, played.places.get(who[0]))
            self._teams[who] = (*self._teams.get(who, ()), (self.played, played.teams[who[0]]))
        rows = self._tally.standings()
        self.standings = [
            row._replace(rank=1 + len({self._teams[r.who] for r in rows if r.rank < row.rank}))
            for row in rows
        ]
