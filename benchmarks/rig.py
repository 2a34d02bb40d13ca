"""Runs the guest's half of a benchmark under the real kernel of tests/rig."""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

PROJECT = Path(__file__).parents[1]


def in_guest(module: str, quick: bool) -> dict[str, Any]:
    """Run a module that prints its figures as JSON. Its progress goes to standard error."""
    boot = [sys.executable, str(PROJECT / "tests/rig/boot"), "--timeout=3600", "--"]
    command = [*boot, sys.executable, "-m", module, "quick" if quick else "full"]
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    printed = subprocess.check_output(command, cwd=PROJECT, env={**os.environ, "PATH": path})
    figures: dict[str, Any] = json.loads(printed)
    return figures
