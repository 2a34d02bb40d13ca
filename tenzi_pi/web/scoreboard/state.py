"""What the room may know about the table, as JSON values. The pages only draw it."""

from collections.abc import Callable, Iterable
from typing import Any

from msgspec.structs import asdict, astuple

from tenzi_pi.game.rules import Level
from tenzi_pi.runtime.daemon import Daemon
from tenzi_pi.table.table import Table
from tenzi_pi.ui.goal import Progress
from tenzi_pi.ui.scores import MatchScore, PartyScore
from tenzi_pi.ui.snapshot import Dice, Lane, Snapshot
from tenzi_pi.ui.words import decimal, ordinal, say, shown_name, speaking
from tenzi_pi.units import MS, SECOND

REST_A_LANE = 3 * MS  # between snapshots, so that a crowd's cost no more than a few seats'

Json = dict[str, Any]
_Taken = tuple[Snapshot, int, str]  # with its party's number and its language


def dice(shown: Dice) -> Json:
    faces, kept, rolls, false_calls = astuple(shown)
    slips = say("score.false_calls", n=false_calls) if false_calls else ""
    return {"faces": faces, "kept": kept, "rolls": rolls, "false": false_calls, "slips": slips}


def counter(progress: Progress | None) -> Json:
    """How far a hand has come, as its panel says it."""
    return {"progress": progress and {"text": progress.text, **progress._asdict()}}


def standing(rank: str, name: str, wins: int) -> Json:
    """One row of any standings."""
    return {"rank": rank, "name": shown_name(name), "wins": wins, "won": say("score.wins", n=wins)}


def level(played_at: Level) -> Json:
    return {"level": played_at, "level_name": say(f"level.{played_at}")}


def digits_to_tell(times_ns: Iterable[int | None]) -> int:
    """How many decimals of a second it takes for different times to read differently."""
    times = {time for time in times_ns if time is not None}
    apart = (n for n in range(3, 6) if len({f"{t / SECOND:.{n}f}" for t in times}) == len(times))
    return next(apart, 6)


def placing(place: int | None, time_ns: int | None, digits: int = 3) -> Json:
    if place is None or time_ns is None:
        return {"place": None}
    time = decimal(f"{time_ns / SECOND:.{digits}f} s")
    return {"place": place, "ordinal": ordinal(place), "time": time}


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
        snapshot, party, language = self._latest
        digits = digits_to_tell(lane.time_ns for lane in snapshot.lanes)
        with speaking(language):
            return asdict(snapshot) | {
                "lanes": [_lane(lane, digits) for lane in snapshot.lanes],
                "bots": [lane.player.seat for lane in snapshot.lanes if lane.player.bot],
                "numerals": snapshot.sides > 6,
                "match": snapshot.match and self._match(snapshot.match),
                "party": snapshot.party and _party(snapshot.party),
                "party_number": party,
                "has_regulars": bool(self._daemon.table.state.party.regulars),
                "language": language,
            }

    def _take_snapshot(self) -> Snapshot:
        daemon, state = self._daemon, self._daemon.table.state
        snapshot = daemon.presenter.snapshot(daemon.looks)
        # They are one value, so that no thread can take a party's names for another's.
        self._latest: _Taken = snapshot, state.party.number, state.settings.language
        return snapshot

    def _match(self, score: MatchScore) -> Json:
        rows = [
            standing(ordinal(row.rank), row.name, row.wins)
            | {"seat": row.seat, "colour": self.colour(row.seat)}
            for row in score.rows
        ]
        played, length = score.played, score.length
        id_ = "score.match_round" if self.in_round else "score.match_after"
        title = say(id_, round=played + 1, played=played, length=length)
        return {"title": title, "played": played, "length": length, "standings": rows}


def _party(score: PartyScore) -> Json:
    return asdict(score) | {"rows": [standing(row.rank, row.name, row.wins) for row in score.rows]}


def _lane(lane: Lane, digits: int) -> Json:
    more = {"name": shown_name(lane.player.name), "gold": lane.gold} | level(lane.level)
    more |= counter(lane.progress) | {"feat": lane.feat, "celebrates": lane.celebrates}
    return asdict(lane.player) | dice(lane.dice) | more | placing(lane.place, lane.time_ns, digits)
