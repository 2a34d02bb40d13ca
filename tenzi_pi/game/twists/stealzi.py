from collections.abc import Mapping
from typing import ClassVar

from msgspec.structs import replace

from tenzi_pi.game.goal import die_symbol
from tenzi_pi.game.hand import Hand, Hands, News
from tenzi_pi.game.plan import Plan
from tenzi_pi.game.throws import keep
from tenzi_pi.game.twist import Claim, Scene, Twist
from tenzi_pi.message import Wording, phrase
from tenzi_pi.units import MS


class Stealzi(Twist):
    name, title, order = "stealzi", "Stealzi", 5
    lesson = ("When it says STEAL,", "TENZI takes your number", "from a rival's dice.")
    advice = "ROLL the rest"
    claims = (Claim.TAP,)
    needs = dict.fromkeys((Claim.GOAL, Claim.THROWS), "each rival needs a number of their own")
    timing: ClassVar[Mapping[str, int]] = {"steal_window": 600 * MS}

    def set_up(self, plan: Plan) -> None:
        plan.rest = plan.timing["steal_window"]
        plan.circles = (plan.seats,)

    def offer(self, plan: Plan, hands: Hands, hand: Hand, now: int) -> list[int]:
        loot = _loot(plan, hands, hand, now)
        return hand.loose[: len(loot[1])] if loot else []

    def tap(self, plan: Plan, hands: Hands, hand: Hand, at: int) -> list[Hand] | None:
        loot = _loot(plan, hands, hand, at)
        if loot is None:
            return None
        victim, dice = loot
        mine, theirs = list(hand.faces), list(victim.faces)
        for given, taken in zip(hand.loose, dice, strict=False):
            mine[given], theirs[taken] = theirs[taken], mine[given]
        swaps = (
            (hand, mine, News("stole", at, victim.seat, len(dice))),
            (victim, theirs, News("robbed", at, hand.seat, len(dice))),
        )
        return [
            keep(plan, hands, replace(one, faces=tuple(faces), changed_at=at, news=news))
            for one, faces, news in swaps
        ]

    def advise(self, scene: Scene) -> Wording:
        if scene.offered:
            return phrase("TENZI steals!")
        resting = scene.before(scene.hand.lands_at + scene.plan.rest)
        return phrase("Watch to steal...") if resting else phrase(self.advice)

    def alert(self, scene: Scene) -> Wording:
        plan, hands, hand = scene.plan, scene.hands, scene.hand
        if scene.offered:
            return phrase("TENZI: STEAL {n}!", n=len(scene.offered))
        if news := scene.news("robbed"):
            dice = f"{news.dice}{die_symbol(hands[news.rival].number, plan.sides)}"
            return phrase("{name} took {dice}", name=scene.names[news.rival], dice=dice)
        if news := scene.news("stole"):
            dice = f"{news.dice}{die_symbol(hand.number, plan.sides)}"
            return phrase("{dice} from {name}", name=scene.names[news.rival], dice=dice)
        return ""


def _loot(plan: Plan, hands: Hands, hand: Hand, now: int) -> tuple[Hand, list[int]] | None:
    """Return the rival that a tap would rob now and the dice that it would take, or None."""
    if hand.is_first_throw or hand.flying or hand.complete or now < hand.locked_until:
        return None
    here, number = plan.seats.index(hand.seat), hand.number
    victim, most = None, 0
    for seat in plan.seats[here + 1 :] + plan.seats[:here]:
        rival = hands[seat]
        # A rival who goes for another number has kept none of this one.
        if not rival.flying and rival.faces.count(number) > most and rival.number != number:
            victim, most = rival, rival.faces.count(number)
    if victim is None:
        return None
    dice = [die for die, face in enumerate(victim.faces) if face == number]
    return victim, dice[: len(hand.faces) - len(hand.kept)]
