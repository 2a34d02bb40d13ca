"""Measures how quick a player's hands were, in a way that their dice have no part in."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from tenzi_pi.game.goal import Aim
from tenzi_pi.game.hand import Hand, Hands
from tenzi_pi.game.round import Round
from tenzi_pi.game.strand import Moment
from tenzi_pi.game.throws import matching


class Change(NamedTuple):
    """One change of a hand, with the hands that were round it before."""

    at: int
    hands: Hands
    old: Hand
    new: Hand


class Quickness(NamedTuple):
    """The time that a player lost, and the useful presses that they made in it."""

    lost: int
    presses: int
    slips: int = 0  # false calls, and throws that threw a match away

    @property
    def pause(self) -> int:
        """Return the time that was lost for each useful press."""
        return self.lost // max(1, self.presses)


def history(round_: Round, seat: int) -> list[Moment]:
    """Return every moment of the strand that a seat is in, from Go on."""
    return next(one.moments for one in round_.timeline.strands if seat in one.moments[0].hands)


def changes(round_: Round, seat: int) -> Iterator[Change]:
    """Yield each change of a seat's hand, from Go to its call or the round's end."""
    for before, after in pairwise(history(round_, seat)):
        if after.hands[seat] is not before.hands[seat]:
            yield Change(after.at, before.hands, before.hands[seat], after.hands[seat])


def quickness(round_: Round, seat: int) -> Quickness:
    """Measure a seat that has a place, or any seat of a round that is over.

    All time is lost but that of the throws that were needed. So a false call's lock is lost, and so
    is a throw that was begun again, or that threw a match away.
    """
    plan, end = round_.plan, round_.times.get(seat, round_.timeline.ends_at)
    throw, is_alone = plan.settle + plan.rest, len(plan.team_of[seat]) == 1
    needed, presses, tried = min(throw, end), 0, set[Aim]()
    slips = round_.hands[seat].false_calls
    for at, hands, old, new in changes(round_, seat):
        if at > end:
            break
        if new.flying and not old.flying:
            if len(matching(plan, hands, old)) <= len(old.kept):
                needed, presses = needed + min(throw, end - at), presses + 1
            else:
                slips += 1
        elif old.flying or all(press.seat != seat for press in round_.timeline.between(at, at)):
            pass  # a landing, or a rival's doing
        elif new.aim != old.aim:  # the dice decide how many numbers a pick must step past
            presses += new.aim not in tried
            tried |= {old.aim, new.aim}
        elif len(new.kept) > len(old.kept) or new.called_at is not None:
            presses += 1
        if new.complete and not is_alone:  # the wait for a partner is not theirs
            end = at
            break
    return Quickness(max(0, end - needed), presses, slips)
