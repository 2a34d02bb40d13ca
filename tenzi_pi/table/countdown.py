"""The cards that teach a new mix, then 3, 2, 1."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from tenzi_pi.game.buzzer import picks_by_tap
from tenzi_pi.game.dice import draw
from tenzi_pi.game.mix import plan_round
from tenzi_pi.game.press import Button, Press
from tenzi_pi.game.rules import LEVELS, PLAIN, Level, Rules
from tenzi_pi.game.throws import deal
from tenzi_pi.game.twist import Twist, twists_of
from tenzi_pi.game.twists.twisted import Twisted
from tenzi_pi.party.commands import Command
from tenzi_pi.party.results import Who
from tenzi_pi.party.seating import LineUp
from tenzi_pi.table.events import Tick
from tenzi_pi.table.phase import Phase
from tenzi_pi.table.playing import Playing
from tenzi_pi.table.state import TableState
from tenzi_pi.units import SECOND

LESSON_TIME = 4 * SECOND
LONGEST_LESSON = 60 * SECOND  # or a stuck button would hold the table up for ever
COUNT_FROM = 3


def deal_round(state: TableState, seats: Sequence[int]) -> tuple[Rules, int]:
    """The next round's rules, with their challenge and their mix drawn, and its seed."""
    seed, rules = state.new_seed(), state.settings.rules
    stars = state.stars_at(state.party.joined) if state.deck.is_journey(rules) else ()
    rules = state.deck.deal(rules, seats, seed, stars)
    if state.party.heat and Twisted.name in rules.modes:  # a heat never has teams
        mixes = Twisted().mixes(rules, seats, teams=False)
        rules = mixes[draw(seed, Twisted.name, 0, len(mixes))]
    return replace(rules, modes=plan_round(rules, seats, seed).rules.modes), seed


class LevelLesson(NamedTuple):
    """The lesson of a level, for the players who are new to it."""

    level: Level
    learners: list[Who]


class Countdown(Phase):
    """The phase before Go. A late joiner changes the teams and the co-op pattern, but no draw."""

    in_round = True

    def __init__(self, state: TableState, at: int) -> None:
        super().__init__(state)
        self.rules, self._seed = deal_round(state, list(state.line_up(state.party.joined)))
        self._line_up(state.party.joined)
        self.lessons: list[Twist | LevelLesson] = []
        if (game := (self.rules.modes, self.rules.challenge)) != state.taught:
            self.lessons += [twist for twist in twists_of(self.rules) if twist.name != PLAIN]
        state.taught = game
        self.lessons += self._level_lessons()
        self.count = COUNT_FROM
        self.shown_at = self._deadline = at
        self._held: set[tuple[int, Button]] = set()  # by those who want to read on
        self._show(at)

    @property
    def deadline(self) -> int:
        return self.shown_at + LONGEST_LESSON if self._held else self._deadline

    def expire(self, at: int) -> Phase:
        if self.lessons:
            del self.lessons[0]
        else:
            self.count -= 1
        if self.count == 0:
            bots = [seat for seat in self.players if seat not in self.people]
            speeds = dict.fromkeys(bots, self.state.settings.bot_speed)
            return Playing(self.state, self.plan, bots, speeds, go=at)
        self._show(at)
        return self

    def press(self, press: Press) -> Phase:
        at, seat, button, down, *_ = press
        if down and button == "roll" and self.may_join(seat):
            self._line_up({*self.people, seat})
        elif down and self.lessons and seat in self.people:
            self._held.add((seat, button))
        elif (seat, button) in self._held:
            self._held.remove((seat, button))
            self._deadline = max(self._deadline, at)
        return self

    def follow(self, command: Command, at: int) -> Phase | None:
        """Drop anybody who has been removed. The round is off if the rest cannot play it."""
        party = self.state.party
        left = {number for number, person in party.people.items() if not person.present}
        people = {seat for seat in self.people if self.players[seat] not in left}
        if not people or self.state.obstacle(self.rules, people):
            return None
        self._line_up(people)
        return self

    def may_join(self, seat: int) -> bool:
        party = self.state.party
        if party.heat or seat in self.people or party.who(seat) in self.players.values():
            return False
        return not self.state.obstacle(self.rules, {*self.people, seat})

    def _level_lessons(self) -> list[LevelLesson]:
        """Return the lessons that somebody has yet to have, and note them as given."""
        plan, taught, hands = self.plan, self.state.taught_levels, deal(self.plan)
        lessons = []
        for level in LEVELS[1:]:
            seats = [seat for seat in sorted(self.people) if plan.levels[seat] == level]
            if level == "pick":  # in some games there is no number to pick
                seats = [seat for seat in seats if picks_by_tap(plan, hands[seat])]
            if new := [self.players[s] for s in seats if (self.players[s], level) not in taught]:
                lessons.append(LevelLesson(level, new))
                taught.update((who, level) for who in new)
        return lessons

    def _line_up(self, people: Collection[int]) -> None:
        state = self.state
        self.people, self.players = people, state.line_up(people, self.rules)
        rules = state.rules_for(self.players, self.rules)
        state.apply(LineUp(self.players, rules.rounds_played))
        resolutions = {seat: state.resolution(seat) for seat in people}
        self.plan = plan_round(rules, list(self.players), self._seed, resolutions=resolutions)

    def _show(self, at: int) -> None:
        self.shown_at, self._deadline = at, at + (LESSON_TIME if self.lessons else SECOND)
        self._held.clear()
        if not self.lessons:
            self.state.outbox.append(Tick())
