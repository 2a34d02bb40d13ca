"""Throwing dice, and what is kept when they land."""

from msgspec.structs import replace

from tenzi_pi.game.hand import Hand, Hands
from tenzi_pi.game.pattern import Goal, best_goal, fill, goal_of
from tenzi_pi.game.plan import Plan
from tenzi_pi.units import MS, NEVER

STEAL_WINDOW = 600 * MS


def deal(plan: Plan) -> Hands:
    """Every hand at Go, with its first throw in the air."""
    hands = {}
    for team in plan.teams:
        gifts = {seat: min(plan.rules.head_start.get(seat, 0), plan.dice - 1) for seat in team}
        thrown = {seat: plan.throw(seat, 0, plan.dice - gifts[seat]) for seat in team}
        shared = _shared_goal(plan, [face for faces in thrown.values() for face in faces])
        nothing = (0,) * plan.faces
        spare: list[int] = []
        for seat in team:
            goal = shared or (best_goal((), plan.groups, nothing) if gifts[seat] else nothing)
            if not plan.pooled or not spare:
                spare = [face for face, count in enumerate(goal, 1) for _ in range(count)]
            faces = (*(spare.pop() for _ in range(gifts[seat])), *thrown[seat])
            hands[seat] = Hand(
                seat=seat,
                faces=faces,
                flying=faces,
                goal=goal,
                goal_is_fixed=shared is not None or (plan.stacks and gifts[seat] > 0),
                kept=tuple(range(gifts[seat])),
                lands_at=plan.settle,
                rolls=1,
                drawn=len(thrown[seat]),
            )
    return {seat: hands[seat] for seat in plan.seats}


def _shared_goal(plan: Plan, first_roll: list[int]) -> Goal | None:
    """The goal that a mode sets for a whole team, for the whole round."""
    rules = plan.rules
    if plan.pooled:
        return rules.coop_pattern
    if "target" in rules.modes and rules.target_number:
        return goal_of(rules.target_number, plan.dice, plan.faces)
    return best_goal(first_roll, plan.groups, (0,) * plan.faces) if rules.teams else None


def chooses_number(plan: Plan, hand: Hand) -> bool:
    """Whether the player, not the box, says which face to keep."""
    return not (plan.rules.assist or hand.goal_is_fixed or len(plan.groups) > 1)


def rests_until(plan: Plan, hand: Hand) -> int:
    """When a landed hand may be thrown again."""
    return hand.lands_at + STEAL_WINDOW * plan.steals


def roll(plan: Plan, hand: Hand, at: int) -> Hand:
    if hand.switches_at != NEVER:
        hand = replace(hand, switches_at=NEVER)
    ignored = plan.rules.assist if hand.flying else hand.complete or at < rests_until(plan, hand)
    if ignored:
        return hand
    loose, faces = hand.loose, list(hand.faces)
    for die, face in zip(loose, plan.throw(hand.seat, hand.drawn, len(loose)), strict=True):
        faces[die] = face
    return replace(
        hand,
        flying=tuple(faces),
        toppled=(),
        lands_at=at + plan.settle,
        rolls=hand.rolls + 1,
        drawn=hand.drawn + len(loose),
    )


def land(plan: Plan, hands: Hands, hand: Hand) -> Hand:
    faces, goal = hand.flying or hand.faces, hand.goal
    if chooses_number(plan, hand):
        goal = goal if any(goal) else goal_of(faces[0], plan.dice, plan.faces)
    elif not hand.goal_is_fixed:
        goal = best_goal(faces, plan.groups, goal)
    hand = replace(hand, faces=faces, flying=None, goal=goal, changed_at=hand.lands_at)
    return hand if plan.stacks else keep(plan, hands, hand)


def open_slots(plan: Plan, hands: Hands, hand: Hand) -> list[int]:
    """What the goal leaves for this hand's dice, kept or not."""
    slots = list(hand.goal)
    if plan.pooled:
        for other in hands.values():
            if other.seat != hand.seat:
                fill(slots, other.faces, other.kept)
    return slots


def matching(plan: Plan, hands: Hands, hand: Hand) -> tuple[int, ...]:
    """The dice that count towards the goal, those already kept first."""
    dice = [*hand.kept, *(die for die in hand.loose if die not in hand.toppled)]
    return fill(open_slots(plan, hands, hand), hand.faces, dice)


def keep(plan: Plan, hands: Hands, hand: Hand) -> Hand:
    return replace(hand, kept=matching(plan, hands, hand))
