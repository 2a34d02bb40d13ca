"""What the table tells the world outside it."""

from enum import Enum
from typing import Any, NamedTuple

from tenzi_pi.game.round import Round


class Cue(Enum):
    """A sound, as (hertz, milliseconds) notes; 0 Hz is a rest. Piezos are loudest at 1 to 4 kHz."""

    TICK = ((1047, 80),)
    GO = ((2093, 350),)
    FALSE_CALL = ((330, 120), (0, 30), (220, 250))
    WIN = ((1047, 110), (1319, 110), (1568, 110), (2093, 220), (1568, 110), (2093, 450))
    DEAD_HEAT = ((1568, 150), (0, 60), (1568, 150), (0, 60), (1175, 150), (0, 60), (1175, 350))


class Signal(Enum):
    ROUND_BEGINS = "round begins"
    BETWEEN_ROUNDS = "between rounds"
    POWER_OFF = "power off"


class RoundOver(NamedTuple):
    round: Round
    names: dict[int, str]
    round_of_match: int


class Chosen(NamedTuple):
    """The menu's settings, after one of them changed."""

    settings: dict[str, Any]


class Finding(NamedTuple):
    """One line of the self-test's report."""

    ok: bool
    text: str


class SelfTested(NamedTuple):
    findings: list[Finding]


Event = Cue | Signal | RoundOver | Chosen | SelfTested | Finding
