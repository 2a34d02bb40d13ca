"""The three kinds of entry that the menu is made of."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from tenzi_pi.message import Wording, message
from tenzi_pi.party.commands import Command


class Choice(NamedTuple):
    """An entry with an effect, which is a command or else settings by their keys."""

    id: tuple[str, str]  # of the setting and of its value, as the host's page sends them
    title: Wording
    effect: Command | dict[str, Any]
    holds: bool = False
    note: Wording = ""  # what it means
    is_switch: bool = False  # taking it while it holds turns it off


class Action(NamedTuple):
    """An entry that does something: its command, or else what the lobby knows by its id."""

    id: str
    title: Wording
    note: Wording
    command: Command | None = None
    asks_twice: bool = False


class Group(NamedTuple):
    """An entry that opens onto others. A setting is a group of choices, with its `value` now."""

    id: str
    title: Wording
    entries: Sequence["Entry"]
    note: Wording = ""  # without one, its entries are listed
    value: Wording = ""


Entry = Choice | Action | Group


def action(id_: str, command: Command | None = None, *, asks_twice: bool = False) -> Action:
    """Make an action that has the title and the note of its id."""
    title, note = message(f"menu.{id_}.title"), message(f"menu.{id_}.note")
    return Action(id_, title, note, command, asks_twice)


def group(id_: str, entries: Sequence[Entry], note: Wording = "", value: Wording = "") -> Group:
    """Make a group that has the title of its id."""
    return Group(id_, message(f"menu.{id_}.title"), entries, note, value)


def setting(id_: str, choices: Sequence[Choice], other: Wording = "") -> Group:
    """Make a group of choices. Its value is the one that holds, or `other` if none does."""
    value = next((choice.title for choice in choices if choice.holds), other)
    return group(id_, choices, message(f"menu.{id_}.note"), value)


def choices_for(key: str, now: Any, titles: Iterable[tuple[Wording, Any]]) -> list[Choice]:
    """Make the choices for one key of the settings, from a title and a value for each."""
    return [
        Choice((key, str(value).lower()), title, {key: value}, value == now)
        for title, value in titles
    ]


def choices_in(entries: Iterable[Entry]) -> Iterator[Choice]:
    """Yield every choice among these entries, however deep it lies."""
    for entry in entries:
        if isinstance(entry, Group):
            yield from choices_in(entry.entries)
        elif isinstance(entry, Choice):
            yield entry
