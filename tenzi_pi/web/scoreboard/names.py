"""History under the names that the room may see now, however far behind the disk is."""

import sqlite3

from tenzi_pi.party.state import Party
from tenzi_pi.storage.history import History
from tenzi_pi.storage.recorder import Recorder
from tenzi_pi.table.events import Event, Forgotten, PartyChanged


class RoomHistory(History):
    """A history for reading, which takes the names of this party's people from the table."""

    # Anybody who has been removed is left out, and so gets a neutral name.
    _NAMES = """SELECT id, name FROM people WHERE
        (CASE WHEN json_valid(details) THEN json_extract(details, '$.present') IS 0 END) IS NOT 1"""

    def __init__(self, recorder: Recorder, party: Party) -> None:
        super().__init__(recorder.history.path.parent)
        self.recorder = recorder
        self.renames = 0  # each time that this grows, what was read before must not be shown
        self._shown, self.has_regulars = _names_in(party), bool(party.regulars)

    def hear(self, event: Event) -> None:
        """Follow the party, on the game loop."""
        if isinstance(event, PartyChanged | Forgotten):
            self.has_regulars = bool(event.party.regulars)
            before, self._shown = self._shown, _names_in(event.party)
            if isinstance(event, Forgotten) or not before.items() <= self._shown.items():
                self.renames += 1

    def _names(self, db: sqlite3.Connection) -> dict[int, str]:
        return super()._names(db) | self._shown


def _names_in(party: Party) -> dict[int, str]:
    return {person: party.name(person) for person in party.people}
