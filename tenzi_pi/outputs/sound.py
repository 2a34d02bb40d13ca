"""Chooses the tune for each event."""

from collections.abc import Callable
from enum import Enum

from tenzi_pi.table import events
from tenzi_pi.table.state import TableState


class Cue(Enum):
    """A sound, as (hertz, milliseconds) notes; 0 Hz is a rest. Piezos are loudest at 1 to 4 kHz."""

    TICK = ((1047, 80),)
    GO = ((2093, 350),)
    FALSE_CALL = ((330, 120), (0, 30), (220, 250))
    WIN = ((1047, 110), (1319, 110), (1568, 110), (2093, 220), (1568, 110), (2093, 450))
    DEAD_HEAT = ((1568, 150), (0, 60), (1568, 150), (0, 60), (1175, 150), (0, 60), (1175, 350))


def sounding(state: TableState, play: Callable[[Cue], None]) -> Callable[[events.Event], None]:
    """Return a listener that plays each event's tune, unless the table is muted."""

    def hear(event: events.Event) -> None:
        if isinstance(event, events.Finding):  # the piezo is under test too, so no mute
            play(Cue.TICK if event.ok else Cue.FALSE_CALL)
        elif state.settings.sound and (cue := _cue(event)):
            play(cue)

    return hear


def _cue(event: events.Event) -> Cue | None:
    match event:
        case events.Tick():
            return Cue.TICK
        case events.Go():
            return Cue.GO
        case events.Locked():
            return Cue.FALSE_CALL
        case events.Place(place=1):
            return Cue.DEAD_HEAT if event.dead_heat else Cue.WIN
    return None
