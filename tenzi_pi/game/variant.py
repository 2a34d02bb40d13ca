"""Defines a variant, which holds all that makes two finishing times fit to be compared."""

from collections.abc import Collection
from zlib import crc32

from msgspec import Struct, json
from msgspec.structs import replace

from tenzi_pi.game.challenge import Challenge
from tenzi_pi.game.mix import Mix
from tenzi_pi.game.plan import Plan
from tenzi_pi.game.rules import Level
from tenzi_pi.game.twist import TWISTS, title_of


class Variant(Struct, frozen=True, omit_defaults=True):
    """A game as one seat plays it. History stores it, so its defaults must never change."""

    title: str
    level: Level = "easy"
    head_start: int = 0
    settle_ms: int = 500
    lockout_ms: int = 1000
    sides: int = 0  # unless they are the game's usual ones
    pattern: tuple[int, ...] = ()
    partners: tuple[tuple[Level, int], ...] = ()  # the level and the head start of each
    goal: int = 0  # a challenge's checksum, since its owner may edit it and keep its name


def variant_of(plan: Plan, seat: int, bots: Collection[int]) -> Variant | None:
    """Return a seat's variant, or None if a bot or loaded dice have a part in its time."""
    rules, team = plan.rules, plan.team_of[seat]
    if any(plan.loaded.values()) or any(one in bots for one in team):
        return None
    modes = tuple(sorted(rules.modes, key=lambda mode: TWISTS[mode].order))
    handicaps = {one: (plan.levels[one], rules.head_start.get(one, 0)) for one in team}
    has_own_sides = rules.sides and plan.sides != Mix(replace(rules, sides=None)).sides
    pattern, challenge = sorted(rules.pattern or (), reverse=True), rules.challenge
    goal = (challenge.goal, challenge.sides) if isinstance(challenge, Challenge) else None
    return Variant(
        title_of(replace(rules, modes=modes)),
        *handicaps.pop(seat),
        settle_ms=rules.settle_ms,
        lockout_ms=rules.lockout_ms,
        sides=plan.sides if has_own_sides else 0,
        pattern=tuple(pattern) if pattern[1:] else (),
        partners=tuple(sorted(handicaps.values())),
        goal=crc32(json.encode(goal)) if goal else 0,
    )
