"""A daemon on the real clock, with its writers and its recorder."""

import logging
import secrets
import sys
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from time import monotonic_ns
from typing import Any

from tenzi_pi.config.schema import Config
from tenzi_pi.game.dice import SEED_LIMIT
from tenzi_pi.inputs import Input
from tenzi_pi.outputs.panels.scheduler import Writer
from tenzi_pi.outputs.panels.wire import Wire
from tenzi_pi.runtime import systemd
from tenzi_pi.runtime.box import Box
from tenzi_pi.runtime.loop import Loop
from tenzi_pi.storage.folder import in_use
from tenzi_pi.storage.history import History
from tenzi_pi.storage.pending import restored
from tenzi_pi.table.events import Event, PowerOff, RoundOver
from tenzi_pi.units import SECOND, US

log = logging.getLogger(__name__)

# A thread that wants the interpreter lock waits this long, rather than Python's usual 5 ms.
SWITCH_INTERVAL_S = 0.0005
MIGRATION_TIME = 900 * SECOND


class LiveBox(Box):
    """A box on the real clock. Use it in a `with`, which closes its parts and its `factory`."""

    def __init__(
        self,
        config: Config,
        factory: Any | None,
        open_wire: Callable[[int], Wire],
        state_dir: Path | None,
        inputs: Sequence[Input] = (),
    ) -> None:
        with ExitStack() as opened:
            if state_dir := restored(state_dir):
                opened.enter_context(in_use(state_dir))
                if (history := History(state_dir)).path.exists() and not history.is_current:
                    self._expect_slow_start()
            self.loop = loop = opened.enter_context(closing(Loop()))
            if factory is not None:
                opened.callback(factory.close)
            timing = (monotonic_ns, loop.wake, lambda: secrets.randbelow(SEED_LIMIT))
            super().__init__(config, factory, open_wire, state_dir, *timing, inputs)
            self.state.can_power_off = systemd.power_off_request() is not None
            self.daemon.listeners.append(_hear)
            if self.recorder:
                opened.enter_context(self.recorder.in_background())
                self.daemon.listeners.append(self.recorder.hear)
            for scheduler in self.schedulers:
                opened.callback(Writer(scheduler).close)
            self.parts = opened.enter_context(ExitStack())  # what outputs and inputs need to close
            opened.callback(self.daemon.close)
            self.push(opened.pop_all())

    def _expect_slow_start(self) -> None:
        # Cut off by systemd, a long migration or rescue would start again for ever.
        systemd.notify(f"EXTEND_TIMEOUT_USEC={MIGRATION_TIME // US}")

    def run(self) -> None:
        """Play until SIGTERM, Ctrl-C or `loop.stop`."""
        sys.setswitchinterval(SWITCH_INTERVAL_S)
        with self.loop.stopped_by_signals():
            self.daemon.step(monotonic_ns())
            log.info("ready, with %d seats", len(self.config.seats))
            systemd.notify("READY=1")
            self.loop.run(self.daemon)
            self.daemon.stop(monotonic_ns())
        systemd.notify("STOPPING=1")


def _hear(event: Event) -> None:
    if isinstance(event, RoundOver):
        seats = event.result["seats"]
        places = sorted((one["place"], one["seat"]) for one in seats if one["place"])
        told = ", ".join(f"{place}. seat {seat}" for place, seat in places)
        log.info("round over, with %s", told or "no places")
    elif isinstance(event, PowerOff) and (request := systemd.power_off_request()):
        log.info("powering off")
        try:
            request.touch()
        except OSError as error:
            log.error("cannot ask for the power-off: %s", error)
