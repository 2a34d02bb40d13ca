"""The cards that teach a new mix, then 3, 2, 1."""

from collections.abc import Sequence

from msgspec.structs import replace

from tenzi_pi.game.mix import plan_round
from tenzi_pi.game.plan import Plan
from tenzi_pi.game.press import Press
from tenzi_pi.game.rules import Rules
from tenzi_pi.game.twist import title_of
from tenzi_pi.table import words
from tenzi_pi.table.events import Tick
from tenzi_pi.table.phase import Phase
from tenzi_pi.table.playing import Playing
from tenzi_pi.table.snapshot import Snapshot, waiting_lanes
from tenzi_pi.table.state import TableState, has_teams
from tenzi_pi.table.view import Card, Frame, Look
from tenzi_pi.units import SECOND

LESSON_TIME = 4 * SECOND
COUNT_FROM = 3


def deal_round(state: TableState, seats: Sequence[int]) -> tuple[Rules, Plan]:
    """The rules with their challenge, and the plan that they lead to. A heat never has teams."""
    while True:
        seed = state.new_seed()
        rules = state.deck.deal(state.rules, seats, seed)
        plan = plan_round(rules, seats, seed)
        if not (state.party.heat and has_teams(plan.rules)):
            return rules, plan


class Countdown(Phase):
    in_round = True

    def __init__(self, state: TableState, at: int) -> None:
        super().__init__(state)
        rules, plan = deal_round(state, list(state.line_up(state.joined)))
        # A late joiner changes the teams and the co-op pattern, but not a drawn mix.
        self._rules = rules = replace(rules, modes=plan.rules.modes)
        self._line_up(plan.seed)
        game = (rules.modes, rules.challenge)
        self._lessons = [] if game == state.taught else words.lessons(rules)
        sharp = [state.name(s) for s in sorted(state.joined) if self._plan.levels[s] == "sharp"]
        if untaught := [name for name in sharp if name not in state.taught_sharp]:
            self._lessons.append((f"Sharp: {words.listing(untaught)}", words.SHARP_LESSON))
        state.taught = game
        state.taught_sharp.update(sharp)
        self._count = COUNT_FROM
        self._deadline = self._show(at)

    @property
    def deadline(self) -> int:
        return self._deadline

    def expire(self, at: int) -> Phase:
        if self._lessons:
            del self._lessons[0]
        else:
            self._count -= 1
        if self._count == 0:
            speed = self.state.settings.bot_speed
            speeds = {seat: speed for seat, player in self._players.items() if player.bot}
            return Playing(self.state, self._plan, self._players, speeds, go=at)
        self._deadline = self._show(at)
        return self

    def press(self, press: Press) -> Phase:
        is_new = press.seat not in self.state.joined
        if press.down and press.button == "roll" and is_new and self._may_join(press.seat):
            self.state.joined.add(press.seat)
            self._line_up(self._plan.seed)
        return self

    def look(self, seat: int, now: int) -> Look:
        state = self.state
        joined = seat in state.joined and seat in self._players
        roll = "join" if not joined and self._may_join(seat) else ""
        if self._lessons:
            title, lines = self._lessons[0]
            return Look(Card(title=title, lines=lines, roll=roll), joined)
        if joined:
            line = self._announcement(seat)
        else:
            line = "Last chance!" if roll else "Join the next round"
        length = self._rules.rounds_played
        played = 0 if state.match.over or state.match.length != length else state.match.played
        card = Card(
            title=state.name(seat),
            badge=f"{played + 1}/{length}" if length > 1 else "",
            big=str(self._count),
            lines=(line,),
            roll=roll or ("at Go" if joined else ""),
        )
        return Look(card, joined)

    def foresee(self, seat: int, now: int) -> list[Frame]:
        card = self.look(seat, now).view
        if self._lessons or seat not in self._players or not isinstance(card, Card):
            return [Frame(0, card)]
        go = self._deadline + (self._count - 1) * SECOND
        counts = (
            Frame(go - count * SECOND, replace(card, big=str(count)), cue="TICK")
            for count in range(self._count, 0, -1)
        )
        return [*counts, Frame(go, replace(card, big="Go!", roll=""), cue="GO")]

    def snapshot(self) -> Snapshot:
        if self._lessons:
            headline, detail = self._lessons[0][0], " ".join(self._lessons[0][1])
        else:
            said = {self._announcement(seat) for seat in self.state.joined}
            headline, detail = str(self._count), said.pop() if len(said) == 1 else "Get ready!"
        return Snapshot(
            phase="countdown",
            title=title_of(self._rules),
            headline=headline,
            detail=detail,
            lanes=waiting_lanes(self._players, self._plan.rules),
        )

    def _line_up(self, seed: int) -> None:
        state = self.state
        self._players = state.line_up(state.joined, self._rules)
        self.playing = self._players.keys()
        resolutions = {seat: state.resolution(seat) for seat in state.joined}
        rules = state.for_people(self._rules)
        self._plan = plan_round(rules, list(self._players), seed, resolutions=resolutions)

    def _announcement(self, seat: int) -> str:
        names = {seat: player.name for seat, player in self._players.items()}
        return words.announcement(self._plan, seat, names)

    def _show(self, at: int) -> int:
        if self._lessons:
            return at + LESSON_TIME
        self.state.outbox.append(Tick())
        return at + SECOND

    def _may_join(self, seat: int) -> bool:
        state = self.state
        return not (state.party.heat or state.obstacle(self._rules, state.joined | {seat}))
