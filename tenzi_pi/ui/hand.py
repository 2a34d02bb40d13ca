"""A hand in play, as its seat sees it.

At Sharp, nothing here may depend on whether a loose die matches.
"""

from typing import NamedTuple

from tenzi_pi.game.hand import FALSE_CALL, FUMBLE, MISSED, TOPPLED
from tenzi_pi.game.throws import land, roll
from tenzi_pi.game.twist import Scene
from tenzi_pi.table.sight import Sight, sight
from tenzi_pi.ui.advice import advice
from tenzi_pi.ui.goal import progress, shown_goal
from tenzi_pi.ui.view import SETTLING, Look, Play, TimedView
from tenzi_pi.ui.words import say, shown_name, worded
from tenzi_pi.units import MS, SECOND

SPIN_FRAME = 80 * MS
# A tumble ends on blank dice, so that a landing has only pips to send. The wire needs this long
# to draw them, and longer for the first throw, when every seat wants it at once.
SETTLE_FRAME = 140 * MS
FIRST_SETTLE_FRAME = 240 * MS
FALL_FRAME = 150 * MS
BANNER_AFTER = 120 * MS  # a finished hand says so at once, and in large once every die is shown
PROMPT_AFTER = 3 * SECOND
MISSED_TIME = 400 * MS
LOCK_BLINK = 125 * MS
FORESIGHT = SECOND


class RoundNews(NamedTuple):
    """The words that the table puts in every hand's header."""

    notice: str = ""
    until: int = 0  # after Go
    title: str = ""  # in place of the name, once somebody has won
    prize: str = ""  # the place that is left, as a question


def look(scene: Scene, told: RoundNews) -> Look:
    plan, hand = scene.plan, scene.hand
    spin = falling = 0
    if hand.flying:
        settling = FIRST_SETTLE_FRAME if hand.rolls == 1 else SETTLE_FRAME
        spinning = scene.before(hand.lands_at - min(settling, plan.settle // 2))
        spin = 1 + scene.ticks(hand.lands_at - plan.settle, SPIN_FRAME) if spinning else SETTLING
    if (news := scene.news(TOPPLED)) and scene.before(news.at + 3 * FALL_FRAME):
        falling = 1 + scene.ticks(news.at, FALL_FRAME)
    view = _view(scene, told, spin, falling)
    led = not scene.before(hand.locked_until) or scene.ticks(hand.locked_until, LOCK_BLINK) % 2 == 1
    return Look(view, led, scene.until)


def foresee(scene: Scene, told: RoundNews) -> list[TimedView]:
    """The views from now until a little after the landing, with no animation."""
    frames: list[TimedView] = []
    plan, hands, hand, at = scene.plan, scene.hands, scene.hand, scene.now
    horizon = max(at, hand.lands_at) + FORESIGHT
    while at < horizon:
        if hand.flying and at >= hand.lands_at:
            hand = land(plan, hands, hand)
            hands = hands | {hand.seat: hand}
        scene = Scene(plan, hands, hand.seat, scene.names, at)
        frames.append(TimedView(at, _view(scene, told), roll(plan, hand, at).rolls > hand.rolls))
        scene.before(hand.lands_at)
        at = scene.until
    return frames


def _view(scene: Scene, told: RoundNews, spin: int = 0, falling: int = 0) -> Play:
    plan, hand = scene.plan, scene.hand
    seen = sight(plan, scene.hands, hand, scene.now, scene.offered)
    notice = told.notice if scene.before(told.until) else ""
    if not hand.flying:
        scene.before(hand.lands_at + plan.rest)
    line, prompt = advice(scene, seen)
    clock = next(filter(None, [twist.clock(scene) for twist in scene.twists]), "")
    return Play(
        sight=seen,
        name=told.title or _status(scene, seen) or shown_name(scene.names[hand.seat]),
        progress=progress(plan, scene.hands, hand),
        advice=line,
        goal=shown_goal(plan, scene.hands, hand),
        tag=_tag(scene),
        corner=clock or told.prize,
        alert=_alert(scene, seen, notice, prompt),
        numerals=plan.sides > 6,
        rolls=hand.rolls,
        false_calls=hand.false_calls,
        spin=spin,
        tower=plan.stacks,
        staged=len(plan.steps) > 1,
        falling=falling,
    )


def _alert(scene: Scene, seen: Sight, notice: str, prompt: str) -> str:
    hand = scene.hand
    if scene.before(hand.dead_until) or scene.news(FUMBLE):
        return say("hand.fumble")
    if scene.before(hand.locked_until) or scene.news(FALSE_CALL):
        return say("hand.false_call")
    for twist in scene.twists:
        if alert := twist.alert(scene):
            return worded(alert)
    if seen.complete and not seen.waiting:
        team = scene.plan.team_of[hand.seat]
        completed_at = max(scene.hands[seat].changed_at for seat in team)
        return "" if scene.before(completed_at + BANNER_AFTER) else say("hand.call")
    if (news := scene.news(MISSED)) and scene.before(news.at + MISSED_TIME):
        return say("hand.missed")
    if notice or seen.tumbling or seen.waiting or seen.could_pick_better:
        return notice
    if hand.stage_is_met:
        return "" if scene.before(hand.changed_at + BANNER_AFTER) else say("hand.stage_met")
    return "" if scene.before(hand.changed_at + PROMPT_AFTER) else prompt


def _status(scene: Scene, seen: Sight) -> str:
    """What this mix needs a player to keep an eye on, which takes the place of their name."""
    said = () if seen.complete else (twist.status(scene) for twist in scene.twists)
    return worded(next(filter(None, said), ""))


def _tag(scene: Scene) -> str:
    marks = [twist.tag for twist in scene.twists]
    if head_start := scene.plan.rules.head_start.get(scene.hand.seat):
        marks.insert(0, f"+{head_start}")
    return " ".join(filter(None, marks))
