"""The case's checker finds what it should. Only CI runs it on the whole case, which is slow."""

import subprocess
import sys

import pytest

from tests.helpers import only_in_ci
from tests.test_docs import ROOT
from tests.test_docs import test_links_lead_somewhere as check_links

trimesh = pytest.importorskip("trimesh", reason="the case's checks need the dev extra")

from hardware.case.check import problems, render  # noqa: E402
from hardware.case.scad import describe  # noqa: E402


def cube(x):
    return trimesh.creation.box((10, 10, 10)).apply_translation((x, 0, 0))


@pytest.mark.parametrize(
    ("lid", "touching", "found"),
    [
        (cube(10.3), [], []),
        (cube(10), [["lid", "box"]], []),
        (cube(10.1), [], ["box and lid are only 0.10 mm apart"]),
        (cube(11), [["box", "lid"]], ["box and lid should touch, and do not"]),
        (cube(9), [["box", "lid"]], ["box and lid overlap by 100.0 cubic mm"]),
        (cube(20) + cube(40), [], ["lid is in 2 pieces"]),
        (trimesh.Trimesh(cube(20).vertices, cube(20).faces[1:]), [], ["lid is not a closed mesh"]),
    ],
)
def test_the_checker_tells_a_fit_from_a_fault(lid, touching, found):
    assert list(problems({"box": cube(0), "lid": lid}, ["box", "lid"], touching)) == found


def test_buttons_set_too_close_are_caught(openscad):
    meshes = {part: render("pod", part, ["button_pitch=30"]) for part in ("roll", "tenzi")}
    (problem,) = problems(meshes, [], [])
    assert problem.startswith("roll and tenzi overlap")


def test_the_guide_has_the_models_sizes_and_its_links_work(openscad):
    guide = ROOT / "hardware/case/README.md"
    for model in ("pod", "hub"):
        width, depth = describe(model)["size"]
        assert f"{width:.0f} × {depth:.0f} × " in guide.read_text(encoding="utf-8")
    check_links(guide)


@only_in_ci
@pytest.mark.parametrize("sizes", [[], ["-Dseats=8", "-Dled=0", "-Dpanel_pins=7"]])
def test_the_whole_case_fits(openscad, sizes):
    command = [sys.executable, "-m", "hardware.case.check", *sizes]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
