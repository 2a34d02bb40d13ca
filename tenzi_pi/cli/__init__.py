"""The `tenzi-pi` command. Each subcommand is imported only when it runs."""

import os
import sys
from importlib import import_module
from typing import Any

import click

from tenzi_pi.errors import BoxError

_MODULES = {
    "box": ("run", "check"),
    "card": ("card",),
    "play": ("play",),
    "rounds": ("simulate", "replay", "history"),
    "backup": ("backup", "restore"),
    "challenges": ("challenges",),
    "diagnose": ("doctor", "selftest", "wiring"),
    "measure": ("measure",),
}


class _Commands(dict[str, Any]):
    """Each command's module by the command's name. Asking for one imports it."""

    def get(self, name: str, default: Any = None) -> Any:
        return getattr(import_module(f"{__name__}.{self[name]}"), name) if name in self else default


@click.group(
    commands=_Commands({name: module for module, names in _MODULES.items() for name in names}),
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="tenzi-pi")
def tenzi_pi() -> None:
    """Tenzi on a Raspberry Pi: tap ROLL until all ten dice match, then hit TENZI."""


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
