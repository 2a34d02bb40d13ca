"""Writes the case as files that a slicer opens: `python -m hardware.case.export FOLDER`."""

import shutil
import tempfile
from pathlib import Path

import click

from hardware.case.scad import MODELS, describe, export, sizes_option


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@sizes_option
def main(folder: Path, settings: tuple[str, ...]) -> None:
    """Write each part of the case to FOLDER as an STL file, lying as it should be printed."""
    # A size that OpenSCAD refuses must not leave new pods beside an old hub.
    with tempfile.TemporaryDirectory() as scratch:
        for model in MODELS:
            for part in describe(model, settings)["printed"]:
                path = Path(scratch, f"{model}-{part}.stl")
                click.echo(f"Making {path.name}")
                export(model, path, [*settings, f'part="{part}"'], "--export-format=binstl")
        try:
            folder.mkdir(parents=True, exist_ok=True)
            for path in Path(scratch).iterdir():
                shutil.copy(path, folder)
        except OSError as error:
            raise click.ClickException(f"cannot write to {folder}: {error.strerror}") from None
    click.echo(f"The parts are in {folder}")


if __name__ == "__main__":
    main()
