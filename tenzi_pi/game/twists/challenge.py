from tenzi_pi.game.challenge import Challenge, steps_of
from tenzi_pi.game.goal import Picture, Slots, Total
from tenzi_pi.game.plan import Layout, Plan
from tenzi_pi.game.rules import Rules
from tenzi_pi.game.twist import FILL_THE_GOAL, Claim, Scene, Twist
from tenzi_pi.message import Wording, message, phrase

_ANY = phrase("Any challenge")  # a phrase, so that the catalogues have it


class Challenged(Twist):
    """This twist plays `rules.challenge`, which is only a name until the deck has dealt it."""

    name, title, is_mode = "challenge", "Challenge", False
    lesson = ("Something else to roll.",)
    advice = FILL_THE_GOAL
    claims = (Claim.GOAL,)

    def is_keyed(self, rules: Rules) -> bool:
        return rules.challenge is not None

    def lay_out(self, layout: Layout) -> None:
        if isinstance(challenge := layout.rules.challenge, Challenge):
            layout.sides = challenge.sides

    def obstacle(self, layout: Layout) -> str | None:
        try:
            if isinstance(challenge := layout.rules.challenge, Challenge):
                steps_of(challenge, layout.dice)
        except ValueError as error:
            return str(error)
        return None

    def set_up(self, plan: Plan) -> None:
        assert isinstance(plan.rules.challenge, Challenge)
        plan.steps = steps_of(plan.rules.challenge, plan.dice)

    def entitle(self, rules: Rules) -> str:
        challenge = rules.challenge
        if isinstance(challenge, Challenge):
            return challenge.name
        return _ANY.english if str(challenge).casefold() == "any" else str(challenge)

    def teach(self, rules: Rules) -> Wording:
        if isinstance(rules.challenge, Challenge):
            return phrase(rules.challenge.lesson)
        return phrase("{game}:\na new one each round.", game=self.entitle(rules))

    def advise(self, scene: Scene) -> Wording:
        if isinstance(aim := scene.hand.aim, Total):
            return message("goal.add_up", n=aim.dice)
        if isinstance(aim, Picture):
            return phrase("ROLL: copy the small dice")
        if isinstance(aim, Slots) and any(faces[1:] for faces, _ in aim.wanted):
            return phrase("ROLL: any of these ↑")
        return phrase(self.advice)
