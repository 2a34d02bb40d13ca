"""Runs the checks in guest/ inside the rig, all in one boot."""

import sys


def test_the_installed_command_on_a_real_kernel(rig):
    done = rig(
        *("env", "PYTEST_DISABLE_PLUGIN_AUTOLOAD=1", sys.executable, "-m", "pytest"),
        *("tests/kernel/guest", "--confcutdir=tests/kernel/guest", "-opython_files=check_*.py"),
        *("-v", "--durations=0", "--tb=short"),
        timeout=1800,
    )
    print(done.stdout, done.stderr)
    assert done.returncode == 0
