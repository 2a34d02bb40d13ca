"""Turns buttons of every kind into presses for the game loop."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple, Protocol

from tenzi_pi.game.press import Button, Press
from tenzi_pi.table.table import Reported


class Reading(NamedTuple):
    presses: Sequence[Press]
    retractions: Sequence[Press]  # given earlier, and since found to be noise
    complete_until: int  # every press stamped up to this time has now been given
    read_again_at: int  # even if nothing wakes the loop
    reported: Reported | None = None
    faulty: Sequence[tuple[int, Button]] = ()  # the buttons that have just shown a fault


class Input(Protocol):
    """An input gives presses. It wakes the game loop when it has some, or has files to wait on."""

    seats: Collection[int]
    resolution: int  # two of its stamps that are closer than this may be in the wrong order

    @property
    def files(self) -> Sequence[Any]: ...

    def read(self, now: int) -> Reading: ...

    def close(self) -> None: ...
