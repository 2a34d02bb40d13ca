"""Runs OpenSCAD on the models in this folder."""

import json
import re
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

FOLDER = Path(__file__).parent
MODELS = ("pod", "hub")


def default_sizes() -> dict[str, str]:
    """Return each size in sizes.scad by its name, as it is written there."""
    return dict(re.findall(r"(?m)^(\w+) = (.*?);", (FOLDER / "sizes.scad").read_text("utf-8")))


def _known_size(setting: str) -> str:
    """Refuse a misspelt size, since OpenSCAD would ignore it and make the standard case."""
    name, _, value = setting.partition("=")
    if name.strip() not in default_sizes() or not value.strip():
        names = ", ".join(default_sizes())
        raise click.BadParameter(f"{setting!r} must be NAME=VALUE, where NAME is one of {names}")
    return setting


sizes_option = click.option(
    "-D",
    "settings",
    type=_known_size,
    multiple=True,
    metavar="NAME=VALUE",
    help="Change a size of sizes.scad, such as seats=8.",
)


def export(model: str, output: Path, settings: Sequence[str] = (), *options: str) -> str:
    """`settings` are like "seats=8". Returns what OpenSCAD said."""
    if shutil.which("openscad") is None:
        raise click.ClickException("install OpenSCAD, and put its command `openscad` on your PATH")
    command = ["openscad", "-o", str(output), *(f"-D{one}" for one in settings), *options]
    done = subprocess.run([*command, FOLDER / f"{model}.scad"], capture_output=True, text=True)
    said = done.stderr + (output.read_text() if output.suffix == ".echo" else "")
    complaints = [line for line in said.splitlines() if line.startswith(("ERROR", "WARNING"))]
    if done.returncode or complaints:
        raise click.ClickException(f"{model}.scad: {complaints[0] if complaints else said}")
    return said


def describe(model: str, settings: Sequence[str] = ()) -> dict[str, Any]:
    """What a model echoes about itself: its parts, and where its holes are."""
    with tempfile.TemporaryDirectory() as scratch:
        said = export(model, Path(scratch, "model.echo"), settings)
    return dict(json.loads(said.partition("ECHO: ")[2]))
