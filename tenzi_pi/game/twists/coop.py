from collections.abc import Mapping
from math import log

from tenzi_pi.game.dice import shuffled
from tenzi_pi.game.goal import Slots, die_symbol
from tenzi_pi.game.plan import Layout, Plan
from tenzi_pi.game.twist import FILL_THE_GOAL, Claim, Scene, Twist
from tenzi_pi.message import Wording, phrase
from tenzi_pi.units import SECOND, from_seconds

_ORDINARY_PAUSE_S = 0.24
_SHARP_IS_SLOWER = 1.4


class Coop(Twist):
    name, title, order = "coop", "Co-op", 9  # after Tower and Timed, which lengthen its limit
    lesson = ("All fill one pattern", "before time runs out,", "then anyone hits TENZI!")
    advice = FILL_THE_GOAL
    claims = (Claim.GOAL, Claim.TEAMS)

    def lay_out(self, layout: Layout) -> None:
        layout.teams = (layout.seats,)

    def obstacle(self, layout: Layout) -> str | None:
        pattern, dice = layout.rules.coop_pattern, layout.dice * len(layout.seats)
        if pattern is not None and len(pattern) != layout.sides:
            return f"coop_pattern needs a count for each of the {layout.sides} faces"
        if pattern is not None and sum(pattern) != dice:
            return f"coop_pattern adds up to {sum(pattern)}, but the table has {dice} dice"
        return None

    def set_up(self, plan: Plan) -> None:
        pattern = plan.rules.coop_pattern or _drawn_pattern(plan)
        seconds = plan.rules.time_limit_s or _fair_limit(plan)
        plan.spell_out(coop_pattern=pattern, time_limit_s=seconds)
        plan.goal = Slots.of(dict(enumerate(pattern, 1)))
        plan.pooled, plan.time_limit = True, from_seconds(seconds)

    def announce(self, plan: Plan, seat: int, names: Mapping[int, str]) -> Wording:
        wanted = enumerate(plan.rules.coop_pattern or (), 1)
        pattern = " ".join(f"{die_symbol(face, plan.sides)}{n}" for face, n in wanted if n)
        limit = f"{plan.rules.time_limit_s:g} s"
        return phrase("{dice} in {time}", dice=pattern, time=limit)

    def clock(self, scene: Scene) -> str:
        return f"{max(0, -scene.ticks(scene.plan.time_limit, SECOND))}s"


def _drawn_pattern(plan: Plan) -> tuple[int, ...]:
    """Draw three faces in the shares 5, 3 and 2, so that all drawn patterns are equally hard."""
    counts = [0] * plan.sides
    faces = shuffled(plan.seed, "coop", range(plan.sides))
    for index, share in enumerate((5, 3, 2)):
        counts[faces[index % plan.sides]] += share * plan.dice * len(plan.seats) // 10
    return tuple(counts)


def _fair_limit(plan: Plan) -> int:
    """Return the seconds in which ordinary bots fill a drawn pattern in two rounds of three."""
    rolls = 12.8 + 4.9 * log(plan.dice * len(plan.seats) / 10)
    seconds = rolls * plan.sides / 6 * (plan.rules.settle_ms / 1000 + _ORDINARY_PAUSE_S)
    if "sharp" in plan.levels.values():
        seconds *= _SHARP_IS_SLOWER
    if plan.stacks:
        seconds += _ORDINARY_PAUSE_S * plan.dice
    return round(min(600, seconds))
