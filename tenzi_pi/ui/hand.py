"""A hand in play, as its seat sees it, and what to tell its player.

At Sharp, nothing here may depend on whether a loose die matches.
"""

from typing import NamedTuple

from msgspec.structs import replace

from tenzi_pi.game.buzzer import numbers_on_offer, picks_by_tap
from tenzi_pi.game.goal import NO_AIM, Groups, Need, Picture, die_symbol
from tenzi_pi.game.hand import FALSE_CALL, FUMBLE, TOPPLED
from tenzi_pi.game.throws import chooses_number, keeps_own, land, own_share, roll
from tenzi_pi.game.twist import Claim, Scene
from tenzi_pi.table.sight import Sight, sight
from tenzi_pi.ui.view import SETTLING, Look, Play, TimedView
from tenzi_pi.ui.words import say
from tenzi_pi.units import MS, SECOND

SPIN_FRAME = 80 * MS
# A tumble ends on blank dice, so that a landing has only pips to send. The wire needs this long
# to draw them, and longer for the first throw, when every seat wants it at once.
SETTLE_FRAME = 140 * MS
FIRST_SETTLE_FRAME = 240 * MS
FALL_FRAME = 150 * MS
BANNER_AFTER = 120 * MS  # a finished hand says so at once, and in large once every die is shown
PROMPT_AFTER = 3 * SECOND
LOCK_BLINK = 125 * MS
FORESIGHT = SECOND


class RoundNews(NamedTuple):
    """The words that the table puts in every hand's header."""

    notice: str = ""
    until: int = 0  # after Go
    title: str = ""  # in place of the name, once somebody has won
    prize: str = ""  # the place that is left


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
    advice, needs = _advice(scene, seen), _needs(scene, seen)
    clock = next(filter(None, [twist.clock(scene) for twist in scene.twists]), "")
    return Play(
        sight=seen,
        name=told.title or scene.names[hand.seat],
        progress=_progress(scene),
        advice=advice,
        hint=_spelled(needs, plan.sides) or _status(scene, seen) or advice,
        needs=needs,
        picture=hand.aim.wanted if isinstance(hand.aim, Picture) and not seen.complete else (),
        tag=_tag(scene),
        corner=clock or (told.prize and f"{told.prize}?"),
        alert=_alert(scene, seen, notice),
        numerals=plan.sides > 6,
        rolls=hand.rolls,
        false_calls=hand.false_calls,
        spin=spin,
        tower=plan.stacks,
        staged=len(plan.steps) > 1,
        falling=falling,
    )


def _progress(scene: Scene) -> str:
    plan, hand = scene.plan, scene.hand
    if (stages := len(plan.steps)) > 1:
        met = stages - hand.stages_left - 1 + (hand.stage_is_met or hand.complete)
        return f"{met}/{stages}"
    if plan.pooled:
        hands = scene.hands.values()
        return f"{sum(len(one.kept) for one in hands)}/{plan.dice * len(hands)}"
    return f"{len(hand.kept)}/{plan.dice if hand.complete else plan.sizes[0]}"


def _alert(scene: Scene, seen: Sight, notice: str) -> str:
    hand = scene.hand
    if scene.before(hand.dead_until) or scene.news(FUMBLE):
        return say("hand.fumble")
    if scene.before(hand.locked_until) or scene.news(FALSE_CALL):
        return say("hand.false_call")
    for twist in scene.twists:
        if alert := twist.alert(scene):
            return alert
    if seen.complete and not seen.waiting:
        team = scene.plan.team_of[hand.seat]
        completed_at = max(scene.hands[seat].changed_at for seat in team)
        return "" if scene.before(completed_at + BANNER_AFTER) else say("hand.call")
    if notice or seen.tumbling or seen.waiting or seen.picking:
        return notice
    if hand.stage_is_met:
        return "" if scene.before(hand.changed_at + BANNER_AFTER) else say("hand.stage_met")
    if scene.before(hand.changed_at + PROMPT_AFTER):
        return ""
    if seen.own_aim:
        return say("hand.spot_prompt")
    return say("hand.call") if seen.offered else say("hand.roll")


def _advice(scene: Scene, seen: Sight) -> str:
    plan, hand = scene.plan, scene.hand
    if seen.waiting:
        return say("hand.wait_for_team")
    if seen.complete:
        return say("hand.wait_to_call") if seen.locked else say("hand.call")
    if scene.now < hand.dead_until:
        return say("hand.wait_to_roll")
    if hand.stage_is_met:
        return say("hand.next_stage")
    if keeps_own(plan, hand):
        return say("hand.spot")
    has_choice = chooses_number(plan, hand) and (hand.flying or numbers_on_offer(plan, hand)[1:])
    if has_choice and not plan.stacks and not seen.offered:
        return say("hand.pick") if picks_by_tap(plan, hand) else say("hand.switch")
    # A twist that has the tap or the goal knows best what a player should do next.
    setters = (one for has in (Claim.TAP, Claim.GOAL) for one in scene.twists if has in one.claims)
    return next(setters, scene.twists[0]).advise(scene)


def _needs(scene: Scene, seen: Sight) -> tuple[Need, ...]:
    """What is still wanted, unless the kept dice show that by themselves."""
    plan, hand = scene.plan, scene.hand
    goal = plan.steps[-1 - hand.stages_left].goal
    if seen.complete or plan.one_number or isinstance(goal, Picture):
        return ()
    if hand.aim != NO_AIM:
        return own_share(plan, scene.hands, hand).needs(hand.faces, hand.kept[hand.gone :])
    # The faces are still to be chosen, so only the sizes of groups can be shown.
    shape = goal.aim((), NO_AIM, plan.sides).needs((), ()) if isinstance(goal, Groups) else ()
    return tuple(replace(need, faces=(0,)) for need in shape)


def _spelled(needs: tuple[Need, ...], sides: int) -> str:
    open_ = [need for need in needs if need.left and need.faces != (0,)]
    if all(need.of == 1 and need.faces for need in needs):
        parts = ["/".join(map(str, need.faces)) for need in open_]
    else:
        parts = [
            need.words or "".join(die_symbol(face, sides) for face in need.faces) + str(need.left)
            for need in open_
        ]
    return say("hand.need", dice=" ".join(parts)) if parts else ""


def _status(scene: Scene, seen: Sight) -> str:
    """What this mix needs a player to keep an eye on, which on a panel displaces the advice."""
    if seen.complete or seen.picking:
        return ""
    return next(filter(None, [twist.status(scene) for twist in scene.twists]), "")


def _tag(scene: Scene) -> str:
    marks = [twist.tag for twist in scene.twists]
    if head_start := scene.plan.rules.head_start.get(scene.hand.seat):
        marks.insert(0, f"+{head_start}")
    return " ".join(filter(None, marks))
