"""History as a spreadsheet's rows."""

import csv
from collections.abc import Iterable
from typing import TextIO

from tenzi_pi.game.result import ordinal
from tenzi_pi.party.tournament import Stage
from tenzi_pi.storage.rounds import PastRound
from tenzi_pi.table.party import Party
from tenzi_pi.units import SECOND

HEADINGS = (
    "round",
    "ended",
    "game",
    "seat",
    "name",
    "bot",
    "place",
    "time_s",
    "rolls",
    "false_calls",
    "party",
    "stage",
)


def write_sheet(rounds: Iterable[PastRound], file: TextIO) -> None:
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(HEADINGS)
    for past in rounds:
        for seat in past.seats:
            name, bot = past.players[seat.seat]
            time = None if seat.time_ns is None else f"{seat.time_ns / SECOND:.6f}"
            round_ = (past.number, f"{past.ended:%Y-%m-%d %H:%M:%S}", _text(past.title))
            who = (seat.seat, _text(name), "yes" if bot else "no")
            play = (seat.place, time, seat.rolls, seat.false_calls)
            stage = "played again" if past.void else past.stage
            writer.writerow((*round_, *who, *play, past.party, stage))


def write_standings(party: Party, file: TextIO) -> None:
    """A row for each person: their places in a tournament, or else how often they took each."""
    writer, tournament = csv.writer(file, lineterminator="\n"), party.tournament
    if not tournament:
        most = max(map(len, party.places.values()), default=1)
        writer.writerow(("rank", "name", *map(ordinal, range(1, most + 1))))
        for row in party.standings():
            counts = [*party.places[row.name], *[0] * most][:most]
            writer.writerow((row.rank, _text(row.name), *counts))
        return
    heats = range(tournament.heats_each)
    writer.writerow(("rank", "name", *(f"heat {n + 1}" for n in heats), "play-offs", "final"))
    ranks = {person: ordinal(rank) for rank, person in tournament.ranking()}
    left = {person for heat in tournament.heats for person in heat.people} - ranks.keys()
    for person, rank in (ranks | dict.fromkeys(sorted(left), "left")).items():
        places = [*tournament.places_of(person, "heat"), *(None for _ in heats)][: len(heats)]
        later: tuple[Stage, Stage] = ("play-off", "final")
        deciders = (" ".join(str(n or "-") for n in tournament.places_of(person, s)) for s in later)
        writer.writerow((rank, _text(party.people[person].name), *places, *deciders))


def _text(typed: str) -> str:
    """Keeps a spreadsheet from taking it for a formula."""
    return f"'{typed}" if typed.startswith(("=", "+", "-", "@")) else typed
