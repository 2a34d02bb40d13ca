"""The guest's half of `usb_races`: the fingers here, and the real box in a process of its own."""

import json
import os
import random
import signal
import sys
import tempfile
import time
from collections import Counter, defaultdict
from multiprocessing import Pipe, Process
from multiprocessing.connection import Connection
from pathlib import Path
from threading import Thread
from typing import Any

from benchmarks.races.presser import pull_path
from tenzi_pi.config.schema import read_config
from tenzi_pi.game.mix import plan_round
from tenzi_pi.game.rules import Rules
from tenzi_pi.inputs.usb import UNKNOWN_INTERVAL, Address, Key
from tenzi_pi.inputs.usb.learned import save_learned
from tenzi_pi.runtime.pi import open_pi
from tenzi_pi.table.events import Event, RoundOver
from tenzi_pi.table.table import Table
from tenzi_pi.units import MS, SECOND, US
from tenzi_pi.virtual.usb import CODES
from tests.kernel.owner import gadgets

USB_SEATS, GPIO_SEAT, GPIO_TENZI = (1, 2), 3, 13
POLL = 8 * MS
GAPS = (UNKNOWN_INTERVAL + 100 * US, 25 * MS)  # from just outside the dead heat
FROZEN_EVERY, FROZEN_S, PATIENCE_S = 5, 0.2, 10


def serve(state_dir: Path, pipe: Connection) -> None:
    """Starts a round of complete hands for each pair of seats asked for, and tells its places."""
    seats = [*[{"buttons": "usb", "panel": False}] * len(USB_SEATS), {"panel": False}]
    asked: list[list[int]] = []

    def start(table: Table, now: int) -> None:
        if asked:
            pair, state = asked.pop(), table.state
            windows = {seat: state.seats[seat].resolution for seat in pair}
            plan = plan_round(
                Rules(settle_ms=1), pair, 0, dict.fromkeys(pair, (6,) * 10), None, windows
            )
            table.skip_to_go(plan, now - 2 * MS)
            pipe.send("go")

    def hear(event: Event) -> None:
        if isinstance(event, RoundOver):
            pipe.send({seat["seat"]: seat["place"] for seat in event.result["seats"]})

    with open_pi(read_config({"box": {"piezo": False}, "seat": seats}), state_dir) as box:

        def listen() -> None:
            while True:
                asked.append(pipe.recv())
                box.loop.wake()

        box.daemon.watchers.append(start)
        box.daemon.listeners[:] = [hear]  # no history
        while len(box.daemon.inputs[-1].files) < len(USB_SEATS):
            box.daemon.step(time.monotonic_ns())
            time.sleep(0.1)
        Thread(target=listen, daemon=True).start()
        box.run()


class Fingers:
    def __init__(self) -> None:
        self.encoders = {seat: gadgets.Encoder(f"port {seat}") for seat in USB_SEATS}
        self._pull = os.open(pull_path(GPIO_TENZI), os.O_WRONLY)
        self._chance = random.Random(0)

    def hold(self, seat: int, down: bool) -> None:
        if seat in self.encoders:
            self.encoders[seat].hold(CODES["tenzi"], down)
        else:
            os.write(self._pull, b"pull-down" if down else b"pull-up")

    def race(self, first: int, second: int) -> None:
        """uinput has no polling, so each USB press waits here for a poll of its own."""
        start = time.monotonic_ns()
        for seat, at in ((first, 0), (second, self._chance.randint(*GAPS))):
            at += self._chance.randrange(POLL) if seat in self.encoders else 0
            time.sleep(max(0, start + at - time.monotonic_ns()) / SECOND)
            self.hold(seat, True)
        for encoder in self.encoders.values():
            encoder.jitter(40)  # more than the kernel would queue


def seconds_to_return(encoder: gadgets.Encoder, pid: int, away_s: float) -> float:
    """From plugging it in again until the box has it open."""

    def wait_for_devices(count: int) -> None:
        while len(gadgets.devices_open_in(pid)) != count:
            time.sleep(0.02)

    encoder.unplug()
    wait_for_devices(len(USB_SEATS) - 1)
    time.sleep(away_s)
    start = time.monotonic()
    encoder.plug_in()
    wait_for_devices(len(USB_SEATS))
    return time.monotonic() - start


def measure(count: int, state_dir: Path) -> dict[str, Any]:
    fingers, (pipe, far_end) = Fingers(), Pipe()
    keys = {
        (seat, button): Key(Address(f"port {seat}", gadgets.ENCODER_NAME), code)
        for seat in USB_SEATS
        for button, code in CODES.items()
    }
    save_learned(state_dir, keys)
    box = Process(target=serve, args=(state_dir, far_end), daemon=True)
    box.start()
    assert box.pid
    os.sched_setscheduler(0, os.SCHED_FIFO, os.sched_param(1))  # fingers do not wait for a busy Pi
    tally: dict[str, Counter[str]] = defaultdict(Counter)
    for number in range(count):
        first, second = ((1, 2), (2, 1), (1, GPIO_SEAT), (GPIO_SEAT, 2))[number % 4]
        frozen = number % FROZEN_EVERY == 0
        pipe.send(sorted((first, second)))
        while pipe.recv() != "go":
            pass
        if frozen:
            os.kill(box.pid, signal.SIGSTOP)
        fingers.race(first, second)
        if frozen:
            time.sleep(FROZEN_S)
            os.kill(box.pid, signal.SIGCONT)
        places = pipe.recv() if pipe.poll(PATIENCE_S) else {}
        outcomes = {(1, 2): "right", (1, 1): "tied", (2, 1): "wrong"}
        kind = "USB against GPIO" if GPIO_SEAT in (first, second) else "USB against USB"
        row = tally[f"{kind}, frozen" if frozen else kind]
        row.update(dict.fromkeys([*outcomes.values(), "lost"], 0))
        row.update(["races", outcomes.get((places.get(first, 0), places.get(second, 0)), "lost")])
        for seat in (first, second):
            fingers.hold(seat, False)
        time.sleep(0.02)
        if number % 100 == 0:
            print(f"race {number} of {count}", file=sys.stderr)
    returns = [seconds_to_return(fingers.encoders[1], box.pid, n / 10) for n in range(10)]
    return {"races": tally, "returns": returns}


if __name__ == "__main__":
    Path("/sys/devices/system/cpu/cpu1/online").write_text("0")  # as for the kernel's tests
    gadgets.load("input")
    with tempfile.TemporaryDirectory() as folder:
        print(json.dumps(measure(40 if sys.argv[1] == "quick" else 1000, Path(folder))))
