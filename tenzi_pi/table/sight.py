"""What a player can tell about their hand. At Sharp, it never shows whether a loose die matches."""

from msgspec import Struct

from tenzi_pi.game.buzzer import picks_by_tap, team_is_complete
from tenzi_pi.game.goal import Aim
from tenzi_pi.game.hand import Hand, Hands
from tenzi_pi.game.plan import Plan
from tenzi_pi.game.throws import keeps_own, own_share


class Sight(Struct, frozen=True, kw_only=True, gc=False):
    """A hand as its panel shows it. Bots get no more than this."""

    faces: tuple[int, ...]  # 0 for a die in the air
    kept: tuple[int, ...]
    gone: int = 0  # how many of the first of those have left the hand
    toppled: tuple[int, ...] = ()
    complete: bool = False
    tumbling: bool = False
    own_aim: Aim | None = None  # what to look for, if the player must spot the matches
    offered: tuple[int, ...] = ()  # the dice that a tap of TENZI would win
    picking: bool = False
    resting: bool = False
    locked: bool = False
    waiting: bool = False  # complete, but a partner is not

    @property
    def could_pick_better(self) -> bool:
        """Whether taps of TENZI would step on to a number that more of the dice show."""
        return self.picking and len(self.kept) < max(map(self.faces.count, self.faces))


def shown_faces(hand: Hand) -> tuple[int, ...]:
    """A hand's faces, with 0 for a die in the air, because nothing may give that away."""
    if not hand.flying:
        return hand.faces
    faces = [0] * len(hand.faces)
    for die in hand.kept:
        faces[die] = hand.faces[die]
    return tuple(faces)


def sight(plan: Plan, hands: Hands, hand: Hand, now: int, offered: tuple[int, ...]) -> Sight:
    locked, kept, gone = now < hand.locked_until, hand.kept, hand.gone
    if hand.flying:
        return Sight(faces=shown_faces(hand), kept=kept, gone=gone, tumbling=True, locked=locked)
    if hand.complete:
        waiting = not team_is_complete(plan, hands, hand)
        return Sight(faces=hand.faces, kept=kept, complete=True, locked=locked, waiting=waiting)
    return Sight(
        faces=hand.faces,
        kept=kept,
        gone=gone,
        toppled=hand.toppled,
        offered=offered,
        own_aim=own_share(plan, hands, hand) if keeps_own(plan, hand) else None,
        picking=picks_by_tap(plan, hand),
        resting=now < hand.lands_at + plan.rest,
        locked=locked,
    )
