"""The `[rules]` table, and which mixes of modes can be played."""

from collections.abc import Sequence
from typing import Annotated, Literal, get_args

from msgspec import Meta, Struct, field

Mode = Literal[
    "classic", "target", "splitzi", "mega", "tower", "stealzi",
    "team", "timed", "reverse", "coop", "mirror", "twisted",
]  # fmt: skip
MODES: tuple[Mode, ...] = get_args(Mode)

MAX_HEAD_START = 9

Count = Annotated[int, Meta(ge=1, le=20)]
HeadStart = Annotated[int, Meta(ge=0, le=MAX_HEAD_START)]
Teams = tuple[tuple[int, ...], ...]


class Rules(Struct, frozen=True, kw_only=True):
    modes: tuple[Mode, ...] = ("classic",)
    target_number: Annotated[int, Meta(ge=1, le=10)] | None = None
    rounds_played: Annotated[int, Meta(ge=1, le=99)] = 1
    finish: Literal["all", "first"] = "all"
    assist: bool = True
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
    def faces(self) -> int:
        return self.sides or (10 if "reverse" in self.modes else 6)

    @property
    def dice(self) -> int:
        """How many dice make a hand."""
        if "mega" in self.modes:
            return 20
        return self.faces if "reverse" in self.modes else 10

    @property
    def groups(self) -> tuple[int, ...]:
        """How many dice of each of several different faces complete a hand, most first."""
        if "reverse" in self.modes:
            return (1,) * self.faces
        if "splitzi" in self.modes:
            return (self.dice // 2,) * 2
        return tuple(sorted(self.pattern or (self.dice,), reverse=True))

    def sides_of(self, seats: Sequence[int]) -> Teams:
        """The seats, grouped by who wins together."""
        if "coop" in self.modes:
            return (tuple(seats),)
        if "team" not in self.modes:
            return tuple((seat,) for seat in seats)
        teams = self.teams or (seats[::2], seats[1::2])
        present = (tuple(seat for seat in team if seat in seats) for team in teams)
        return tuple(team for team in present if team)


# Modes that decide the same thing cannot be mixed.
_DECIDES: dict[str, tuple[str, ...]] = {
    "set the pattern": ("target", "splitzi", "reverse", "coop", "pattern"),
    "set the number of dice": ("mega", "reverse"),
    "use the TENZI tap": ("tower", "stealzi"),
    "choose the teams": ("team", "coop"),
}
# Stealing needs rivals who each go for one number of their own.
_SPOILS_STEALING = ("target", "mirror", "splitzi", "reverse", "coop", "pattern")


def why_unplayable(rules: Rules, seats: Sequence[int]) -> str | None:
    """Why these seats cannot play these rules, short enough for a panel; None if they can."""
    names = {*rules.modes, *(["pattern"] if rules.pattern and len(rules.pattern) > 1 else [])}
    for what, rivals in _DECIDES.items():
        clash = [name for name in rivals if name in names]
        if len(clash) > 1:
            return f"{clash[0]} and {clash[1]} cannot mix: both {what}"
    if "stealzi" in names:
        for name in _SPOILS_STEALING:
            if name in names:
                return f"stealzi and {name} cannot mix: each rival needs a number of their own"
    return _why_not_these_dice(rules, len(seats)) or _why_not_these_teams(rules, seats)


def _why_not_these_dice(rules: Rules, seats: int) -> str | None:
    if rules.pattern is not None:
        if sum(rules.pattern) != rules.dice:
            return f"pattern {list(rules.pattern)} must add up to the {rules.dice} dice of a hand"
        if len(rules.pattern) > rules.faces:
            return f"pattern has {len(rules.pattern)} groups, but a die has {rules.faces} faces"
    if (rules.target_number or 0) > rules.faces and "reverse" not in rules.modes:
        return f"target_number {rules.target_number} must be a face, from 1 to {rules.faces}"
    if "coop" in rules.modes and rules.coop_pattern is not None:
        if len(rules.coop_pattern) != rules.faces:
            return f"coop_pattern needs a count for each of the {rules.faces} faces"
        if (total := sum(rules.coop_pattern)) != rules.dice * seats:
            return f"coop_pattern adds up to {total}, but the table has {rules.dice * seats} dice"
    return None


def _why_not_these_teams(rules: Rules, seats: Sequence[int]) -> str | None:
    if "team" not in rules.modes:
        return None
    teams = rules.sides_of(seats)
    if sorted(seat for team in teams for seat in team) != sorted(seats):
        return "teams must name every seat that plays, once"
    if len(teams) < 2 or len({len(team) for team in teams}) > 1:
        return "team needs two or more teams of equal size"
    return None
