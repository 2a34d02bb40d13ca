"""Defines a hand: one seat's dice and buzzer at one instant. It is replaced, never changed."""

from typing import NamedTuple

from msgspec import Struct

from tenzi_pi.game.goal import NO_AIM, Aim, Slots
from tenzi_pi.units import NEVER

# Kinds of news. A twist may have more.
FALSE_CALL, FUMBLE, TOPPLED, MISSED = "false call", "fumble", "toppled", "missed"


class News(NamedTuple):
    """News is something that happened to a hand, and is worth a moment on its panel."""

    kind: str
    at: int
    rival: int = 0
    dice: int = 0


class Hand(Struct, frozen=True, kw_only=True, gc=False):
    seat: int
    faces: tuple[int, ...]
    aim: Aim
    aim_is_fixed: bool = False
    kept: tuple[int, ...] = ()  # positions, in the order they were kept or stacked
    gone: int = 0  # how many of the first of those left the hand in earlier stages
    stages_left: int = 0
    toppled: tuple[int, ...] = ()  # knocked loose, and not yet thrown again
    flying: tuple[int, ...] | None = None  # the faces that a tumbling hand will land on
    lands_at: int = 0
    changed_at: int = 0
    rolls: int = 0
    is_first_throw: bool = True
    drawn: int = 0
    false_calls: int = 0
    locked_until: int = 0
    dead_until: int = 0  # ROLL too, after a fumble
    dead_taps: int = 0  # of TENZI, in this round
    switches_at: int = NEVER  # while TENZI is held
    lock_before_hold: int | None = None
    called_at: int | None = None
    news: News | None = None

    @property
    def loose(self) -> list[int]:
        return [die for die in range(len(self.faces)) if die not in self.kept]

    @property
    def complete(self) -> bool:
        return len(self.kept) == len(self.faces) and not self.stages_left

    @property
    def stage_is_met(self) -> bool:
        """Say whether the present stage is met, so that the next ROLL begins another."""
        if not self.stages_left or self.flying or self.aim == NO_AIM:
            return False
        return len(self.kept) - self.gone == self.aim.size

    @property
    def number(self) -> int:
        """Return the face that the hand goes for. The goal must be all of one number."""
        assert isinstance(self.aim, Slots)
        return self.aim.wanted[0][0][0]


Hands = dict[int, Hand]  # by seat, in the order round the table
