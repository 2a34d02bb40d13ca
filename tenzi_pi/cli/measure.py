"""The command that lets owners check their own box's fairness."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from tenzi_pi.cli.common import config_option, logging_to_stderr
from tenzi_pi.errors import BoxError
from tenzi_pi.units import MS, US

if TYPE_CHECKING:
    from tenzi_pi.doctor.fairness import Race

GAPS = (0, 200 * US, 500 * US, MS, 5 * MS)
RACES_EACH_WAY = 25
_ROW = "{:>9}  {:>5}  {:>5}  {:>10}  {:>4}  {:>13}  {:>11}"


@click.command()
@config_option
@click.option(
    "--outputs",
    nargs=2,
    metavar="PIN PIN",
    help="The spare GPIOs that the wires start from. Default: two that the config leaves free.",
)
def measure(config_path: Path | None, outputs: tuple[str, str] | None) -> None:
    """Measure how fairly this box judges, with two jumper wires.

    The wires join two spare GPIOs to two seats' TENZI inputs. Run it without them to be told
    where they go.
    """
    from tenzi_pi.config.header import read_pin
    from tenzi_pi.config.schema import load_config
    from tenzi_pi.doctor.fairness import Jumpers, choose_outputs

    config = load_config(config_path)
    pins = choose_outputs(config, [read_pin(pin, "--outputs") for pin in outputs or ()])
    with logging_to_stderr(), Jumpers(config, pins) as jumpers:
        one, other = (config.seats[jumpers.seats[pin]].name for pin in pins)
        click.echo(f"Racing {one} against {other}, each going first in turn.\n")
        headings = ("Gap", "Races", "Wrong", "Dead heats", "Lost", "Typical error", "Worst error")
        click.echo(_ROW.format(*headings))
        faults = 0
        for gap in GAPS:
            orders = [pins, pins[::-1]] * RACES_EACH_WAY
            faults += _print_row([jumpers.race(first, second, gap) for first, second in orders])
    click.echo(
        "\nThe error is how far the timestamps' margin was from the gap between the outputs."
        "\nIt includes any delay in switching an output, so the box does at least this well."
        f"\nCalls within {config.settings.rules.dead_heat_us} µs are a dead heat."
    )
    if faults:
        raise BoxError(
            f"{faults} races were wrong or lost; check that the wires are firm and no button is "
            "touched, and if it happens again, run `tenzi-pi doctor`"
        )
    click.echo("No wrong winners.")


def _print_row(races: list["Race"]) -> int:
    """Print one gap's row of the table, and return how many races were wrong or lost."""
    from statistics import median

    errors = [abs(race.margin - race.gap) for race in races if race.margin is not None]
    wrong, heats = (sum(race.places == places for race in races) for places in ((2, 1), (1, 1)))
    lost = len(races) - len(errors)
    gap = f"{median(race.gap for race in races) / MS:.2f} ms"
    spread = (f"{pick(errors) / US:.0f} µs" if errors else "-" for pick in (median, max))
    click.echo(_ROW.format(gap, len(races), wrong, heats, lost, *spread))
    return wrong + lost
