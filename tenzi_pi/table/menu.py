"""The menu: ROLL moves to the next entry, and TENZI opens or changes it."""

from collections.abc import Sequence

from tenzi_pi.message import Message, Refusal
from tenzi_pi.table.commands import take
from tenzi_pi.table.menu_entries import Action, Entry, Group, Setting, groups
from tenzi_pi.table.state import TableState

_BACK, _DONE = Action("back"), Action("done")


class Menu:
    """The menu while one seat has it open."""

    def __init__(self, state: TableState, seat: int) -> None:
        self.seat, self._state = seat, state
        self.path = [0]  # an entry of the top level, and one of that group if it is open
        self.asks_again = False
        self.refresh()

    @property
    def group(self) -> Group | None:
        """The group that is open, or None at the top level."""
        return self._groups[self.path[0]] if self.path[1:] else None

    @property
    def entries(self) -> Sequence[Entry]:
        return [*self.group.entries, _BACK] if self.group else [*self._groups, _DONE]

    @property
    def entry(self) -> Entry:
        return self.entries[self.path[-1]]

    def refresh(self) -> None:
        """List the entries again, since a choice or a command can alter what there is."""
        self._groups = groups(self._state, self.seat)
        self.refused: tuple[int, Message] | None = None  # a choice on show, and why it is not taken
        self.path[0] = min(self.path[0], len(self._groups) + 1 - len(self.path))
        self.path[-1] = min(self.path[-1], len(self.entries) - 1)

    def next_entry(self) -> None:
        self.path[-1] = (self.path[-1] + 1) % len(self.entries)
        self.asks_again, self.refused = False, None

    def change(self) -> Action | None:
        """Open or change the entry. An action is returned, for the lobby to do."""
        entry = self.entry
        if isinstance(entry, Group):
            self.path.append(0)
        elif isinstance(entry, Setting):
            self._step(entry)
        elif entry is _BACK:
            self.path = [len(self._groups)]  # at Done, since most visits are for one thing
        else:
            self.asks_again = entry.asks_twice and not self.asks_again
            return None if self.asks_again else entry
        return None

    def _step(self, setting: Setting) -> None:
        """Take the next choice. One that cannot be played is only shown, with its reason."""
        now = self.refused[0] if self.refused else setting.now
        index = 0 if now is None else (now + 1) % len(setting.choices)
        try:
            take(self._state, setting.choices[index], self._state.party.joined | {self.seat})
        except Refusal as refusal:
            self.refused = (index, refusal.message)
        else:
            self.refresh()
