"""A daemon on the real clock, with its writers and its recorder."""

import logging
import secrets
import sys
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from time import monotonic_ns
from typing import Any

from tenzi_pi.config.choices import load_settings
from tenzi_pi.config.schema import Config
from tenzi_pi.game.dice import SEED_LIMIT
from tenzi_pi.inputs import Input
from tenzi_pi.inputs.gpio import Buttons
from tenzi_pi.outputs import Output
from tenzi_pi.outputs.lights import Lights
from tenzi_pi.outputs.panels.frames import Panels
from tenzi_pi.outputs.panels.scheduler import Writer, schedulers_for
from tenzi_pi.outputs.panels.wire import Wire
from tenzi_pi.runtime import systemd
from tenzi_pi.runtime.daemon import Daemon
from tenzi_pi.runtime.loop import Loop
from tenzi_pi.storage.recorder import Recorder
from tenzi_pi.table.events import Event, PowerOff, RoundOver

log = logging.getLogger(__name__)

# A thread that wants the interpreter lock waits this long, rather than Python's usual 5 ms.
SWITCH_INTERVAL_S = 0.0005


class LiveBox(ExitStack):
    """Use it in a `with`. It keeps no state without a `state_dir`.

    Its buttons and LEDs are on `factory`, which it closes, and `inputs` are any others.
    """

    def __init__(
        self,
        config: Config,
        factory: Any | None,
        open_wire: Callable[[int], Wire],
        state_dir: Path | None,
        inputs: Sequence[Input] = (),
    ) -> None:
        super().__init__()
        self.config, self.factory, self.state_dir = config, factory, state_dir
        self.recorder: Recorder | None = None
        self.loop = Loop()
        self.callback(self.loop.close)
        try:
            self._assemble(open_wire, state_dir, list(inputs))
        except BaseException:
            self.close()
            raise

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

    def _assemble(
        self, open_wire: Callable[[int], Wire], state_dir: Path | None, inputs: list[Input]
    ) -> None:
        config, factory = self.config, self.factory
        schedulers = schedulers_for(config, open_wire)
        outputs: list[Output] = [Panels(schedulers)]
        if factory is not None:
            self.callback(factory.close)
            inputs.append(Buttons(config, factory, monotonic_ns, self.loop.wake))
            outputs.append(Lights(config, factory))
        settings = load_settings(state_dir, config) if state_dir else config.settings
        self.daemon = daemon = Daemon(
            config, settings, inputs, outputs, monotonic_ns(), lambda: secrets.randbelow(SEED_LIMIT)
        )
        daemon.table.state.can_power_off = systemd.power_off_request() is not None
        daemon.listeners.append(_hear)
        if state_dir:
            self.recorder = Recorder(state_dir, config.settings)
            daemon.resume(self.recorder.party(), monotonic_ns())
            self.enter_context(self.recorder.in_background())
            daemon.listeners.append(self.recorder.hear)
        for scheduler in schedulers:
            self.callback(Writer(scheduler).close)
        self.parts = self.enter_context(ExitStack())  # what outputs and inputs need to close
        self.callback(daemon.close)


def _hear(event: Event) -> None:
    if isinstance(event, RoundOver):
        names = {player.seat: player.name for player in event.players}
        seats = event.result["seats"]
        places = sorted((one["place"], one["seat"]) for one in seats if one["place"])
        told = ", ".join(f"{place}. {names[seat]}" for place, seat in places)
        log.info("round over: %s", told or "no places")
    elif isinstance(event, PowerOff) and (request := systemd.power_off_request()):
        log.info("powering off")
        try:
            request.touch()
        except OSError as error:
            log.error("cannot ask for the power-off: %s", error)
