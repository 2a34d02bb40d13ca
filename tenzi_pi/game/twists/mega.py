from tenzi_pi.game.plan import Layout
from tenzi_pi.game.twist import Claim, Twist


class Mega(Twist):
    name, title, order = "mega", "Mega", 3
    lesson = ("Twenty dice each.", "Match them all,", "then hit TENZI!")
    advice = "ROLL: match all 20"
    claims = (Claim.DICE,)

    def lay_out(self, layout: Layout) -> None:
        layout.dice = 20
