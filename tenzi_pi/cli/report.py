"""Prints rounds and standings for people to read."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from statistics import median

from rich import box
from rich.console import Console
from rich.progress import track
from rich.table import Table
from rich.text import Text

from tenzi_pi.game.round import Round
from tenzi_pi.game.twist import title_of, twists_of
from tenzi_pi.party.results import Label
from tenzi_pi.party.standings import Standing, standings_of
from tenzi_pi.party.state import Party
from tenzi_pi.storage.rounds import PastRound, label, standings
from tenzi_pi.table.outcome import verdict
from tenzi_pi.table.settings import standard_colour
from tenzi_pi.text import printable
from tenzi_pi.ui.scores import heat_title, party_score, placings_line
from tenzi_pi.ui.words import listing, ordinal, worded
from tenzi_pi.units import NEVER, SECOND, span

ROUNDS_SHOWN_IN_FULL = 5
ROUNDS_LISTED = 200
PLACES_SHOWN = 8  # more columns would squeeze out the names


def plain_console() -> Console:
    # Names are text, never markup.
    return Console(markup=False, emoji=False, highlight=False)


def plain_table(*headings: str) -> Table:
    return Table(*headings, box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)


def print_round(round_: Round, heading: str = "") -> None:
    assert round_.result
    console, twists = plain_console(), twists_of(round_.plan.rules)
    honours = [name.capitalize() for twist in twists for name in twist.honours(None)]
    table = plain_table("Place", "Player", "Dice", "Rolls", "False calls", "Time", *honours)
    for seat in sorted(round_.result.seats, key=lambda seat: seat.place or NEVER):
        colour, kept = standard_colour(seat.seat), round_.hands[seat.seat].kept
        dice = (Text(str(f), colour if n in kept else "dim") for n, f in enumerate(seat.dice))
        table.add_row(
            ordinal(seat.place) if seat.place else "-",
            Text(round_.names[seat.seat], f"bold {colour}"),
            Text(" ").join(dice),
            str(seat.rolls),
            str(seat.false_calls),
            "-" if seat.time_ns is None else f"{seat.time_ns / SECOND:.4f} s",
            *(won or "-" for twist in twists for won in twist.honours(seat.time_ns).values()),
        )
    console.print(
        Text(f"{heading}{title_of(round_.plan.rules)}: {worded(verdict(round_))}.", "bold")
    )
    table.columns[2].no_wrap = round_.plan.dice <= 10
    console.print(table)


def print_simulation(played: Iterable[Round], rounds: int, seed: int) -> None:
    wins: list[int] = []
    if rounds > ROUNDS_SHOWN_IN_FULL:
        played = track(played, "Rolling", total=rounds, console=Console(stderr=True))

    def places() -> Iterator[tuple[Label, int | None]]:
        for number, round_ in enumerate(played, 1):
            if rounds <= ROUNDS_SHOWN_IN_FULL or number == rounds:
                print_round(round_, f"Round {number}, ")
            wins.extend(sorted(round_.times.values())[:1])
            yield from ((Label(name), round_.places.get(s)) for s, name in round_.names.items())

    rows = standings_of(places())
    if rounds > 1:
        typical = f", typically in {span(round(median(wins)))}" if wins else ""
        plain_console().print(f"{len(wins):,} of {rounds:,} rounds were won{typical}.")
        _print_standings(rows)
    plain_console().print(f"Repeat this with --seed {seed}.", style="dim")


def print_tournament(party: Party, seed: int) -> None:
    console = plain_console()
    score, tournament = party_score(party), party.tournaments[-1]
    assert score
    for heat in tournament.heats:
        order = placings_line(party.results.heats[heat.number], party.name)
        console.print(f"{heat_title(tournament, heat)}: {order}", soft_wrap=True)
    table = plain_table("", "Player", "Heats won")
    for row in score.rows:
        table.add_row(row.rank, Text(row.name), str(row.wins))
    console.print(table)
    console.print(Text(f"Champion: {listing(score.champions)}.", "bold"))
    console.print(f"Repeat this with --seed {seed}.", style="dim")


def print_history(rounds: Iterable[PastRound], path: Path) -> None:
    console, count = plain_console(), 0
    newest: deque[PastRound] = deque(maxlen=ROUNDS_LISTED)

    def noted() -> Iterator[PastRound]:
        nonlocal count
        for past in rounds:
            count += 1
            newest.append(past)
            yield past

    rows = standings(noted())
    if not count:
        console.print(f"No rounds yet in {path}.", soft_wrap=True)
        return
    for past in newest:
        console.file.write(printable(_line(past)) + "\n")
    if count > len(newest):
        console.print(f"Those are the newest {len(newest)} rounds; --json lists all of them.")
        console.print(f"The places below cover all {count:,}.")
    if rows:
        _print_standings(rows)


def _line(past: PastRound) -> str:
    placed = sorted((seat.place, seat.time_ns or 0, seat.seat) for seat in past.seats if seat.place)
    order = ", ".join(f"{ordinal(place)} {past.players[seat].name}" for place, _, seat in placed)
    game = past.title
    if past.match_length > 1:
        game += f" ({past.round_of_match} of {past.match_length})"
    if past.stage:
        game += f" ({past.stage}{', played again' if past.struck else ''})"
    elif past.struck:
        game += " (struck)"
    time = f"{placed[0][1] / SECOND:.2f} s" if placed else "out of time"
    behind = [at - placed[0][1] for place, at, _ in placed if place > 1]
    if behind and min(behind) > 0:
        time += f", by {span(min(behind))}"
    line = f"{past.number:>5}  {past.ended:%Y-%m-%d %H:%M}  {game}  {time}  {order}"
    return f"{line}  (cut short)" if past.cut_short else line


def _print_standings(rows: Sequence[Standing[Label]]) -> None:
    taken = {place for row in rows for place in row.places} | {1}
    columns = sorted(taken)[:PLACES_SHOWN]
    table = plain_table("", "Player", *map(ordinal, columns))
    for rank, who, places in rows:
        name = Text(printable(label(who, rows)))
        table.add_row(str(rank), name, *(str(places[place]) for place in columns))
    plain_console().print(table)
