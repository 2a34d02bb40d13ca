"""The cards that teach a new mix, then 3, 2, 1."""

from msgspec.structs import replace

from tenzi_pi.game.plan import Plan
from tenzi_pi.game.press import Press
from tenzi_pi.game.rules import why_unplayable
from tenzi_pi.table import cards
from tenzi_pi.table.events import Cue, Signal
from tenzi_pi.table.phase import Party, Phase
from tenzi_pi.table.playing import Playing
from tenzi_pi.table.view import Card, Look
from tenzi_pi.units import SECOND

LESSON_TIME = 4 * SECOND
COUNT_FROM = 3


class Countdown(Phase):
    def __init__(self, party: Party, at: int) -> None:
        super().__init__(party)
        self._plan = Plan(party.settings.rules, party.players(party.joined), party.new_seed())
        # A late joiner changes the teams and the co-op pattern, but not a drawn mix.
        self._rules = replace(party.settings.rules, modes=self._plan.rules.modes)
        self._lessons = [] if self._rules.modes == party.taught else cards.lessons(self._rules)
        party.taught = self._rules.modes
        party.outbox.append(Signal.ROUND_BEGINS)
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
            party = self.party
            bots = dict.fromkeys(party.bots(party.joined), party.settings.bot_speed)
            return Playing(party, self._plan, self._names(), bots, go=at)
        self._deadline = self._show(at)
        return self

    def press(self, press: Press) -> Phase:
        if press.down and press.button == "roll" and self._may_join(press.seat):
            self.party.joined.add(press.seat)
            self._plan = Plan(self._rules, self.party.players(self.party.joined), self._plan.seed)
        return self

    def look(self, seat: int, now: int) -> Look:
        party = self.party
        joined = seat in party.joined
        roll = "join" if not joined and self._may_join(seat) else ""
        if self._lessons:
            title, lines = self._lessons[0]
            return Look(Card(title=title, lines=lines, roll=roll), joined)
        if joined:
            line = cards.announcement(self._plan, seat, self._names())
        else:
            line = "Last chance!" if roll else "Join the next round"
        length = self._rules.rounds_played
        played = 0 if party.match.over or party.match.length != length else party.match.played
        card = Card(
            title=party.seats[seat].name,
            badge=f"{played + 1}/{length}" if length > 1 else "",
            big=str(self._count),
            lines=(line,),
            roll=roll or ("at Go" if joined else ""),
        )
        return Look(card, joined)

    def _show(self, at: int) -> int:
        if self._lessons:
            return at + LESSON_TIME
        self.party.sound(Cue.TICK)
        return at + SECOND

    def _may_join(self, seat: int) -> bool:
        return not why_unplayable(self._rules, self.party.players(self.party.joined | {seat}))

    def _names(self) -> dict[int, str]:
        party = self.party
        return {
            seat: party.seats[seat].name if seat in party.joined else f"Bot {seat}"
            for seat in self._plan.seats
        }
