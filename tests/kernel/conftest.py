"""Tests that use `rig` boot a real kernel, and run only with TENZI_KERNEL=1."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

PROJECT = Path(__file__).parents[2]
HOW_TO_RUN = "real-kernel test: install tests/rig/packages.txt and run `TENZI_KERNEL=1 pytest`"
RIG_FAILURES = (124, 125)
QEMU_FAULT = "Oops: int3"  # it ran code that the kernel was patching, which earns a second boot


def pytest_collection_modifyitems(items):
    for item in items:
        if "rig" in item.fixturenames and os.environ.get("TENZI_KERNEL") != "1":
            item.add_marker(pytest.mark.skip(HOW_TO_RUN))


@pytest.fixture(scope="session")
def rig():
    """Runs a command in a fresh guest, from the project's folder; see tests/rig/boot."""

    def run(*command, out=None, systemd=False, timeout=600):
        options = [f"--timeout={timeout}", *["--systemd"] * systemd, *[f"--out={out}"] * bool(out)]
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        for _ in range(2):
            done = subprocess.run(
                [sys.executable, PROJECT / "tests/rig/boot", *options, "--", *command],
                cwd=PROJECT,
                env={**os.environ, "PATH": path},
                capture_output=True,
                text=True,
            )
            if done.returncode not in RIG_FAILURES or QEMU_FAULT not in done.stderr:
                break
        if done.returncode in RIG_FAILURES:
            pytest.fail(f"the rig failed:\n{done.stdout}\n{done.stderr}", pytrace=False)
        return done

    return run
