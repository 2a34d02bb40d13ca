"""The command that lists the deck."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tenzi_pi.cli.common import config_option

if TYPE_CHECKING:
    from tenzi_pi.game.challenge import Challenge


@click.command()
@config_option
@click.option("--json", "as_json", is_flag=True, help="One challenge a line, as JSON.")
def challenges(config_path: Path | None, as_json: bool) -> None:
    """List the deck of challenges, with your own, and then the journey's order."""
    from msgspec import to_builtins

    from tenzi_pi.config.challenges import deck_with
    from tenzi_pi.config.schema import load_config
    from tenzi_pi.game.journey import JOURNEY

    own = load_config(config_path).challenges
    deck = deck_with(own)
    for family, members in deck.families.items():
        if not as_json:
            click.secho(family, bold=True)
        for one in members:
            dice = "" if one.sides == 6 else f" ({one.sides} sides)"
            line = f"  {one.name:<20}  {one.lesson}{dice}"
            click.echo(json.dumps(to_builtins(one)) if as_json else line)
    if not as_json and deck.find(JOURNEY) is deck.journey:
        click.secho(f"{JOURNEY}, from easy to hard", bold=True)
        for number, one in enumerate(deck.journey, 1):
            click.echo(f"  {number:>2}  {one.name}")
    warn_of_long_ones(own)


def warn_of_long_ones(own: Iterable["Challenge"]) -> None:
    from tenzi_pi.game.pace import TOO_LONG_S, seconds_alone

    for challenge in own:
        if (seconds := seconds_alone(challenge)) > TOO_LONG_S:
            click.echo(
                f'tenzi-pi: warning: the challenge "{challenge.name}" takes a player about '
                f"{seconds / 60:.1f} minutes; give it fewer stages or fewer sides",
                err=True,
            )
