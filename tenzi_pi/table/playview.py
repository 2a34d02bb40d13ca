"""A hand in play, as its seat sees it."""

from collections.abc import Mapping

from tenzi_pi.game.buzzer import picks_by_tap, stackable, stealable, team_is_complete
from tenzi_pi.game.hand import Hand, Hands
from tenzi_pi.game.pattern import fill
from tenzi_pi.game.plan import Plan
from tenzi_pi.game.result import tier
from tenzi_pi.game.throws import chooses_number, open_slots, rests_until
from tenzi_pi.table.view import SETTLING, Look, Play, Sight, die_symbol
from tenzi_pi.units import MS, NEVER, SECOND

SPIN_FRAME = 80 * MS
# A tumble ends on blank dice, so that a landing has only pips to send. The wire needs this long
# to draw them, and longer for the first throw, when every seat wants it at once.
SETTLE_FRAME = 140 * MS
FIRST_SETTLE_FRAME = 240 * MS
NEWS_TIME = 900 * MS
FALL_FRAME = 150 * MS
PROMPT_AFTER = 3 * SECOND
LOCK_BLINK = 125 * MS


def sight(plan: Plan, hands: Hands, hand: Hand, now: int) -> Sight:
    locked = now < hand.locked_until
    if hand.flying:
        faces = [0] * len(hand.faces)
        for die in hand.kept:
            faces[die] = hand.faces[die]
        return Sight(faces=tuple(faces), kept=hand.kept, tumbling=True, locked=locked)
    if hand.complete:
        waiting = not team_is_complete(plan, hands, hand)
        return Sight(faces=hand.faces, kept=hand.kept, locked=locked, waiting=waiting)
    loot = None if locked else stealable(plan, hands, hand)
    return Sight(
        faces=hand.faces,
        kept=hand.kept,
        stackable=stackable(plan, hands, hand),
        can_steal=len(loot[1]) if loot else 0,
        picking=picks_by_tap(plan, hand),
        resting=now < rests_until(plan, hand),
        locked=locked,
    )


class _Timer:
    """Answers questions about the time, and remembers when an answer first changes."""

    def __init__(self, now: int) -> None:
        self.now = now
        self.until = NEVER

    def before(self, at: int) -> bool:
        if self.now < at:
            self.until = min(self.until, at)
        return self.now < at

    def ticks(self, since: int, period: int) -> int:
        count = (self.now - since) // period
        self.before(since + (count + 1) * period)
        return count


def look(plan: Plan, hands: Hands, seat: int, names: Mapping[int, str], now: int) -> Look:
    """Times are after Go."""
    hand, timer = hands[seat], _Timer(now)
    seen = sight(plan, hands, hand, now)
    spin = falling = 0
    if hand.flying:
        settling = FIRST_SETTLE_FRAME if hand.rolls == 1 else SETTLE_FRAME
        spinning = timer.before(hand.lands_at - min(settling, plan.settle // 2))
        spin = 1 + timer.ticks(hand.lands_at - plan.settle, SPIN_FRAME) if spinning else SETTLING
    else:
        timer.before(rests_until(plan, hand))
    if hand.news and hand.news.kind == "toppled" and timer.before(hand.news.at + 3 * FALL_FRAME):
        falling = 1 + timer.ticks(hand.news.at, FALL_FRAME)
    counted = list(hands.values()) if plan.pooled else [hand]
    view = Play(
        sight=seen,
        name=names[seat],
        progress=f"{sum(len(one.kept) for one in counted)}/{plan.dice * len(counted)}",
        hint=_status(plan, hands, hand, names, now) or _hint(plan, hand, seen),
        tag=_tag(plan, hand, timer),
        alert=_alert(plan, hands, hand, seen, names, timer),
        numerals=plan.faces > 6,
        rolls=hand.rolls,
        false_calls=hand.false_calls,
        spin=spin,
        tower=plan.stacks,
        toppled=hand.toppled,
        falling=falling,
    )
    led = not timer.before(hand.locked_until) or timer.ticks(hand.locked_until, LOCK_BLINK) % 2 == 1
    return Look(view, led, timer.until)


def _alert(
    plan: Plan, hands: Hands, hand: Hand, seen: Sight, names: Mapping[int, str], timer: _Timer
) -> str:
    news = hand.news if hand.news and timer.before(hand.news.at + NEWS_TIME) else None
    if timer.before(hand.locked_until) or (news and news.kind == "false call"):
        return "FALSE CALL"
    if seen.can_steal:
        return f"STEAL {seen.can_steal}!"
    if news and news.kind == "toppled":
        return "Toppled!"
    if news:
        dice = f"{news.dice}{die_symbol(hands[news.rival].number, plan.faces)}"
        if news.kind == "robbed":
            return f"{names[news.rival]} took {dice}"
        return f"{news.dice}{die_symbol(hand.number, plan.faces)} from {names[news.rival]}"
    if seen.tumbling or seen.waiting or seen.picking:
        return ""
    team = plan.team_of[hand.seat] if seen.complete else (hand.seat,)
    if timer.before(max(hands[seat].changed_at for seat in team) + PROMPT_AFTER):
        return ""
    return "Hit TENZI!" if seen.complete or seen.stackable else "Tap ROLL"


def _hint(plan: Plan, hand: Hand, seen: Sight) -> str:
    if plan.stacks:
        return "TENZI stacks a die"
    if picks_by_tap(plan, hand):
        return "TENZI picks number"
    if chooses_number(plan, hand):
        return "Hold TENZI: switch"
    if plan.steals:
        return "Watch to steal..." if seen.resting else "ROLL, or steal"
    return "ROLL till all match"


def _status(plan: Plan, hands: Hands, hand: Hand, names: Mapping[int, str], now: int) -> str:
    """What this mix needs a player to keep an eye on."""
    partners = [hands[seat] for seat in plan.team_of[hand.seat] if seat != hand.seat]
    if partners and not plan.pooled:
        who = names[partners[0].seat][:8] if len(partners) == 1 else "Partners"
        return f"{who} {sum(len(one.kept) for one in partners)}/{plan.dice * len(partners)}"
    if (plan.pooled or len(plan.groups) > 1) and any(hand.goal):
        slots = open_slots(plan, hands, hand)
        fill(slots, hand.faces, hand.kept)
        needs = [
            str(face) if max(hand.goal) == 1 else f"{die_symbol(face, plan.faces)}{count}"
            for face, count in enumerate(slots, 1)
            if count
        ]
        return "need " + " ".join(needs) if needs else "Hit TENZI!"
    return tier(now) if plan.timed else ""


def _tag(plan: Plan, hand: Hand, timer: _Timer) -> str:
    rules, marks = plan.rules, []
    if hand.seat in rules.head_start:
        marks.append(f"+{rules.head_start[hand.seat]}")
    if plan.mirrored:
        marks.append("◀▶")
    if "target" in rules.modes:
        marks.append("◎" + die_symbol(hand.number, plan.faces))
    if plan.time_limit != NEVER:
        marks.append(f"{max(0, -timer.ticks(plan.time_limit, SECOND))}s")
    elif plan.timed:
        marks.append(f"{timer.ticks(0, SECOND)}s")
    return " ".join(marks)
