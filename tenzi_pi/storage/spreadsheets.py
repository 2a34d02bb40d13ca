"""History as a spreadsheet's rows."""

import csv
from collections.abc import Iterable
from typing import TextIO

from tenzi_pi.game.result import ordinal
from tenzi_pi.party.results import Who
from tenzi_pi.party.state import Party
from tenzi_pi.party.tournament import Progress
from tenzi_pi.storage.rounds import PastRound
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
            stage = ("played again" if past.stage else "struck") if past.struck else past.stage
            writer.writerow((*round_, *who, *play, past.party, stage))


def write_standings(party: Party, file: TextIO) -> None:
    """Write a row for each person, ranked as the scoreboard ranks them.

    A row has how often they took each place, unless the ranking is a tournament's, and then
    their places in the latest tournament.
    """
    writer, ranked_by = csv.writer(file, lineterminator="\n"), party.ranking_tournament
    latest = ranked_by or next((one for one in reversed(party.progress) if one.played), None)
    taken = [place for row in party.standings for place in row.places]
    counted = range(1, 1 if ranked_by else max(taken, default=1) + 1)
    heats = [f"heat {n + 1}" for n in range(latest.tournament.heats_each)] if latest else []
    later = ("play-offs", "final") if latest else ()
    writer.writerow(("rank", "name", *map(ordinal, counted), *heats, *later))
    for rank, who, places in party.standings:
        counts = (places[place] for place in counted)
        writer.writerow((ordinal(rank), _text(party.own_name(who)), *counts, *_places(latest, who)))
    if ranked_by:
        drawn = {person for heat in ranked_by.tournament.heats for person in heat.counts_for}
        for person in sorted(drawn - set(ranked_by.tournament.entrants)):
            writer.writerow(("left", _text(party.own_name(person)), *_places(latest, person)))


def _places(progress: Progress | None, who: Who) -> list[int | str | None]:
    """A person's cells for each heat, for the play-offs and for the final."""
    if not progress:
        return []
    count, person = progress.tournament.heats_each, who if isinstance(who, int) else 0
    later = (progress.places_of(person, "play-off"), progress.places_of(person, "final"))
    heats = [*progress.places_of(person, "heat"), *[None] * count][:count]
    return [*heats, *(" ".join(str(place or "-") for place in places) for places in later)]


def _text(typed: str) -> str:
    """Typed text, marked so that no spreadsheet takes it for a formula."""
    return f"'{typed}" if typed.startswith(("=", "+", "-", "@")) else typed
