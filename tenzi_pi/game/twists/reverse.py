from tenzi_pi.game.goal import Groups
from tenzi_pi.game.plan import Layout, Plan
from tenzi_pi.game.twist import FILL_THE_GOAL, Claim, Twist


class Reverse(Twist):
    name, title, order = "reverse", "Reverse", 8
    lesson = ("All different: get", "one of every face,", "then hit TENZI!")
    advice = FILL_THE_GOAL
    claims = (Claim.GOAL, Claim.DICE)

    def lay_out(self, layout: Layout) -> None:
        layout.dice = layout.sides = layout.rules.sides or 10

    def set_up(self, plan: Plan) -> None:
        plan.goal = Groups((1,) * plan.sides)
