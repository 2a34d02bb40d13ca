"""Chooses the sounds for each event."""

from collections.abc import Callable
from enum import Enum, IntEnum
from typing import NamedTuple

from tenzi_pi.party.people import WIRED_SEATS
from tenzi_pi.table import events
from tenzi_pi.table.settings import Volume
from tenzi_pi.table.state import TableState

# Each is (hertz, milliseconds), and 0 Hz is a rest. Piezos are loudest at 1 to 4 kHz.
Notes = tuple[tuple[int, int], ...]

AMPLITUDES: dict[Volume, float] = {"low": 1 / 9, "medium": 1 / 3, "high": 1.0}


class Cue(Enum):
    """The five sounds of the race itself, which a phone plays too."""

    TICK = ((1047, 80),)
    GO = ((2093, 350),)
    FALSE_CALL = ((330, 120), (0, 30), (220, 250))
    WIN = ((1568, 90), (2093, 90), (1760, 90), (2349, 180), (2093, 90), (2349, 90), (3136, 320))
    DEAD_HEAT = ((1568, 150), (0, 60), (1568, 150), (0, 60), (1175, 150), (0, 60), (1175, 350))


class Urgency(IntEnum):
    """How soon a sound must be heard, from the soonest. `Playlist` says what each one means."""

    COUNTDOWN, ANSWER, PLACE, PRAISE = range(4)


class Sound(NamedTuple):
    """A tune, with the name by which the harness lists it."""

    name: str
    urgency: Urgency
    notes: Notes


_SEAT_PITCHES = (659, 784, 988, 1175, 1480, 1760, 2217, 2637)  # each a third above the last
_CALL_MS = 300
_BEST = ((0, 120), (1319, 70), (1480, 70), (1661, 70), (1976, 140), (1661, 70), (2637, 220))
_STAR_PITCHES = (2349, 2794, 3520)
_SAMPLE = ((1568, 150), (2093, 250))


def sounding(state: TableState, play: Callable[[Sound], None]) -> Callable[[events.Event], None]:
    """Return a listener that plays each event's sounds, unless the table is muted."""

    def hear(event: events.Event) -> None:
        # The self-test tries the piezo too, so it is never muted.
        if state.settings.sound or isinstance(event, events.Finding):
            for sound in _sounds(event):
                play(sound)

    return hear


def _sounds(event: events.Event) -> list[Sound]:
    match event:
        case events.Tick() | events.Finding(ok=True):
            return [_cue(Cue.TICK, Urgency.COUNTDOWN)]
        case events.Go():
            return [_cue(Cue.GO, Urgency.COUNTDOWN)]
        case events.Locked() | events.Finding():
            return [_cue(Cue.FALSE_CALL, Urgency.ANSWER)]
        case events.Place(place=place, players=players):
            each = min(_CALL_MS, 2 * _CALL_MS // len(players))  # or a big team would take seconds
            win = _cue(Cue.DEAD_HEAT if event.dead_heat else Cue.WIN, Urgency.PLACE)
            return [*(_call(player.seat, each) for player in players), *[win] * (place == 1)]
        case events.Best():
            return [Sound("best", Urgency.PRAISE, _BEST)]
        case events.Star(stars=stars):
            chimes = (((0, 100), (hz * 3 // 4, 40), (hz, 110)) for hz in _STAR_PITCHES[:stars])
            return [Sound(f"star_{stars}", Urgency.PRAISE, sum(chimes, ()))]
        case events.Chosen(keys=keys) if "volume" in keys:
            return [Sound("volume", Urgency.ANSWER, _SAMPLE)]
    return []


def _cue(cue: Cue, urgency: Urgency) -> Sound:
    return Sound(cue.name.lower(), urgency, cue.value)


def _call(seat: int, milliseconds: int) -> Sound:
    """Return a seat's note. Each further eight seats have the same notes, with one more beep."""
    repeats, pitch = divmod(seat - 1, WIRED_SEATS)
    beep = milliseconds // (repeats + 1)
    notes = ((_SEAT_PITCHES[pitch], beep - beep // 4), (0, beep // 4))
    return Sound(f"seat_{seat}", Urgency.PLACE, notes * (repeats + 1))
