"""Commands that play rounds on the virtual clock, or look at past ones."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tenzi_pi.cli.common import config_option, json_option, logging_to_stderr, state_dir_option
from tenzi_pi.errors import InputError
from tenzi_pi.party.people import MAX_SEATS
from tenzi_pi.runtime.paths import default_state_dir
from tenzi_pi.text import printable

if TYPE_CHECKING:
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
        played = simulate_tournament(rules, _names(people, seats, rounds), seats, seed, deck)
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


def _names(people: Path, seats: int, rounds: int) -> list[str]:
    from tenzi_pi.config.class_list import load_class_list

    if seats < 2:
        raise InputError("--seats 1 with --people: a heat needs two seats or more")
    if rounds > 1:
        raise InputError(
            f"--rounds {rounds} with --people: a tournament sets its own; leave it out"
        )
    names, notes = load_class_list(people)
    if len(names) < 2:
        raise InputError(f"{people}: a tournament needs two people, and it names only {names[0]}")
    for note in notes:
        _warn(f"{people}: {note}")
    return names


def _saved(played: Iterator["Played"], state_dir: Path) -> Iterator["Played"]:
    from itertools import islice

    from tenzi_pi.storage.history import History
    from tenzi_pi.storage.rounds import to_entry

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
def history(state_dir: Path | None, as_json: bool, as_csv: bool, export: int | None) -> None:
    """List past rounds and each name's places."""
    from tenzi_pi.storage.history import History

    if as_json + as_csv + (export is not None) > 1:
        raise InputError("--export, --json and --csv each print another format; give one of them")
    store = History(state_dir or default_state_dir(writing=False))

    def report(number: int, error: ValueError) -> None:
        _warn(f"{store.path}: round {number} is damaged ({error}), and is left out")

    if export is not None:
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
