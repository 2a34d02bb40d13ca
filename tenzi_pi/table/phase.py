"""What every phase of the table has in common."""

from collections.abc import Mapping
from typing import Literal

from tenzi_pi.game.press import Press
from tenzi_pi.party.commands import Command
from tenzi_pi.table.state import TableState
from tenzi_pi.units import NEVER

Brightness = Literal["bright", "dim", "off"]


class Phase:
    """A state of the table, which is handed its presses and its deadline strictly in time order.

    Each of those returns the phase to be in next, or None to go back to the lobby.
    """

    brightness: Brightness = "bright"
    in_round = False
    grace = 0  # presses this close before its deadline cannot change what happens then

    def __init__(self, state: TableState) -> None:
        self.state = state

    @property
    def deadline(self) -> int:
        return NEVER

    def waits_for(self, reported: Mapping[int, int], deadline: int, now: int) -> bool:
        """Whether to put a deadline off, for seats that have given their presses only so far."""
        return False

    def expire(self, at: int) -> "Phase | None":
        return None

    def press(self, press: Press) -> "Phase | None":
        return self

    def follow(self, command: Command, at: int) -> "Phase | None":
        """Catch up with a command that the host or a phone has had carried out."""
        return self
