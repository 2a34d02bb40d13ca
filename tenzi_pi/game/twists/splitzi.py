from tenzi_pi.game.goal import Groups
from tenzi_pi.game.plan import Plan
from tenzi_pi.game.twist import FILL_THE_GOAL, Claim, Twist


class Splitzi(Twist):
    name, title, order = "splitzi", "Splitzi", 2
    lesson = ("Half of one number,", "half of another,", "then hit TENZI!")
    advice = FILL_THE_GOAL
    claims = (Claim.GOAL,)

    def set_up(self, plan: Plan) -> None:
        plan.goal = Groups((plan.dice // 2, plan.dice // 2))
