"""Sorts regulars' attempts into each one's progress in each game, and finds the box's records."""

from collections.abc import Iterable
from typing import NamedTuple

from tenzi_pi.game.variant import Variant
from tenzi_pi.party.records import Attempt


class Time(NamedTuple):
    """A finishing time, with the round that it was set in."""

    time_ns: int
    round: int


class Series(NamedTuple):
    """One person's best times in one game, and their most stars for it."""

    person: int
    variant: Variant
    times: tuple[Time, ...] = ()  # each beats the one before. Stars can be had with none
    stars: int = 0

    @property
    def best(self) -> Time | None:
        return self.times[-1] if self.times else None


def series_of(attempts: Iterable[Attempt]) -> list[Series]:
    """Return a series for each person and game, from attempts that are oldest first."""
    found: dict[tuple[int, Variant], Series] = {}
    for number, person, (variant, time, stars) in attempts:
        one = found.get((person, variant), Series(person, variant))
        if time is not None and (not one.best or time < one.best.time_ns):
            one = one._replace(times=(*one.times, Time(time, number)))
        found[person, variant] = one._replace(stars=max(stars, one.stars))
    return [*found.values()]


def box_records(series: Iterable[Series]) -> dict[Variant, tuple[Time, list[int]]]:
    """Return each game's least time, and those who set it in the first round to have it."""
    records: dict[Variant, tuple[Time, list[int]]] = {}
    for best, person, variant in sorted((s.best, s.person, s.variant) for s in series if s.best):
        record, holders = records.setdefault(variant, (best, []))
        if best == record:
            holders.append(person)
    return records
