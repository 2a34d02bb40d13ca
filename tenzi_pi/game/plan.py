"""Defines the plan of a round: its rules, with everything left to chance drawn."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Protocol

from msgspec.structs import replace

from tenzi_pi.game.challenge import Step
from tenzi_pi.game.dice import draw
from tenzi_pi.game.goal import NO_AIM, Goal, Groups
from tenzi_pi.game.hand import Hand, Hands
from tenzi_pi.game.rules import Level, Rules, Teams
from tenzi_pi.units import MS, NEVER, SECOND, US

# Rounds must replay by the rules of their version. In 1, a tap can trade a head start away. In 1
# and 2, dice that are thrown again in mid-air get new faces. Up to 3, a ROLL during the first throw
# makes it a later one, and a press that was invited a moment ago is punished like any other.
VERSION = 4

# With each twist's own, every constant that can decide a round. A record carries a copy.
TIMING = {
    "judging_window": 50 * MS,
    "switch_hold": 500 * MS,
    "idle_before_win": 60 * SECOND,
    "longest_before_win": 600 * SECOND,
    "idle_after_win": 20 * SECOND,
    "longest_after_win": 120 * SECOND,
}


class Layout:
    """A layout is the dice and the teams of some seats. It starts as Classic's."""

    def __init__(self, rules: Rules, seats: Sequence[int] = ()) -> None:
        self.rules, self.seats = rules, tuple(seats)
        self.dice, self.sides = 10, rules.sides or 6
        self.teams: Teams = tuple((seat,) for seat in seats)  # who wins together


class Tapper(Protocol):
    """A tapper is the twist that claims the TENZI tap. `Twist` describes both methods."""

    def tap(self, plan: "Plan", hands: Hands, hand: Hand, at: int) -> list[Hand] | None: ...

    def offer(self, plan: "Plan", hands: Hands, hand: Hand, now: int) -> Sequence[int]: ...


class Plan(Layout):
    """A plan says what each part of a round does. `mix.plan_round` makes one from the rules."""

    def __init__(
        self,
        layout: Layout,
        set_ups: Iterable[Callable[["Plan"], None]],
        tapper: Tapper | None,
        *,
        seed: int,
        version: int,
        loaded: Mapping[int, Sequence[int]],
        timing: dict[str, int],
        resolutions: Mapping[int, int],
    ) -> None:
        super().__init__(rules := layout.rules, seats := layout.seats)
        self.dice, self.sides, self.teams = layout.dice, layout.sides, layout.teams
        self.seed, self.version, self.timing, self.tapper = seed, version, timing, tapper
        self.loaded = {seat: tuple(faces) for seat, faces in loaded.items()}
        self.team_of = {seat: team for team in self.teams for seat in team}
        self.steps = [Step(Groups((self.dice,)))]
        self.levels = {seat: self._level(seat) for seat in seats}
        self.circles = self.teams  # the seats whose hands can see or change each other
        self.shares_aim = False  # a team keeps the aim of its first throw
        self.pooled = False  # a team's dice fill one aim between them
        self.stacks = False  # a match is kept only by a tap, and stands in a tower
        self.stream: str | None = None  # of throws, if the seats share one
        self.rest = 0  # how long dice lie before they may be thrown again
        self.time_limit = NEVER
        starts = {seat: n for seat, n in rules.head_start.items() if n and seat in seats}
        levels = {seat: level for seat, level in rules.levels.items() if seat in seats}
        self.spell_out(head_start=starts, levels=levels, teams=None)
        for set_up in set_ups:
            set_up(self)
        aims = (step.goal.aim((), NO_AIM, self.sides) for step in self.steps)
        self.sizes = [min(self.dice, aim.size) for aim in aims]  # the dice that each stage takes
        self.one_number = self.steps == [Step(Groups((self.dice,)))]
        self.settle = self.rules.settle_ms * MS
        self.lockout = rules.lockout_ms * MS
        least = rules.dead_heat_us * US
        self.resolutions = {seat: ns for seat, ns in resolutions.items() if ns > least}
        self.dead_heats = dict.fromkeys(seats, least) | self.resolutions
        self.widest_heat = max(self.dead_heats.values())

    @property
    def goal(self) -> Goal:
        """Return the goal of the first stage, which in most rounds is the only one."""
        return self.steps[0].goal

    @goal.setter
    def goal(self, goal: Goal) -> None:
        self.steps = [Step(goal)]

    def spell_out(self, **keys: Any) -> None:
        """Put what was drawn into the rules, so that a record need not draw it again."""
        self.rules = replace(self.rules, **keys)

    def throw(self, seat: int, drawn: int, count: int) -> list[int]:
        """Return the next `count` faces of a seat that has thrown `drawn` dice so far."""
        faces = list(self.loaded.get(seat, ())[drawn : drawn + count])
        stream = self.stream or f"seat{seat}"
        for index in range(drawn + len(faces), drawn + count):
            faces.append(1 + draw(self.seed, stream, index, self.sides))
        return faces

    def _level(self, seat: int) -> Level:
        level = self.rules.level_of(seat)
        return "pick" if level == "sharp" and self.tapper else level
