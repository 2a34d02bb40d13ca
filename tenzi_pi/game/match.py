"""Standings over several rounds, by places alone."""

from collections.abc import Hashable, Iterable, Mapping
from typing import NamedTuple, TypeVar

Who = TypeVar("Who", bound=Hashable)


def rank(places: Mapping[Who, Iterable[int]]) -> dict[Who, int]:
    """Each player's standing, best first: most firsts, then most seconds, and so on."""
    # Sorted places compare just so, once a marker makes the longer of two equal lists win.
    records = {who: [*sorted(theirs), float("inf")] for who, theirs in places.items()}
    order = sorted(records.values())
    return {who: order.index(records[who]) + 1 for who in sorted(records, key=records.__getitem__)}


class Standing(NamedTuple):
    rank: int
    seat: int
    name: str
    firsts: int


class Match:
    def __init__(self, length: int) -> None:
        self.length = length
        self.played = 0
        self._places: dict[tuple[int, str], list[int]] = {}

    @property
    def over(self) -> bool:
        return self.played >= self.length

    def add(self, names: Mapping[int, str], places: Mapping[int, int]) -> None:
        self.played += 1
        for seat, name in names.items():
            theirs = self._places.setdefault((seat, name), [])
            theirs += [places[seat]] if seat in places else []

    def standings(self) -> list[Standing]:
        return [
            Standing(position, *who, self._places[who].count(1))
            for who, position in rank(self._places).items()
        ]
