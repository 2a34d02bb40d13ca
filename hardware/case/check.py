"""Checks the case's meshes: `python -m hardware.case.check`."""

import tempfile
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations
from pathlib import Path

import click
import trimesh
from manifold3d import Manifold, Mesh

from hardware.case.scad import MODELS, describe, export, sizes_option

CLEARANCE_MM = 0.2
# STL files round their numbers, so faces that touch may be this far in or out.
TOUCH_MM, TOUCH_MM3 = 0.01, 0.05


def problems(
    meshes: Mapping[str, trimesh.Trimesh], printed: Sequence[str], touching: Sequence[Sequence[str]]
) -> Iterator[str]:
    solids = {}
    for name, mesh in meshes.items():
        if not mesh.is_volume:
            yield f"{name} is not a closed mesh"
            continue
        solids[name] = Manifold(Mesh(mesh.vertices.astype("f4"), mesh.faces.astype("u4")))
        if name in printed and (pieces := len(solids[name].decompose())) != 1:
            yield f"{name} is in {pieces} pieces"
    for (first, one), (second, other) in combinations(solids.items(), 2):
        overlap, gap = (one ^ other).volume(), one.min_gap(other, CLEARANCE_MM + 1)
        if overlap > TOUCH_MM3:
            yield f"{first} and {second} overlap by {overlap:.1f} cubic mm"
        elif {first, second} in map(set, touching):
            if gap > TOUCH_MM:
                yield f"{first} and {second} should touch, and do not"
        elif gap < CLEARANCE_MM:
            yield f"{first} and {second} are only {gap:.2f} mm apart"


def render(model: str, part: str, settings: Sequence[str]) -> trimesh.Trimesh:
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "part.stl")
        export(model, path, [*settings, f'part="{part}"', "placed=true"])
        return trimesh.load_mesh(path)


@click.command()
@sizes_option
def main(settings: tuple[str, ...]) -> None:
    """Check that each part of the case is closed, and that all of them fit together."""
    found = []
    for model in MODELS:
        about = describe(model, settings)
        parts = about["printed"] + about["others"]
        with ThreadPoolExecutor(2) as pool:
            jobs = {part: pool.submit(render, model, part, settings) for part in parts}
        meshes = {part: job.result() for part, job in jobs.items()}
        click.echo(f"{model}: checking {', '.join(parts)}")
        found += [
            f"{model}: {one}" for one in problems(meshes, about["printed"], about["touching"])
        ]
    if found:
        raise click.ClickException("\n".join(["the case does not fit.", *found]))
    click.echo(
        f"Every mesh is closed, and parts that should not touch are {CLEARANCE_MM} mm apart."
    )


if __name__ == "__main__":
    main()
