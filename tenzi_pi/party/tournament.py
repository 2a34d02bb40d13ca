"""Heats for everybody, then a final for the best. People are known here only by number."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations
from math import ceil
from typing import Literal

from msgspec import Struct

from tenzi_pi.game.dice import shuffled
from tenzi_pi.party.standings import Tally

Stage = Literal["heat", "play-off", "final"]

_UNPLACED = 99
_EFFORT = 6000  # tries at a draw, times the square of the number of people


def usual_heats(people: int, at_once: int) -> int:
    """An odd number of people can play in pairs only an even number of times."""
    return 4 if at_once == 2 and people % 2 else 3


class Heat(Struct):
    number: int  # never used twice in a party
    stage: Stage
    people: tuple[int, ...]
    places: dict[int, int] | None = None  # by person, once it has been played
    again: bool = False


class Tournament(Struct, kw_only=True):
    at_once: int
    heats_each: int
    seed: int
    drawn: int = 0
    entrants: tuple[int, ...] = ()
    heats: list[Heat] = []  # those that have been played come first

    @property
    def to_play(self) -> list[Heat]:
        return [heat for heat in self.heats if heat.places is None]

    @property
    def champions(self) -> list[int]:
        final = (heat.places or {} for heat in self.heats if heat.stage == "final")
        return [person for person, place in next(final, {}).items() if place == 1]

    def arrange(self, present: Sequence[int]) -> None:
        """Draw whatever is still to be played, for those who are here."""
        if self.champions:
            return
        if tuple(present) != self.entrants:
            self.entrants = tuple(present)
            self._redraw()
        if self.entrants and not self.to_play:
            self.heats += self._deciders()

    def play_again(self, heat: Heat) -> None:
        """Whatever was decided by its result is undone too."""
        earlier = self.heats[: self.heats.index(heat)]
        stays = [h for h in self.heats if h is not heat and (h.stage == "heat" or h in earlier)]
        if heat.stage == "play-off":  # the others of its wave share nobody with it
            later = (h for h in self.heats if h.stage == "play-off" and h not in (*stays, heat))
            stays += [h for h in later if not set(h.people) & set(heat.people)]
        elif heat.stage == "heat":
            stays = [h for h in stays if h.stage == "heat"]
        heat.places, heat.again = None, True
        self.heats = sorted([heat, *stays], key=lambda one: one.places is None)
        self._redraw()

    def bots_in(self, heat: Heat) -> int:
        """A latecomer's last heats would otherwise be walkovers."""
        usual = max(len(one.people) for one in self.heats if one.stage == heat.stage)
        return max(0, max(2, usual - 1) - len(heat.people))

    def ranking(self) -> list[tuple[int, int]]:
        """Each entrant's rank and number, best first: by the final, the heats, then play-offs."""
        tally: Tally[int] = Tally()
        for person in self.entrants:
            for place in [None, *self.places_of(person, "heat")]:
                tally.add(person, place)
        scores = {
            person: (
                self._order(person, "final") or [_UNPLACED + 1],
                rank,
                self._order(person, "play-off"),
            )
            for rank, person, _ in tally.standings()
        }
        order = sorted(scores.values())
        return sorted((order.index(score) + 1, person) for person, score in scores.items())

    def places_of(self, person: int, stage: Stage) -> list[int | None]:
        return [
            heat.places.get(person)
            for heat in self.heats
            if heat.stage == stage and heat.places is not None and person in heat.people
        ]

    def _order(self, person: int, stage: Stage) -> list[int]:
        return [place or _UNPLACED for place in self.places_of(person, stage)]

    def _redraw(self) -> None:
        for heat in self.to_play:
            heat.people = tuple(person for person in heat.people if person in self.entrants)
        self.heats = [
            heat
            for heat in self.heats
            if heat.places is not None or (heat.people and (heat.again or heat.stage == "play-off"))
        ]
        heats = [heat for heat in self.heats if heat.stage == "heat"]
        tries = range(1 + _EFFORT // max(16, len(self.entrants)) ** 2)
        draws = (list(self._draw([heat.people for heat in heats], attempt)) for attempt in tries)
        if best := min(draws, key=lambda draw: sum(n * n for n in _meetings(draw).values())):
            self.heats = heats + [self._new("heat", people) for people in best]

    def _draw(self, before: list[tuple[int, ...]], attempt: int) -> Iterator[tuple[int, ...]]:
        """Those with most heats still to play go first, and then those who have met least."""
        had, met = Counter(person for heat in before for person in heat), _meetings(before)
        owed = {person: self.heats_each - had[person] for person in self.entrants}
        last = before[-1] if before else ()
        count = max([ceil(sum(owed.values()) / self.at_once), *owed.values()])
        for index, size in enumerate(_even_parts(sum(owed.values()), count)):
            free = list(shuffled(self.seed + attempt, f"heat{index}", self.entrants))
            heat: list[int] = []
            for _ in range(size):
                most = max(owed[person] for person in free)
                due = (person for person in free if owed[person] == most)
                heat.append(min(due, key=lambda p: (sum(met[p, q] for q in heat), p in last)))
                free.remove(heat[-1])
                owed[heat[-1]] -= 1
            last = tuple(heat)
            met.update(_meetings([last]))
            yield last

    def _deciders(self) -> list[Heat]:
        """The final, unless a tie for its last seat must be played off first."""
        ranking, count = self.ranking(), len(self.entrants)
        seats = self.at_once if count > self.at_once else max(2, ceil(count / 2))
        if count <= seats or ranking[seats - 1][0] != ranking[seats][0]:
            return [self._new("final", [person for _, person in ranking[:seats]])]
        tied = [person for rank, person in ranking if rank == ranking[seats][0]]
        tied = list(shuffled(self.seed, f"play-off{self.drawn}", tied))
        count = ceil(len(tied) / self.at_once)
        return [self._new("play-off", tied[index::count]) for index in range(count)]

    def _new(self, stage: Stage, people: Sequence[int]) -> Heat:
        self.drawn += 1
        return Heat(self.drawn, stage, tuple(people))


def _meetings(heats: Sequence[Sequence[int]]) -> Counter[tuple[int, int]]:
    pairs = (pair for heat in heats for pair in combinations(heat, 2))
    return Counter(either for one, other in pairs for either in ((one, other), (other, one)))


def _even_parts(total: int, count: int) -> list[int]:
    return [(total + index) // count for index in reversed(range(count))]
