"""A round as a row of history, and back again."""

import json
import re
import sqlite3
import zlib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any, NamedTuple

import msgspec

from tenzi_pi.game.result import Result, SeatResult
from tenzi_pi.game.rules import Level, Rules
from tenzi_pi.game.twist import title_of
from tenzi_pi.game.variant import Variant
from tenzi_pi.party.people import neutral_name
from tenzi_pi.party.results import Label, Placing, RoundResult
from tenzi_pi.party.standings import Standing, standings_of
from tenzi_pi.storage.export import write_round
from tenzi_pi.table.events import Recorded

Entry = dict[str, Any]  # the columns of `rounds`, and the round file as "text"

RECENT = 50  # the rounds that a scoreboard lists, and ranks by when there is no party

_NAMES = re.compile(r"(?m)^\[names\]\n(.+\n)*")
DAMAGE = (msgspec.DecodeError, KeyError, TypeError, AttributeError, OverflowError)


class StoredPlayer(msgspec.Struct, omit_defaults=True):
    """Who played a seat: a person by their id, or else a bot or a seat by its name."""

    person: int | None = None
    name: str = ""
    bot: bool = False
    level: Level | None = None
    team: int | None = None  # its lowest seat
    variant: Variant | None = None  # with the stars, their `Mark`, if the box knew any people
    stars: int = 0


_PLAYERS = msgspec.json.Decoder(dict[int, StoredPlayer])


class PastRound(NamedTuple):
    """A stored round as lists show it, with people under the names that they have now."""

    number: int
    ended: datetime
    round_of_match: int
    match_length: int
    title: str
    cut_short: bool
    players: dict[int, Label]
    seats: tuple[SeatResult, ...]
    result: dict[str, Any]  # as `--json` prints it
    party: int | None
    stage: str | None
    struck: bool


def to_entry(recorded: Recorded, for_party: bool = False) -> Entry:
    """A round's row. Unless it is `for_party`, it goes by names and belongs to no party."""
    record, counted = recorded.record, recorded.result
    assert record.result and counted
    result, levels, players = json.dumps(record.result.as_dict()), record.plan().levels, {}
    for one in counted.placings:
        person = one.who if for_party and isinstance(one.who, int) else None
        name, is_bot = "" if person else record.names[one.seat], one.seat in record.bots
        team = one.team if one.team != one.seat else None
        players[one.seat] = StoredPlayer(person, name, is_bot, levels[one.seat], team)
    for seat, mark in recorded.marks.items():
        players[seat].variant, players[seat].stars = mark.variant, mark.stars
    links = ("party", "match", "heat")
    return {link: getattr(counted, link) if for_party else None for link in links} | {
        "ended": now(),
        "round_of_match": recorded.round_of_match,
        "match_length": counted.match_length,
        "result": result,
        "checksum": zlib.crc32(result.encode()),
        "players": msgspec.json.encode(players).decode(),
        "rules": msgspec.json.encode(_changed_rules(record.rules)).decode(),
        "cut_short": record.stopped_at is not None,
        "stage": recorded.stage,
        "struck": counted.struck,
        "text": zlib.compress(with_names(write_round(record), {}).encode()),
    }


def amend(db: sqlite3.Connection, number: int, result: RoundResult) -> None:
    """Store whether a round counts, and who played each seat that `result` has."""
    db.execute("UPDATE rounds SET struck = ? WHERE number = ?", [result.struck, number])
    for (text,) in db.execute("SELECT players FROM rounds WHERE number = ?", [number]).fetchall():
        with suppress(*DAMAGE):
            players = read_players(text)
            for one in result.placings:
                player, who = players[one.seat], one.who
                player.person, player.name = (who, "") if isinstance(who, int) else (None, who.name)
            write_players(db, number, players)


def read_players(text: str) -> dict[int, StoredPlayer]:
    return _PLAYERS.decode(text)


def write_players(db: sqlite3.Connection, number: int, players: dict[int, StoredPlayer]) -> None:
    text = msgspec.json.encode(players).decode()
    db.execute("UPDATE rounds SET players = ? WHERE number = ?", [text, number])


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def with_names(round_file: str, names: Mapping[int, str]) -> str:
    """A round file with these names in it. History stores it with none, and adds today's."""
    lines = (f"{seat} = {json.dumps(name, ensure_ascii=False)}\n" for seat, name in names.items())
    return _NAMES.sub(lambda _: "[names]\n" + "".join(lines), round_file, count=1)


def read_round(row: sqlite3.Row, names: Mapping[int, str]) -> PastRound:
    """A row, with the `names` of people by their ids. Raises ValueError if it is damaged."""
    try:
        pairs = read_seats(row)
        return PastRound(
            row["number"],
            datetime.fromisoformat(row["ended"]).astimezone(),
            int(row["round_of_match"]),
            int(row["match_length"]),
            _title(row["rules"]) if row["rules"] else str(row["title"]),
            bool(row["cut_short"]),
            {seat.seat: _label(player, names) for seat, player in pairs},
            tuple(seat for seat, _ in pairs),
            json.loads(row["result"]),
            row["party"],
            row["stage"] and str(row["stage"]),
            bool(row["struck"]),
        )
    except DAMAGE as error:
        raise ValueError(str(error)) from error


def read_result(row: sqlite3.Row, names: Mapping[int, str]) -> RoundResult:
    """A row, for the party of the people in `names`. Raises ValueError if it is damaged."""
    try:
        placings = []
        for seat, one in read_seats(row):
            who = one.person if one.person and one.person in names else _label(one, names)
            placings.append(Placing(seat.seat, who, seat.place, one.team or seat.seat))
        keys = ("number", "party", "match", "match_length", "heat", "struck")
        result = msgspec.convert({key: row[key] for key in keys}, RoundResult, strict=False)
        return msgspec.structs.replace(result, placings=tuple(placings))
    except DAMAGE as error:
        raise ValueError(str(error)) from error


def standings(rounds: Iterable[PastRound]) -> list[Standing[Label]]:
    """The standings of rounds from any number of parties, which go by name.

    A round that was played alone is no win, and is left out.
    """
    counted = (past for past in rounds if not past.struck and len(past.seats) > 1)
    return standings_of((p.players[seat.seat], seat.place) for p in counted for seat in p.seats)


def label(who: Label, among: Iterable[Standing[Label]]) -> str:
    namesake = who.bot and any(row.who == (who.name, False) for row in among)
    return f"{who.name} (bot)" if namesake else who.name


def read_seats(row: sqlite3.Row) -> list[tuple[SeatResult, StoredPlayer]]:
    """Each seat's result with its player. A damaged row raises ValueError, or one of `DAMAGE`."""
    if row["checksum"] not in (None, zlib.crc32(row["result"].encode())):
        raise ValueError("its result has changed since it was written")
    players = read_players(row["players"])
    seats = msgspec.json.decode(row["result"], type=Result).seats
    if any((seat.place is None) != (seat.time_ns is None) for seat in seats):
        raise ValueError("a place has no time")
    return [(seat, players[seat.seat]) for seat in seats]


def _label(player: StoredPlayer, names: Mapping[int, str]) -> Label:
    """A player's name. A person who is forgotten, or whose row is lost, has a neutral one."""
    person = player.person
    return Label((names.get(person) or neutral_name(person)) if person else player.name, player.bot)


def _changed_rules(rules: Rules) -> dict[str, Any]:
    usual = msgspec.structs.asdict(Rules())
    return {key: one for key, one in msgspec.structs.asdict(rules).items() if one != usual[key]}


@lru_cache(maxsize=256)
def _title(rules: str) -> str:
    return title_of(msgspec.json.decode(rules, type=Rules))
