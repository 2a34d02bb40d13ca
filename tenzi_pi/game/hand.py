"""One seat's dice and buzzer at one instant. Never changed, only replaced."""

from typing import Literal, NamedTuple

from msgspec import Struct

from tenzi_pi.game.pattern import Goal
from tenzi_pi.units import NEVER


class News(NamedTuple):
    """Something that happened to a hand and is worth a moment on its panel."""

    kind: Literal["false call", "toppled", "stole", "robbed"]
    at: int
    rival: int = 0
    dice: int = 0


class Hand(Struct, frozen=True, kw_only=True, gc=False):
    seat: int
    faces: tuple[int, ...]
    goal: Goal
    goal_is_fixed: bool = False
    kept: tuple[int, ...] = ()  # positions, in the order they were kept or stacked
    toppled: tuple[int, ...] = ()  # knocked off the tower, and not yet thrown again
    flying: tuple[int, ...] | None = None  # the faces that a tumbling hand will land on
    lands_at: int = 0
    changed_at: int = 0
    rolls: int = 0
    drawn: int = 0
    false_calls: int = 0
    locked_until: int = 0
    switches_at: int = NEVER  # while TENZI is held
    lock_before_hold: int | None = None
    called_at: int | None = None
    news: News | None = None

    @property
    def loose(self) -> list[int]:
        return [die for die in range(len(self.faces)) if die not in self.kept]

    @property
    def complete(self) -> bool:
        return len(self.kept) == len(self.faces)

    @property
    def number(self) -> int:
        """The face that it wants most of."""
        return self.goal.index(max(self.goal)) + 1


Hands = dict[int, Hand]  # by seat, in the order round the table
