"""Writes history and the menu's choices off the game loop, and outlasts a bad disk."""

import logging
import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from tenzi_pi.bugs import BugLog
from tenzi_pi.config.choices import save_choices
from tenzi_pi.errors import BoxError
from tenzi_pi.party.forgetting import Erasure
from tenzi_pi.party.records import Records, Stored
from tenzi_pi.party.results import RoundResult
from tenzi_pi.party.state import Party
from tenzi_pi.storage.history import Changes, History
from tenzi_pi.storage.parties import StoredParty
from tenzi_pi.storage.rounds import Entry, to_entry
from tenzi_pi.table.events import Amended, Chosen, Event, Forgotten, Go, PartyChanged, Recorded
from tenzi_pi.table.settings import Settings

log = logging.getLogger(__name__)

MAX_UNSAVED = 500

_WITH_PARTY = (Recorded, Amended, Forgotten, PartyChanged)


class Recorder:
    """A listener that stores what the table announces.

    `hear` only takes note, and `save` writes. What cannot be written waits for the next `save`.
    """

    def __init__(self, state_dir: Path, configured: Settings) -> None:
        self.history = History(state_dir)
        self.on_saved: list[Callable[[], None]] = []  # called by `save`, between rounds
        self._state_dir, self._configured = state_dir, configured
        self._lock = threading.Lock()
        self._noted = threading.Event()
        self._unsaved: dict[int, Recorded | Entry] = {}  # by the party's number for the round
        self._parties: dict[int, StoredParty] = {}
        self._amended: list[RoundResult] = []
        self._erasures: list[Erasure] = []
        self._chosen: Chosen | None = None
        self._last_party: StoredParty | None = None
        self._finished: int | None = None  # the table's latest round, once it is over
        self._whole = (0, 0)  # the last round to be saved to its end, and its number in history
        self._knows_party = self._checked = self._failing = self._closing = False
        self._dropped = 0
        self._attempts: deque[Stored] = deque()

    def party(self) -> Party:
        """The party that was on when the box last stopped.

        If history cannot be read, rounds are stored by name alone, or a new party's ids could
        overwrite those that it holds.
        """
        with suppress(BoxError):
            if self.history.is_current:
                party, self._knows_party = self.history.party(), True
                return party
        self.save()  # which makes, migrates or rescues the file, or else says what is wrong
        with suppress(BoxError):
            party, self._knows_party = self.history.party(), True
            return party
        return Party()

    def inform(self, records: Records) -> None:
        """Give the table's records what history has found since last time, on the game loop."""
        if not self.history.on_attempts and self._knows_party:
            self.history.on_attempts = self._attempts.append
            with suppress(BoxError):
                records.take(self.history.attempts())
        while self._attempts:
            records.take(self._attempts.popleft())

    def hear(self, event: Event) -> None:
        with self._lock:
            if isinstance(event, Go):
                self._finished = None
            elif isinstance(event, Chosen):
                self._chosen = event
                self._noted.set()
            elif isinstance(event, Recorded) and event.result:
                self._unsaved[event.result.number] = event
                self._finished = event.result.number if event.final else None
                if len(self._unsaved) > MAX_UNSAVED:
                    del self._unsaved[min(self._unsaved)]
                    self._dropped += 1
                self._noted.set()
            elif isinstance(event, Amended) and self._knows_party:
                self._amended += event.rounds
                self._noted.set()
            elif isinstance(event, Forgotten):
                self._erasures.append(event.erasure)
                self._noted.set()
            if isinstance(event, _WITH_PARTY) and self._knows_party:
                party = StoredParty.of(event.party)
                # A round needs its people, even if the file has been replaced since they came.
                if party != self._last_party or (party.people and isinstance(event, Recorded)):
                    self._parties.pop(party.number + 1, None)  # a new party that was undone
                    self._parties[party.number] = self._last_party = party
                    self._noted.set()

    def hear_and_save(self, event: Event) -> None:
        """Do both at once, for a box that has no threads."""
        self.hear(event)
        if self._noted.is_set():
            self.save()

    @property
    def saved_as(self) -> int | None:
        """The number in history of the table's latest round, once all of it is there."""
        return self._whole[1] if self._whole[0] == self._finished else None

    @property
    def is_erasing(self) -> bool:
        """Whether a name that the host has had forgotten may still be on the disk."""
        return bool(self._erasures)

    def save(self) -> None:
        self._noted.clear()
        failures = []
        for write in (self._write_rounds, self._write_choices):
            try:
                write()
            except (BoxError, OSError) as error:
                failures.append(error)
        if failures and not self._failing:
            log.warning("cannot save (%s); play goes on, and saving is tried again", failures[0])
        elif self._failing and not failures:
            log.info("saving works again")
        if self._dropped and not failures:
            log.warning("%d rounds were lost while the disk took none", self._dropped)
            self._dropped = 0
        self._failing = bool(failures)

    @contextmanager
    def in_background(self) -> Iterator[None]:
        """Save on a thread: at once, whenever there is news, and a last time at the end."""
        thread = threading.Thread(target=self._keep_saving, name="recorder")
        thread.start()
        try:
            yield
        finally:
            self._closing = True
            self._noted.set()
            thread.join()

    def _keep_saving(self) -> None:
        bugs = BugLog()
        while True:
            last_time = self._closing
            try:
                self.save()
            except Exception as error:
                bugs.note("Saving", error)
            if last_time:
                return
            if not self._closing:
                self._noted.wait()

    def _write_rounds(self) -> None:
        with self._lock:
            batch, finished = dict(self._unsaved), self._finished
            changes = Changes([*self._parties.values()], [*self._amended], [*self._erasures])
        if self._checked and not (batch or any(changes)):
            return
        entries = {
            number: to_entry(one, self._knows_party) if isinstance(one, Recorded) else one
            for number, one in batch.items()
        }
        with self._lock:  # an entry is smaller to wait as, and keeps its date
            self._unsaved |= {n: entries[n] for n in batch if self._unsaved.get(n) is batch[n]}
        numbers = self.history.add([one | {"number": n} for n, one in entries.items()], changes)
        self._checked = True
        with self._lock:
            self._unsaved = {
                n: one for n, one in self._unsaved.items() if one is not entries.get(n)
            }
            self._parties = {
                n: one for n, one in self._parties.items() if one not in changes.parties
            }
            del self._amended[: len(changes.amended)], self._erasures[: len(changes.erasures)]
        if finished in entries:
            self._whole = (finished, numbers[-1])
        if finished or not batch or changes.erasures:
            for callback in self.on_saved:
                callback()

    def _write_choices(self) -> None:
        if chosen := self._chosen:
            save_choices(self._state_dir, self._configured, chosen.settings)
            with self._lock:
                if self._chosen is chosen:
                    self._chosen = None
