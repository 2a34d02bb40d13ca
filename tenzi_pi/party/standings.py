"""Standings over several rounds, by places alone."""

from collections import Counter
from collections.abc import Hashable, Iterable
from typing import Generic, NamedTuple, TypeVar

Key = TypeVar("Key", bound=Hashable)


class Standing(NamedTuple, Generic[Key]):
    """One row of the standings."""

    rank: int
    who: Key
    places: Counter[int]  # how often they took each


def standings_of(places: Iterable[tuple[Key, int | None]]) -> list[Standing[Key]]:
    """Rank players by most firsts, then most seconds, and so on. Equals share a rank.

    `places` may be a Counter, if they are counted already.
    """
    counts: dict[Key, Counter[int]] = {}
    for (who, place), times in Counter(places).items():
        own = counts.setdefault(who, Counter())
        if place:
            own[place] = times
    taken = sorted({place for count in counts.values() for place in count})
    scores = {who: [-count[place] for place in taken] for who, count in counts.items()}
    order = sorted(scores.values())
    return [
        Standing(order.index(scores[who]) + 1, who, counts[who])
        for who in sorted(scores, key=scores.__getitem__)
    ]
