from msgspec.structs import replace

from tenzi_pi.game.hand import TOPPLED, Hand, Hands, News
from tenzi_pi.game.plan import Plan
from tenzi_pi.game.throws import matching, topple, with_kept
from tenzi_pi.game.twist import Claim, Scene, Twist
from tenzi_pi.message import Wording, phrase


class Tower(Twist):
    name, title, order = "tower", "Tower", 4
    lesson = ("TENZI stacks a match.", "A spare tap topples one.", "All stacked? TENZI!")
    advice = "TENZI stacks a die"
    claims = (Claim.TAP,)

    def set_up(self, plan: Plan) -> None:
        plan.stacks = True

    def offer(self, plan: Plan, hands: Hands, hand: Hand, now: int) -> tuple[int, ...]:
        return matching(plan, hands, hand)[len(hand.kept) :]

    def tap(self, plan: Plan, hands: Hands, hand: Hand, at: int) -> list[Hand]:
        if at < hand.locked_until:
            return []
        if dice := self.offer(plan, hands, hand, at):
            hand = replace(hand, aim_is_fixed=True, changed_at=at)
            return [with_kept(hand, (*hand.kept, dice[0]))]
        if len(hand.kept) == hand.gone:
            return [hand]
        return [topple(replace(hand, changed_at=at, news=News(TOPPLED, at)))]

    def advise(self, scene: Scene) -> Wording:
        return phrase(self.advice) if scene.offered else phrase("ROLL the rest")

    def alert(self, scene: Scene) -> Wording:
        return phrase("Toppled!") if scene.news(TOPPLED) else ""
