"""History as a spreadsheet's rows."""

import csv
from collections import Counter
from collections.abc import Iterable
from typing import TextIO

from tenzi_pi.party.results import Who
from tenzi_pi.party.state import Party
from tenzi_pi.party.tournament import Progress
from tenzi_pi.storage.rounds import PastRound
from tenzi_pi.ui.words import ordinal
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
    their places in the latest tournament. Whatever those columns leave out comes after them.
    """
    writer, ranked_by = csv.writer(file, lineterminator="\n"), party.ranking_tournament
    played = [one for one in party.progress if one.played or one is ranked_by]
    tallies = {row.who: row.places for row in party.results.standings}
    taken = range(1, max((n for places in tallies.values() for n in places), default=1) + 1)
    has_others = any(not one.heat and one.party for one in party.results.counted)
    first, last = ((), taken if has_others else ()) if ranked_by else (taken, ())

    def row(rank: str, who: Who) -> list[int | str | None]:
        tally = tallies.get(who, Counter())
        places = (cell for one in reversed(played) for cell in _places(one, who))
        name = _text(party.own_name(who))
        return [rank, name, *(tally[n] for n in first), *places, *(tally[n] for n in last)]

    headings = ["rank", "name", *map(ordinal, first)]
    for number, progress in reversed([*enumerate(played, 1)]):
        heats = [f"heat {n + 1}" for n in range(progress.tournament.heats_each)]
        earlier = f"tournament {number}: " if number < len(played) else ""
        headings += (earlier + stage for stage in (*heats, "play-offs", "final"))
    writer.writerow((*headings, *(f"all rounds: {ordinal(n)}" for n in last)))
    writer.writerows(row(ordinal(one.rank), one.who) for one in party.standings)
    if ranked_by:
        drawn = {person for heat in ranked_by.tournament.heats for person in heat.counts_for}
        others = (drawn | tallies.keys() & party.people.keys()) - {*ranked_by.tournament.entrants}
        writer.writerows(row("left", person) for person in party.people if person in others)


def _places(progress: Progress, who: Who) -> list[int | str | None]:
    """A person's cells for each heat, for the play-offs and for the final."""
    count, person = progress.tournament.heats_each, who if isinstance(who, int) else 0
    later = (progress.places_of(person, "play-off"), progress.places_of(person, "final"))
    heats = [*progress.places_of(person, "heat"), *[None] * count][:count]
    return [*heats, *(" ".join(str(place or "-") for place in places) for places in later)]


def _text(typed: str) -> str:
    """Typed text, marked so that no spreadsheet takes it for a formula."""
    return f"'{typed}" if typed.startswith(("=", "+", "-", "@")) else typed
