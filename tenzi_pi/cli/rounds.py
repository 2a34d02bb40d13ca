"""Commands that play rounds on the virtual clock, or look at past ones."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tenzi_pi.cli.common import config_option, json_option, logging_to_stderr, state_dir_option
from tenzi_pi.errors import BoxError, InputError
from tenzi_pi.party.people import MAX_SEATS
from tenzi_pi.runtime.paths import default_state_dir, why_closed
from tenzi_pi.text import printable

if TYPE_CHECKING:
    from tenzi_pi.config.class_list import Row
    from tenzi_pi.virtual.box import Played

MAX_ROUNDS = 1_000_000
SAVED_AT_ONCE = 100


@click.command()
@click.option("--seats", type=click.IntRange(1, MAX_SEATS), default=4, show_default=True)
@click.option("--rounds", type=click.IntRange(1, MAX_ROUNDS), default=1, show_default=True)
@click.option("--seed", type=int, help="The same seed gives the same rounds. Default: random.")
@click.option("--mode", "modes", multiple=True, metavar="NAME", help="Repeat it to mix modes.")
@click.option("--challenge", metavar="NAME", help='A challenge, a family of them, or "any".')
@click.option("--level", metavar="LEVEL", help="easy, pick or sharp. Default: easy.")
@click.option(
    "--people",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Play a whole tournament as the people in this list, --seats at a time.",
)
@click.option(
    "--name-column",
    "name_columns",
    multiple=True,
    metavar="HEADING",
    help="The column of --people with the names, by heading or number. Repeat it to join two.",
)
@config_option
@state_dir_option
@json_option
def simulate(
    seats: int,
    rounds: int,
    seed: int | None,
    modes: tuple[str, ...],
    challenge: str | None,
    level: str | None,
    people: Path | None,
    name_columns: tuple[str, ...],
    config_path: Path | None,
    state_dir: Path | None,
    as_json: bool,
) -> None:
    """Watch bots play, through mock pins on a virtual clock.

    The config is read only for your own challenges.
    """
    import secrets

    from tenzi_pi.config.challenges import deck_with, read_choice
    from tenzi_pi.config.reader import convert
    from tenzi_pi.config.rules import read_modes
    from tenzi_pi.config.schema import load_config
    from tenzi_pi.game.rules import Level, Rules
    from tenzi_pi.virtual.simulation import simulate_rounds, simulate_tournament

    if name_columns and not people:
        raise InputError("--name-column chooses a column of a list: give --people FILE too")
    deck = deck_with(() if challenge is None else load_config(config_path).challenges)
    rules = Rules(
        modes=read_modes([mode for given in modes for mode in given.split(",")], "--mode"),
        level=None if level is None else convert(level, "--level", Level),
        challenge=None if challenge is None else read_choice(challenge, "--challenge", deck),
    )
    if reason := deck.obstacle(rules, range(1, seats + 1)):
        raise InputError(f"--mode {' --mode '.join(rules.modes)} with --seats {seats}: {reason}")
    seed = secrets.randbelow(1_000_000) if seed is None else seed
    if people:
        names = _names(people, name_columns, seats, rounds)
        played = simulate_tournament(rules, names, seats, seed, deck)
    else:
        played = simulate_rounds(rules, ["ordinary"] * seats, rounds, seed, deck)
    with logging_to_stderr():
        played = _saved(played, state_dir) if state_dir else played
        if as_json:
            for over in played:
                _print_json(over)
        elif people:
            from tenzi_pi.cli.report import print_tournament

            *_, final = played
            print_tournament(final.recorded.party, seed)
        else:
            from tenzi_pi.cli.report import print_simulation

            print_simulation((over.round for over in played), rounds, seed)


def _names(people: Path, name_columns: tuple[str, ...], seats: int, rounds: int) -> list[str]:
    from tenzi_pi.config.class_list import MAX_BYTES
    from tenzi_pi.config.reader import naming, show
    from tenzi_pi.disk import read_limited
    from tenzi_pi.ui.words import worded

    if seats < 2:
        raise InputError("--seats 1 with --people: a heat needs two seats or more")
    if rounds > 1:
        raise InputError(
            f"--rounds {rounds} with --people: a tournament sets its own; leave it out"
        )
    if len(name_columns) > 2:
        raise InputError(f"--name-column is given {len(name_columns)} times: give it once or twice")
    with naming(people):
        rows = _rows(read_limited(people, MAX_BYTES), name_columns)
    for row in rows:
        if row.note:
            _warn(f"{people}: {show(', '.join(filter(None, row.cells)))}: {worded(row.note)}")
    names = [row.name for row in rows if row.ticked]
    if len(names) < 2:
        found = f"only {names[0]}" if names else "nobody"
        raise InputError(f"{people}: a tournament needs two people, and it names {found}")
    return names


def _rows(data: bytes, name_columns: tuple[str, ...]) -> list["Row"]:
    """Return a list's rows, with names from the columns that were asked for or are certain."""
    from tenzi_pi.config.class_list import heading_key, preview
    from tenzi_pi.config.reader import show
    from tenzi_pi.message import message

    found = preview(data)
    if not name_columns and (found.is_certain or not any(row.ticked for row in found.rows)):
        return found.rows
    # Headings in an unknown language look like people, until one of them is asked for.
    top = max(found.rows[:20], key=lambda row: sum(map(bool, row.cells))).cells
    headings = found.headings if any(found.headings) else top
    listed = ", ".join(f"{n} {show(heading)}" for n, heading in enumerate(headings, 1))
    fix = f"give --name-column one of these headings or numbers, or twice to join two: {listed}"
    if not name_columns:
        raise InputError(f"it is not certain which column has the names: {fix}")
    numbers = {str(n + 1): [n] for n in range(len(headings))}
    columns = []
    for given in name_columns:
        key = heading_key(given)
        headed = [n for n, heading in enumerate(headings) if key and heading_key(heading) == key]
        if len(matches := numbers.get(given, [] if key.isdigit() else headed)) != 1:
            how_many = "more than one column" if matches else "no column"
            raise InputError(f"--name-column {show(given)} matches {how_many}: {fix}")
        columns += matches
    rows = preview(data, columns).rows
    if not numbers.keys() >= {*name_columns}:
        for row in rows[: [row.cells for row in rows].index(headings) + 1]:
            if row.ticked:
                why = "header" if row.cells == headings else "above_header"
                row.ticked, row.note = False, message(f"class_list.{why}")
    return rows


def _saved(played: Iterator["Played"], state_dir: Path) -> Iterator["Played"]:
    from itertools import islice

    from tenzi_pi.storage.history import History
    from tenzi_pi.storage.pending import finish_pending_restore
    from tenzi_pi.storage.rounds import to_entry

    finish_pending_restore(state_dir)
    store = History(state_dir)
    store.add([])
    while batch := list(islice(played, SAVED_AT_ONCE)):
        store.add([to_entry(over.recorded) for over in batch if over.recorded.result])
        yield from batch


def _warn(text: str) -> None:
    click.echo(f"tenzi-pi: {printable(text)}", err=True)


def _print_json(over: "Played") -> None:
    assert over.round.result
    result = over.round.result.as_dict()
    if stage := over.recorded.stage:  # a play-off is for a seat in the final, so a part of it
        result |= {"names": over.round.names, "stage": "heat" if stage == "heat" else "final"}
        result |= {"play_off": stage == "play-off"}
    click.echo(json.dumps(result))


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@json_option
def replay(file: Path, as_json: bool) -> None:
    """Play a round file, through mock pins on a virtual clock."""
    from tenzi_pi.storage.roundfile import load_round
    from tenzi_pi.virtual.simulation import disagreement, replay_round

    script = load_round(file)
    over = replay_round(script)
    if difference := disagreement(script.record.result, over.round.result):
        _warn(f"{file}: {difference}")
    if as_json:
        _print_json(over)
    else:
        from tenzi_pi.cli.report import print_round

        print_round(over.round)


@click.command()
@state_dir_option
@json_option
@click.option("--csv", "as_csv", is_flag=True, help="A row for each player in each round.")
@click.option("--export", type=int, metavar="N", help="Print round N as a round file.")
@click.option("--bests", is_flag=True, help="Each regular's best time and stars in each game.")
def history(
    state_dir: Path | None, as_json: bool, as_csv: bool, export: int | None, bests: bool
) -> None:
    """List past rounds and each name's places, or the regulars' bests."""
    from tenzi_pi.storage.history import History
    from tenzi_pi.storage.pending import finish_pending_restore

    if as_json + as_csv + (export is not None) > 1:
        raise InputError("--export, --json and --csv each print another format; give one of them")
    if bests and (as_csv or export is not None):
        other = "--csv" if as_csv else "--export"
        raise InputError(f"--bests cannot go with {other}; give it alone, or with --json")
    store = History(state_dir or default_state_dir(writing=False))
    if closed := why_closed(store.path):
        raise BoxError("; ".join(closed))
    try:
        finish_pending_restore(store.path.parent)
    except OSError:
        _warn(f"{store.path.parent}: a restore is waiting for the box's next start")

    def report(number: int, error: ValueError) -> None:
        _warn(f"{store.path}: round {number} is damaged ({error}), and is left out")

    if bests:
        from tenzi_pi.cli.bests import print_bests

        print_bests(store, as_json)
    elif export is not None:
        click.echo(store.round_file(export), nl=False)
    elif as_json:
        for past in store.stream(report):
            names = {seat: who.name for seat, who in past.players.items()}
            struck = {"struck": True} if past.struck else {}
            click.echo(json.dumps({"round": past.number, **past.result, "names": names, **struck}))
    elif as_csv:
        from tenzi_pi.storage.spreadsheets import write_sheet

        write_sheet(store.stream(report), sys.stdout)
    else:
        from tenzi_pi.cli.report import print_history

        print_history(store.stream(report), store.path)
