"""Commands that run a box or check its config."""

import json
import logging
import os
from contextlib import suppress
from pathlib import Path
from threading import Thread
from typing import TYPE_CHECKING

import click

from tenzi_pi.bugs import unquoted
from tenzi_pi.cli.challenges import warn_of_long_ones
from tenzi_pi.cli.common import (
    config_option,
    json_option,
    logging_to_stderr,
    never_collected,
    state_dir_option,
)
from tenzi_pi.errors import BoxError, InputError
from tenzi_pi.runtime import paths
from tenzi_pi.runtime.paths import default_state_dir

if TYPE_CHECKING:
    from tenzi_pi.config.mqtt import MqttConfig
    from tenzi_pi.config.schema import Config
    from tenzi_pi.runtime.live import LiveBox

log = logging.getLogger(__name__)


@click.command()
@config_option
@state_dir_option
@json_option
def run(config_path: Path | None, state_dir: Path | None, as_json: bool) -> None:
    """Run the box, on real pins and panels."""
    with never_collected():
        from tenzi_pi.config.schema import load_config

    state_dir = state_dir or default_state_dir(writing=True)
    if "NOTIFY_SOCKET" not in os.environ:
        _play(load_config(config_path), state_dir, as_json)
    elif paths.FIND_PARTS.exists():
        _find_parts(config_path or paths.SYSTEM_CONFIG, state_dir)
    else:
        try:
            config = load_config(config_path)
        except InputError as error:
            _stay_up(config_path or paths.SYSTEM_CONFIG, state_dir, str(error))
        else:
            _play(config, state_dir, as_json, keeps=config_path)


def _play(config: "Config", state_dir: Path, as_json: bool, keeps: Path | None = None) -> None:
    """Run the game. Once it has started, the config in `keeps` is stored as the last good one."""
    with never_collected():
        from tenzi_pi.runtime.pi import open_pi
        from tenzi_pi.web.launcher import Launcher
        from tenzi_pi.web.owner.launcher import offer_owner_page

    with logging_to_stderr(), open_pi(config, state_dir) as box:
        if keeps:
            box.loop.call(Thread(target=_keep_good, args=(state_dir, keeps), daemon=True).start)
        if as_json:
            _print_results(box)
        Launcher(box).open_or_log()
        offer_owner_page(box, keeps)
        if config.mqtt:
            _start_mqtt(box, config.mqtt)
        box.run()


def _find_parts(config_path: Path, state_dir: Path) -> None:
    from tenzi_pi.setup.finder import Finder
    from tenzi_pi.setup.service import serve

    with logging_to_stderr():
        serve(lambda machine, now: Finder(machine, config_path, state_dir, now))


def _stay_up(config_path: Path, state_dir: Path, problem: str) -> None:
    from tenzi_pi.setup.broken import BrokenBox
    from tenzi_pi.setup.service import serve

    with logging_to_stderr():
        log.error("no game, since the config is broken: %s", unquoted(problem))
        serve(lambda machine, now: BrokenBox(machine, config_path, state_dir, problem, now))


def _keep_good(state_dir: Path, config_path: Path) -> None:
    from tenzi_pi.storage.good_config import keep_good

    keep_good(state_dir, config_path)


def _start_mqtt(box: "LiveBox", mqtt: "MqttConfig") -> None:
    from tenzi_pi.outputs.mqtt import Publisher

    try:
        publisher = Publisher(mqtt)
    except BoxError as error:
        log.error("no MQTT: %s. The game goes on without it", error)
    else:
        box.callback(publisher.close)
        box.daemon.listeners.append(publisher.hear)


def _print_results(box: "LiveBox") -> None:
    from concurrent.futures import ThreadPoolExecutor

    from tenzi_pi.table.events import Event, RoundOver

    printer = box.enter_context(ThreadPoolExecutor(1, "results"))

    def hear(event: Event) -> None:
        if isinstance(event, RoundOver):
            printer.submit(click.echo, json.dumps(event.result))

    box.daemon.listeners.append(hear)


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
def check(file: Path) -> None:
    """Validate a config, and print the settings it resolves to."""
    from tenzi_pi.config.choices import standing_choices
    from tenzi_pi.config.schema import load_config, write_config

    config = load_config(file)
    seats = f"{len(config.seats)} seat{'s' * (len(config.seats) > 1)}"
    click.echo(f"# The config is valid, and gives a box with {seats}. It resolves to:\n")
    click.echo(write_config(config), nl=False)
    warn_of_long_ones(config.challenges)
    with suppress(OSError, ValueError, BoxError):
        for key, value in standing_choices(default_state_dir(writing=False), config).items():
            click.echo(f"# The menu has changed {key} to {json.dumps(value, ensure_ascii=False)}.")
    if config.mqtt:
        _check_mqtt_files(config.mqtt)


def _check_mqtt_files(mqtt: "MqttConfig") -> None:
    """Remark on MQTT files that cannot be used. The config may be meant for another machine."""
    from tenzi_pi.config.mqtt import password_is_closed, read_password
    from tenzi_pi.outputs.broker import tls_context

    try:
        if mqtt.ca_file:
            tls_context(mqtt)
        if not password_is_closed(mqtt):
            read_password(mqtt)
    except InputError as error:
        click.echo(f"# MQTT would stay off on this machine: {error}.")
