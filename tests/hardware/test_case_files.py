"""The shipped STL files can be printed, and are what the models make today."""

import pytest
from click.testing import CliRunner

from hardware.case.export import main
from hardware.case.scad import default_sizes
from tests.hardware.pages import number, prints, table
from tests.helpers import only_in_ci

trimesh = pytest.importorskip("trimesh", reason="the case's checks need the dev extra")

from hardware.case.check import problems  # noqa: E402

BED_MM = 180
PETG_G_PER_MM3 = 1.27e-3


def export(*arguments):
    return CliRunner().invoke(main, [str(argument) for argument in arguments])


def corners(mesh):
    """OpenSCAD orders and splits faces differently on each run, but their corners stay."""
    return {tuple(point) for point in mesh.vertices.round(3)}


@pytest.mark.parametrize("name", prints())
def test_a_part_is_watertight_and_lies_on_a_small_bed(shipped, name):
    mesh = shipped[name]
    assert list(problems({name: mesh}, [name], [])) == []
    assert max(mesh.extents) < BED_MM - 10
    assert mesh.bounds[0, 2] == pytest.approx(0, abs=1e-3)
    faces_down, on_bed = mesh.face_normals[:, 2] < -0.72, mesh.triangles_center[:, 2] < 1e-3
    # Only the engraved letters and the tunnels for the ties are bridged.
    assert mesh.area_faces[faces_down & ~on_bed].sum() < 0.02 * mesh.area_faces[on_bed].sum()


def test_the_guide_counts_and_weighs_every_file(shipped):
    assert prints().keys() == shipped.keys()
    total = 0
    for name, row in prints().items():
        grams, copies = shipped[name].volume * PETG_G_PER_MM3, number(row["Print"])
        assert copies == (int(default_sizes()["seats"]) if name.startswith("pod") else 1)
        assert number(row["Each, if solid"]) == round(grams)
        total += copies * grams
    whole = table("hardware/case/README.md", "File")["The whole case"]
    assert number(whole["Each, if solid"]) == round(total, -1)


@pytest.mark.parametrize("setting", ["seat=8", "seats", "seats=", "=8"])
def test_a_misspelt_size_is_refused(tmp_path, setting):
    done = export(tmp_path / "case", "-D", setting)
    assert done.exit_code == 2
    assert f"{setting!r} must be NAME=VALUE, where NAME is one of panel_board" in done.output
    assert list(tmp_path.iterdir()) == []


@only_in_ci
def test_the_shipped_files_are_not_stale(openscad, shipped, tmp_path):
    assert export(tmp_path).exit_code == 0
    fresh = {path.name: trimesh.load_mesh(path) for path in tmp_path.iterdir()}
    assert fresh.keys() == shipped.keys()
    stale = [name for name in fresh if corners(fresh[name]) != corners(shipped[name])]
    assert stale == [], "run `python -m hardware.case.export hardware/case/stl`"


@only_in_ci
def test_another_size_changes_its_parts_and_a_refused_one_changes_none(openscad, shipped, tmp_path):
    refused = export(tmp_path, "-D", "seats=9")
    assert "seats must be from 1 to 8, not 9" in refused.output
    assert (refused.exit_code, list(tmp_path.iterdir())) == (1, [])
    assert export(tmp_path, "-D", "seats=2").exit_code == 0
    made = {name: corners(trimesh.load_mesh(tmp_path / name)) for name in shipped}
    changed = {name for name in made if made[name] != corners(shipped[name])}
    assert changed == {"hub-shell.stl", "hub-base.stl"}
