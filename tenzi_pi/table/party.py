"""A stretch of rounds, with its people and its standings. History stores it as it is here."""

from collections.abc import Collection, Mapping

from msgspec import Struct, field

from tenzi_pi.game.result import ordinal
from tenzi_pi.game.rules import Level
from tenzi_pi.party.standings import MatchRound, Tally
from tenzi_pi.party.tournament import Heat, Tournament


class Person(Struct):
    name: str
    level: Level | None = None  # or else the table's
    head_start: int = 0
    present: bool = True
    ticket: int = 0  # if they have a phone: which of the party's phones it was
    phone_seat: int = 0


class PartyRow(Struct, frozen=True):
    rank: str
    name: str
    wins: int


class PartyScore(Struct, frozen=True):
    """What the room is told."""

    title: str
    rows: tuple[PartyRow, ...]
    up: tuple[str, ...] = ()
    next: tuple[str, ...] = ()
    champions: tuple[str, ...] = ()


class Party(Struct, kw_only=True):
    number: int = 1
    people: dict[int, Person] = {}
    seating: dict[int, int] = {}  # who is at which wired seat
    tickets: int = 0
    places: dict[str, list[int]] = {}  # for each name, how many 1sts, 2nds and so on
    tournament: Tournament | None = None
    heats_drawn: int = 0  # by tournaments before that one
    match_length: int = 0  # of an unfinished match
    match_rounds: list[MatchRound] = field(default_factory=list)

    @property
    def has_begun(self) -> bool:
        return self.number > 1 or bool(self.people)

    @property
    def present(self) -> list[int]:
        return [number for number, person in self.people.items() if person.present]

    @property
    def heat(self) -> Heat | None:
        """The one that is on, or is being called."""
        return next(iter(self.tournament.to_play), None) if self.tournament else None

    def find(self, name: str) -> int | None:
        found = (n for n, one in self.people.items() if one.name.casefold() == name.casefold())
        return next(found, None)

    def add(self, name: str) -> int:
        self.people[len(self.people) + 1] = Person(name)
        return len(self.people)

    def names(self, people: Collection[int]) -> tuple[str, ...]:
        return tuple(self.people[number].name for number in people)

    def count(self, places: Mapping[str, int | None], times: int = 1) -> None:
        for name, place in places.items():
            counts = self.places.setdefault(name, [0])
            if place:
                counts += [0] * (place - len(counts))
                counts[place - 1] += times

    def label(self, heat: Heat) -> str:
        assert self.tournament
        heats = [one for one in self.tournament.heats if one.stage == "heat"]
        if heat.stage != "heat":
            return heat.stage.capitalize()
        return f"Heat {heats.index(heat) + 1} of {len(heats)}"

    def standings(self) -> tuple[PartyRow, ...]:
        tally: Tally[str] = Tally()
        for name, counts in self.places.items():
            for place, times in enumerate(counts, 1):
                tally.add(name, place, times)
        rows = tally.standings()
        return tuple(PartyRow(ordinal(rank), name, won[1]) for rank, name, won in rows)

    def score(self) -> PartyScore | None:
        if not (tournament := self.tournament):
            return PartyScore("Party", self.standings()) if self.has_begun else None
        rows = tuple(
            PartyRow(ordinal(rank), self.people[n].name, tournament.places_of(n, "heat").count(1))
            for rank, n in tournament.ranking()
        )
        coming = [self.names(heat.people) for heat in tournament.to_play[:2]]
        up, after, *_ = *coming, (), ()
        title = self.label(self.heat) if self.heat else "Tournament"
        return PartyScore(title, rows, up, after, self.names(tournament.champions))
