"""Writes history and the menu's choices off the game loop, and outlasts a bad disk."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from tenzi_pi.bugs import BugLog
from tenzi_pi.config.choices import save_choices
from tenzi_pi.errors import BoxError
from tenzi_pi.storage.history import Entry, History, to_entry
from tenzi_pi.table.events import Chosen, Event, Go, Progress, Recorded
from tenzi_pi.table.party import Party
from tenzi_pi.table.settings import Settings

log = logging.getLogger(__name__)

MAX_UNSAVED = 500


class Recorder:
    """`hear` only takes note, and `save` writes. What cannot be written waits for the next."""

    def __init__(self, state_dir: Path, configured: Settings) -> None:
        self.history = History(state_dir)
        self.on_saved: list[Callable[[], None]] = []  # called by `save`, between rounds
        self._state_dir, self._configured = state_dir, configured
        self._lock = threading.Lock()
        self._noted = threading.Event()
        self._round = 0  # counts the Gos, so that a fuller record replaces one of the same round
        self._unsaved: dict[int, Recorded | Entry] = {}
        self._last_saved = (0, 0)  # that count, and the round's number in history
        self._whole = -1  # the count of the last round to be saved to its end
        self._chosen: Chosen | None = None
        self._parties: dict[int, Progress] = {}
        self._checked = self._failing = self._closing = self._more_to_come = False
        self._dropped = 0

    def hear(self, event: Event) -> None:
        if isinstance(event, Go):
            self._round += 1
        elif isinstance(event, Chosen):
            with self._lock:
                self._chosen = event
            self._noted.set()
        elif isinstance(event, Progress):
            with self._lock:
                self._parties[event.party] = event
            self._noted.set()
        elif isinstance(event, Recorded) and not event.abandoned:
            with self._lock:
                if event.progress:
                    self._parties[event.progress.party] = event.progress
                self._unsaved[self._round], self._more_to_come = event, not event.final
                if len(self._unsaved) > MAX_UNSAVED:
                    del self._unsaved[min(self._unsaved)]
                    self._dropped += 1
            self._noted.set()

    def party(self) -> Party:
        """The one that was on when the box last stopped."""
        with suppress(BoxError):
            return self.history.party()
        self.save()  # which rescues what it can, or says what is wrong
        with suppress(BoxError):
            return self.history.party()
        return Party()

    @property
    def saved_as(self) -> int | None:
        """The number in history of the table's latest round, once all of it is there."""
        return self._last_saved[1] if self._whole == self._round else None

    def save(self) -> None:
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
            self._noted.clear()
            last_time = self._closing
            try:
                self.save()
            except Exception as error:
                bugs.note("Saving", error)
            if last_time:
                return
            self._noted.wait()

    def _write_rounds(self) -> None:
        with self._lock:
            batch, more_to_come = dict(self._unsaved), self._more_to_come
            parties = list(self._parties.values())
        if self._checked and not (batch or parties):
            return
        entries = {
            n: to_entry(one) if isinstance(one, Recorded) else one for n, one in batch.items()
        }
        with self._lock:  # an entry is smaller to wait as, and keeps its date
            waiting = {n: entries[n] for n in batch if self._unsaved.get(n) is batch[n]}
            self._unsaved |= waiting
        count, number = self._last_saved
        replacing = number if count in entries else None
        numbers = self.history.add(list(entries.values()), replacing, parties)
        self._checked = True
        with self._lock:
            for count in entries:
                if self._unsaved.get(count) is entries[count]:
                    del self._unsaved[count]
            self._parties = {n: one for n, one in self._parties.items() if one not in parties}
        if numbers:
            self._last_saved = (max(entries), numbers[-1])
            self._whole = -1 if more_to_come else max(entries)
        if not more_to_come and (batch or not parties):
            for callback in self.on_saved:
                callback()

    def _write_choices(self) -> None:
        if chosen := self._chosen:
            save_choices(self._state_dir, self._configured, chosen.settings)
            with self._lock:
                if self._chosen is chosen:
                    self._chosen = None
