"""A stored round as lists show it, and the standings of several."""

import json
import zlib
from collections.abc import Iterable
from datetime import datetime
from typing import Any, NamedTuple

import msgspec

from tenzi_pi.game.result import Result, SeatResult
from tenzi_pi.party.standings import Match, Standing, Tally
from tenzi_pi.storage.schema import Row
from tenzi_pi.table.party import Party


class Who(NamedTuple):
    """History goes by name, but a bot is never the person who shares its name."""

    name: str
    bot: bool


class _Player(msgspec.Struct):
    bot: bool = False


class PastRound(NamedTuple):
    number: int
    ended: datetime
    round_of_match: int
    match_length: int
    title: str
    cut_short: bool
    players: dict[int, Who]
    seats: tuple[SeatResult, ...]
    result: dict[str, Any]  # as `--json` prints it
    party: int | None
    stage: str | None
    void: bool  # it was a heat that has been played again


def read_row(row: Row) -> PastRound:
    """Raises ValueError if it is damaged."""
    number, ended, nth, length, names, result, checksum, title, players, cut_short = row[:10]
    try:
        if checksum not in (None, zlib.crc32(result.encode())):
            raise ValueError("its result has changed since it was written")
        named = msgspec.json.decode(names, type=dict[int, str])
        more = msgspec.json.decode(players, type=dict[int, _Player])
        seats = msgspec.json.decode(result, type=Result).seats
        if any((seat.place is None) != (seat.time_ns is None) for seat in seats):
            raise ValueError("a place has no time")
        who = {s.seat: Who(named[s.seat], more.get(s.seat, _Player()).bot) for s in seats}
        when = datetime.fromisoformat(ended).astimezone()
        title, plain = str(title), json.loads(result)
        party, _, stage, void = row[10:]
        more_of_it = (title, cut_short, who, seats, plain, party, stage and str(stage), bool(void))
        return PastRound(number, when, int(nth), int(length), *more_of_it)
    except (msgspec.DecodeError, KeyError, TypeError, AttributeError, OverflowError) as error:
        raise ValueError(str(error)) from error


def read_party(state: Any) -> Party:
    """Raises ValueError if it is damaged."""
    try:
        party = msgspec.json.decode(state, type=Party)
        party.score()
        party.names(party.seating.values())
        for heat in party.tournament.heats if party.tournament else ():
            party.names([*heat.people, *(heat.places or ())])
        Match(party.match_length, party.match_rounds)
        return party
    except (msgspec.DecodeError, KeyError, TypeError) as error:
        raise ValueError(str(error)) from error


def standings(rounds: Iterable[PastRound]) -> list[Standing[Who]]:
    tally: Tally[Who] = Tally()
    for past in rounds:
        for seat in () if past.void else past.seats:
            tally.add(past.players[seat.seat], seat.place)
    return tally.standings()


def label(who: Who, among: Iterable[Standing[Who]]) -> str:
    namesake = who.bot and any(row.who == (who.name, False) for row in among)
    return f"{who.name} (bot)" if namesake else who.name
