"""What every phase of the table has in common."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from tenzi_pi.game.match import Match
from tenzi_pi.game.press import Press
from tenzi_pi.game.rules import Mode
from tenzi_pi.table.events import Cue, Event
from tenzi_pi.table.settings import MAX_SEATS, Seat, Settings
from tenzi_pi.table.view import Brightness, Look
from tenzi_pi.units import NEVER


@dataclass
class Party:
    """What lasts from one phase to the next."""

    seats: Mapping[int, Seat]
    settings: Settings
    new_seed: Callable[[], int]
    menu_pin: int | None = None
    can_power_off: bool = True
    bots_make_way: bool = False  # each person after the first then replaces a bot
    joined: set[int] = field(default_factory=set)
    match: Match = field(default_factory=lambda: Match(0))
    taught: tuple[Mode, ...] = ()
    outbox: list[Event] = field(default_factory=list)

    def bots(self, people: set[int]) -> list[int]:
        """Bots take the first free seats, wired or not."""
        free = [seat for seat in range(1, MAX_SEATS + 1) if seat not in people]
        replaced = max(0, len(people) - 1) if self.bots_make_way else 0
        return free[: max(0, self.settings.bots - replaced)]

    def players(self, people: set[int]) -> list[int]:
        return sorted([*people, *self.bots(people)])

    def sound(self, cue: Cue) -> None:
        if self.settings.sound:
            self.outbox.append(cue)


class Phase(ABC):
    """The table hands a phase its presses and its deadline, strictly in time order."""

    brightness: Brightness = "bright"
    grace = 0  # presses this close before its deadline cannot change what happens then

    def __init__(self, party: Party) -> None:
        self.party = party

    @property
    def deadline(self) -> int:
        return NEVER

    def expire(self, at: int) -> "Phase":
        return self

    def press(self, press: Press) -> "Phase":
        return self

    @abstractmethod
    def look(self, seat: int, now: int) -> Look: ...
