"""One round's rules with everything left to chance drawn and spelled out."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from math import log

from msgspec.structs import replace

from tenzi_pi.errors import InputError
from tenzi_pi.game.dice import draw, shuffled
from tenzi_pi.game.rules import Mode, Rules, why_unplayable
from tenzi_pi.units import MS, NEVER, US, from_seconds

TIMED_SETTLE_MS = 800

# Round files that say "twisted" replay through this order, so it must never change.
_TWISTS: tuple[Mode, ...] = (
    "target", "splitzi", "mega", "tower", "stealzi", "team", "timed", "reverse", "coop", "mirror",
)  # fmt: skip
_NEEDS_COMPANY = {"stealzi", "coop", "mirror"}

_ORDINARY_PAUSE_S = 0.24


class Plan:
    """What each part of a round does. A mode is no more than its effect on these fields."""

    def __init__(
        self,
        rules: Rules,
        seats: Sequence[int],
        seed: int,
        loaded: Mapping[int, Sequence[int]] | None = None,
    ) -> None:
        if reason := why_unplayable(rules, seats):
            raise InputError(reason)
        self.rules = rules = _spell_out(rules, seats, seed)
        self.seats = tuple(seats)
        self.seed = seed
        self.loaded = dict(loaded or {})
        self.dice = rules.dice
        self.faces = rules.faces
        self.groups = rules.groups
        self.teams = rules.sides_of(seats)
        self.team_of = {seat: team for team in self.teams for seat in team}
        self.stacks = "tower" in rules.modes
        self.steals = "stealzi" in rules.modes
        self.pooled = "coop" in rules.modes
        self.timed = "timed" in rules.modes
        self.mirrored = "mirror" in rules.modes
        self.settle = rules.settle_ms * MS
        self.lockout = rules.lockout_ms * MS
        self.dead_heat = rules.dead_heat_us * US
        limit = rules.time_limit_s if self.pooled else None
        self.time_limit = from_seconds(limit) if limit else NEVER

    def throw(self, seat: int, drawn: int, count: int) -> list[int]:
        """The next `count` faces of a seat that has thrown `drawn` dice so far."""
        faces = list(self.loaded.get(seat, ())[drawn : drawn + count])
        stream = "mirror" if self.mirrored else f"seat{seat}"
        for index in range(drawn + len(faces), drawn + count):
            faces.append(1 + draw(self.seed, stream, index, self.faces))
        return faces


def _spell_out(rules: Rules, seats: Sequence[int], seed: int) -> Rules:
    rules = replace(
        rules,
        modes=_twist(rules, seats, seed) if "twisted" in rules.modes else rules.modes,
        head_start={seat: n for seat, n in rules.head_start.items() if n and seat in seats},
    )
    rules = replace(rules, teams=rules.sides_of(seats) if "team" in rules.modes else None)
    if "timed" in rules.modes:
        rules = replace(rules, settle_ms=TIMED_SETTLE_MS)
    if "target" in rules.modes and rules.target_number is None:
        rules = replace(rules, target_number=1 + draw(seed, "target", 0, rules.faces))
    if "coop" in rules.modes:
        rules = replace(
            rules,
            coop_pattern=rules.coop_pattern or _coop_pattern(rules, len(seats), seed),
            time_limit_s=rules.time_limit_s or _coop_time_limit(rules, len(seats)),
        )
    return rules


def _twist(rules: Rules, seats: Sequence[int], seed: int) -> tuple[Mode, ...]:
    """Two or three modes that go with each other and with any that were named."""
    named = tuple(mode for mode in rules.modes if mode in _TWISTS)
    free = [
        mode
        for mode in _TWISTS
        if mode not in named and (len(seats) > 1 or mode not in _NEEDS_COMPANY)
    ]
    mixes = [
        (*named, *extra)
        for size in ((1, 2) if named else (2, 3))
        for extra in combinations(free, size)
        if not why_unplayable(replace(rules, modes=(*named, *extra)), seats)
    ]
    return mixes[draw(seed, "twisted", 0, len(mixes))] if mixes else named


def _coop_pattern(rules: Rules, seats: int, seed: int) -> tuple[int, ...]:
    """Three faces in the shares 5, 3 and 2, so that every drawn pattern is as hard."""
    counts = [0] * rules.faces
    faces = shuffled(seed, "coop", range(rules.faces))
    for index, share in enumerate((5, 3, 2)):
        counts[faces[index % rules.faces]] += share * rules.dice * seats // 10
    return tuple(counts)


def _coop_time_limit(rules: Rules, seats: int) -> int:
    """Fitted so that ordinary bots fill a drawn pattern in time in two rounds of three."""
    rolls = 12.8 + 4.9 * log(rules.dice * seats / 10)
    seconds = rolls * rules.faces / 6 * (rules.settle_ms / 1000 + _ORDINARY_PAUSE_S)
    return round(min(600, seconds + _ORDINARY_PAUSE_S * rules.dice * ("tower" in rules.modes)))
