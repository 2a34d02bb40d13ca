"""Starts a live box on a config and a state folder, and prints what its first step has cost.

It imports no more than the box does, or the cost of history would look smaller than it is.
"""

import sys
import time
from pathlib import Path

import tenzi_pi.cli  # noqa: F401
from benchmarks.null_wire import NullWire
from tenzi_pi.config.schema import load_config
from tenzi_pi.runtime.live import LiveBox
from tenzi_pi.storage import history
from tenzi_pi.virtual.pins import mock_factory


def main(config: Path, state_dir: Path, max_bytes: int) -> None:
    history.MAX_BYTES = max_bytes
    with LiveBox(load_config(config), mock_factory(), lambda _: NullWire(0x70), state_dir) as box:
        box.daemon.step(time.monotonic_ns())
        ready_at, loop_cpu = time.monotonic_ns(), time.thread_time_ns()
        assert box.daemon.looks and box.state.party.regulars
    print(ready_at, loop_cpu, time.process_time_ns() - time.thread_time_ns())


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3]))
