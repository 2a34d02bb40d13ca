"""The judge: turns a round's calls into places, which are final once announced."""

from collections.abc import Collection

from tenzi_pi.game.hand import Hands
from tenzi_pi.game.plan import Plan
from tenzi_pi.game.press import Press
from tenzi_pi.game.result import Result, SeatResult
from tenzi_pi.game.timeline import Timeline
from tenzi_pi.units import MS, NEVER

JUDGING_WINDOW = 50 * MS


class Round:
    """Times are nanoseconds after Go."""

    def __init__(self, plan: Plan, people: Collection[int] = ()) -> None:
        self.plan = plan
        self.timeline = Timeline(plan, people)
        self.places: dict[int, int] = {}
        self.times: dict[int, int] = {}  # of the calls that have a place
        self.stragglers: dict[Press, int] = {}  # read after a later call's place, and how late
        self.result: Result | None = None
        self._now = 0

    @property
    def hands(self) -> Hands:
        return self.timeline.moments[-1].hands

    def add(self, press: Press, now: int) -> None:
        if press.at < 0 or press.seat not in self.plan.team_of:
            return
        self.timeline.add(press)
        if self._undoes_a_place(press):
            self.timeline.remove(press)
        elif self.times and press.at <= max(self.times.values()) + self.plan.dead_heat:
            self.stragglers[press] = now - press.at

    def retract(self, press: Press) -> None:
        """Forget a press that later edges showed to be noise."""
        if press in self.timeline.presses:
            self.timeline.remove(press)
            if self._undoes_a_place(press):
                self.timeline.add(press)

    def advance(self, now: int) -> int:
        """Play the hands up to `now`. Returns when they next change."""
        self._now = now
        return self.timeline.advance(now)

    @property
    def verdict_at(self) -> int:
        """When `judge` next has a place to announce or the round to end."""
        last = self.timeline.moments[-1]
        at = last.ends_at
        for seat, hand in last.hands.items():
            if hand.called_at is not None and seat not in self.places:
                at = min(at, hand.called_at + self.plan.dead_heat)
        return at + JUDGING_WINDOW

    def judge(self, at: int) -> None:
        """Give the verdicts due at `at`. Every press read by then must have been added."""
        over = at >= self.timeline.moments[-1].ends_at + JUDGING_WINDOW
        while calls := {
            seat: hand.called_at
            for seat, hand in self.hands.items()
            if hand.called_at is not None and seat not in self.places
        }:
            heat_ends = min(calls.values()) + self.plan.dead_heat
            if not over and at < heat_ends + JUDGING_WINDOW:
                break
            place = 1 + len(self.places) // len(self.plan.teams[0])
            for seat, time in calls.items():
                if time <= heat_ends:
                    self.places[seat], self.times[seat] = place, time
        if over:
            self.result = self._result()

    @property
    def margin(self) -> int | None:
        """How far the win was ahead of the next call, once there is one."""
        won = [time for seat, time in self.times.items() if self.places[seat] == 1]
        rest = [time for seat, time in self.times.items() if self.places[seat] > 1]
        last = self.timeline.moments[-1]
        for press in self.timeline.presses[last.applied :]:
            # With finish = "first", a near miss comes after the end and has no place.
            hand = last.hands[press.seat]
            called = press.down and press.button == "tenzi" and press.at >= hand.locked_until
            near = last.ends_at <= press.at < last.ends_at + JUDGING_WINDOW
            ready = all(last.hands[seat].complete for seat in self.plan.team_of[press.seat])
            if called and near and ready and hand.called_at is None:
                rest.append(press.at)
        margin = min(rest, default=NEVER) - min(won, default=NEVER)
        return margin if won and rest and margin > 0 else None

    def _undoes_a_place(self, press: Press) -> bool:
        if not self.times or press.at > max(self.times.values()):
            return False
        self.timeline.advance(self._now)
        return any(self.hands[seat].called_at != time for seat, time in self.times.items())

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
        timed_out = self.timeline.moments[-1].ends_at == self.plan.time_limit
        return Result(
            modes=list(self.plan.rules.modes),
            seats=seats,
            margin_ns=self.margin,
            abandoned=not self.places and not timed_out,
        )
