"""Reads a round file: a test script, a bug report and a replay in one."""

import re
from bisect import bisect_right
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from tenzi_pi.config import reader, toml
from tenzi_pi.config.challenges import deck_with
from tenzi_pi.config.rules import read_rules, require
from tenzi_pi.errors import InputError
from tenzi_pi.game.deck import Deck
from tenzi_pi.game.mix import Mix
from tenzi_pi.game.plan import TIMING, VERSION
from tenzi_pi.game.press import LONGEST_DOUBT, Press
from tenzi_pi.game.record import MAX_SECONDS, Record, Straggler
from tenzi_pi.game.result import Result, SeatResult
from tenzi_pi.game.twist import TWISTS
from tenzi_pi.party.people import MAX_SEATS
from tenzi_pi.units import MS, SECOND, from_seconds

MAX_BYTES = 8 * 1024 * 1024
MAX_EVENTS = 100_000
MAX_LOADED_DICE = 100_000
MAX_REWOUND = 500_000
TAP_S = 0.05

# What a file plays by wherever its [timing] is silent, as all of version 1's are. Never edit it.
VERSION_1_TIMING = {
    "judging_window": 50 * MS,
    "switch_hold": 500 * MS,
    "idle_before_win": 60 * SECOND,
    "longest_before_win": 600 * SECOND,
    "idle_after_win": 20 * SECOND,
    "longest_after_win": 120 * SECOND,
    "steal_window": 600 * MS,
    "timed_settle": 800 * MS,
}

Seconds = Annotated[float, Meta(ge=0, le=MAX_SECONDS)]
SeatNumber = Annotated[int, Meta(ge=1, le=MAX_SEATS)]
Verdicts = Annotated[int, Meta(ge=1, le=MAX_SEATS)]


class _Event(Struct, frozen=True, kw_only=True):
    at: Seconds
    seat: SeatNumber
    button: Literal["roll", "tenzi"]
    hold: Seconds | None = None
    late: Seconds = 0.0
    edge: Literal["down", "up"] | None = None
    before: Annotated[float, Meta(ge=0, le=LONGEST_DOUBT / SECOND)] = 0.0
    after: Annotated[float, Meta(ge=0, le=1)] = 0.0
    read_after: Verdicts | None = None
    withdrawn_after: Verdicts | None = None


class _Result(Struct, kw_only=True):
    seats: Any
    margin_ns: int | None = None
    abandoned: bool = False


class _RoundFile(Struct, kw_only=True):
    seats: SeatNumber
    version: Annotated[int, Meta(ge=1)] = 1
    seed: Annotated[int, Meta(ge=0, le=2**63 - 1)] = 0
    debounced: bool = False
    bot_seats: tuple[SeatNumber, ...] = ()
    stopped_at: Seconds | None = None
    events: Any = []
    rules: Any = {}
    timing: Any = {}
    resolution: Any = {}
    dice: Any = {}
    names: Any = {}
    result: Any = None


class Script(Struct, frozen=True):
    """A script is a record, plus the raw edges that are still to go through the debouncer."""

    record: Record
    edges: tuple[Straggler, ...] = ()


def load_round(path: Path) -> Script:
    with reader.naming(path):
        return parse_round(toml.read_text(path, MAX_BYTES))


def parse_round(text: str) -> Script:
    # Parsing a huge file takes seconds, and counting takes none.
    if len(re.findall(r"button\s*=", text)) > MAX_EVENTS:
        raise InputError(f"events: there are more than the limit of {MAX_EVENTS:,}")
    return read_round(toml.parse(text))


def read_round(document: dict[str, Any], deck: Deck | None = None) -> Script:
    if type(version := document.get("version")) is int and version > VERSION:
        raise reader.wrong("version", version, "a newer tenzi-pi wrote this; upgrade this one")
    file: Any = reader.build(_RoundFile, document, "", seats=_seats)
    deck = deck or deck_with()
    rules = read_rules(file.rules, file.seats, deck)
    require(rules, deck, file.seats)
    rules = deck.deal(rules, file.seats, file.seed)
    sides = Mix(rules).sides
    if not set(file.bot_seats) <= set(file.seats):
        raise reader.wrong("bot_seats", file.bot_seats, f"use seats from {file.seats}")

    def faces(value: Any, key: str) -> tuple[int, ...]:
        for face in reader.listed(value, key, MAX_LOADED_DICE, "[3, 3, 1]"):
            if type(face) is not int or not 1 <= face <= sides:
                raise reader.wrong(key, face, f"a face is a whole number from 1 to {sides}")
        return tuple(value)

    def resolution(value: Any, key: str) -> int:
        return from_seconds(reader.convert(value, key, Annotated[float, Meta(ge=0, le=1)]))

    record = Record(
        seats=tuple(file.seats),
        seed=file.seed,
        rules=rules,
        version=file.version,
        timing=VERSION_1_TIMING | _timing(file.timing),
        loaded=reader.by_seat(file.dice, "dice", file.seats, faces),
        resolutions=reader.by_seat(file.resolution, "resolution", file.seats, resolution),
        names=reader.by_seat(file.names, "names", file.seats, reader.name),
        bots=file.bot_seats,
        stopped_at=None if file.stopped_at is None else from_seconds(file.stopped_at),
        result=None if file.result is None else _result(file.result, rules.modes),
    )
    example = '[{ at = 1.0, seat = 1, button = "roll" }]'
    events = enumerate(reader.listed(file.events, "events", MAX_EVENTS, example), 1)
    edges = [edge for number, table in events for edge in _edges(table, f"event {number}: ", file)]
    if not file.debounced:
        _limit_rewinding(edges, len(file.seats))
        return Script(record, tuple(edges))
    presses = sorted(edge.press for edge in edges if not (edge.read_after or edge.withdrawn_after))
    stragglers = (edge for edge in edges if edge.read_after or edge.withdrawn_after)
    return Script(replace(record, presses=tuple(presses), stragglers=tuple(stragglers)))


def _seats(value: Any, key: str) -> list[int]:
    if not isinstance(value, list):
        return list(range(1, 1 + reader.convert(value, key, SeatNumber)))
    seats = sorted(reader.convert(value, key, tuple[SeatNumber, ...]))
    if not seats or len(set(seats)) < len(seats):
        raise reader.wrong(key, value, "list each seat that plays once, like [1, 3]")
    return seats


def _timing(table: Any) -> dict[str, int]:
    if not isinstance(table, dict):
        raise reader.wrong("timing", table, "must be a table, like { switch_hold = 0.5 }")
    known = [*TIMING, *(name for twist in TWISTS.values() for name in twist.timing)]
    timing = {}
    for name, value in table.items():
        if name not in known:
            fix = f"unknown key; {reader.nearest(name, known)}"
            raise reader.wrong(f"timing.{name}", value, fix)
        seconds = reader.convert(value, f"timing.{name}", Annotated[float, Meta(ge=0.05, le=600)])
        timing[name] = from_seconds(seconds)
    return timing


def _result(table: Any, modes: tuple[str, ...]) -> Result:
    result = reader.build(_Result, table, "result.")
    rows = reader.listed(result.seats, "result.seats", MAX_SEATS, "[{ seat = 1, ... }]")
    seat = partial(reader.convert, annotation=SeatNumber)
    seats = tuple(reader.build(SeatResult, row, "result.seats.", seat=seat) for row in rows)
    return Result(
        modes=list(modes), seats=seats, margin_ns=result.margin_ns, abandoned=result.abandoned
    )


def _edges(table: Any, where: str, file: Any) -> list[Straggler]:
    """Read one event as its edges: one for a raw edge, and two for a tap."""
    event = reader.build(_Event, table, where)
    if event.seat not in file.seats:
        fix = f"not at this table; use one of {file.seats}"
        raise reader.wrong(f"{where}seat", event.seat, fix)
    if event.edge and event.hold is not None:
        raise reader.wrong(f"{where}hold", event.hold, "a raw edge has no hold; remove one of them")
    if (event.read_after or event.withdrawn_after) and not file.debounced:
        raise InputError(f"{where}read_after and withdrawn_after need debounced = true; use late")
    down, doubt = event.edge != "up", (from_seconds(event.before), from_seconds(event.after))
    if any(doubt) and not (file.debounced and down and event.button == "tenzi"):
        raise InputError(f"{where}before and after need debounced = true, and a press of tenzi")
    presses = [Press(from_seconds(event.at), event.seat, event.button, down, 0, *doubt)]
    if event.edge is None:
        hold = from_seconds(TAP_S if event.hold is None else event.hold)
        presses.append(Press(presses[0].at + hold, event.seat, event.button, down=False))
    late = from_seconds(event.late)
    return [Straggler(p, late, event.read_after or 0, event.withdrawn_after) for p in presses]


def _limit_rewinding(edges: list[Straggler], seats: int) -> None:
    """Refuse events that would be too slow to play. A late edge replays all that overtook it."""
    stamps: list[int] = []
    rewound = 0
    for press, late, *_ in sorted(edges, key=lambda edge: edge.press.at + edge.late):
        index = bisect_right(stamps, press.at)
        # Held buzzers change their hands twice a second with no edge at all.
        rewound += len(stamps) - index + 2 * seats * (late // SECOND)
        stamps.insert(index, press.at)
        if rewound > MAX_REWOUND:
            raise InputError(
                f"events: so many are read late that more than the limit of {MAX_REWOUND:,} steps "
                "would be played again; make late smaller"
            )
