"""Reads and writes the `[rules]` table, which configs and round files share."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from msgspec.structs import asdict

from tenzi_pi.config import reader
from tenzi_pi.config.challenges import deck_with, read_choice
from tenzi_pi.errors import InputError
from tenzi_pi.game.deck import Deck
from tenzi_pi.game.rules import PLAIN, HeadStart, Level, Rules
from tenzi_pi.game.twist import TWISTS, modes


def read_rules(table: Any, seats: Sequence[int], deck: Deck | None = None) -> Rules:
    """Read the `[rules]` table. It checks each key, and `require` checks who can play the mix."""

    def by_seat(kind: Any) -> reader.Parser:
        each = partial(reader.convert, annotation=kind)
        return partial(reader.by_seat, seats=seats, parser=each)

    rules = reader.build(
        Rules,
        table,
        "rules.",
        modes=read_modes,
        head_start=by_seat(HeadStart),
        levels=by_seat(Level),
        challenge=partial(read_choice, deck=deck or deck_with()),
    )
    if rules.teamed != sorted(set(rules.teamed) & set(seats)):
        fix = f"name each seat once, from {list(seats)}, like [[1, 3], [2, 4]]"
        raise reader.wrong("rules.teams", rules.teams, fix)
    return rules


def read_modes(value: Any, key: str) -> tuple[str, ...]:
    """Read one mode or a list of them. Each is given by its name, or by its title in the menu."""
    words = reader.listed([value] if isinstance(value, str) else value, key, 99, '["mega"]')
    titled = {TWISTS[mode].title.casefold(): mode for mode in modes()}
    named = (
        titled.get(str(word).casefold()) or reader.one_of(word, key, modes()) for word in words
    )
    return tuple(dict.fromkeys(named)) or (PLAIN,)


def require(rules: Rules, deck: Deck, *tables: Sequence[int]) -> None:
    """Refuse rules that none of these sets of seats can play."""
    if reason := deck.obstacle(rules, *tables):
        teams = f" and teams = {reader.show(rules.teams)}" if rules.teams else ""
        raise InputError(f"rules, with modes = {reader.show(rules.modes)}{teams}: {reason}")


def rules_table(rules: Rules) -> dict[str, Any]:
    """Return the `[rules]` table for `toml.write`, with None for each key that says nothing."""
    assist = None if rules.level else rules.assist
    return asdict(rules) | {"assist": assist, "catch_up": rules.catch_up or None}
