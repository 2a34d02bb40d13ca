"""What the players can choose at the table."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, convert, to_builtins

from tenzi_pi.game.rules import PLAIN, Rules
from tenzi_pi.game.twist import twists_of
from tenzi_pi.party.people import WIRED_SEATS

COLOURS = {
    "red": "#ff5a5a",
    "blue": "#4da3ff",
    "green": "#3ddc84",
    "yellow": "#ffd83d",
    "purple": "#b784ff",
    "orange": "#ff9838",
    "pink": "#ff8ad0",
    "white": "#f2f2f2",
}

# The keys that say which game is played, with plain Classic's values.
CLASSIC = {"modes": (PLAIN,), "challenge": None, "target_number": None, "pattern": None}

Speed = Literal["slow", "ordinary", "quick"]
Volume = Literal["low", "medium", "high"]
BotCount = Annotated[int, Meta(ge=0, le=WIRED_SEATS - 1)]


class Settings(Struct, frozen=True, kw_only=True):
    """The rules, and the other things that the menu can change."""

    rules: Rules = Rules()
    bots: BotCount = 0
    bot_speed: Speed = "ordinary"
    sound: bool = True
    volume: Volume = "high"
    phones: bool = False
    language: str = "en"

    def flat(self) -> dict[str, Any]:
        """Every setting and rule by its key, as JSON values."""
        values: dict[str, Any] = to_builtins(self, str_keys=True)
        rules = values.pop("rules")
        return {**values, **rules}

    def updated(self, changes: Mapping[str, Any]) -> "Settings":
        values = {**self.flat(), **changes}
        return convert({**values, "rules": values}, Settings, str_keys=True)


def is_classic(rules: Rules) -> bool:
    return twists_of(rules)[0].name == PLAIN


def standard_colour(seat: int) -> str:
    return list(COLOURS.values())[(seat - 1) % len(COLOURS)]
