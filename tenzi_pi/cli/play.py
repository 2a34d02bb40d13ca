"""The command that needs no Pi."""

from pathlib import Path

import click

from tenzi_pi.cli.common import config_option, logging_to_stderr, state_dir_option
from tenzi_pi.runtime.paths import default_state_dir


@click.command()
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8710,
    show_default=True,
    metavar="N",
    help="The port on this machine. 0 takes any that is free.",
)
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@click.option("--party", is_flag=True, help="Also let phones on the network join.")
@config_option
@state_dir_option
def play(
    port: int, no_browser: bool, party: bool, config_path: Path | None, state_dir: Path | None
) -> None:
    """Play in your browser: the real daemon, on emulated panels."""
    import threading
    import webbrowser

    from tenzi_pi.cli.invitations import Printer
    from tenzi_pi.config.schema import load_config
    from tenzi_pi.web.table.box import BrowserBox, browser_config

    config = browser_config(port, load_config(config_path), party)
    state_dir = state_dir or default_state_dir(writing=True)
    with Printer() as printer, logging_to_stderr(), BrowserBox(config, state_dir) as box:
        url = box.serve()
        here = f"Table:      {url}\nScoreboard: {url}scoreboard\n"
        printer.announce(box.state.invitation, before=here, after="Ctrl-C stops it.\n")
        box.daemon.watchers.append(printer.watch)
        if not no_browser:
            # Some browsers do not return until they are closed.
            threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
        box.run()
