"""What the room may know about the table, as JSON values. The pages only draw it."""

from collections.abc import Callable, Iterable
from typing import Any

from msgspec.structs import asdict, astuple

from tenzi_pi.runtime.daemon import Daemon
from tenzi_pi.table.table import Table
from tenzi_pi.ui.scores import MatchScore
from tenzi_pi.ui.snapshot import Dice, Lane, Snapshot
from tenzi_pi.ui.words import ordinal
from tenzi_pi.units import MS, SECOND

REST_A_LANE = 3 * MS  # between snapshots, so that a crowd's cost no more than a few seats'

Json = dict[str, Any]


def dice(shown: Dice) -> Json:
    faces, kept, rolls, false_calls = astuple(shown)
    return {"faces": faces, "kept": kept, "rolls": rolls, "false": false_calls}


def digits_to_tell(times_ns: Iterable[int | None]) -> int:
    """How many decimals of a second it takes for different times to read differently."""
    times = {time for time in times_ns if time is not None}
    apart = (n for n in range(3, 6) if len({f"{t / SECOND:.{n}f}" for t in times}) == len(times))
    return next(apart, 6)


def placing(place: int | None, time_ns: int | None, digits: int = 3) -> Json:
    if place is None or time_ns is None:
        return {"place": None}
    return {"place": place, "ordinal": ordinal(place), "time": f"{time_ns / SECOND:.{digits}f} s"}


class ScoreboardState:
    """The table's latest snapshot. `watch` takes it on the game loop, and `describe` encodes it."""

    def __init__(self, daemon: Daemon) -> None:
        self.on_change: list[Callable[[], None]] = []
        self.colour = daemon.table.state.colour
        self._daemon = daemon
        self._take_snapshot()
        self._phase, self._due_at = daemon.table.phase, 0

    @property
    def in_round(self) -> bool:
        return self._latest[0].phase in ("countdown", "round")

    def watch(self, table: Table, now: int) -> int | None:
        if now < self._due_at and table.phase is self._phase:
            return self._due_at
        snapshot = self._take_snapshot()
        self._phase, self._due_at = table.phase, now + REST_A_LANE * len(snapshot.lanes)
        for callback in self.on_change:
            callback()
        return None

    def describe(self) -> Json:
        snapshot, party = self._latest
        digits = digits_to_tell(lane.time_ns for lane in snapshot.lanes)
        return asdict(snapshot) | {
            "lanes": [_lane(lane, digits) for lane in snapshot.lanes],
            "bots": [lane.player.seat for lane in snapshot.lanes if lane.player.bot],
            "numerals": snapshot.sides > 6,
            "match": snapshot.match and self._match(snapshot.match),
            "party_number": party,
        }

    def _take_snapshot(self) -> Snapshot:
        daemon = self._daemon
        snapshot = daemon.presenter.snapshot(daemon.looks)
        # They are one value, so that no thread can take a party's names for another's.
        self._latest: tuple[Snapshot, int] = snapshot, daemon.table.state.party.number
        return snapshot

    def _match(self, score: MatchScore) -> Json:
        rows = [
            asdict(row) | {"rank": ordinal(row.rank), "colour": self.colour(row.seat)}
            for row in score.rows
        ]
        return {"played": score.played, "length": score.length, "standings": rows}


def _lane(lane: Lane, digits: int) -> Json:
    more = {"level": lane.level, "gold": lane.gold}
    return asdict(lane.player) | dice(lane.dice) | more | placing(lane.place, lane.time_ns, digits)
