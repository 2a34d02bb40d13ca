"""Holds the challenges that a table knows, and deals from them."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import product

from msgspec.structs import replace

from tenzi_pi.errors import InputError
from tenzi_pi.game.challenge import Challenge
from tenzi_pi.game.dice import draw
from tenzi_pi.game.journey import JOURNEY, ORDER, next_stop
from tenzi_pi.game.mix import why_unplayable
from tenzi_pi.game.rules import Rules

ANY = "any"


class Deck:
    """A deck holds the challenges that a table can deal. It loads them when first asked."""

    def __init__(self, load: Callable[[], Sequence[Challenge]] = tuple) -> None:
        self._load = load
        self._dealt: set[str] = set()
        self._journeyed: Counter[str] = Counter()

    @cached_property
    def challenges(self) -> Sequence[Challenge]:
        return self._load()

    @cached_property
    def families(self) -> dict[str, list[Challenge]]:
        families: dict[str, list[Challenge]] = {}
        for challenge in self.challenges:
            known = (name for name in families if name.casefold() == challenge.family.casefold())
            families.setdefault(next(known, challenge.family), []).append(challenge)
        return families

    @cached_property
    def journey(self) -> list[Challenge]:
        by_name = {one.name: one for one in self.challenges}
        return [by_name[name] for name in ORDER if name in by_name]

    def find(self, wanted: str) -> list[Challenge]:
        """Return the challenge of this name, or else this family's, or for `ANY` all of them.

        `JOURNEY` has the journey's, unless a user's own challenge or family has that name.
        """
        word = wanted.casefold()
        named = [one for one in self.challenges if one.name.casefold() == word]
        found = named or [one for one in self.challenges if word in (ANY, one.family.casefold())]
        return self.journey if not found and word == JOURNEY.casefold() else found

    def is_journey(self, rules: Rules) -> bool:
        return rules.challenge == JOURNEY and self.find(JOURNEY) is self.journey

    def next_stop(self, stars: Sequence[Counter[str]]) -> str:
        """Return the journey's next challenge for regulars with these stars."""
        return next_stop([one.name for one in self.journey], stars, self._journeyed)

    def certain(self, rules: Rules) -> Rules:
        """Return the rules with their challenge put in, if they can mean only one."""
        options = self._options(rules)
        return options[0] if len(options) == 1 else rules

    def obstacle(self, rules: Rules, *tables: Sequence[int]) -> str | None:
        """Say why none of these sets of seats can play any challenge that the rules may deal."""
        first = None
        for seats, option in product(tables, self._options(rules)):
            if not (reason := why_unplayable(option, seats)):
                return None
            first = first or reason
        return first or "there is no such challenge"

    def deal(
        self, rules: Rules, seats: Sequence[int], seed: int, stars: Sequence[Counter[str]] = ()
    ) -> Rules:
        """Put in the challenge that the rules name, with no repeat until the choice is used up.

        The journey goes instead by the `stars` of each regular who plays.
        """
        if not isinstance(rules.challenge, str):
            return rules
        playable = {
            option.challenge.name: option
            for option in self._options(rules)
            if isinstance(option.challenge, Challenge) and not why_unplayable(option, seats)
        }
        if not playable:
            raise InputError(f"{rules.challenge}: {self.obstacle(rules, seats)}")
        if self.is_journey(rules):
            name = next_stop([*playable], stars, self._journeyed)
            self._journeyed[name] += 1
            return playable[name]
        if self._dealt >= playable.keys():
            self._dealt -= playable.keys()
        fresh = [name for name in playable if name not in self._dealt]
        name = fresh[draw(seed, "challenge", 0, len(fresh))]
        self._dealt.add(name)
        return playable[name]

    def _options(self, rules: Rules) -> list[Rules]:
        if not isinstance(rules.challenge, str):
            return [rules]
        return [replace(rules, challenge=one) for one in self.find(rules.challenge)]
