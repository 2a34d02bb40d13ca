"""The commands that help to wire a box and to find its faults."""

import json
from itertools import chain
from pathlib import Path

import click

from tenzi_pi.bugs import unquoted
from tenzi_pi.cli.common import config_option, logging_to_stderr
from tenzi_pi.errors import BoxError, InputError
from tenzi_pi.runtime.paths import default_state_dir

_COLOURS = {"ok": "green", "note": "yellow", "FAIL": "red"}


@click.command()
@config_option
@click.option(
    "--boot-config",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Print this config.txt as the installer would leave it, and change nothing.",
)
def wiring(config_path: Path | None, boot_config: Path | None) -> None:
    """Print a config's pin tables and boot-config lines."""
    from tenzi_pi.config.schema import load_config
    from tenzi_pi.install.boards import this_board
    from tenzi_pi.install.boot.config_txt import read_file, to_bytes
    from tenzi_pi.install.boot.edit import edit
    from tenzi_pi.install.wiring import wiring

    config = load_config(config_path)
    if boot_config is None:
        click.echo(wiring(config), nl=False)
        return
    done = edit(read_file(boot_config), boot_config, config, this_board())
    click.echo(to_bytes(done.text), nl=False)
    for remark in done.told():
        click.echo(remark, err=True)
    if done.conflicts:
        raise BoxError(f"{boot_config} would still conflict with the build")


@click.command()
@config_option
@click.option(
    "--report", is_flag=True, help="Print one text for a bug report, with no names or passwords."
)
@click.option("--json", "as_json", is_flag=True, help="One JSON check a line.")
def doctor(config_path: Path | None, report: bool, as_json: bool) -> None:
    """Check the Pi, its pins and its panels, and say how to fix what is wrong."""
    from tenzi_pi.config.schema import load_config
    from tenzi_pi.doctor.checks import Check, Pi
    from tenzi_pi.doctor.examine import examine
    from tenzi_pi.doctor.report import bug_report

    if report and as_json:
        raise InputError("--report and --json are two forms of the same checks; give one")
    pi, checks = Pi(default_state_dir(writing=False)), []
    try:
        config = load_config(config_path)
    except InputError as error:
        if report:
            click.echo(bug_report(None, [], pi))
            raise InputError(unquoted(str(error))) from None  # it may be pasted with the report
        raise
    if report:
        checks = list(examine(config, pi))
        click.echo(bug_report(config, checks, pi))
    else:
        read = Check("ok", f"Config: {config_path or 'none, so the standard four-seat build'}")
        for check in chain([read], examine(config, pi)):
            click.echo(json.dumps(check._asdict())) if as_json else _report(*check)
            checks.append(check)
    if (failures := sum(check.verdict == "FAIL" for check in checks)) or not as_json:
        _conclude(failures)


@click.command()
@config_option
def selftest(config_path: Path | None) -> None:
    """Try every button, LED and panel, and the piezo."""
    from time import monotonic_ns

    from tenzi_pi.config.schema import load_config
    from tenzi_pi.runtime.pi import open_pi
    from tenzi_pi.table.events import Event, Finding, SelfTested
    from tenzi_pi.table.selftest import SelfTest
    from tenzi_pi.ui.words import worded

    config = load_config(config_path)
    reports: list[SelfTested] = []
    with logging_to_stderr(), open_pi(config, None) as box:

        def hear(event: Event) -> None:
            if isinstance(event, Finding):
                _report("ok" if event.ok else "FAIL", worded(event.text))
            elif isinstance(event, SelfTested):
                reports.append(event)
                box.loop.stop()

        table, now = box.daemon.table, monotonic_ns()
        table.enter(SelfTest(table.state, now), now)
        box.daemon.listeners.append(hear)
        click.echo(
            "Press each button when its panel asks: ROLL, then TENZI, from seat 1 on.\n"
            "That seat's LED should blink, and the piezo should answer each press. Ctrl-C stops."
        )
        box.run()
    if not reports:
        raise BoxError("the self-test was stopped before its end")
    _conclude(sum(not finding.ok for finding in reports[0].findings))


def _report(verdict: str, text: str, fix: str = "") -> None:
    click.echo(f"{click.style(f'{verdict:4}', _COLOURS[verdict], bold=True)}  {text}")
    if fix:
        click.echo(f"      -> {fix}")


def _conclude(failures: int) -> None:
    if failures:
        raise BoxError(f"found {failures} problem{'s' * (failures > 1)}")
    click.echo("No problems found.")
