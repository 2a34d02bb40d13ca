from tenzi_pi.game.goal import Groups
from tenzi_pi.game.plan import Layout, Plan
from tenzi_pi.game.rules import Rules
from tenzi_pi.game.twist import FILL_THE_GOAL, Claim, Twist
from tenzi_pi.message import Wording, phrase


class House(Twist):
    name, title, is_mode = "pattern", "House", False
    lesson = ("Make sets of", "{sizes},", "then hit TENZI!")
    advice = FILL_THE_GOAL
    claims = (Claim.GOAL,)

    def is_keyed(self, rules: Rules) -> bool:
        return len(rules.pattern or ()) > 1

    def bad_key(self, layout: Layout) -> str | None:
        pattern = layout.rules.pattern
        if pattern is not None and sum(pattern) != layout.dice:
            return f"pattern {list(pattern)} must add up to the {layout.dice} dice of a hand"
        if pattern is not None and len(pattern) > layout.sides:
            return f"pattern has {len(pattern)} groups, but a die has {layout.sides} faces"
        return None

    def set_up(self, plan: Plan) -> None:
        plan.goal = Groups(_sizes(plan.rules))

    def teach(self, rules: Rules) -> Wording:
        return phrase("\n".join(self.lesson), sizes="+".join(map(str, _sizes(rules))))


def _sizes(rules: Rules) -> tuple[int, ...]:
    return tuple(sorted(rules.pattern or (), reverse=True))
