"""A past round, played again from its file, for the photo finish and for watching."""

from collections.abc import Callable
from itertools import pairwise

from tenzi_pi.game.hand import Hand, Hands
from tenzi_pi.game.luck import luck
from tenzi_pi.game.plan import Plan
from tenzi_pi.game.result import Result
from tenzi_pi.game.round import Round
from tenzi_pi.storage.roundfile import Script
from tenzi_pi.storage.rounds import PastRound
from tenzi_pi.table.outcome import verdict
from tenzi_pi.ui.goal import progress
from tenzi_pi.ui.remarks import pauses, shares_dice
from tenzi_pi.ui.snapshot import Dice
from tenzi_pi.ui.words import decimal, game_title, say, shown_name, worded
from tenzi_pi.units import SECOND, span
from tenzi_pi.web.scoreboard.state import Json, counter, dice, digits_to_tell, level, placing


def replay(past: PastRound, script: Script, colour: Callable[[int], str]) -> Json:
    """A stored round's moves, for the scoreboard. Times are nanoseconds after Go."""
    from tenzi_pi.virtual.simulation import disagreement, replay_round

    round_ = replay_round(script).round
    stories, levels = _stories(round_), round_.plan.levels
    digits = digits_to_tell(round_.times.values())
    beaten = {press.seat: press.at for press in reversed(round_.near_misses())}
    paused = pauses(round_)
    return {
        "round": past.number,
        "title": game_title(past.title),
        "numerals": round_.plan.sides > 6,
        "verdict": worded(verdict(round_)),
        "disagreement": disagreement(Result(modes=[], seats=past.seats), round_.result),
        "length": _length(round_),
        "finish": _finish(round_),
        "lanes": [
            {"seat": seat, "name": shown_name(name), "colour": colour(seat)}
            | level(levels[seat])
            | placing(round_.places.get(seat), round_.times.get(seat), digits)
            | stories[seat]
            | {"luck": _luck(round_, seat) if seat in paused else None}
            | {"pause": _pause(paused.get(seat))}
            | {"call": round_.times.get(seat), "beaten": beaten.get(seat)}
            for seat, name in round_.names.items()
        ],
    }


def _length(round_: Round) -> int:
    """How long a round ran: to the last thing that happened, or to the time limit that ended it."""
    timeline = round_.timeline
    if timeline.ends_at == round_.plan.time_limit:
        return timeline.ends_at
    return max(strand.moments[-1].at for strand in timeline.strands)


def _finish(round_: Round) -> Json | None:
    """The stretch of time that decided the round: a dead heat's spread, or the margin."""
    won = [time for seat, time in round_.times.items() if round_.places[seat] == 1]
    if not won:
        return None
    gap = max(won) - min(won) if round_.is_dead_heat(1) else round_.margin
    return {"at": min(won), "gap": gap, "label": "" if gap is None else decimal(span(gap))}


def _luck(round_: Round, seat: int) -> Json | None:
    """Say how many throws a seat's dice saved or cost, in words and as a figure for a crowd."""
    if shares_dice(round_):
        return {"words": say("luck.same"), "figure": ""}
    if (saved := luck(round_, seat)) is None:
        return None
    n = round(saved)
    id_ = "luck.saved" if n > 0 else "luck.cost" if n else "luck.average"
    return {"words": say(id_, n=abs(n)), "figure": f"{n:+}".replace("-", "−") if n else "±0"}


def _pause(pause: int | None) -> Json | None:
    if pause is None:
        return None
    time = f"{pause / SECOND:.2f}\N{NO-BREAK SPACE}s"
    return {"words": say("luck.pause", time=time), "figure": decimal(time)}


def _stories(round_: Round) -> dict[int, Json]:
    """Each seat's moves."""
    plan = round_.plan
    stories: dict[int, Json] = {}
    for strand in round_.timeline.strands:
        first = strand.moments[0].hands
        for seat in first:
            steps = [_step(0, plan, first, seat)]
            stories[seat] = {"steps": steps, "throws": [0], "false_calls": [], "landing": None}
        for before, after in pairwise(strand.moments):
            is_recounted = plan.pooled and after.hands is not before.hands  # all share one counter
            for seat, hand in after.hands.items():
                if hand is not before.hands[seat] or is_recounted:
                    stories[seat]["steps"].append(_step(after.at, plan, after.hands, seat))
                    _note(stories[seat], after.at, before.hands[seat], hand)
    return stories


def _step(at: int, plan: Plan, hands: Hands, seat: int) -> Json:
    return {"at": at} | dice(Dice.of(hands[seat])) | counter(progress(plan, hands, hands[seat]))


def _note(story: Json, at: int, old: Hand, new: Hand) -> None:
    if new.rolls > old.rolls:
        story["throws"].append(at)
    if new.false_calls != old.false_calls:  # holding TENZI to switch takes one back
        story["false_calls"] = [*story["false_calls"], at][: new.false_calls]
    if old.flying and not new.flying:
        story["landing"] = at
