"""The options and the logging that several commands share."""

import gc
import logging
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from logging.handlers import QueueHandler, QueueListener
from pathlib import Path
from queue import SimpleQueue

import click

from tenzi_pi.bugs import NamelessFormatter
from tenzi_pi.errors import BoxError
from tenzi_pi.runtime.paths import default_config

log = logging.getLogger(__name__)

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
def never_collected() -> Iterator[None]:
    """Keep the garbage collector from ever searching what is made here, which suits imports."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


@contextmanager
def logging_to_stderr() -> Iterator[None]:
    """Log to standard error, by a thread so that a slow reader cannot hold up the game loop.

    Libraries' lines and any thread's crash go the same way, so that no name gets out with them.
    """
    records: SimpleQueue[logging.LogRecord] = SimpleQueue()
    listener = QueueListener(records, logging.StreamHandler(sys.stderr))
    handler = QueueHandler(records)
    handler.setFormatter(NamelessFormatter())
    logging.getLogger("tenzi_pi").setLevel(logging.INFO)
    logging.root.addHandler(handler)
    hooks = threading.excepthook, sys.unraisablehook
    threading.excepthook = sys.unraisablehook = _log_crash
    listener.start()
    try:
        yield
    except (BoxError, OSError):
        raise  # `main` tells these in a sentence
    except Exception:
        log.exception("a bug has stopped the program")
        sys.exit(1)
    finally:
        threading.excepthook, sys.unraisablehook = hooks
        logging.root.removeHandler(handler)
        listener.stop()


def _log_crash(crash: "threading.ExceptHookArgs | sys.UnraisableHookArgs") -> None:
    log.error("a bug has stopped a part of the program", exc_info=crash.exc_value)
