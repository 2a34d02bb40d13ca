"""Decides what is heard when sounds overlap, for every kind of speaker."""

from collections.abc import Callable, Sequence
from time import monotonic_ns

from tenzi_pi.outputs.sound import AMPLITUDES, Notes, Sound, Urgency
from tenzi_pi.table.state import TableState
from tenzi_pi.units import MS

# It drops whatever it is playing, and plays these notes at this share of its full amplitude.
Speaker = Callable[[Notes, float], None]


class Playlist:
    """The notes that are still to be heard. The speakers are handed them all at each new sound.

    The countdown ends every other sound, and an answer to a press ends the last answer. Nothing
    else is lost: a sound pauses for a more urgent one, and those as urgent take their turns.
    """

    def __init__(
        self,
        state: TableState,
        speakers: Sequence[Speaker],
        clock: Callable[[], int] = monotonic_ns,
    ) -> None:
        self._state, self._speakers, self._clock = state, speakers, clock
        self._notes: list[tuple[Urgency, int, int]] = []
        self._since_ms = 0

    def add(self, sound: Sound) -> None:
        self._drop_what_was_heard()
        if sound.urgency is Urgency.COUNTDOWN:
            self._notes = []
        elif sound.urgency is Urgency.ANSWER:
            self._notes = [note for note in self._notes if note[0] > Urgency.ANSWER]
        self._notes += ((sound.urgency, *note) for note in sound.notes)
        self._notes.sort(key=lambda note: note[0])
        notes = tuple(note[1:] for note in self._notes)
        for play in self._speakers:
            play(notes, AMPLITUDES[self._state.settings.volume])

    def _drop_what_was_heard(self) -> None:
        now = self._clock() // MS
        ends, left = self._since_ms, []
        for urgency, hertz, milliseconds in self._notes:
            if (ends := ends + milliseconds) > now:
                left.append((urgency, hertz, min(milliseconds, ends - now)))
        self._notes, self._since_ms = left, now
