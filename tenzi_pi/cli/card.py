"""The command that prepares a card."""

from pathlib import Path
from tempfile import TemporaryDirectory

import click

from tenzi_pi.text import printable

_NEXT = """\
The card is ready. Eject it, put it in the Pi and switch on. The Pi installs tenzi-pi by itself,
which takes some minutes. {then}
If nothing shows after half an hour, put the card back here and read {report}."""
_NO_WIFI = """\
Wi-Fi stays off until the box has a country. To reach it from a phone, run this again with one,
such as --country GB."""


@click.command()
@click.argument("folder", type=click.Path(path_type=Path, readable=False))
@click.option(
    "--config",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="A new box's config. Default: the box finds its own parts.",
)
@click.option(
    "--country",
    metavar="CODE",
    help="Where you are, such as GB or US. The box can then offer its own Wi-Fi.",
)
def card(folder: Path, config: Path | None, country: str | None) -> None:
    """Prepare a Raspberry Pi OS card, so that the Pi installs or upgrades itself.

    FOLDER is the card's boot partition: the drive that is called bootfs.
    """
    from tenzi_pi.install.card import contents, partition
    from tenzi_pi.install.card.wheels import gather_wheels

    partition.check_partition(folder)
    # What an earlier run chose, and the Pi has yet to take, stands unless it is given anew.
    waiting_config, waiting_country = contents.choices_in(folder / partition.FOLDER)
    with TemporaryDirectory() as scratch:
        files = Path(scratch)
        contents.add_installer(files)
        if country is None and waiting_country:
            country = waiting_country
            click.echo(f"Keeping the country that is on the card, {printable(country)}.")
        if country is not None:
            contents.add_country(files, country)
        if not config and waiting_config:
            config = waiting_config
            click.echo(f"Keeping the config that is on the card. To drop it, delete {config}.")
        if config:
            contents.add_config(files, config)
        if verdict := partition.last_report(folder).partition("\n")[0]:
            click.echo(f"The Pi's last report stays in {partition.REPORT}: {printable(verdict)}")
        click.echo("Fetching the libraries that a Pi needs:")
        gather_wheels(files / "wheels", click.echo)
        contents.add_checksums(files)
        click.echo(f"Copying to {folder}")
        partition.put_on_card(files, folder)
    then = "It then starts the game." if config else "Each panel then asks for its two buttons."
    if partition.is_installed(folder):
        then = "The box keeps its history and its config, and plays until then."
    click.echo(_NEXT.format(then=then, report=partition.REPORT))
    if not (country or partition.has_country(folder)):
        click.echo(_NO_WIFI)
