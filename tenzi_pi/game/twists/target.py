from collections.abc import Mapping
from typing import Any

from tenzi_pi.game.dice import draw
from tenzi_pi.game.goal import Slots
from tenzi_pi.game.plan import Layout, Plan
from tenzi_pi.game.twist import FILL_THE_GOAL, Claim, Twist, twists_of
from tenzi_pi.message import Wording, phrase


class Target(Twist):
    name, title, order = "target", "Target", 1
    lesson = ("One number for all.", "Roll every die to it,", "then hit TENZI!")
    advice = FILL_THE_GOAL
    claims = (Claim.GOAL,)

    def bad_key(self, layout: Layout) -> str | None:
        number = layout.rules.target_number or 0
        if number <= layout.sides or layout.rules.challenge:
            return None
        if any({Claim.GOAL, Claim.DICE} <= set(twist.claims) for twist in twists_of(layout.rules)):
            return None  # that twist brings other dice
        return f"target_number {number} must be a face, from 1 to {layout.sides}"

    def options(self, layout: Layout) -> dict[str, list[tuple[str, Any]]]:
        faces = [(str(face), face) for face in range(1, layout.sides + 1)]
        return {"target_number": [("Any", None), *faces]}

    def set_up(self, plan: Plan) -> None:
        number = plan.rules.target_number or 1 + draw(plan.seed, "target", 0, plan.sides)
        plan.spell_out(target_number=number)
        plan.goal = Slots.of({number: plan.dice})

    def announce(self, plan: Plan, seat: int, names: Mapping[int, str]) -> Wording:
        return phrase("go for {number}s", number=plan.rules.target_number)
