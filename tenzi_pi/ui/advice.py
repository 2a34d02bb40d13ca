"""What a hand's player is told to press.

A button is named only while the rules would accept its press and that would help. At Sharp,
nothing here may depend on whether a loose die matches.
"""

from typing import NamedTuple

from tenzi_pi.game.goal import Total
from tenzi_pi.game.plan import Plan
from tenzi_pi.game.twist import Claim, Scene
from tenzi_pi.table.sight import Sight
from tenzi_pi.ui.words import say, worded
from tenzi_pi.units import MS

# Every seat's dice want the wire at a landing, so words that come with it wait their turn.
AFTER_LANDING = 40 * MS


class Advice(NamedTuple):
    line: str = ""
    prompt: str = ""  # said in large, if the player does nothing for a while


def only_rolls(plan: Plan, seat: int) -> bool:
    """Say whether ROLL can do this seat no harm, whenever it is pressed."""
    return plan.levels[seat] == "easy" and not plan.tapper


def advice(scene: Scene, seen: Sight) -> Advice:
    plan, hand = scene.plan, scene.hand
    if seen.waiting:
        return Advice(say("hand.wait_for_team"))
    if seen.locked and (seen.complete or seen.offered or seen.own_aim):
        return Advice(say("hand.wait"))
    if seen.complete:
        return Advice(say("hand.call"))
    if only_rolls(plan, hand.seat):
        return Advice(_twists_own(scene), "" if hand.flying else say("hand.roll"))
    if hand.flying or hand.stage_is_met:  # which an alert says
        return Advice()
    if not seen.offered and scene.before(hand.lands_at + AFTER_LANDING):
        return Advice()
    if seen.own_aim:
        return Advice(*[_spot(scene)] * 2)
    if seen.could_pick_better:
        return Advice(say("hand.pick"))
    return Advice(_twists_own(scene), say("hand.call" if seen.offered else "hand.roll"))


def _twists_own(scene: Scene) -> str:
    """Ask the twist that has the tap or the goal, since it knows best what comes next."""
    setters = (one for has in (Claim.TAP, Claim.GOAL) for one in scene.twists if has in one.claims)
    return worded(next(setters, scene.twists[0]).advise(scene))


def _spot(scene: Scene) -> str:
    """Say what to look for at Sharp, with its faces unless the goal's drawing has them."""
    plan, hand = scene.plan, scene.hand
    if plan.one_number:
        return say("hand.spot_faces", faces=hand.number)
    if isinstance(hand.aim, Total):
        low, *higher = hand.aim.fitting([hand.faces[die] for die in hand.kept[hand.gone :]])
        return say("hand.spot_faces", faces=f"{low}-{higher[-1]}" if higher else low)
    return say("hand.spot")
