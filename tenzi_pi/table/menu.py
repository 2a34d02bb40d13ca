"""The menu: ROLL goes to the next entry, and TENZI opens it or takes it."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from tenzi_pi.message import Refusal, Wording
from tenzi_pi.party.commands import changed
from tenzi_pi.party.regulars import NewRegular
from tenzi_pi.table.clashes import Change
from tenzi_pi.table.commands import take
from tenzi_pi.table.menu_entries import top_entries
from tenzi_pi.table.menu_tree import Action, Choice, Entry, Group, action
from tenzi_pi.table.speller import Speller
from tenzi_pi.table.state import TableState

BACK, DONE = action("back"), action("done")


class Taken(NamedTuple):
    """An entry that TENZI has taken, the title of its list, and any change to the settings."""

    entry: Choice | Action
    setting: Wording
    change: Change | None = None


class Place(NamedTuple):
    """A list that is open, and which of its entries is on show."""

    title: Wording
    entries: Sequence[Entry]
    at: int = 0


class Menu:
    """The menu while one seat has it open."""

    def __init__(self, state: TableState, seat: int) -> None:
        self.seat, self._state = seat, state
        self.path: tuple[Place, ...] = (self._top(),)
        self.asks_again = self.shows_owner_code = False
        self.speller: Speller | None = None  # while a new regular spells their name

    @property
    def entry(self) -> Entry:
        return self.path[-1].entries[self.path[-1].at]

    def refresh(self) -> None:
        """List the entries again, since a command can alter them, and stay as near as may be."""
        ids = [place.entries[place.at].id for place in self.path]
        self.path = (self._top(),)
        for depth, id_ in enumerate(ids):
            if depth and isinstance(group := self.entry, Group):
                self._open(group)
            listed = [entry.id for entry in self.path[-1].entries]
            if id_ not in listed:
                self.asks_again, self.speller = False, None
                return
            self._show(listed.index(id_))

    def next_entry(self) -> None:
        if self.speller:
            self.speller.next_option()
            return
        self._show((self.path[-1].at + 1) % len(self.path[-1].entries))
        self.asks_again = self.shows_owner_code = False

    def back(self) -> bool:
        """Go back to the list that this one was opened from. Returns whether there was one."""
        if self.speller:
            self.speller = self.speller if self.speller.back() else None
            return True
        if len(self.path) == 1:
            return False
        self.path, self.asks_again = self.path[:-1], False
        return True

    def go_on(self) -> None:
        """Leave the setting that has just been changed, for the entry after it."""
        self.back()
        self.refresh()
        self.next_entry()

    def select(self) -> Taken | None:
        """Open the entry, or take it. The lobby carries out an action that is taken."""
        entry, title = self.entry, self.path[-1].title
        if isinstance(entry, Group):
            self._open(entry)
        elif isinstance(entry, Choice):
            with suppress(Refusal):  # its card says why
                return Taken(entry, title, take(self._state, entry))
        elif entry is BACK:
            self.back()
        elif self.speller:
            if command := self._spelled(self.speller):
                return Taken(entry._replace(command=command), title)
        elif entry.id == "new_regular":
            self.speller = Speller()
        else:
            self.asks_again = entry.asks_twice and not self.asks_again
            return None if self.asks_again else Taken(entry, title)
        return None

    def _spelled(self, speller: Speller) -> NewRegular | None:
        """Take the speller's option. Returns the command for a finished name that can be had."""
        if not speller.select():
            return None
        if not speller.name:
            self.speller = None
            return None
        command = NewRegular(speller.name, self.seat)
        with suppress(Refusal):
            changed(self._state.party, command)
            return command
        speller.is_taken = True
        return None

    def _top(self) -> Place:
        return Place("", [*top_entries(self._state, self.seat), DONE])

    def _open(self, group: Group) -> None:
        """Open a group. A setting begins after the choice that holds, which so comes last."""
        entries = group.entries
        holding = (
            number
            for number, entry in enumerate(entries, 1)
            if isinstance(entry, Choice) and entry.holds and not entry.is_switch
        )
        first = next(holding, 0)
        self.path += (Place(group.title, [*entries[first:], *entries[:first], BACK]),)

    def _show(self, index: int) -> None:
        self.path = (*self.path[:-1], self.path[-1]._replace(at=index))
