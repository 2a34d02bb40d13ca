"""Records everything that decided a round, so that it plays the same in any later version."""

from typing import NamedTuple

from msgspec import Struct

from tenzi_pi.game.mix import plan_round
from tenzi_pi.game.plan import VERSION, Plan
from tenzi_pi.game.press import Press
from tenzi_pi.game.result import Result
from tenzi_pi.game.rules import Rules

MAX_SECONDS = 3600  # the latest time that a round file can hold


class Straggler(NamedTuple):
    """A straggler is a press read, or found to be noise, only after a verdict that it preceded."""

    press: Press
    late: int = 0
    read_after: int = 0  # how many verdicts had been given by then
    withdrawn_after: int | None = None


class Record(Struct, frozen=True, kw_only=True):
    seats: tuple[int, ...]
    seed: int
    rules: Rules
    timing: dict[str, int]
    version: int = VERSION
    loaded: dict[int, tuple[int, ...]] = {}
    resolutions: dict[int, int] = {}
    names: dict[int, str] = {}
    bots: tuple[int, ...] = ()
    presses: tuple[Press, ...] = ()  # those read in time
    stragglers: tuple[Straggler, ...] = ()
    stopped_at: int | None = None  # if it was cut short
    result: Result | None = None

    def plan(self) -> Plan:
        more = (self.loaded, self.timing, self.resolutions, self.version)
        return plan_round(self.rules, self.seats, self.seed, *more)
