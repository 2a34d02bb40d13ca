from collections.abc import Sequence
from itertools import combinations

from msgspec.structs import replace

from tenzi_pi.game.dice import draw
from tenzi_pi.game.mix import why_unplayable
from tenzi_pi.game.rules import PLAIN, Rules
from tenzi_pi.game.twist import Twist, team_twist

# Round files that say "twisted" replay through this list, so it must never change.
_DRAWN_FROM = (
    "target", "splitzi", "mega", "tower", "stealzi", "team", "timed", "reverse", "coop", "mirror",
)  # fmt: skip
_NEEDS_COMPANY = {"stealzi", "coop", "mirror"}


class Twisted(Twist):
    name, title, order = "twisted", "Twisted", 100
    lesson = ("The box mixes modes", "for every round.", "Expect anything!")
    advice = "Expect anything"

    def deal(self, rules: Rules, seats: Sequence[int], seed: int) -> Rules:
        mixes = self.mixes(rules, seats)
        return mixes[draw(seed, "twisted", 0, len(mixes))]

    def mixes(self, rules: Rules, seats: Sequence[int], teams: bool = True) -> list[Rules]:
        """Each set of two or three modes that go together, or else the named modes alone."""
        named = tuple(mode for mode in rules.modes if mode not in (PLAIN, self.name))
        free = [
            mode
            for mode in _DRAWN_FROM
            if mode not in named and (len(seats) > 1 or mode not in _NEEDS_COMPANY)
        ]
        mixes = [
            replace(rules, modes=(*named, *extra))
            for size in ((1, 2) if named else (2, 3))
            for extra in combinations(free, size)
        ]
        allowed = (mix for mix in mixes if teams or not team_twist(mix))
        playable = [mix for mix in allowed if not why_unplayable(mix, seats)]
        return playable or [replace(rules, modes=named)]
