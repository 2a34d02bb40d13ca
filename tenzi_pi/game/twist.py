"""Defines what a twist may do. Each one is a subclass, in a module of its own under twists/."""

from collections.abc import Mapping, Sequence
from enum import Enum
from functools import lru_cache
from typing import Any, ClassVar

from tenzi_pi.game.buzzer import offered
from tenzi_pi.game.hand import Hand, Hands, News
from tenzi_pi.game.plan import Layout, Plan
from tenzi_pi.game.rules import PLAIN, Rules
from tenzi_pi.message import Wording, phrase
from tenzi_pi.units import MS, NEVER

NEWS_TIME = 900 * MS
FILL_THE_GOAL = "ROLL to get these ↑"  # the advice of a twist whose goal the panel draws above it
TWISTS: dict[str, "Twist"] = {}  # by name; defining one adds it


class Claim(Enum):
    """A claim is a part of the game that only one twist of a mix can decide."""

    TAP = "use the TENZI tap"
    GOAL = "set the pattern"
    DICE = "set the number of dice"
    TEAMS = "choose the teams"
    THROWS = "deal the throws"


class Scene:
    """A scene is one seat at one instant. `until` is when its answers about time first change."""

    def __init__(
        self, plan: Plan, hands: Hands, seat: int, names: Mapping[int, str], now: int
    ) -> None:
        self.plan, self.hands, self.hand, self.names = plan, hands, hands[seat], names
        self.twists, self.now, self.until = _twists_in(plan), now, NEVER
        self.offered = offered(plan, hands, self.hand, now)

    def before(self, at: int) -> bool:
        if self.now < at:
            self.until = min(self.until, at)
        return self.now < at

    def ticks(self, since: int, period: int) -> int:
        count = (self.now - since) // period
        self.before(since + (count + 1) * period)
        return count

    def news(self, kind: str) -> News | None:
        """Return the hand's news, if it is of this kind and still fresh."""
        news = self.hand.news
        return news if news and news.kind == kind and self.before(news.at + NEWS_TIME) else None


class Twist:
    """A twist changes some rules. Every method has Classic's answer, so it overrides only a few."""

    name: ClassVar[str]  # in `modes`
    title: ClassVar[str]
    lesson: ClassVar[tuple[str, ...]]  # three lines of about 24 letters
    advice: ClassVar[str]  # what to do now, in about 19 letters
    claims: ClassVar[tuple[Claim, ...]] = ()
    needs: ClassVar[Mapping[Claim, str]] = {}  # what no other twist may claim, and why
    timing: ClassVar[Mapping[str, int]] = {}  # its constants, to be read from `plan.timing`
    tag: ClassVar[str] = ""  # a few letters beside the name
    order: ClassVar[int] = 99  # in the menu, and of setting up
    is_mode: ClassVar[bool] = True  # or else a key of its own switches it on

    def __init_subclass__(cls) -> None:
        for part in ("name", "title", "lesson", "advice"):
            if not getattr(cls, part, None):
                raise TypeError(f"the twist {cls.__name__} in {cls.__module__} has no {part}")
        TWISTS[cls.name] = cls()

    # Before the round

    def is_keyed(self, rules: Rules) -> bool:
        """Say whether the rules switch the twist on without naming it in `modes`."""
        return False

    def deal(self, rules: Rules, seats: Sequence[int], seed: int) -> Rules:
        """Return the rules to play, which differ if this twist stands for others that it draws."""
        return rules

    def lay_out(self, layout: Layout) -> None:
        """Set the number of dice, their sides or the teams."""

    def bad_key(self, layout: Layout) -> str | None:
        """Say what is wrong with a key of the twist's own. It is asked even when it is off."""
        return None

    def obstacle(self, layout: Layout) -> str | None:
        """Say why these seats cannot play the twist, or return None if they can."""
        return None

    def options(self, layout: Layout) -> dict[str, list[tuple[str, Any]]]:
        """Return the twist's own keys for the menu, each with its choices as (label, value)."""
        return {}

    def set_up(self, plan: Plan) -> None:
        """Set the goal or the plan's switches, and spell out whatever it draws."""

    # In the round, for the twist that claims the tap

    def tap(self, plan: Plan, hands: Hands, hand: Hand, at: int) -> list[Hand] | None:
        """Apply TENZI to a landed, unfinished hand. Return the changed hands, or None to pass."""
        return None

    def offer(self, plan: Plan, hands: Hands, hand: Hand, now: int) -> Sequence[int]:
        """Return the dice that TENZI would win for a landed, unfinished hand. Bots act on it."""
        return ()

    # In words

    def entitle(self, rules: Rules) -> str:
        return self.title

    def teach(self, rules: Rules) -> Wording:
        """Return the lesson, with a line break between its lines."""
        return phrase("\n".join(self.lesson))

    def announce(self, plan: Plan, seat: int, names: Mapping[int, str]) -> Wording:
        """Say what was drawn for this round, for the countdown."""
        return ""

    def advise(self, scene: Scene) -> Wording:
        """Say what to press. Unless ROLL is harmless, this is asked only of a landed hand."""
        return phrase(self.advice)

    def status(self, scene: Scene) -> Wording:
        """Say what to keep an eye on. It takes the place of the player's name."""
        return ""

    def clock(self, scene: Scene) -> str:
        return ""

    def alert(self, scene: Scene) -> Wording:
        """Return any words that should take over the whole header."""
        return ""

    def honours(self, time_ns: int | None) -> dict[str, str | None]:
        """Return the titles that a finish earns, for the result card and the JSON."""
        return {}


def modes() -> list[str]:
    """Return the names that `rules.modes` may hold, in the menu's order."""
    named = (twist for twist in TWISTS.values() if twist.is_mode)
    return [twist.name for twist in sorted(named, key=lambda twist: twist.order)]


def twists_of(rules: Rules) -> list[Twist]:
    """Return the twists that the rules switch on, or Classic if there is no other."""
    keyed = [twist for twist in TWISTS.values() if not twist.is_mode and twist.is_keyed(rules)]
    return keyed + [TWISTS[mode] for mode in rules.modes if mode != PLAIN] or [TWISTS[PLAIN]]


@lru_cache(maxsize=1)  # a round makes a scene for every view that it shows
def _twists_in(plan: Plan) -> Sequence[Twist]:
    return twists_of(plan.rules)


def title_of(rules: Rules) -> str:
    return "+".join(twist.entitle(rules) for twist in twists_of(rules))


def team_twist(rules: Rules) -> Twist | None:
    """The twist that puts players in teams, if the rules have one."""
    return next((twist for twist in twists_of(rules) if Claim.TEAMS in twist.claims), None)
