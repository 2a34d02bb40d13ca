"""Defines the `[rules]` table. What a twist's key does is in that twist's module."""

from typing import Annotated, Literal, get_args

from msgspec import Meta, Struct, field

from tenzi_pi.game.challenge import Challenge

PLAIN = "classic"
MAX_HEAD_START = 9

Count = Annotated[int, Meta(ge=1, le=20)]
HeadStart = Annotated[int, Meta(ge=0, le=MAX_HEAD_START)]
Level = Literal["easy", "pick", "sharp"]
LEVELS: tuple[Level, ...] = get_args(Level)
Teams = tuple[tuple[int, ...], ...]


class Rules(Struct, frozen=True, kw_only=True):
    modes: tuple[str, ...] = (PLAIN,)
    target_number: Annotated[int, Meta(ge=1, le=10)] | None = None
    rounds_played: Annotated[int, Meta(ge=1, le=99)] = 1
    finish: Literal["all", "first"] = "all"
    assist: bool = True
    level: Level | None = None
    levels: dict[int, Level] = field(default_factory=dict)
    catch_up: bool = False
    challenge: str | Challenge | None = None
    settle_ms: Annotated[int, Meta(ge=50, le=10_000)] = 500
    lockout_ms: Annotated[int, Meta(ge=0, le=60_000)] = 1000
    dead_heat_us: Annotated[int, Meta(ge=0, le=1_000_000)] = 100
    pattern: tuple[Count, ...] | None = None
    sides: Annotated[int, Meta(ge=2, le=10)] | None = None
    time_limit_s: Annotated[float, Meta(gt=0, le=600)] | None = None
    teams: Teams | None = None
    coop_pattern: tuple[Annotated[int, Meta(ge=0)], ...] | None = None
    head_start: dict[int, HeadStart] = field(default_factory=dict)

    @property
    def teamed(self) -> list[int]:
        """Return every seat that `teams` names, in order."""
        return sorted(seat for team in self.teams or () for seat in team)

    @property
    def is_one_challenge(self) -> bool:
        """Say whether the game is a challenge with no mode mixed in, which can earn stars."""
        return self.challenge is not None and self.modes == (PLAIN,)

    def level_of(self, seat: int | None) -> Level:
        """Return a seat's own level, or else the table's."""
        usual = self.level or ("easy" if self.assist else "pick")
        return usual if seat is None else self.levels.get(seat, usual)
