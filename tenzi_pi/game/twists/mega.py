from tenzi_pi.game.plan import Layout
from tenzi_pi.game.rules import Rules
from tenzi_pi.game.twist import Claim, Twist
from tenzi_pi.message import Wording, phrase


class Mega(Twist):
    name, title, order = "mega", "Mega", 3
    lesson = ("Twenty dice each.", "Match them all,", "then hit TENZI!")
    advice = "ROLL: match all 20"
    claims = (Claim.DICE,)

    def lay_out(self, layout: Layout) -> None:
        layout.dice = 20

    def teach(self, rules: Rules) -> Wording:
        if rules.challenge:
            return phrase("Twenty dice each, so\na challenge asks for\ntwice as much.")
        return super().teach(rules)
