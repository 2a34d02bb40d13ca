"""What a seat is shown, before it becomes pixels."""

from typing import Literal, NamedTuple

from msgspec import Struct

from tenzi_pi.table.sight import Sight
from tenzi_pi.ui.goal import Progress, ShownGoal
from tenzi_pi.units import NEVER

SETTLING = -1  # the last picture of a tumble: upright, with no face yet


class Card(Struct, frozen=True, kw_only=True):
    """A page of text. The first line is large when `big`; `roll` and `tenzi` label the buttons."""

    title: str
    badge: str = ""  # in the top right corner, on one line or two
    lines: tuple[str, ...] = ()
    big: str = ""
    roll: str = ""
    tenzi: str = ""
    trophy: bool = False
    confetti: int = 0
    qr: str = ""  # with one, the words take the right half
    example: ShownGoal | None = None  # in a lesson, above the words
    framed: bool = False  # a test picture, with a line round the very edge and no title

    @property
    def buttons(self) -> list[tuple[str, str]]:
        return [pair for pair in (("ROLL", self.roll), ("TENZI", self.tenzi)) if pair[1]]

    @property
    def advice(self) -> str:
        return " · ".join(map(" ".join, self.buttons))


class Play(Struct, frozen=True, kw_only=True):
    """A hand in play."""

    sight: Sight
    name: str
    progress: Progress
    advice: str
    goal: ShownGoal | None  # unless it is only to match every die
    tag: str
    corner: str  # a clock or a prize, which matters more than the progress
    alert: str
    numerals: bool
    rolls: int
    false_calls: int
    spin: int
    tower: bool
    staged: bool
    falling: int


View = Card | Play


class Look(NamedTuple):
    """All that a seat shows: its view and its LED."""

    view: View
    led: bool = False
    until: int = NEVER  # when it changes by itself


class TimedView(NamedTuple):
    """A view for a phone, which shows it by its own clock."""

    at: int
    view: View
    throws: bool = False  # whether ROLL would
    cue: Literal["TICK", "GO"] | None = None
