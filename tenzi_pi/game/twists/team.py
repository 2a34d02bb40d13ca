from collections.abc import Mapping

from tenzi_pi.game.plan import Layout, Plan
from tenzi_pi.game.twist import Claim, Scene, Twist
from tenzi_pi.message import Wording, phrase


class Team(Twist):
    name, title, order = "team", "Team", 6
    lesson = ("One number per team.", "When all its dice match,", "anyone hits TENZI!")
    advice = "ROLL for your team"
    claims = (Claim.TEAMS,)

    def lay_out(self, layout: Layout) -> None:
        teams = layout.rules.teams or (layout.seats[::2], layout.seats[1::2])
        present = (tuple(seat for seat in team if seat in layout.seats) for team in teams)
        layout.teams = tuple(team for team in present if team)

    def obstacle(self, layout: Layout) -> str | None:
        if sorted(seat for team in layout.teams for seat in team) != sorted(layout.seats):
            return "teams must name every seat that plays, once"
        if len(layout.teams) < 2 or len({len(team) for team in layout.teams}) > 1:
            return "team needs two or more teams of equal size"
        return None

    def set_up(self, plan: Plan) -> None:
        plan.spell_out(teams=plan.teams)
        plan.shares_aim = True

    def announce(self, plan: Plan, seat: int, names: Mapping[int, str]) -> Wording:
        partners = [names[other] for other in plan.team_of[seat] if other != seat]
        return phrase("with {names}", names=partners) if partners else ""

    def status(self, scene: Scene) -> Wording:
        partners = [seat for seat in scene.plan.team_of[scene.hand.seat] if seat != scene.hand.seat]
        if not partners:
            return ""
        kept = sum(len(scene.hands[seat].kept) for seat in partners)
        count = f"{kept}/{scene.plan.dice * len(partners)}"
        if partners[1:]:
            return phrase("Partners {count}", count=count)
        return phrase("{name} {count}", name=scene.names[partners[0]][:8], count=count)
