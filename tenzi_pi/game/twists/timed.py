from collections.abc import Mapping
from typing import ClassVar

from tenzi_pi.game.plan import Plan
from tenzi_pi.game.twist import Scene, Twist
from tenzi_pi.message import Wording, phrase
from tenzi_pi.units import MS, NEVER, SECOND

_TIERS = (
    (10 * SECOND - 1, phrase("TENZI Master")),
    (20 * SECOND - 1, phrase("Dice Dragon")),
    (30 * SECOND - 1, phrase("Rockin' Roller")),
    (40 * SECOND, phrase("Tumbler in Training")),
    (NEVER, phrase("Cubie Newbie")),
)


def tier(time_ns: int) -> str:
    return next(name.english for slowest, name in _TIERS if time_ns <= slowest)


class Timed(Twist):
    name, title, order = "timed", "Timed", 7
    lesson = ("Race the clock!", "Finish under 10 seconds", "to be a TENZI Master.")
    advice = "ROLL: beat the clock"
    timing: ClassVar[Mapping[str, int]] = {"timed_settle": 800 * MS}

    def set_up(self, plan: Plan) -> None:
        plan.spell_out(settle_ms=plan.timing["timed_settle"] // MS)

    def status(self, scene: Scene) -> Wording:
        # The best tier's whole name would read as advice to press TENZI.
        return phrase("Master") if scene.now <= _TIERS[0][0] else phrase(tier(scene.now))

    def clock(self, scene: Scene) -> str:
        counting_down = scene.plan.time_limit != NEVER
        return "" if counting_down else f"{scene.ticks(0, SECOND)}s"

    def honours(self, time_ns: int | None) -> dict[str, str | None]:
        return {"tier": None if time_ns is None else tier(time_ns)}
