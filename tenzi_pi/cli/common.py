"""The options and the logging that several commands share."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from logging.handlers import QueueHandler, QueueListener
from pathlib import Path
from queue import SimpleQueue

import click

from tenzi_pi.runtime.paths import default_config

config_option = click.option(
    "--config",
    "config_path",
    type=click.Path(path_type=Path),
    default=default_config,
    metavar="FILE",
    help="The config. Default: the installed one, or else the standard four-seat build.",
)
state_dir_option = click.option(
    "--state-dir",
    type=click.Path(path_type=Path, file_okay=False),
    metavar="DIR",
    help="Where history and the menu's choices are kept.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="One JSON result a line.")


@contextmanager
def logging_to_stderr() -> Iterator[None]:
    """Log to standard error, by a thread so that a slow reader cannot hold up the game loop."""
    records: SimpleQueue[logging.LogRecord] = SimpleQueue()
    output = logging.StreamHandler(sys.stderr)
    output.setFormatter(logging.Formatter("%(levelname)s: %(message)s"))
    listener, handler = QueueListener(records, output), QueueHandler(records)
    logger = logging.getLogger("tenzi_pi")
    logger.setLevel(logging.INFO)
    logger.addHandler(handler)
    listener.start()
    try:
        yield
    finally:
        logger.removeHandler(handler)
        listener.stop()
