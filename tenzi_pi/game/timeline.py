"""Plays a round as strands that rewind apart, so that a late press replays only its own."""

from bisect import bisect_left
from collections.abc import Collection
from copy import copy

from tenzi_pi.game.plan import Plan
from tenzi_pi.game.press import LONGEST_DOUBT, Press
from tenzi_pi.game.strand import Strand
from tenzi_pi.game.throws import deal
from tenzi_pi.units import NEVER

_AT_ONCE = -NEVER


class Timeline:
    """A timeline has a round's `hands`, `calls` and `ends_at`, as `advance` last left them.

    Until `ends_at` has passed, it is only the earliest that the round could end.
    """

    def __init__(self, plan: Plan, people: Collection[int]) -> None:
        self.presses: list[Press] = []
        self.hands = hands = deal(plan)
        self.calls: dict[int, int] = {}
        self.strands = [
            Strand(plan, {seat: hands[seat] for seat in plan.seats if seat in circle})
            for circle in plan.circles
        ]
        self.stops_at = NEVER
        self._plan = plan
        self._people = people or plan.seats
        self._strand_of = {seat: n for n, circle in enumerate(plan.circles) for seat in circle}
        self._wakes = [_AT_ONCE] * len(self.strands)
        self._shown = [strand.moments[0].hands for strand in self.strands]
        self._signs_of_life = [0]  # times of presses, each before the end that the last one set
        self._end_is_stale = False
        self.ends_at = self._end_after(0)

    def cut_short(self, at: int) -> "Timeline":
        """Return a copy of the timeline, in which nothing happens from `at` on."""
        short = copy(self)
        short.stops_at, short.strands = at, [copy(strand) for strand in self.strands]
        short._shown, short._signs_of_life = list(self._shown), list(self._signs_of_life)
        short._cut(at)
        return short

    def __contains__(self, press: Press) -> bool:
        index = bisect_left(self.presses, press)
        return self.presses[index : index + 1] == [press]

    def index_at(self, at: int) -> int:
        """Return the index of the first press from `at` on."""
        return bisect_left(self.presses, (at,))

    def between(self, first: int, last: int) -> list[Press]:
        """Return the presses from the time `first` up to and including `last`."""
        return self.presses[self.index_at(first) : self.index_at(last + 1)]

    def span(self, seat: int) -> tuple[int, int]:
        """Return the earliest and the latest time at which a seat's call may have been made."""
        team, at, hands = self._plan.team_of[seat], self.calls[seat], self.hands
        latest = at + max((press.after for press in self.between(at, at)), default=0)
        earliest = at
        # A partner's press, which came too late to be the call, is evidence too.
        for press in self.between(at, max(at + LONGEST_DOUBT, latest)):
            free_at = hands[press.seat].locked_until if press.seat in team else NEVER
            if press.down and press.button == "tenzi" and press.at >= free_at:
                earliest = min(earliest, max(press.at - press.before, free_at))
                latest = min(latest, press.at + press.after)
        return max(earliest, *(hands[one].lands_at for one in team)), latest

    def add(self, press: Press) -> None:
        self.presses.insert(bisect_left(self.presses, press), press)
        self._disturb(press).add(press)

    def remove(self, press: Press) -> None:
        if press in self:
            del self.presses[bisect_left(self.presses, press)]
            self._disturb(press).remove(press)

    def advance(self, now: int) -> int:
        """Play up to `now`. Returns when to be called again."""
        while True:
            until = now if now < self.ends_at else self.ends_at - 1
            wake = self._play(until)
            if self._end_is_stale or until < now:
                self._find_end(until, now)
            if self.ends_at > now and until == now:
                return wake if wake < self.ends_at else self.ends_at
            if self.ends_at <= until:
                self._cut(self.ends_at)
            elif self.ends_at == until + 1:
                return NEVER

    def _disturb(self, press: Press) -> Strand:
        if press.at <= self._signs_of_life[-1]:
            self._doubt(press.at)
        if self.calls and press.button == "tenzi":  # it may change their spans
            self._end_is_stale = True
        index = self._strand_of[press.seat]
        self._wakes[index] = _AT_ONCE
        return self.strands[index]

    def _doubt(self, since: int) -> None:
        del self._signs_of_life[bisect_left(self._signs_of_life, since, 1) :]
        self._end_is_stale = True

    def _cut(self, at: int) -> None:
        for strand in self.strands:
            strand.cut(at)
        self._wakes = [_AT_ONCE] * len(self.strands)
        self.ends_at = min(self.ends_at, at)
        self._doubt(at)

    def _play(self, until: int) -> int:
        wakes = self._wakes
        while (wake := min(wakes)) <= until:
            index = wakes.index(wake)
            strand = self.strands[index]
            wakes[index] = strand.advance(until)
            if (hands := strand.moments[-1].hands) is self._shown[index]:
                continue
            self._shown[index], self.hands = hands, self.hands | hands
            for seat, hand in hands.items():
                if hand.called_at != self.calls.get(seat):
                    everyone = self.hands.items()
                    self.calls = {n: h.called_at for n, h in everyone if h.called_at is not None}
                    self._end_is_stale = True
        return wake

    def _find_end(self, played: int, now: int) -> None:
        """Update `ends_at`. Presses put the end off, but are sought only once it seems due."""
        signs, calls = self._signs_of_life, self.calls.values()
        first_call = min(calls, default=NEVER)
        while True:
            end = self._end_after(signs[-1])
            if signs[-1] < first_call < end:
                signs.append(first_call)
            elif end <= min(played + 1, now) and (latest := self._last_sign(end)) > signs[-1]:
                signs.append(latest)
            else:
                break
        if len(calls) == len(self.hands):
            end = min(end, max(calls) + 1)
        self.ends_at, self._end_is_stale = end, False

    def _end_after(self, sign: int) -> int:
        """Return when the round ends, if nobody presses after the time `sign`."""
        plan, timing = self._plan, self._plan.timing
        won_at = min(self.calls.values(), default=NEVER)
        if sign < won_at:
            end = min(sign + timing["idle_before_win"], timing["longest_before_win"])
        elif plan.rules.finish == "first":
            end = self._last_chance() + 1
        else:
            end = min(sign + timing["idle_after_win"], won_at + timing["longest_after_win"])
        return min(end, plan.time_limit, self.stops_at)

    def _last_chance(self) -> int:
        """Return the time of the last press that could share the first place."""
        by = min(self.span(seat)[1] for seat in self.calls) + self._plan.widest_heat
        later = self.between(by, by + LONGEST_DOUBT)
        return max([by, *(press.at for press in later if press.at - press.before <= by)])

    def _last_sign(self, before: int) -> int:
        """Return when a seat that still plays last pressed. Bots count only after the win."""
        since = self._signs_of_life[-1]
        is_won = since >= min(self.calls.values(), default=NEVER)
        for index in reversed(range(self.index_at(since), self.index_at(before))):
            at, seat, _, down, *_ = self.presses[index]
            if down and at <= self.calls.get(seat, NEVER) and (is_won or seat in self._people):
                return at
        return since
