"""What a new Pi runs: Debian trixie for arm64, here on an emulated processor."""

import shutil
import subprocess
import sys

import pytest

from tests.kernel.rig import PROJECT, download_wheels, must_pass, pack_work_tree, rig

pytestmark = [pytest.mark.rig, pytest.mark.slow]

INSTALL_AND_TEST = """
set -x
test "$(uname -m)" = aarch64
test -z "$(command -v cc gcc)"
export PIP_NO_INDEX=1 PIP_FIND_LINKS=$HOME/wheels
mkdir clone && tar -xf clone.tar -C clone

python3 --version
python3 -m venv venv
venv/bin/pip install --quiet ./clone
venv/bin/tenzi-pi simulate --seed 1 | grep wins

cd clone
../venv/bin/pip install --quiet -e '.[test]'
# Playwright's driver does not start here, so the tests that open a browser are left out.
../venv/bin/pytest -q --tb=short --durations=5 -k 'not (_page.py or both_browsers or board_faults)'
"""

# With the card's own installer. Then the installed copy makes a card in its turn, with no root.
FROM_THE_CARD = """
set -x
test "$(uname -m)" = aarch64
cd bootfs/tenzi-pi && sha256sum --check --quiet SHA256SUMS && cd
(. bootfs/tenzi-pi/systemd/install.sh; dry=false; build "$HOME/box")
box/bin/tenzi-pi simulate --seed 1 | grep wins
box/bin/python -c 'import tenzi_pi.web.party, tenzi_pi.config.editing, tenzi_pi.outputs.mqtt'

export PIP_NO_INDEX=1 PIP_FIND_LINKS=$HOME/bootfs/tenzi-pi/wheels
box/bin/python "$(echo "$PIP_FIND_LINKS"/pip-*.whl)/pip" install --quiet --no-compile pip
box/bin/python -m pip check
box/bin/python -m pip install --quiet --no-compile --no-deps --force-reinstall built/*.whl
box/bin/tenzi-pi card second
diff -r bootfs/tenzi-pi/systemd second/tenzi-pi/systemd
ls second/tenzi-pi/wheels/gpiod-*aarch64*.whl
"""


def test_the_cards_wheels_install_and_run(tmp_path):
    for name in ("bootfs", "second"):
        shutil.copytree(PROJECT / "tests/rig/bootfs", tmp_path / name)
    for command in (
        ["tenzi_pi", "card", tmp_path / "bootfs"],
        ["pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", tmp_path / "built", "."],
    ):
        subprocess.run([sys.executable, "-m", *command], cwd=PROJECT, check=True)
    assert sum(path.stat().st_size for path in (tmp_path / "bootfs").rglob("*")) < 150e6
    must_pass(rig("arm64", tmp_path, FROM_THE_CARD))


def test_it_installs_with_no_compiler_and_passes_the_mock_pin_tests(tmp_path):
    pack_work_tree(tmp_path / "clone.tar")
    download_wheels(tmp_path / "clone.tar", tmp_path / "wheels", "trixie", "aarch64", extra="test")
    must_pass(rig("arm64", tmp_path, INSTALL_AND_TEST))
