"""The commands that write a backup, and put one back."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tenzi_pi.cli.common import state_dir_option
from tenzi_pi.errors import BoxError, InputError
from tenzi_pi.runtime import paths

if TYPE_CHECKING:
    from tenzi_pi.config.files import ConfigFiles

_file_argument = click.argument("file", type=click.Path(path_type=Path, readable=False))
_config_option = click.option(
    "--config",
    "config_path",
    type=click.Path(path_type=Path, dir_okay=False),
    metavar="FILE",
    help="The config. Default: the installed one for the installed state folder, or else your own.",
)


@click.command()
@_file_argument
@state_dir_option
@_config_option
def backup(file: Path, state_dir: Path | None, config_path: Path | None) -> None:
    """Write history, settings and the config to one file."""
    from contextlib import suppress
    from tempfile import mkstemp

    from tenzi_pi.disk import put_in_place
    from tenzi_pi.storage.archive import is_backup
    from tenzi_pi.storage.backup import write_backup
    from tenzi_pi.storage.history import FILE_NAME
    from tenzi_pi.storage.pending import finish_pending_restore

    if state_dir and not state_dir.exists():
        raise InputError(f"--state-dir {state_dir}: there is no such folder, so nothing to back up")
    if config_path and not config_path.exists():
        raise InputError(f"--config {config_path}: there is no such file")
    state_dir = state_dir or paths.default_state_dir(writing=False)
    if closed := paths.why_closed(state_dir / FILE_NAME):
        raise BoxError("; ".join(closed))
    if os.path.lexists(file) and not is_backup(file):
        raise InputError(f"{file} exists and is not a backup, so it stays; choose another name")
    with suppress(OSError):  # then `write_backup` says that one is waiting
        finish_pending_restore(state_dir)
    target = file.resolve()
    try:
        handle, draft = mkstemp(".part", ".tenzi-pi-", target.parent)  # which only we may read
    except OSError as error:
        raise InputError(f"{file} cannot be written: {error.strerror}") from None
    try:
        with os.fdopen(handle, "wb") as opened:
            notes = write_backup(opened, state_dir, config_path or _config_of(state_dir))
        put_in_place(Path(draft), target)
    finally:
        Path(draft).unlink(missing_ok=True)
    for note in notes:
        click.echo(f"tenzi-pi: {note}", err=True)
    click.echo(f"Backed up {state_dir} to {file}. It holds people's names, so keep it private.")


@click.command()
@_file_argument
@state_dir_option
@_config_option
def restore(file: Path, state_dir: Path | None, config_path: Path | None) -> None:
    """Put a backup back, and keep what it replaces."""
    from tenzi_pi.config.reader import naming
    from tenzi_pi.storage.backup import drop_restore, stage_restore

    state_dir = state_dir or paths.default_state_dir(writing=False)
    config, installed = config_path or _config_of(state_dir), _is_installed(state_dir)
    if installed != (config.resolve() == paths.SYSTEM_CONFIG.resolve()):
        pair = f"{paths.SYSTEM_STATE} and {paths.SYSTEM_CONFIG} go only with each other"
        raise InputError(f"--config {config}: {pair}; leave --config out")
    if installed:
        if os.geteuid():
            raise BoxError("only root may restore the installed box; run this with sudo")
        os.umask(0o022)  # as the service's own, so that the box's owners can read the files
    with naming(file):
        files = stage_restore(file, state_dir)
    try:
        if installed:
            _restore_installed(state_dir, files)
        else:
            _restore_own(state_dir, files, config)
    except BaseException:
        drop_restore(state_dir)
        raise
    if files:
        _remark_on_mqtt(config)
    else:
        click.echo("The backup holds no config, so the config stays as it is.")


def _restore_installed(state_dir: Path, files: "ConfigFiles") -> None:
    from tenzi_pi.runtime import admin
    from tenzi_pi.storage.backup import commit_restore

    kept = commit_restore(state_dir)
    admin.ask(admin.SaveConfig(files) if files else admin.KeepConfig())
    click.echo(f"The box now restarts with the backup, and keeps what that replaces in {kept}.")
    if files:
        click.echo(f"A config that differed is kept in {paths.SYSTEM_CONFIG.parent}/earlier-N.")


def _restore_own(state_dir: Path, files: "ConfigFiles", config: Path) -> None:
    from tenzi_pi.config.files import replace_files
    from tenzi_pi.disk import as_owner_of
    from tenzi_pi.storage.folder import if_unused
    from tenzi_pi.storage.restoring import commit_restore, finish_restore

    with as_owner_of(state_dir), if_unused(state_dir) as unused:
        if not unused:
            raise BoxError(f"a running tenzi-pi is using {state_dir}; stop it, and try again")
    kept = commit_restore(state_dir)
    earlier = replace_files(files, config) if files else None
    if not finish_restore(state_dir):
        click.echo("A box has just started on this folder, and takes the backup at its next start.")
    click.echo(f"Restored {state_dir}{f' and {config}' if files else ''}.")
    for folder in (kept, earlier):
        if folder and folder.exists():
            click.echo(f"What that replaced is kept in {folder}.")


def _remark_on_mqtt(config: Path) -> None:
    from tenzi_pi.config.schema import load_config

    if mqtt := load_config(config).mqtt:
        for what, name in (("password", mqtt.password_file), ("certificate", mqtt.ca_file)):
            if name and not os.path.lexists(name):
                how = ", and run the installer" if config == paths.SYSTEM_CONFIG else ""
                fix = f"Enter it again in {name}{how}. Until then the box plays without MQTT."
                click.echo(f"A backup does not hold the MQTT {what}. {fix}")


def _is_installed(state_dir: Path) -> bool:
    return state_dir.resolve() == paths.SYSTEM_STATE.resolve()


def _config_of(state_dir: Path) -> Path:
    return paths.SYSTEM_CONFIG if _is_installed(state_dir) else paths.own_config()
