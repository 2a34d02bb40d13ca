"""A party at one moment. It never changes: a command makes the next one."""

from collections.abc import Iterable
from functools import cached_property

from msgspec import Struct

from tenzi_pi.party.people import Occupant, Person, neutral_name
from tenzi_pi.party.results import Label, Match, Placing, Results, RoundResult, Who
from tenzi_pi.party.standings import Standing
from tenzi_pi.party.tournament import Heat, Progress, Tournament
from tenzi_pi.text import name_key


class Party(Struct, frozen=True, kw_only=True, dict=True):
    """The people, the seating and the results. All the rest is derived from these."""

    number: int = 1
    people: dict[int, Person] = {}
    seating: dict[int, Occupant] = {}  # a phone has a seat only while it is connected
    results: Results = Results()
    tournaments: tuple[Tournament, ...] = ()
    wired: dict[int, str] = {}  # each wired seat's own name
    playing: dict[int, Who] = {}  # the seats of the round that is on, from its countdown
    seated_for: int = 0  # the heat that the wired seats were given out for
    match_id: int = 1  # the number that its first round has, or will have
    match_length: int = 1
    kept_from: int = 1  # earlier rounds matter no more, unless they were this party's
    is_hosted: bool = False  # the host or a phone has added somebody, or drawn a tournament
    is_closed: bool = False  # to newcomers' phones
    tickets: int = 0
    last_person: int = 0
    last_round: int = 0

    @property
    def has_begun(self) -> bool:
        """Whether there is a party to speak of. A family's own evenings are none."""
        return self.number > 1 or self.is_hosted

    @property
    def has_guests(self) -> bool:
        """Whether it is for the host to say who is here, and who is a regular."""
        return self.is_closed or bool(self.heat) or not self.regulars.keys() >= {*self.present}

    @cached_property
    def regulars(self) -> dict[int, Person]:
        return {number: person for number, person in self.people.items() if person.regular}

    @cached_property
    def present(self) -> list[int]:
        return [number for number, person in self.people.items() if person.present]

    @cached_property
    def named(self) -> dict[int, Person]:
        """Everybody who has not been forgotten."""
        return {number: person for number, person in self.people.items() if person.name}

    @cached_property
    def joined(self) -> frozenset[int]:
        return frozenset(seat for seat, occupant in self.seating.items() if occupant.joined)

    @cached_property
    def seated(self) -> dict[int, int]:
        """The person at each seat that has one."""
        return {seat: one.person for seat, one in sorted(self.seating.items()) if one.person}

    @cached_property
    def phones(self) -> dict[int, int]:
        """The person at each seat that is a phone's."""
        return {seat: one for seat, one in self.seated.items() if self.seating[seat].by_phone}

    @cached_property
    def lent(self) -> frozenset[int]:
        """The wired seats that phones have borrowed. One that is cut off keeps it for its round."""
        cut_off = (
            seat
            for seat, who in self.playing.items()
            if isinstance(who, int) and seat not in self.seating
            if self.people[who].phone_seat == seat
        )
        return frozenset(self.wired.keys() & {*self.phones, *cut_off})

    @cached_property
    def own_seats(self) -> list[int]:
        """The wired seats, but for any that are lent to phones because the table is full."""
        return [seat for seat in self.wired if seat not in self.lent]

    @cached_property
    def progress(self) -> list[Progress]:
        """Each tournament with its results, oldest first."""
        return [Progress(tournament, self.results.heats) for tournament in self.tournaments]

    @property
    def tournament(self) -> Progress | None:
        """The tournament that the host has started and not ended."""
        is_open = self.tournaments and self.tournaments[-1].ended_after is None
        return self.progress[-1] if is_open else None

    @cached_property
    def heat(self) -> Heat | None:
        """The heat that is on, or is being called."""
        return next(iter(self.tournament.to_play), None) if self.tournament else None

    @cached_property
    def called(self) -> dict[int, int]:
        """The people of that heat, by seat. One for whom there is no seat is missing."""
        people = self.heat.people if self.heat else ()
        return {seat: person for seat, person in self.seated.items() if person in people}

    @property
    def match(self) -> Match:
        """The match that is on, or that was the last to be played."""
        return self.results.matches.get(self.match_id) or Match(self.match_length)

    @property
    def plays_match(self) -> bool:
        """Whether the round that is on belongs to a match. One that is played alone never does."""
        return self.match_length > 1 and not self.heat and len(self.playing) > 1

    @property
    def ranking_tournament(self) -> Progress | None:
        """The tournament that the standings are of. An ended one is, until more is played."""
        if self.tournament or not self.tournaments:
            return self.tournament
        last, counted = self.progress[-1], self.results.counted
        is_latest = last.played and counted[-1].number <= (last.tournament.ended_after or 0)
        return last if is_latest else None

    @property
    def standings(self) -> list[Standing[int]] | list[Standing[Who]]:
        return one.ranking if (one := self.ranking_tournament) else self.results.standings

    @cached_property
    def champions(self) -> tuple[int, list[Who]]:
        """The last round to finish a match or a tournament, and those who won it. Or 0 and none."""
        finals = {one.final.number: one for one in self.progress if one.final}
        matches = {one.rounds[-1].number: one for one in self.results.matches.values() if one.over}
        last = max([0, *finals, *matches])
        if last in finals:
            return last, [*finals[last].champions]
        return last, matches[last].leaders if last else []

    def find(self, name: str) -> int | None:
        """The person who has a name, however it is typed."""
        key = name_key(name)
        alike = (n for n, one in self.people.items() if key and name_key(one.name) == key)
        # An older release may have let in two names that look the same.
        return min(alike, key=lambda n: self.people[n].name != name, default=None)

    def free_people(self, seat: int) -> list[int]:
        """The people whom a wired seat may choose to be, in alphabetical order."""
        busy = {*self.phones.values(), *map(self.seated.get, self.joined - {seat})}
        free = (person for person in self.present if person not in busy)
        return [] if self.heat else sorted(free, key=lambda person: self.name(person).casefold())

    def name(self, who: Who) -> str:
        """A name as the room is shown it. Somebody who has been removed has a neutral one."""
        if isinstance(who, int) and not self.people[who].present:
            return neutral_name(who)
        return self.own_name(who)

    def own_name(self, who: Who) -> str:
        """A name as the host is shown it."""
        return who.name if isinstance(who, Label) else self.people[who].name or neutral_name(who)

    def names(self, players: Iterable[Who]) -> tuple[str, ...]:
        return tuple(map(self.name, players))

    def who(self, seat: int) -> Who:
        """The person who plays from a seat or sits at it, or else the seat's own name."""
        player = self.playing.get(seat)
        person = player if isinstance(player, int) else self.seated.get(seat)
        return person or Label(self.wired[seat])

    def next_result(self, placings: Iterable[Placing], struck: bool) -> RoundResult:
        """The result that the round which is on would have, with these places."""
        in_match = self.plays_match
        return RoundResult(
            number=self.last_round + 1,
            placings=tuple(placings),
            party=self.number if self.has_begun else None,
            match=self.match_id if in_match else None,
            match_length=self.match_length if in_match else 1,
            heat=self.heat.number if self.heat else None,
            struck=struck,
        )
