import os
import shutil

import pytest

from tests.test_docs import ROOT


@pytest.fixture
def openscad():
    if shutil.which("openscad") is None:
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("no OpenSCAD: run `sudo apt install openscad`")


@pytest.fixture(scope="session")
def shipped():
    """The mesh in each of the case's STL files, by the file's name."""
    trimesh = pytest.importorskip("trimesh", reason="the case's checks need the dev extra")
    return {path.name: trimesh.load_mesh(path) for path in ROOT.glob("hardware/case/stl/*")}
