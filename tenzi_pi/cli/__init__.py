"""The `tenzi-pi` command. Each subcommand imports what it needs only when it runs."""

import os
import sys
from importlib import import_module
from pkgutil import iter_modules

import click

from tenzi_pi.errors import BoxError


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="tenzi-pi")
def tenzi_pi() -> None:
    """Tenzi on a Raspberry Pi: tap ROLL until all ten dice match, then hit TENZI."""


for _module in iter_modules(__path__):
    if _module.name != "report":
        for _value in vars(import_module(f"{__name__}.{_module.name}")).values():
            if isinstance(_value, click.Command):
                tenzi_pi.add_command(_value)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        # Round files and configs are UTF-8, whatever the terminal's code page.
        getattr(stream, "reconfigure", dict)(encoding="utf-8", errors="replace")
    try:
        tenzi_pi(prog_name="tenzi-pi")
    except BoxError as error:
        click.echo(f"tenzi-pi: {error}", err=True)
        sys.exit(error.exit_status)
    except OSError as error:
        click.echo(f"tenzi-pi: {error}", err=True)
        os._exit(1)  # standard output may be what failed, and a normal exit would flush it again
