"""What the display of every phase has in common."""

from abc import ABC, abstractmethod
from typing import Generic, TypeVar

from tenzi_pi.table.phase import Phase
from tenzi_pi.ui.snapshot import Snapshot
from tenzi_pi.ui.view import Look, TimedView
from tenzi_pi.ui.words import shown_name

P = TypeVar("P", bound=Phase)


class PhaseDisplay(ABC, Generic[P]):
    """Words one phase for the seats and for the room. It lasts until the party changes."""

    def __init__(self, phase: P) -> None:
        self.phase, self.state, self.party = phase, phase.state, phase.state.party

    def name(self, seat: int) -> str:
        return shown_name(self.state.name(seat))

    @abstractmethod
    def look(self, seat: int, now: int) -> Look: ...

    def foresee(self, seat: int, now: int) -> list[TimedView]:
        """A distant seat's view, and those to come if nobody presses anything."""
        return [TimedView(0, self.look(seat, now).view)]

    @abstractmethod
    def snapshot(self) -> Snapshot:
        """The phase's own part of the snapshot. The presenter adds the people and the scores."""
