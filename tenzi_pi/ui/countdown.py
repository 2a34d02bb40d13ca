"""What the seats and the room see before Go."""

from msgspec.structs import replace

from tenzi_pi.game.challenge import Challenge, steps_of
from tenzi_pi.game.twist import Claim, Twist, twists_of
from tenzi_pi.table.countdown import LESSON_TIME, Countdown
from tenzi_pi.ui.advice import only_rolls
from tenzi_pi.ui.display import PhaseDisplay
from tenzi_pi.ui.goal import finished_example
from tenzi_pi.ui.lessons import game_name, level_lesson, twist_lesson
from tenzi_pi.ui.records import to_beat
from tenzi_pi.ui.snapshot import Snapshot, waiting_lanes
from tenzi_pi.ui.view import Card, Look, TimedView
from tenzi_pi.ui.words import game_title, say, worded
from tenzi_pi.units import NEVER, SECOND


class CountdownDisplay(PhaseDisplay[Countdown]):
    """Each lesson in turn, and then the count."""

    def look(self, seat: int, now: int) -> Look:
        phase, match = self.phase, self.party.match
        joined, may_join = seat in phase.people, phase.may_join(seat)
        roll = say("button.join") if may_join else ""
        if phase.lessons:
            title, lines = self._lesson()
            card = Card(title=title, lines=lines, roll=say("button.read_on") if joined else roll)
            card, until = self._with_example(card, now)
            return Look(card, joined, until)
        best = to_beat(self.state.best_time(phase.plan, seat))
        line = say("countdown.last_chance" if may_join else "countdown.too_late")
        card = Card(
            title=self.name(seat),
            badge=f"{match.played + 1}/{match.length}" if self.party.plays_match else "",
            big=str(phase.count),
            lines=(self._announcement(seat, best) if joined else line,),
            roll=say("button.at_go") if joined and only_rolls(phase.plan, seat) else roll,
        )
        return Look(card, joined)

    def foresee(self, seat: int, now: int) -> list[TimedView]:
        phase, card = self.phase, self.look(seat, now).view
        if phase.lessons or seat not in phase.players or not isinstance(card, Card):
            return [TimedView(0, card)]
        go = phase.deadline + (phase.count - 1) * SECOND
        counts = (
            TimedView(go - count * SECOND, replace(card, big=str(count)), cue="TICK")
            for count in range(phase.count, 0, -1)
        )
        gone = replace(card, big=say("countdown.go"), lines=(), roll="")
        return [*counts, TimedView(go, gone, cue="GO")]

    def snapshot(self) -> Snapshot:
        phase = self.phase
        if phase.lessons:
            headline, lines = self._lesson()
        else:
            said = {self._announcement(seat) for seat in phase.people}
            headline, lines = (
                str(phase.count),
                (say("countdown.ready"),) if len(said) > 1 else (*said,),
            )
        return Snapshot(
            phase="countdown",
            title=game_name(phase.rules),
            headline=headline,
            detail=" ".join(lines),
            lanes=waiting_lanes(self.state, phase.players, phase.plan.rules),
        )

    def _lesson(self) -> tuple[str, tuple[str, ...]]:
        lesson, rules = self.phase.lessons[0], self.phase.rules
        if isinstance(lesson, Twist):
            return game_title(lesson.entitle(rules)), twist_lesson(lesson, rules)
        level, names = say(f"level.{lesson.level}"), self.party.names(lesson.learners)
        title = level if names[2:] else say("lesson.for", level=level, names=names)
        return title, level_lesson(lesson.level)

    def _with_example(self, card: Card, now: int) -> tuple[Card, int]:
        """Give a goal's lesson a finished example, and say when it changes. Stages take turns."""
        phase, lesson = self.phase, self.phase.lessons[0]
        if not (isinstance(lesson, Twist) and Claim.GOAL in lesson.claims):
            return card, NEVER
        challenge = phase.rules.challenge  # its words are for ten dice, even in Mega
        steps = steps_of(challenge) if isinstance(challenge, Challenge) else phase.plan.steps
        goals = [step.goal for step in steps]
        different = list(dict.fromkeys(goals))
        each = LESSON_TIME // len(different)
        turn = max(0, now - phase.shown_at) // each
        goal = different[turn % len(different)]
        card = replace(card, example=finished_example(goal, phase.plan.sides))
        if not different[1:]:
            return replace(card, badge=f"×{len(goals)}" if goals[1:] else ""), NEVER
        badge = f"{goals.index(goal) + 1}/{len(goals)}"
        return replace(card, badge=badge), phase.shown_at + (turn + 1) * each

    def _announcement(self, seat: int, last: str = "") -> str:
        """What was drawn for this seat's round, and then any `last` words."""
        plan = self.phase.plan
        names = {one: self.party.name(who) for one, who in self.phase.players.items()}
        parts = [worded(twist.announce(plan, seat, names)) for twist in twists_of(plan.rules)]
        if dice := plan.rules.head_start.get(seat):
            parts.append(say("countdown.head_start", dice=dice))
        return ", ".join(filter(None, [*parts, last])) or say("countdown.ready")
