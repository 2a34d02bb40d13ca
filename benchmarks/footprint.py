"""What the real `tenzi-pi run` costs on a real kernel: start-up time, idle CPU and memory."""

from statistics import median
from typing import Any

from benchmarks.figures import judged, table
from benchmarks.rig import in_guest

START_UP_RATIO = 1.5
IDLE_PERCENT = 0.2
RESIDENT_MB = {"without the scoreboard": 45, "with the scoreboard": 65}


def measure(quick: bool) -> dict[str, Any]:
    return in_guest("benchmarks.footprint_guest", quick)


def report(figures: dict[str, Any]) -> str:
    idle = figures["idle_percent"]
    pictures = figures["first_picture_s"]

    def start_up(what: str, ratio: float) -> tuple[str, str, str, bool]:
        return (
            f"Start to {what}, against a bare import of the libraries",
            f"{ratio:.2f} times",
            f"at most {START_UP_RATIO} times",
            ratio <= START_UP_RATIO,
        )

    rows = [
        (
            "The service's start to the first lobby picture",
            f"{median(pictures):.1f} s, from {min(pictures):.1f} to {max(pictures):.1f}",
            "",
            True,
        ),
        start_up("taking presses", figures["ready_ratio"]),
        start_up("the lobby on four panels", figures["lit_ratio"]),
        (
            "Idle lobby, four seats",
            f"{idle:.2f}% of an emulated core",
            f"under {IDLE_PERCENT}%",
            idle < IDLE_PERCENT,
        ),
    ]
    for name, limit in RESIDENT_MB.items():
        resident, wakes = (figures[name][key] for key in ("resident_mb", "wake_ups"))
        rows += [
            (
                f"Resident after a round, eight seats, {name}",
                f"{resident:.1f} MB",
                f"at most {limit} MB",
                resident <= limit,
            ),
            (
                f"Wake-ups in {figures['window_s']} s with the panels asleep, {name}",
                str(wakes),
                "0",
                wakes == 0,
            ),
        ]
    cells = [(what, judged(figure, met), target) for what, figure, target, met in rows]
    return (
        table(("In the emulated guest", "Measured", "Target"), cells)
        + f"\nStart-up is the median of {figures['starts']} warm runs. The first row runs the "
        f"unit's `ExecStartPre` ({figures['before_start_s']:.1f} s) and then the box, without "
        "systemd. For the next two, each run imports a fixed list of libraries first "
        f"({figures['bare_import_s']:.1f} s) and is compared with that, because the emulator's "
        "speed differs between processes. Emulation also inflates the idle share. For the "
        "wake-ups the panels were made to sleep early, and no watchdog was set.\n"
    )
