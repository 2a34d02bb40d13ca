"""Judges a round: it turns calls into places, which are final once announced."""

from bisect import bisect_left
from collections.abc import Callable, Collection, Mapping
from copy import copy

from tenzi_pi.game.buzzer import buzz
from tenzi_pi.game.hand import Hand, Hands
from tenzi_pi.game.plan import Plan
from tenzi_pi.game.press import Press
from tenzi_pi.game.record import Record, Straggler
from tenzi_pi.game.result import Result, SeatResult
from tenzi_pi.game.throws import keep, land
from tenzi_pi.game.timeline import Timeline
from tenzi_pi.units import NEVER

_Edit = Callable[[Press], None]


class Round:
    """A round takes presses, and gives verdicts on them. Its times are nanoseconds after Go.

    A verdict depends only on the presses stamped before it that had been read by then. So the
    order of reading matters only for stragglers, and a record says which verdicts each one saw.
    """

    def __init__(
        self, plan: Plan, names: Mapping[int, str] | None = None, bots: Collection[int] = ()
    ) -> None:
        self.plan = plan
        self.names = dict(names or {})
        self.bots = tuple(bots)
        self.window = plan.timing["judging_window"]
        self.timeline = Timeline(plan, [seat for seat in plan.seats if seat not in bots])
        self.places: dict[int, int] = {}
        self.times: dict[int, int] = {}  # of the calls that have a place
        self.result: Result | None = None
        self._now = self._verdicts = 0
        self._judged_until = -1
        self._stragglers: list[Straggler] = []
        self._loaded: tuple[Straggler, ...] = ()

    @property
    def hands(self) -> Hands:
        return self.timeline.hands

    def load(self, record: Record) -> None:
        """Line up a record's presses, each to be read when it was."""
        for press in record.presses:
            self.timeline.add(press)
        self._stragglers = list(record.stragglers)
        self._loaded = record.stragglers
        self._read_loaded()
        if record.stopped_at is not None:
            self.timeline = self.timeline.cut_short(record.stopped_at)

    def add(self, press: Press, now: int) -> None:
        timeline = self.timeline
        if self.result or press.at < 0 or press.seat not in self.plan.team_of:
            return
        if press.at > self._judged_until:
            timeline.add(press)
            return
        # A press whose span was revised too late to be taken back is still the same press.
        is_known = any(one[:4] == press[:4] for one in timeline.between(press.at, press.at))
        if not is_known and self._try(timeline.add, timeline.remove, press):
            self._stragglers.append(Straggler(press, max(0, now - press.at), self._verdicts))

    def retract(self, press: Press) -> None:
        """Forget a press that later edges showed to be noise."""
        timeline = self.timeline
        if self.result or press not in timeline:
            return
        if press.at > self._judged_until:
            timeline.remove(press)
        elif self._try(timeline.remove, timeline.add, press):
            standing = [s for s in self._stragglers if s.press == press and not s.withdrawn_after]
            self._stragglers = [s for s in self._stragglers if s not in standing]
            straggler = standing[0] if standing else Straggler(press)
            if straggler.read_after < self._verdicts:  # or else no verdict saw it
                self._stragglers.append(straggler._replace(withdrawn_after=self._verdicts))

    def advance(self, now: int) -> int:
        """Play the hands up to `now`. Returns when they next change."""
        self._now = now
        return self.timeline.advance(now)

    @property
    def verdict_at(self) -> int:
        """Return when `judge` next has a place to announce, or the round to end."""
        timeline, places = self.timeline, self.places
        at = timeline.ends_at
        if len(timeline.calls) > len(places):
            first = min(timeline.span(seat)[1] for seat in timeline.calls if seat not in places)
            at = min(at, first + self.plan.widest_heat)
        return at + self.window

    def could_have_called(self, seat: int, by: int) -> bool:
        """Say whether an unread press could be this seat's call. Its dice must have landed."""
        plan, hands = self.plan, self.hands

        def is_ripe(hand: Hand) -> bool:
            if hand.flying and hand.lands_at > by:
                return False
            return keep(plan, hands, land(plan, hands, hand) if hand.flying else hand).complete

        has_called = self.timeline.calls.get(seat, NEVER) <= by
        return not has_called and all(is_ripe(hands[one]) for one in plan.team_of[seat])

    def judge(self) -> list[list[int]]:
        """Give the verdict that is due. Returns the seats of each new place."""
        at = self.verdict_at
        over = at >= self.timeline.ends_at + self.window
        heats = [heat] if (heat := self._place_next_heat()) else []
        while over and (heat := self._place_next_heat()):
            heats.append(heat)
        self._verdicts += 1
        self._judged_until = max(self._judged_until, at)
        if over:
            self.result = self._result()
        elif self._loaded:
            self._read_loaded()
        return heats

    def stop(self, at: int) -> None:
        """Cut the round short. One more verdict then ends it, and places the calls made so far."""
        at = min(max(at, self._judged_until + 1), self.timeline.stops_at)
        self.timeline = self.timeline.cut_short(at)
        self.advance(at)

    def finish(self) -> None:
        """Give every verdict that is left, with no more presses."""
        self.advance(NEVER - 1)
        while not self.result:
            self.judge()

    @property
    def margin(self) -> int | None:
        """Return how far the win was ahead of the next call, or None until there is one."""
        won = [time for seat, time in self.times.items() if self.places[seat] == 1]
        rest = [time for seat, time in self.times.items() if self.places[seat] > 1]
        rest += [press.at for press in self.near_misses()]
        margin = min(rest, default=NEVER) - min(won, default=NEVER)
        return margin if won and rest and margin > 0 else None

    def is_dead_heat(self, place: int) -> bool:
        return list(self.places.values()).count(place) > len(self.plan.teams[0])

    def was_read_too_late(self, seat: int) -> bool:
        """Say whether a seat's call would have had a better place, had it been read in time."""
        leaders: dict[int, int] = {}  # the first call of each better place
        for other, place in self.places.items():
            if place < self.places[seat]:
                leaders[place] = min(leaders.get(place, NEVER), self.times[other])
        return any(self.times[seat] <= at + self.plan.dead_heats[seat] for at in leaders.values())

    def near_misses(self) -> list[Press]:
        """Return the calls that came just after the round's end, and so have no place."""
        timeline, hands, misses = self.timeline, self.hands, []
        if timeline.ends_at > self._now:
            return []
        for press in timeline.between(timeline.ends_at, timeline.ends_at + self.window - 1):
            hand = hands[press.seat]
            if press.down and press.button == "tenzi" and hand.called_at is None:
                changed = buzz(self.plan, hands, hand, press.at)
                misses += [press] if any(one.called_at for one in changed) else []
        return misses

    def record(self) -> Record:
        """Return the round's record. One that is still on is cut short at its latest verdict."""
        if not self.result:
            draft = copy(self)
            draft._loaded = ()
            draft.places, draft.times = dict(self.places), dict(self.times)
            draft.stop(0)
            draft.finish()
            return draft.record()
        plan, timeline = self.plan, self.timeline
        late = {s.press for s in self._stragglers if not s.withdrawn_after}
        judged = timeline.presses[: timeline.index_at(self._judged_until + 1)]
        for press in late:
            if press in timeline and press.at <= self._judged_until:
                del judged[bisect_left(judged, press)]
        return Record(
            seats=plan.seats,
            seed=plan.seed,
            rules=plan.rules,
            timing=plan.timing,
            version=plan.version,
            loaded=plan.loaded,
            resolutions=plan.resolutions,
            names=self.names,
            bots=self.bots,
            presses=tuple(judged),
            stragglers=tuple(self._stragglers),
            stopped_at=timeline.stops_at if timeline.ends_at == timeline.stops_at else None,
            result=self.result,
        )

    def _try(self, do: _Edit, undo: _Edit, press: Press) -> bool:
        """Edit the past presses, unless that would undo a place. Returns whether it did."""
        do(press)
        self.timeline.advance(self._now)
        stands = self.times.items() <= self.timeline.calls.items()
        if not stands:
            undo(press)
            self.timeline.advance(self._now)
        return stands

    def _read_loaded(self) -> None:
        for press, _, read_after, withdrawn_after in self._loaded:
            if read_after == self._verdicts:
                self.timeline.add(press)
            if withdrawn_after == self._verdicts:
                self.timeline.remove(press)
        self.timeline.advance(self._now)

    def _place_next_heat(self) -> list[int]:
        """Place every unplaced call that no other is known to have beaten."""
        calls, plan = self.timeline.calls, self.plan
        spans = {seat: self.timeline.span(seat) for seat in calls if seat not in self.places}
        if not spans:
            return []
        first = min(latest for _, latest in spans.values())
        leaders = [seat for seat, (_, latest) in spans.items() if latest == first]
        heat = [
            seat
            for seat, (time, _) in spans.items()
            if time <= first + max(plan.dead_heats[one] for one in (*leaders, *plan.team_of[seat]))
        ]
        place = 1 + len(self.places) // len(plan.teams[0])
        for seat in heat:
            self.places[seat], self.times[seat] = place, calls[seat]
        return heat

    def _result(self) -> Result:
        seats = tuple(
            SeatResult(
                seat=seat,
                place=self.places.get(seat),
                time_ns=self.times.get(seat),
                rolls=hand.rolls,
                false_calls=hand.false_calls,
                dice=list(hand.faces),
            )
            for seat, hand in self.hands.items()
        )
        timed_out = self.timeline.ends_at == self.plan.time_limit
        return Result(
            modes=list(self.plan.rules.modes),
            seats=seats,
            margin_ns=self.margin,
            abandoned=not self.places and not timed_out,
        )
