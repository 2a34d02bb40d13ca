"""What every phase of the table has in common."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping

from tenzi_pi.game.press import Press
from tenzi_pi.table.snapshot import Snapshot
from tenzi_pi.table.state import TableState
from tenzi_pi.table.view import Brightness, Frame, Look
from tenzi_pi.units import NEVER


class Phase(ABC):
    """The table hands a phase its presses and its deadline, strictly in time order."""

    brightness: Brightness = "bright"
    in_round = False
    playing: Collection[int] = ()  # the seats of the round that is on
    grace = 0  # presses this close before its deadline cannot change what happens then

    def __init__(self, state: TableState) -> None:
        self.state = state

    @property
    def deadline(self) -> int:
        return NEVER

    def waits_for(self, reported: Mapping[int, int], deadline: int, now: int) -> bool:
        """Whether to put a deadline off, for seats that have given their presses only so far."""
        return False

    def expire(self, at: int) -> "Phase":
        return self

    def press(self, press: Press) -> "Phase":
        return self

    @abstractmethod
    def look(self, seat: int, now: int) -> Look: ...

    def foresee(self, seat: int, now: int) -> list[Frame]:
        """For a distant seat: its view, and those to come if nobody presses anything."""
        return [Frame(0, self.look(seat, now).view)]

    @abstractmethod
    def snapshot(self) -> Snapshot:
        """Its own part. The table adds who is there, and their advice."""
