"""Throws dice, and decides which are kept when they land."""

from itertools import islice

from msgspec.structs import replace

from tenzi_pi.game.goal import NO_AIM, Aim, Slots
from tenzi_pi.game.hand import Hand, Hands
from tenzi_pi.game.plan import Plan
from tenzi_pi.units import NEVER


def deal(plan: Plan) -> Hands:
    """Return every hand as it is at Go, with its first throw in the air."""
    hands = {}
    for team in plan.teams:
        starts = {seat: _head_start(plan, seat) for seat in team}
        thrown = {
            seat: plan.throw(seat, 0, plan.dice - len(gone) - gifts)
            for seat, (_, gone, gifts) in starts.items()
        }
        given: list[int] = []
        for seat, (stage, gone, gifts) in starts.items():
            goal = plan.steps[stage].goal
            fixed = plan.shares_aim or isinstance(goal, Aim)
            showing = [face for faces in thrown.values() for face in faces] if fixed else []
            aim = goal.aim(showing, NO_AIM, plan.sides) if fixed or gifts else NO_AIM
            share = aim.less(given) if plan.pooled and isinstance(aim, Slots) else aim
            kept = dict(enumerate(gone))
            kept |= {len(gone) + die: face for die, face in islice(share.example().items(), gifts)}
            given += kept.values()
            rest = iter(thrown[seat])
            faces = tuple(kept.get(die) or next(rest) for die in range(plan.dice))
            hands[seat] = Hand(
                seat=seat,
                faces=faces,
                flying=faces,
                aim=aim,
                aim_is_fixed=fixed or (plan.stacks and gifts > 0),
                kept=tuple(kept),
                gone=len(gone),
                stages_left=len(plan.steps) - 1 - stage,
                lands_at=plan.settle,
                rolls=1,
                drawn=len(thrown[seat]),
            )
    return {seat: hands[seat] for seat in plan.seats}


def _head_start(plan: Plan, seat: int) -> tuple[int, list[int], int]:
    """Return a seat's first stage, the faces that left before it, and the dice given in it.

    Where the goal is not one whole hand, each die of a head start stands for a tenth of it.
    """
    gifts, whole = plan.rules.head_start.get(seat, 0), sum(plan.sizes)
    if plan.sizes != [plan.dice]:
        gifts = gifts * whole // 10
    gifts, stage = min(gifts, whole - 1), 0
    gone: list[int] = []
    while gifts >= plan.sizes[stage]:
        if plan.steps[stage].leave:
            gone += plan.steps[stage].goal.aim((), NO_AIM, plan.sides).example().values()
        gifts, stage = gifts - plan.sizes[stage], stage + 1
    return stage, gone, gifts


def chooses_number(plan: Plan, hand: Hand) -> bool:
    """Say whether the player, not the box, chooses which face to keep."""
    return plan.one_number and plan.levels[hand.seat] != "easy" and not hand.aim_is_fixed


def keeps_own(plan: Plan, hand: Hand) -> bool:
    """Say whether the player, not the box, must spot the matches of this throw."""
    return not hand.is_first_throw and plan.levels[hand.seat] == "sharp"


def roll(plan: Plan, hand: Hand, at: int) -> Hand:
    if hand.switches_at != NEVER:
        hand = replace(hand, switches_at=NEVER)
    if hand.flying:
        ignored = plan.levels[hand.seat] == "easy"
    else:
        ignored = hand.complete or at < hand.lands_at + plan.rest or at < hand.dead_until
    if ignored:
        return hand
    # A phone is sent its faces ahead of the landing, so knowing them must be worth nothing.
    if hand.flying and plan.version > 2:
        is_first = hand.is_first_throw and plan.version > 3
        hand = replace(hand, lands_at=at + plan.settle, is_first_throw=is_first)
        return replace(hand, rolls=hand.rolls + 1)
    if hand.stage_is_met:
        hand = _next_stage(plan, hand)
    loose, faces = hand.loose, list(hand.faces)
    for die, face in zip(loose, plan.throw(hand.seat, hand.drawn, len(loose)), strict=True):
        faces[die] = face
    return replace(
        hand,
        flying=tuple(faces),
        toppled=(),
        lands_at=at + plan.settle,
        rolls=hand.rolls + 1,
        is_first_throw=False,
        drawn=hand.drawn + len(loose),
    )


def land(plan: Plan, hands: Hands, hand: Hand) -> Hand:
    faces, aim, by_hand = hand.flying or hand.faces, hand.aim, keeps_own(plan, hand)
    if chooses_number(plan, hand):
        aim = Slots.of({faces[0]: plan.dice}) if aim == NO_AIM else aim
    # At Sharp a change of aim would give a match away.
    elif aim == NO_AIM or not (hand.aim_is_fixed or by_hand):
        gone = hand.kept[: hand.gone]
        showing = [face for die, face in enumerate(faces) if die not in gone] if gone else faces
        aim = plan.steps[-1 - hand.stages_left].goal.aim(showing, aim, plan.sides)
    hand = replace(hand, faces=faces, flying=None, aim=aim, changed_at=hand.lands_at)
    return hand if plan.stacks or by_hand else keep(plan, hands, hand)


def own_share(plan: Plan, hands: Hands, hand: Hand) -> Aim:
    """Return the part of the aim that is left to this hand's dice, kept or not."""
    if not (plan.pooled and isinstance(hand.aim, Slots)):
        return hand.aim
    others = (hands[seat] for seat in plan.team_of[hand.seat] if seat != hand.seat)
    return hand.aim.less([other.faces[die] for other in others for die in other.kept])


def matching(plan: Plan, hands: Hands, hand: Hand) -> tuple[int, ...]:
    """Return the dice that count towards the aim, with those already kept first."""
    loose = [die for die in hand.loose if die not in hand.toppled] if hand.toppled else hand.loose
    found = own_share(plan, hands, hand).match(hand.faces, hand.kept[hand.gone :], loose)
    return hand.kept[: hand.gone] + found


def keep(plan: Plan, hands: Hands, hand: Hand) -> Hand:
    return with_kept(hand, matching(plan, hands, hand))


def with_kept(hand: Hand, kept: tuple[int, ...]) -> Hand:
    """Return the hand with these dice kept. Once the last stage is met, the spare ones are too."""
    if not hand.stages_left and len(kept) - hand.gone == hand.aim.size:
        kept = (*kept, *(die for die in range(len(hand.faces)) if die not in kept))
    return hand if kept == hand.kept else replace(hand, kept=kept)


def topple(hand: Hand) -> Hand:
    """Knock the last kept die loose. It counts for nothing until it is thrown again."""
    return replace(hand, kept=hand.kept[:-1], toppled=(*hand.toppled, hand.kept[-1]))


def _next_stage(plan: Plan, hand: Hand) -> Hand:
    done, coming = plan.steps[-1 - hand.stages_left], plan.steps[-hand.stages_left].goal
    kept = hand.kept if done.leave else hand.kept[: hand.gone]
    return replace(
        hand,
        kept=kept,
        gone=len(kept),
        stages_left=hand.stages_left - 1,
        aim=coming if isinstance(coming, Aim) else NO_AIM,
        aim_is_fixed=False,
    )
