"""Runs in the rig: starts the real `tenzi-pi run`, and watches it through /proc."""

import json
import os
import re
import select
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.footprint import RESIDENT_MB
from benchmarks.rig import PROJECT
from tenzi_pi.config.schema import standard_config

# The yardstick stays the same from release to release, though the box no longer imports luma.
LIBRARIES = (
    "click, gpiod, gpiozero, luma.oled.device, msgspec, PIL.Image, PIL.ImageDraw, smbus2, "
    "sqlite3, tomllib"
)
# The emulator's speed differs twofold from one process to the next, so both times come from one.
LIBRARIES_FIRST = f"import time, {LIBRARIES}; print(time.monotonic(), flush=True)"
SLEEP_SOON = "from tenzi_pi.table import lobby; lobby.DIM_AFTER = lobby.BLANK_AFTER = 5 * 10**9"
TRANSCRIPT = Path("/sys/kernel/debug/i2c-sink")
PANEL_ON, PANEL_OFF = rb"(?m)^3c 0081..af$", rb"(?m)^3c 00ae$"
LIT_PIXEL = rb"(?m)^3c 400*[1-9a-f]"
BEFORE_EACH_START = ["/bin/sh", str(PROJECT / "systemd/close-state.sh")]
PATIENCE_S = 300


@contextmanager
def running(prelude: str, *options: str) -> Iterator["subprocess.Popen[str]"]:
    """`tenzi-pi run`, after a line of Python, once it has said that it is ready."""
    program = f"{prelude}\nfrom tenzi_pi.cli import main; main()"
    command = [sys.executable, "-c", program, "run", *options]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdout=pipe, stderr=pipe, text=True) as process:
        try:
            said = ""
            while "ready" not in said:
                assert process.stderr
                if not (line := process.stderr.readline()) or line.startswith("ERROR"):
                    raise RuntimeError(f"{command} did not start:\n{said}{line}")
                said += line
            yield process
        finally:
            process.terminate()


def wait_for(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + PATIENCE_S
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError("the daemon did not do what the benchmark was waiting for")
        time.sleep(0.05)


def from_now(command: bytes, panels: int) -> Callable[[], bool]:
    """Whether this many panels have been sent a command since this call."""
    offset = len(TRANSCRIPT.read_bytes())

    def sent() -> bool:
        with TRANSCRIPT.open("rb") as transcript:
            transcript.seek(offset)
            return len(re.findall(command, transcript.read())) >= panels

    return sent


def lobby_from_now(panels: int) -> Callable[[], bool]:
    """Whether this many panels are on, with the lobby drawn. They may come on blank before that."""
    on, drawn = from_now(PANEL_ON, panels), from_now(LIT_PIXEL, 1)
    return lambda: on() and drawn()


def usage(pid: int, window_s: int) -> tuple[float, int]:
    """The percentage of a core that a process's threads take, and how often they are run."""

    def totals() -> tuple[int, int]:
        rows = [path.read_text().split() for path in Path(f"/proc/{pid}/task").glob("*/schedstat")]
        return sum(int(row[0]) for row in rows), sum(int(row[2]) for row in rows)

    time.sleep(1)  # for the work in hand to end
    ran_ns, runs = totals()
    assert runs, "this kernel keeps no scheduler statistics"
    time.sleep(window_s)
    ran_ns_after, runs_after = totals()
    return (ran_ns_after - ran_ns) / window_s / 1e7, runs_after - runs


def start_up(folder: Path, starts: int, window_s: int) -> dict[str, Any]:
    times = []
    for start in range(1 + starts):
        all_lit, began = lobby_from_now(panels=4), time.monotonic()
        with running(LIBRARIES_FIRST, "--state-dir", str(folder)) as daemon:
            ready = time.monotonic() - began
            wait_for(all_lit)
            lit = time.monotonic() - began
            assert daemon.stdout
            times.append((float(daemon.stdout.readline()) - began, ready, lit))
            if start == starts:
                idle_percent, _ = usage(daemon.pid, window_s)
    warm = times[1:]
    return {
        "starts": starts,
        "bare_import_s": median(bare for bare, _, _ in warm),
        "ready_ratio": median(ready / bare for bare, ready, _ in warm),
        "lit_ratio": median(lit / bare for bare, _, lit in warm),
        "warm_starts_s": warm,
        "idle_percent": idle_percent,
    }


def service_start(folder: Path, starts: int) -> dict[str, Any]:
    """Time the unit's two commands, up to the first lobby picture."""
    times = []
    for _ in range(starts):
        shown, began = lobby_from_now(panels=1), time.monotonic()
        subprocess.run(BEFORE_EACH_START, capture_output=True)  # which may fail, as in the unit
        prepared = time.monotonic() - began
        with running("", "--state-dir", str(folder)):
            wait_for(shown)
            times.append((prepared, time.monotonic() - began))
    return {
        "before_start_s": median(prepared for prepared, _ in times),
        "first_picture_s": sorted(picture for _, picture in times),
    }


def play_a_round(daemon: "subprocess.Popen[str]") -> None:
    """Everyone mashes both buttons until there is a result."""
    seats, results = standard_config(8).seats.values(), daemon.stdout
    assert results

    def mash() -> bool:
        for pins in ([seat.roll for seat in seats], [seat.tenzi for seat in seats]):
            for pull in ("pull-down", "pull-up"):
                for pin in pins:
                    Path(os.environ["RIG_GPIO"], f"sim_gpio{pin}/pull").write_text(pull)
                time.sleep(0.04)
        return bool(select.select([results], [], [], 0)[0])

    wait_for(mash)
    assert any(seat["place"] for seat in json.loads(results.readline())["seats"])


def eight_seats(folder: Path, scoreboard: bool, window_s: int) -> dict[str, Any]:
    config = folder / "config.toml"
    head_start = ", ".join(f"{seat} = 9" for seat in range(1, 9))
    config.write_text(
        "[[seat]]\n" * 8
        + f"[rules]\nsettle_ms = 50\nlockout_ms = 0\nhead_start = {{ {head_start} }}\n"
        + f"[scoreboard]\nenabled = {json.dumps(scoreboard)}\n"
    )
    options = ["--json", "--config", str(config), "--state-dir", str(folder)]
    with running(SLEEP_SOON, *options) as daemon:
        play_a_round(daemon)
        wait_for(from_now(PANEL_OFF, panels=8))
        _, wake_ups = usage(daemon.pid, window_s)
        status = Path(f"/proc/{daemon.pid}/status").read_text()
    resident_kib = int(re.findall(r"VmRSS:\s+(\d+)", status)[0])
    return {"resident_mb": resident_kib * 1024 / 1e6, "wake_ups": wake_ups}


def main(quick: bool) -> dict[str, Any]:
    starts, window_s = (1, 3) if quick else (5, 10)
    with tempfile.TemporaryDirectory() as name:
        figures = {"window_s": window_s, **start_up(Path(name), starts, window_s)}
        figures |= service_start(Path(name), starts)
        for key, scoreboard in zip(RESIDENT_MB, (False, True), strict=True):
            figures[key] = eight_seats(Path(name), scoreboard, window_s)
    return figures


if __name__ == "__main__":
    print(json.dumps(main(quick=sys.argv[1] == "quick")))
