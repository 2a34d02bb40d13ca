"""Works out some seats' hands from their presses, in whatever order those are read.

Every state is kept. A press that is read after later events rewinds to the state before its
timestamp and plays forward again, so panels need not wait for stragglers and results do not
depend on them.
"""

from bisect import bisect_left
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

from msgspec.structs import replace

from tenzi_pi.game.buzzer import buzz, is_invited, is_punished, switch
from tenzi_pi.game.hand import MISSED, Hand, Hands, News
from tenzi_pi.game.plan import Plan
from tenzi_pi.game.press import Press
from tenzi_pi.game.throws import land, roll
from tenzi_pi.units import MS, NEVER

REACTION = 800 * MS  # of a slow player. To change it takes a new `VERSION` of the rules


class Moment(NamedTuple):
    at: int
    applied: int  # how many presses led here
    hands: Hands
    due: int  # the next landing or switch


class Strand:
    """A strand is the history of the hands that can affect each other, and of no others."""

    def __init__(self, plan: Plan, hands: Hands) -> None:
        self._plan = plan
        self._presses: list[Press] = []
        self.moments = [_moment(0, 0, hands)]

    def add(self, press: Press) -> None:
        index = bisect_left(self._presses, press)
        self._presses.insert(index, press)
        self._rewind(index, press.at)

    def remove(self, press: Press) -> None:
        index = bisect_left(self._presses, press)
        del self._presses[index]
        self._rewind(index, press.at)

    def cut(self, at: int) -> None:
        """Take back what happened from `at` on. It leaves a copy's moments alone."""
        self.moments = self.moments[: bisect_left(self.moments, at, 1, key=attrgetter("at"))]

    def advance(self, until: int) -> int:
        """Play the presses and landings up to `until`. Returns when the next one is due."""
        presses, moments = self._presses, self.moments
        while True:
            last = moments[-1]
            pressed_at = presses[last.applied].at if last.applied < len(presses) else NEVER
            if pressed_at < last.due:
                if pressed_at > until:
                    return pressed_at
                moments.append(self._apply(last))
            elif last.due > until:
                return last.due
            else:
                moments.append(self._expire(last))

    def _rewind(self, index: int, at: int) -> None:
        while self.moments[-1].applied > index or self.moments[-1].at > at:
            self.moments.pop()

    def _expire(self, last: Moment) -> Moment:
        hands = dict(last.hands)
        for seat, hand in last.hands.items():
            if hand.flying and hand.lands_at == last.due:
                hands[seat] = land(self._plan, hands, hand)
            elif hand.switches_at == last.due:
                hands[seat] = switch(self._plan, hands, hand)
        return _moment(last.due, last.applied, hands)

    def _apply(self, last: Moment) -> Moment:
        at, seat, button, down = self._presses[last.applied][:4]
        hand = last.hands[seat]
        changed: list[Hand] = []
        if down and hand.called_at is None:
            if button == "roll":
                changed = [roll(self._plan, hand, at)]
            else:
                changed = buzz(self._plan, last.hands, hand, at)
                if changed and is_punished(hand, changed[0]) and self._lost_a_chance(seat, at):
                    changed = [replace(hand, news=News(MISSED, at))]
        elif button == "tenzi" and hand.switches_at != NEVER:
            changed = [replace(hand, switches_at=NEVER)]
        # Most presses of a masher change nothing, and their moments share one set of hands.
        if not changed or changed == [hand]:
            return Moment(at, last.applied + 1, last.hands, last.due)
        return _moment(at, last.applied + 1, last.hands | {one.seat: one for one in changed})

    def _lost_a_chance(self, seat: int, at: int) -> bool:
        """Say whether an invitation to tap went unanswered, within a reaction's time of `at`."""
        plan = self._plan
        if plan.version < 4 or not (plan.tapper or plan.pooled):
            return False
        # ROLL turns one's own dice down, but a rival's can come up with a finger on its way to it.
        answers = ("tenzi", "roll") if plan.stacks or plan.pooled else ("tenzi",)
        for after, before in pairwise(reversed(self.moments)):
            if after.at < at - REACTION:
                break
            presses = self._presses[before.applied : after.applied]
            is_answer = any(p.seat == seat and p.down and p.button in answers for p in presses)
            was, now = (is_invited(plan, m.hands, m.hands[seat], after.at) for m in (before, after))
            if was and not now and not is_answer:
                return True
        return False


def _moment(at: int, applied: int, hands: Hands) -> Moment:
    due = NEVER
    for hand in hands.values():
        its_due = hand.lands_at if hand.flying else hand.switches_at
        if its_due < due:
            due = its_due
    return Moment(at, applied, hands, due)
