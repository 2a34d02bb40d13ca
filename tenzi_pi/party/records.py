"""Best times and stars, which follow from the rounds that count."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from tenzi_pi.game.variant import Variant
from tenzi_pi.party.results import RoundResult


class Mark(NamedTuple):
    """What one seat did in a round, as records go by it."""

    variant: Variant
    time_ns: int | None  # None for somebody who earned stars and did not finish
    stars: int = 0


class Attempt(NamedTuple):
    """A person's mark in a round."""

    round: int
    person: int
    mark: Mark


class Stored(NamedTuple):
    """The attempts that beat all before them, out of the rounds from `first` to `last`."""

    first: int
    last: int
    attempts: list[Attempt]


class Records:
    """The attempts that may be somebody's best. History prunes them, and adds those that return."""

    def __init__(self) -> None:
        self._stored: dict[Variant, list[Attempt]] = {}
        self._stored_to = 0
        self._recent: list[Attempt] = []  # history has yet to tell of their rounds
        self._struck: set[int] = set()

    def add(self, attempts: Iterable[Attempt]) -> None:
        self._recent += attempts

    def amend(self, rounds: Iterable[RoundResult]) -> None:
        """Take note of which of these rounds count."""
        for one in rounds:
            (self._struck.add if one.struck else self._struck.discard)(one.number)

    def take(self, stored: Stored) -> None:
        """Put what history says of some rounds in the place of what was known of them."""
        first, last, attempts = stored
        for known in (self._recent, *(self._stored.values() if first <= self._stored_to else ())):
            known[:] = [one for one in known if not first <= one.round <= last]
        for one in attempts:
            self._stored.setdefault(one.mark.variant, []).append(one)
            self._stored_to = max(self._stored_to, one.round)

    def bests(self, variant: Variant, people: Collection[int], without: int = 0) -> dict[int, int]:
        """Return the best time of each of these people who has one, `without` a round."""
        bests: dict[int, int] = {}
        for _, person, (_, time, _) in self._counted([variant], without):
            if time is not None and person in people:
                bests[person] = min(time, bests.get(person, time))
        return bests

    def stars(self, person: int, title: str = "", without: int = 0) -> Counter[str]:
        """Return a person's most stars for each challenge, or only for the one with a title."""
        variants = {*self._stored, *(one.mark.variant for one in self._recent)}
        wanted = [one for one in variants if one.goal and title in ("", one.title)]
        return most_stars(
            one.mark for one in self._counted(wanted, without) if one.person == person
        )

    def _counted(self, variants: Collection[Variant], without: int) -> Iterator[Attempt]:
        struck = self._struck
        stored = (one for variant in variants for one in self._stored.get(variant, ()))
        recent = (one for one in self._recent if one.mark.variant in variants)
        return (
            one for one in (*stored, *recent) if one.round != without and one.round not in struck
        )


def most_stars(marks: Iterable[Mark]) -> Counter[str]:
    """Return the most stars that these marks have for each challenge, by its name."""
    stars: Counter[str] = Counter()
    for variant, _, earned in marks:
        if earned > stars[variant.title]:
            stars[variant.title] = earned
    return stars
