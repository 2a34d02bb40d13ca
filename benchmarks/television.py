"""What a television costs in real time, and how far apart it shows landings due together."""

import logging
import sys
import threading
import time
from collections.abc import Iterator
from statistics import mean
from typing import Any

from benchmarks.figures import judged, percentile_ms, table
from benchmarks.probe import keep_everyone_rolling, mashing
from tenzi_pi.config.schema import read_config
from tenzi_pi.game.rules import Rules
from tenzi_pi.inputs.usb import Key
from tenzi_pi.outputs.panels.wire import LinuxWire
from tenzi_pi.outputs.tv.picture import Geometry, Stroke, TvPicture, TvScene
from tenzi_pi.outputs.tv.television import Painter, Television
from tenzi_pi.runtime.live import SWITCH_INTERVAL_S, LiveBox
from tenzi_pi.runtime.usb import UsbSeats
from tenzi_pi.testing import VirtualTable
from tenzi_pi.units import MS, SECOND
from tenzi_pi.virtual.tv import FULL_HD, RGB565, EmulatedScreen
from tenzi_pi.virtual.usb import CODES, Encoder, VirtualPorts

TARGET_SHARE = 0.10
SEATS = (1, 2, 3, 4)
CONFIG = {"box": {"tv": True}, "seat": [{"buttons": "usb", "panel": False}] * len(SEATS)}
COLOUR = "#4da3ff"
FRAME = SECOND / 60
SHOWN_SHARE = 1080 / 1125  # of a signal's lines, in 4K too
PHASES = 100  # of the sweep, against each landing
SCREENS = {
    "1920×1080, 16 bits": FULL_HD,
    "1920×1080, 32 bits": Geometry(1920, 1080, 7680, 4, ((16, 8), (8, 8), (0, 8))),
    "3840×2160, 16 bits": Geometry(3840, 2160, 7680, 2, RGB565),
}

Writes = dict[int, list[tuple[int, int]]]  # for each seat, when each line was written, and which


class InMemory(UsbSeats):
    @property
    def files(self) -> list[Any]:
        return []  # its encoders wake the loop themselves


def _mash(geometry: Geometry, seconds: int) -> float:
    """Return the share of one core that the whole daemon uses while four seats mash ROLL."""
    config = read_config(CONFIG)
    encoders = {seat: Encoder(f"port {seat}") for seat in SEATS}
    keys = {(s, b): Key(encoders[s].address, code) for s in SEATS for b, code in CODES.items()}
    screen = EmulatedScreen(geometry)
    television = Television(lambda _: COLOUR, lambda: screen)
    with LiveBox(config, None, lambda bus: LinuxWire(bus, None), None) as box:
        daemon, wake = box.daemon, box.loop.wake
        ports = VirtualPorts(encoders.values(), wake)
        seats = InMemory(daemon.table, SEATS, ports, keys, None, lambda job: job(), wake)
        daemon.inputs.append(seats)
        daemon.outputs += [seats, television]
        box.parts.callback(Painter(television).close)
        keep_everyone_rolling(daemon, Rules())
        loop = threading.Thread(target=box.loop.run, args=(daemon,))
        loop.start()
        # A poll finds each button as its last bounce left it.
        polls = {
            (encoders[s].polled_at(at), s): down for at, s, down in mashing(len(SEATS), seconds)
        }
        start = time.monotonic_ns()
        before = time.process_time() - time.thread_time()  # the fingers are not the box's cost
        for (at, seat), down in polls.items():
            time.sleep(max(0, start + at - time.monotonic_ns()) / SECOND)
            encoders[seat].report(time.monotonic_ns(), CODES["roll"], down)
        used = time.process_time() - time.thread_time() - before
        box.loop.stop()
        loop.join()
    return used / seconds


def _first_throw(seats: int) -> list[TvScene]:
    """Return the scenes before and after a landing, with the same dice at every seat."""
    virtual, scenes = VirtualTable(CONFIG), []
    virtual.start(4)
    for moment in (0.499, 0.5):
        virtual.run_until(moment)
        shown = virtual.seat(1)._view, False
        scenes.append(TvScene(dict.fromkeys(range(seats), shown), "bright"))
    return scenes


def _write(picture: TvPicture, scene: TvScene, memory: bytearray) -> Writes:
    strokes, times = picture.strokes(scene), []

    def timed() -> Iterator[Stroke]:
        for stroke in strokes:
            yield stroke
            times.append(time.monotonic_ns())

    picture.paint(timed(), memory)
    writes: Writes = {seat: [] for seat in scene.seats}
    for (at, _), done in zip(strokes, times, strict=True):
        line, byte = divmod(at, picture.geometry.stride)
        x = byte // picture.geometry.pixel_bytes
        corners = picture.corners.items()
        _, seat = max(((top, left), s) for s, (left, top) in corners if top <= line and left <= x)
        writes[seat].append((done - times[0], line))
    return writes


def _swept(writes: Writes, height: int, phase: float) -> list[float]:
    """Return when the sweep has passed over the last of each seat's new lines."""
    line_time = FRAME * SHOWN_SHARE / height
    return [
        max(done + (phase + line * line_time - done) % FRAME for done, line in lines)
        for lines in writes.values()
    ]


def _gap_of_means(landings: list[list[float]]) -> float:
    means = [mean(times) for times in zip(*landings, strict=True)]
    return float(max(means) - min(means)) / MS


def _land(geometry: Geometry, seats: int, landings: int) -> dict[str, float]:
    picture = TvPicture(geometry, dict.fromkeys(range(seats), COLOUR))
    memory, (tumbling, landed) = EmulatedScreen(geometry).memory, _first_throw(seats)
    written: list[list[float]] = []
    shown = []
    for landing in range(landings):
        _write(picture, tumbling, memory)
        writes = _write(picture, landed, memory)
        written.append([lines[-1][0] for lines in writes.values()])
        for step in range(PHASES):  # each landing takes other phases, so that none is left out
            phase = FRAME * (step + landing / landings) / PHASES
            shown.append(_swept(writes, geometry.height, phase))
    below = next(seat for seat, (_, top) in picture.corners.items() if top > picture.corners[0][1])
    return {
        "writing_ms": percentile_ms(map(max, written), 0.99),
        "written_gap_ms": _gap_of_means(written),
        "shown_gap_ms": _gap_of_means(shown),
        "widest_ms": max(max(times) - min(times) for times in shown) / MS,
        "upper_leads": mean(times[0] < times[below] for times in shown),
    }


def measure(quick: bool) -> dict[str, Any]:
    logging.disable(logging.WARNING)  # there is no console to hide
    sys.setswitchinterval(SWITCH_INTERVAL_S)
    return {
        "cost": {name: _mash(screen, 2 if quick else 12) for name, screen in SCREENS.items()},
        "landings": {
            f"{seats} at {screen.width}×{screen.height}": _land(screen, seats, 3 if quick else 200)
            for screen in SCREENS.values()
            if screen.pixel_bytes == 2
            for seats in (4, 32)
        },
    }


def report(figures: dict[str, Any]) -> str:
    costs = [
        [name, judged(f"{share:.1%}", share <= TARGET_SHARE), f"{TARGET_SHARE:.0%}"]
        for name, share in figures["cost"].items()
    ]
    landings = [
        [
            name,
            f"{row['writing_ms']:.1f} ms",
            f"{row['written_gap_ms']:.2f} ms",
            f"{row['shown_gap_ms']:.2f} ms",
            f"{row['widest_ms']:.1f} ms",
            f"{row['upper_leads']:.0%}",
        ]
        for name, row in figures["landings"].items()
    ]
    headings = [
        *("Seats", "Writing, p99", "Gap in mean time written", "Gap in mean time shown, computed"),
        *("Widest gap in one landing, computed", "A seat before the one below, computed"),
    ]
    return table(["Screen", "Of one core", "Target"], costs) + "\n" + table(headings, landings)
