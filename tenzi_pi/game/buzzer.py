"""Decides what TENZI does: it calls, picks a number, keeps dice, or serves a twist."""

from msgspec.structs import replace

from tenzi_pi.game.goal import Slots
from tenzi_pi.game.hand import FALSE_CALL, FUMBLE, Hand, Hands, News
from tenzi_pi.game.plan import Plan
from tenzi_pi.game.throws import chooses_number, keep, keeps_own, matching, topple
from tenzi_pi.units import NEVER


def buzz(plan: Plan, hands: Hands, hand: Hand, at: int) -> list[Hand]:
    """Apply a press of TENZI, and return the hands that it changes."""
    if hand.flying:
        return [_false_call(plan, hand, at)]
    if hand.complete:
        return [] if at < hand.locked_until else _call(plan, hands, hand, at)
    if plan.tapper and (changed := plan.tapper.tap(plan, hands, hand, at)) is not None:
        return changed
    if picks_by_tap(plan, hand):
        return [_next_number(plan, hands, hand, at)]
    if at < hand.dead_until:
        return [_dead_tap(plan, hand, at)]
    if keeps_own(plan, hand):
        return [] if at < hand.locked_until else _keep_by_hand(plan, hands, hand, at)
    return [_false_call(plan, _held(plan, hand, at), at)]


def switch(plan: Plan, hands: Hands, hand: Hand) -> Hand:
    """Move a hand on to its next number, because TENZI has been held for another half second."""
    at = hand.switches_at
    if hand.complete:
        return replace(hand, switches_at=NEVER)
    switched = _next_number(plan, hands, hand, at)
    fumble_stands = at < hand.dead_until and switched is hand
    if hand.lock_before_hold is not None and not fumble_stands:
        switched = replace(
            switched,
            false_calls=hand.false_calls - 1,
            locked_until=hand.lock_before_hold,
            lock_before_hold=None,
            dead_until=0,
            news=None,
        )
    return replace(switched, switches_at=at + plan.timing["switch_hold"])


def offered(plan: Plan, hands: Hands, hand: Hand, now: int) -> tuple[int, ...]:
    """Return the dice that a tap would win now, if a twist has the tap."""
    if not plan.tapper or hand.flying or hand.complete:
        return ()
    return tuple(plan.tapper.offer(plan, hands, hand, now))


def is_invited(plan: Plan, hands: Hands, hand: Hand, now: int) -> bool:
    """Say whether a tap would win dice now that another seat could take away first."""
    if now < hand.locked_until:
        return False
    if plan.pooled and keeps_own(plan, hand) and not hand.flying:
        return len(matching(plan, hands, hand)) > len(hand.kept)
    return bool(offered(plan, hands, hand, now))


def is_punished(before: Hand, after: Hand) -> bool:
    return after.false_calls > before.false_calls or len(after.toppled) > len(before.toppled)


def team_is_complete(plan: Plan, hands: Hands, hand: Hand) -> bool:
    return all(hands[seat].complete for seat in plan.team_of[hand.seat])


def picks_by_tap(plan: Plan, hand: Hand) -> bool:
    return hand.is_first_throw and not plan.stacks and chooses_number(plan, hand)


def numbers_on_offer(plan: Plan, hand: Hand) -> list[int]:
    """Return the faces on show that would keep as many dice as the head start gave."""
    least = plan.rules.head_start.get(hand.seat, 0) if plan.version > 1 else 0
    return [face for face in sorted(set(hand.faces)) if hand.faces.count(face) >= least]


def _call(plan: Plan, hands: Hands, hand: Hand, at: int) -> list[Hand]:
    if not team_is_complete(plan, hands, hand):
        return []
    return [replace(hands[seat], called_at=at) for seat in plan.team_of[hand.seat]]


def _keep_by_hand(plan: Plan, hands: Hands, hand: Hand, at: int) -> list[Hand]:
    after = keep(plan, hands, replace(hand, changed_at=at))
    if len(after.kept) > len(hand.kept):
        return _call(plan, hands | {hand.seat: after}, after, at) or [after]
    hand = _false_call(plan, _held(plan, hand, at), at)
    hand = replace(hand, dead_until=hand.locked_until, news=News(FUMBLE, at), changed_at=at)
    return [topple(hand) if len(hand.kept) - hand.gone > 1 else hand]


def _dead_tap(plan: Plan, hand: Hand, at: int) -> Hand:
    """Lengthen a fumble's lock for a tap during it. The first such tap of a round is forgiven."""
    if hand.dead_taps:
        hand = replace(hand, dead_until=at + plan.lockout, locked_until=at + plan.lockout)
    return replace(hand, dead_taps=hand.dead_taps + 1)


def _held(plan: Plan, hand: Hand, at: int) -> Hand:
    """Note that a press may become a hold, if the player can switch their number by holding."""
    if not chooses_number(plan, hand):
        return hand
    switches_at = at + plan.timing["switch_hold"]
    return replace(hand, switches_at=switches_at, lock_before_hold=hand.locked_until)


def _false_call(plan: Plan, hand: Hand, at: int) -> Hand:
    return replace(
        hand,
        false_calls=hand.false_calls + 1,
        locked_until=at + plan.lockout,
        news=News(FALSE_CALL, at),
    )


def _next_number(plan: Plan, hands: Hands, hand: Hand, at: int) -> Hand:
    faces = numbers_on_offer(plan, hand) or [hand.number]
    face = next((face for face in faces if face > hand.number), faces[0])
    if face == hand.number and keeps_own(plan, hand):
        return hand
    return keep(plan, hands, replace(hand, aim=Slots.of({face: plan.dice}), changed_at=at))
