"""Everything that TENZI can do: call, stack, pick a number, steal or call falsely."""

from msgspec.structs import replace

from tenzi_pi.game.hand import Hand, Hands, News
from tenzi_pi.game.pattern import goal_of
from tenzi_pi.game.plan import Plan
from tenzi_pi.game.throws import chooses_number, keep, matching
from tenzi_pi.units import MS, NEVER

SWITCH_HOLD = 500 * MS


def buzz(plan: Plan, hands: Hands, hand: Hand, at: int) -> list[Hand]:
    """The hands that a TENZI press changes."""
    locked = at < hand.locked_until
    if hand.flying:
        return [_false_call(plan, hand, at)]
    if hand.complete:
        if locked or not team_is_complete(plan, hands, hand):
            return []
        return [replace(hands[seat], called_at=at) for seat in plan.team_of[hand.seat]]
    if plan.stacks:
        return [] if locked else [_stack(plan, hands, hand, at)]
    if picks_by_tap(plan, hand):
        return [_next_number(plan, hands, hand, at)]
    if not locked and (loot := stealable(plan, hands, hand)):
        return _steal(plan, hands, hand, *loot, at)
    if chooses_number(plan, hand):
        hand = replace(hand, switches_at=at + SWITCH_HOLD, lock_before_hold=hand.locked_until)
    return [_false_call(plan, hand, at)]


def switch(plan: Plan, hands: Hands, hand: Hand) -> Hand:
    """TENZI has been held for another half second."""
    at = hand.switches_at
    if hand.complete:
        return replace(hand, switches_at=NEVER)
    if hand.lock_before_hold is not None:
        hand = replace(
            hand,
            false_calls=hand.false_calls - 1,
            locked_until=hand.lock_before_hold,
            lock_before_hold=None,
            news=None,
        )
    return replace(_next_number(plan, hands, hand, at), switches_at=at + SWITCH_HOLD)


def team_is_complete(plan: Plan, hands: Hands, hand: Hand) -> bool:
    return all(hands[seat].complete for seat in plan.team_of[hand.seat])


def picks_by_tap(plan: Plan, hand: Hand) -> bool:
    return hand.rolls == 1 and not plan.stacks and chooses_number(plan, hand)


def stackable(plan: Plan, hands: Hands, hand: Hand) -> tuple[int, ...]:
    if not plan.stacks or hand.flying:
        return ()
    return matching(plan, hands, hand)[len(hand.kept) :]


def stealable(plan: Plan, hands: Hands, hand: Hand) -> tuple[Hand, list[int]] | None:
    """The rival that a tap would rob now, and the dice that it would take."""
    if not plan.steals or hand.rolls == 1 or hand.flying or hand.complete:
        return None
    here = plan.seats.index(hand.seat)
    rivals = [hands[seat] for seat in plan.seats[here + 1 :] + plan.seats[:here]]
    offers = [
        (rival, dice)
        for rival in rivals
        if not rival.flying and rival.number != hand.number
        if (dice := [die for die in rival.loose if rival.faces[die] == hand.number])
    ]
    if not offers:
        return None
    rival, dice = max(offers, key=lambda offer: len(offer[1]))
    return rival, dice[: len(hand.loose)]


def _false_call(plan: Plan, hand: Hand, at: int) -> Hand:
    return replace(
        hand,
        false_calls=hand.false_calls + 1,
        locked_until=at + plan.lockout,
        news=News("false call", at),
    )


def _next_number(plan: Plan, hands: Hands, hand: Hand, at: int) -> Hand:
    face = min((face for face in hand.faces if face > hand.number), default=min(hand.faces))
    goal = goal_of(face, plan.dice, plan.faces)
    return keep(plan, hands, replace(hand, goal=goal, changed_at=at))


def _stack(plan: Plan, hands: Hands, hand: Hand, at: int) -> Hand:
    if dice := stackable(plan, hands, hand):
        return replace(hand, kept=(*hand.kept, dice[0]), goal_is_fixed=True, changed_at=at)
    if not hand.kept:
        return hand
    toppled = (*hand.toppled, hand.kept[-1])
    return replace(
        hand, kept=hand.kept[:-1], toppled=toppled, changed_at=at, news=News("toppled", at)
    )


def _steal(
    plan: Plan, hands: Hands, thief: Hand, victim: Hand, dice: list[int], at: int
) -> list[Hand]:
    mine, theirs = list(thief.faces), list(victim.faces)
    for given, taken in zip(thief.loose, dice, strict=False):
        mine[given], theirs[taken] = theirs[taken], mine[given]
    swaps = (
        (thief, mine, News("stole", at, victim.seat, len(dice))),
        (victim, theirs, News("robbed", at, thief.seat, len(dice))),
    )
    return [
        keep(plan, hands, replace(hand, faces=tuple(faces), changed_at=at, news=news))
        for hand, faces, news in swaps
    ]
