"""The menu: ROLL moves to the next entry, and TENZI opens or changes it."""

from collections.abc import Callable, Collection, Sequence
from typing import Any, Literal, NamedTuple

from msgspec.structs import replace

from tenzi_pi.table.state import TableState
from tenzi_pi.table.view import Card

Deed = Literal[
    "Leave the table",
    "Clear seats",
    "New match",
    "New party",
    "End tournament",
    "Guests",
    "Host",
    "Self-test",
    "Power off",
    "Scoreboard",
    "Back",
    "Done",
]


class Choice(NamedTuple):
    label: str
    changes: dict[str, Any]
    note: str = ""
    take: Callable[[], None] | None = None  # if it is no setting of the table's


class Setting(NamedTuple):
    title: str
    choices: Sequence[Choice]
    now: int | None  # which of them holds, if any does
    shown: str = ""  # when none does


class Action(NamedTuple):
    title: Deed
    note: str
    asks_twice: bool = False
    card: Card | None = None  # in place of the note


class Group(NamedTuple):
    title: str
    note: str
    entries: Sequence[Setting | Action]
    whose: str = "Table"


Entry = Setting | Action | Group
_BACK = Action("Back", "To the first menu")
_DONE = Action("Done", "Back to the game")


class Menu:
    """`groups` gives the entries as they stand, since one choice can alter the others."""

    def __init__(self, state: TableState, seat: int, groups: Callable[[], Sequence[Group]]) -> None:
        self.seat = seat
        self._state, self._groups = state, groups
        self._path = [0]  # an entry of the top level, and one of that group if it is open
        self._card: Card | None = None
        self._asked = False
        self._refused: tuple[int, str] | None = None  # a choice that is on show, and why it is not

    def next_entry(self) -> None:
        self._card = None
        self._path[-1] = (self._path[-1] + 1) % len(self._level()[1])
        self._asked, self._refused = False, None

    def change(self) -> Deed | None:
        """Open or change the entry, or return what it asks the lobby to do."""
        self._card = None
        entry = self._level()[1][self._path[-1]]
        if isinstance(entry, Group):
            self._path.append(0)
        elif isinstance(entry, Setting):
            self._step(entry)
        elif entry is _BACK:
            self._path = [len(self._groups())]  # at Done, since most visits are for one thing
        else:
            self._asked = entry.asks_twice and not self._asked
            return None if self._asked else entry.title
        return None

    def refresh(self) -> None:
        """The host may have changed what there is to choose from."""
        self._card = self._refused = None
        self._path[0] = min(self._path[0], len(self._groups()) + 1 - len(self._path))
        self._path[-1] = min(self._path[-1], len(self._level()[1]) - 1)

    def card(self) -> Card:
        """Kept between presses, because listing the entries is slow."""
        self._card = self._card or self._new_card()
        return self._card

    def _new_card(self) -> Card:
        whose, entries = self._level()
        entry = entries[self._path[-1]]
        badge = f"{whose}\n{self._path[-1] + 1}/{len(entries)}"
        card = Card(title=entry.title, badge=badge, roll="next")
        if isinstance(entry, Setting):
            big, note = self._shown(entry)
            return replace(card, big=big, lines=(note,) if note else (), tenzi="change")
        if isinstance(entry, Action) and entry.card:
            return replace(entry.card, roll="next")
        if self._asked:
            return replace(card, big="Sure?", roll="no", tenzi="yes")
        return replace(
            card,
            lines=tuple(entry.note.splitlines()),
            tenzi="open" if isinstance(entry, Group) else "go",
        )

    def _level(self) -> tuple[str, Sequence[Entry]]:
        """Whose settings are on show, and their entries."""
        groups = self._groups()
        if len(self._path) == 1:
            return "Menu", [*groups, _DONE]
        group = groups[self._path[0]]
        return group.whose, [*group.entries, _BACK]

    def _shown(self, setting: Setting) -> tuple[str, str]:
        if self._refused:
            index, why = self._refused
            return setting.choices[index].label, f"No: {why}"
        if setting.now is None:
            return setting.shown, ""
        return setting.choices[setting.now].label, setting.choices[setting.now].note

    def _step(self, setting: Setting) -> None:
        """A choice that cannot be played is shown with its reason, and changes nothing."""
        state = self._state
        now = self._refused[0] if self._refused else setting.now
        index = 0 if now is None else (now + 1) % len(setting.choices)
        why = take(state, setting.choices[index], state.joined | {self.seat})
        self._refused = (index, why) if why else None


def take(state: TableState, choice: Choice, people: Collection[int]) -> str | None:
    """Or else say why these people could not play it."""
    why = state.obstacle(state.settings.updated(choice.changes).rules, people)
    if why and why != state.obstacle(state.settings.rules, people):
        return why
    if choice.take:
        choice.take()
    else:
        state.choose(choice.changes)
    return None
