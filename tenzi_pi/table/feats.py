"""Works out what a round adds to its players' records."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from tenzi_pi.game.round import Round
from tenzi_pi.game.stars import stars_for
from tenzi_pi.game.variant import variant_of
from tenzi_pi.party.records import Attempt, Mark
from tenzi_pi.party.results import Who
from tenzi_pi.table.state import TableState


class Feat(NamedTuple):
    """How a regular's mark compares with their earlier ones."""

    best_before: int | None
    is_best: bool
    is_record: bool  # it also beats the other regulars, of whom at least one has a time
    stars: int
    has_more_stars: bool

    @property
    def is_new(self) -> bool:
        return self.is_best or self.has_more_stars


class Feats:
    """The marks of one round's seats, and the feats of those that are regulars'."""

    def __init__(self, state: TableState, round_: Round, players: dict[int, Who]) -> None:
        self._state, self._round, self._players = state, round_, players
        # History stores a round at each place, and may know of a call that is yet to be judged.
        self._number = state.party.last_round + 1
        self.marks: dict[int, Mark] = {}
        self.by_seat: dict[int, Feat] = {}

    def judge(self, seats: Iterable[int]) -> dict[int, Feat]:
        """Mark seats that have just taken a place, or that the round's end left without one."""
        round_, party = self._round, self._state.party
        # A guest's mark is kept too, since the host may yet make them a regular.
        for seat in seats if party.people else ():
            if variant := variant_of(round_.plan, seat, round_.bots):
                mark = Mark(variant, round_.times.get(seat), stars_for(round_, seat))
                if mark.time_ns is not None or mark.stars:
                    self.marks[seat] = mark
        regulars = {seat: one for seat, one in self._people() if one in party.regulars}
        new = {s: self._feat(s, regulars) for s in regulars if s not in self.by_seat}
        self.by_seat |= new
        return new

    def attempts(self) -> list[Attempt]:
        return [Attempt(self._number, person, self.marks[seat]) for seat, person in self._people()]

    def _people(self) -> Iterator[tuple[int, int]]:
        return ((s, who) for s in self.marks if isinstance(who := self._players[s], int))

    def _feat(self, seat: int, marked: dict[int, int]) -> Feat:
        state, person, (variant, time, stars) = self._state, marked[seat], self.marks[seat]
        bests = state.records.bests(variant, state.party.regulars, without=self._number)
        before, rivals = bests.pop(person, None), [*bests.values()]
        is_best = time is not None and (before is None or time < before)
        # Whoever has just finished ahead of them holds the record, if anybody does.
        now = [m.time_ns for s in marked if (m := self.marks[s]).variant == variant and m.time_ns]
        is_record = bool(is_best and time and rivals and time < min(rivals) and time == min(now))
        had = state.records.stars(person, variant.title, self._number).total() if stars else 0
        return Feat(before, is_best, is_record, stars, stars > had)
