"""What a seat is shown, before it becomes pixels."""

from typing import Literal, NamedTuple

from msgspec import Struct

from tenzi_pi.units import NEVER

Brightness = Literal["bright", "dim", "off"]

SETTLING = -1  # the last picture of a tumble: upright, with no face yet


class Card(Struct, frozen=True, kw_only=True):
    """A page of text. The first line is large when `big`; `roll` and `tenzi` label the buttons."""

    title: str
    badge: str = ""
    lines: tuple[str, ...] = ()
    big: str = ""
    roll: str = ""
    tenzi: str = ""
    trophy: bool = False
    confetti: int = 0


class Sight(Struct, frozen=True, kw_only=True, gc=False):
    """What a player can tell about their hand from the panel. Bots get no more than this."""

    faces: tuple[int, ...]  # 0 for a die in the air
    kept: tuple[int, ...]
    tumbling: bool = False
    stackable: tuple[int, ...] = ()
    can_steal: int = 0
    picking: bool = False
    resting: bool = False
    locked: bool = False
    waiting: bool = False  # complete, but a partner is not

    @property
    def complete(self) -> bool:
        return len(self.kept) == len(self.faces)


class Play(Struct, frozen=True, kw_only=True):
    """A hand in play."""

    sight: Sight
    name: str
    progress: str
    hint: str
    tag: str
    alert: str
    numerals: bool
    rolls: int
    false_calls: int
    spin: int
    tower: bool
    toppled: tuple[int, ...]
    falling: int


View = Card | Play


class Look(NamedTuple):
    view: View
    led: bool = False
    until: int = NEVER  # when it changes by itself


def die_symbol(face: int, faces: int) -> str:
    return chr(ord("⚀") + face - 1) if faces <= 6 else f"[{face}]"
