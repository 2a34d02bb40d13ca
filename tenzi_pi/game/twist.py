"""What a twist may do. Each one is a subclass, in a module of its own under twists/."""

from collections.abc import Mapping, Sequence
from enum import Enum
from typing import Any, ClassVar

from tenzi_pi.game.hand import Hand, Hands, News
from tenzi_pi.game.plan import Layout, Plan
from tenzi_pi.game.rules import PLAIN, Rules
from tenzi_pi.units import MS, NEVER

NEWS_TIME = 900 * MS
TWISTS: dict[str, "Twist"] = {}  # by name; defining one adds it


class Claim(Enum):
    """A part of the game that only one twist of a mix can decide."""

    TAP = "use the TENZI tap"
    GOAL = "set the pattern"
    DICE = "set the number of dice"
    TEAMS = "choose the teams"
    THROWS = "deal the throws"


class Scene:
    """One seat at one instant after Go. It notes when an answer about the time first changes."""

    def __init__(
        self, plan: Plan, hands: Hands, seat: int, names: Mapping[int, str], now: int
    ) -> None:
        self.plan, self.hands, self.hand, self.names = plan, hands, hands[seat], names
        self.twists, self.now, self.until = twists_of(plan.rules), now, NEVER

    def before(self, at: int) -> bool:
        if self.now < at:
            self.until = min(self.until, at)
        return self.now < at

    def ticks(self, since: int, period: int) -> int:
        count = (self.now - since) // period
        self.before(since + (count + 1) * period)
        return count

    def news(self, kind: str) -> News | None:
        """The hand's news, if it is of this kind and still fresh."""
        news = self.hand.news
        return news if news and news.kind == kind and self.before(news.at + NEWS_TIME) else None


class Twist:
    """Every method has Classic's answer, so a twist writes only what it changes."""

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
        """Whether the rules switch it on without naming it in `modes`."""
        return False

    def deal(self, rules: Rules, seats: Sequence[int], seed: int) -> Rules:
        """The rules to play instead, if it stands for others that are drawn."""
        return rules

    def lay_out(self, layout: Layout) -> None:
        """Set the number of dice, their sides or the teams."""

    def bad_key(self, layout: Layout) -> str | None:
        """What is wrong with a key of its own. It is asked even when the twist is off."""
        return None

    def obstacle(self, layout: Layout) -> str | None:
        """Why these seats cannot play it."""
        return None

    def options(self, layout: Layout) -> dict[str, list[tuple[str, Any]]]:
        """Keys of its own for the menu, each with its choices: a label and a value."""
        return {}

    def set_up(self, plan: Plan) -> None:
        """Set the goal or the plan's switches, and spell out whatever it draws."""

    # In the round, for the twist that claims the tap

    def tap(self, plan: Plan, hands: Hands, hand: Hand, at: int) -> list[Hand] | None:
        """The hands changed by TENZI on a landed, unfinished hand. None leaves it the usual."""
        return None

    def offer(self, plan: Plan, hands: Hands, hand: Hand, now: int) -> Sequence[int]:
        """The dice of a landed, unfinished hand that tapping TENZI would win. Bots act on it."""
        return ()

    # In words

    def entitle(self, rules: Rules) -> str:
        return self.title

    def teach(self, rules: Rules) -> tuple[str, ...]:
        return self.lesson

    def announce(self, plan: Plan, seat: int, names: Mapping[int, str]) -> str:
        """What was drawn, for the countdown."""
        return ""

    def advise(self, scene: Scene) -> str:
        return self.advice

    def status(self, scene: Scene) -> str:
        """What to keep an eye on. A panel has room for this or for the advice."""
        return ""

    def clock(self, scene: Scene) -> str:
        return ""

    def alert(self, scene: Scene) -> str:
        """Words that take over the whole header."""
        return ""

    def honours(self, time_ns: int | None) -> dict[str, str | None]:
        """Titles that a finish earns. They go on the result card and into the JSON."""
        return {}


def modes() -> list[str]:
    """The names that `modes` may hold, in the menu's order."""
    named = (twist for twist in TWISTS.values() if twist.is_mode)
    return [twist.name for twist in sorted(named, key=lambda twist: twist.order)]


def twists_of(rules: Rules) -> list[Twist]:
    """Those that the rules switch on. Classic is what is left when there is no other."""
    keyed = [twist for twist in TWISTS.values() if not twist.is_mode and twist.is_keyed(rules)]
    return keyed + [TWISTS[mode] for mode in rules.modes if mode != PLAIN] or [TWISTS[PLAIN]]


def title_of(rules: Rules) -> str:
    return "+".join(twist.entitle(rules) for twist in twists_of(rules))
