"""Defines the machine that doctor examines, and the result of one check."""

import os
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from time import monotonic_ns
from typing import Literal, NamedTuple

from tenzi_pi.errors import BoxError
from tenzi_pi.outputs.panels.wire import I2cWire, LinuxWire

RUN_THE_INSTALLER = "run `sudo /opt/tenzi-pi/current/systemd/install.sh`"
REINSTALL = f"{RUN_THE_INSTALLER} and reboot, or save the config on the owner's page"
JOIN_GROUPS = "run `sudo usermod -aG gpio,i2c $USER` and log in again"
NAMELESS = "the kernel"  # the holder of a line that is in use and has no consumer


class Check(NamedTuple):
    verdict: Literal["ok", "note", "FAIL"]
    text: str
    fix: str = ""


class Chip(NamedTuple):
    name: str
    holders: dict[int, str]  # of the lines that are in use


def read_chip() -> Chip:
    try:
        import gpiod

        from tenzi_pi.inputs.kernel_pins import find_chip
    except ImportError as error:
        raise BoxError(
            f"real pins need Linux and gpiod 2 ({error}); `tenzi-pi play` needs neither"
        ) from error
    path = find_chip()
    with gpiod.Chip(path) as chip:
        info = chip.get_info()
        lines = [chip.get_line_info(line) for line in range(info.num_lines)]
    holders = {line.offset: line.consumer or NAMELESS for line in lines if line.used}
    return Chip(f"{path} ({info.label})", holders)


@dataclass
class Pi:
    """The machine under examination."""

    state_dir: Path
    root: Path = Path("/")  # of /boot, /dev, /proc and /sys
    read_chip: Callable[[], Chip] = read_chip
    open_wire: Callable[[int, int | None], I2cWire] = LinuxWire
    clock: Callable[[], int] = monotonic_ns

    def ask(self, program: str, *arguments: str, seconds: int) -> str:
        """Return what a program in /usr/bin prints, or nothing if it is missing or too slow."""
        command = [str(self.root / "usr/bin" / program), *arguments]
        try:
            done = subprocess.run(command, capture_output=True, timeout=seconds)
        except (OSError, subprocess.SubprocessError):
            return ""
        return done.stdout.decode(errors="replace")


def check_access(part: str, node: Path, mode: int, group: str) -> Check:
    if os.access(node, mode):
        return Check("ok", f"{part}: you may open {node.name}")
    fix = f"run `sudo usermod -aG {group} $USER` and log in again"
    return Check("FAIL", f"{part}: you may not open {node.name}", fix)
