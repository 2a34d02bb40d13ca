"""Works out what a choice of game replaces, by asking the rules what can be played together."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from msgspec.structs import replace

from tenzi_pi.game.mix import why_unplayable
from tenzi_pi.game.rules import PLAIN, Rules
from tenzi_pi.game.twist import team_twist, title_of, twists_of
from tenzi_pi.message import Message, Wording, message, phrase
from tenzi_pi.table.state import TABLES, TableState

# The keys that can give way, besides the modes. Those of the second kind are in no game's title.
_UNTITLED = ("target_number", "coop_pattern", "teams")
_KEYS = ("challenge", "pattern", *_UNTITLED)


class Change(NamedTuple):
    """What a choice would do to the settings, with whatever clashes taken out."""

    keys: dict[str, Any]
    game: str  # the title of the game that results
    added: str  # the title of what is new in it, if anything is
    replaced: list[Wording]
    obstacle: Message | None  # why it cannot be done, if it cannot


def change_of(state: TableState, keys: Mapping[str, Any]) -> Change:
    """Work out the change that sets these keys. What is new stays, and what clashes gives way."""
    before, wanted = state.settings.rules, state.settings.updated(keys).rules
    after = wanted if _can_be_played(state, wanted) else _without_clashes(state, before, wanted)
    cleared = [key for key in _KEYS if getattr(after, key) != getattr(wanted, key)]
    keys = {**keys, **dict.fromkeys(cleared)}
    if after.modes != wanted.modes:
        keys["modes"] = after.modes
    old, new = ([twist.entitle(one) for twist in twists_of(one)] for one in (before, after))
    # It goes without saying that a game follows Classic, or that one challenge follows another.
    unsaid = {
        title_of(Rules(challenge=one)) for one in (None, after.challenge and before.challenge)
    }
    replaced: list[Wording] = [phrase(title) for title in old if title not in (*new, *unsaid)]
    replaced += (message(f"change.{key}") for key in cleared if key in _UNTITLED)
    added = "+".join(title for title in new if title not in old)
    return Change(keys, title_of(after), added, replaced, _obstacle(state, before, after))


def _obstacle(state: TableState, before: Rules, after: Rules) -> Message | None:
    if state.party.heat and (twist := team_twist(after)) and not team_twist(before):
        return message("obstacle.teams", game=twist.title)
    if not _can_be_played(state, after):
        return message("obstacle.other", game=title_of(after))
    return None


def _can_be_played(state: TableState, rules: Rules) -> bool:
    """Whether any table could play these rules. Who has joined so far makes nothing a clash."""
    joined = sorted(state.party.joined)
    tables = filter(None, (*TABLES, rules.teamed, joined))
    # The deck tries every challenge that it may deal, so it is asked about only one table.
    table = next((seats for seats in tables if not why_unplayable(rules, seats)), None)
    return table is not None and not state.deck.obstacle(rules, table)


def _without_clashes(state: TableState, before: Rules, wanted: Rules) -> Rules:
    """Start from what is new, and put back each old part that can be played with the rest."""
    old_keys = [key for key in _KEYS if getattr(wanted, key) == getattr(before, key) is not None]
    rules = replace(wanted, **dict.fromkeys(old_keys))
    rules = _with_modes(rules, wanted, set(wanted.modes) - set(before.modes))
    for mode in wanted.modes:
        if _can_be_played(state, fuller := _with_modes(rules, wanted, {*rules.modes, mode})):
            rules = fuller
    for key in old_keys:
        if _can_be_played(state, fuller := replace(rules, **{key: getattr(wanted, key)})):
            rules = fuller
    return rules


def _with_modes(rules: Rules, wanted: Rules, modes: set[str]) -> Rules:
    """Return the rules with only these of the wanted modes, in their wanted order."""
    return replace(rules, modes=tuple(mode for mode in wanted.modes if mode in modes) or (PLAIN,))
