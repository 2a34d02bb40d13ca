"""A daemon with its parts. The real box and the virtual one are both put together here."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tenzi_pi.config.choices import load_settings
from tenzi_pi.config.schema import Config
from tenzi_pi.errors import InputError
from tenzi_pi.inputs import Input
from tenzi_pi.inputs.gpio import Buttons
from tenzi_pi.outputs import Output
from tenzi_pi.outputs.lights import Lights
from tenzi_pi.outputs.panels.frames import Panels
from tenzi_pi.outputs.panels.scheduler import schedulers_for
from tenzi_pi.outputs.panels.wire import Wire
from tenzi_pi.party.commands import Command
from tenzi_pi.party.forgetting import Forget
from tenzi_pi.party.mending import Strike
from tenzi_pi.runtime.daemon import Daemon
from tenzi_pi.storage.recorder import Recorder
from tenzi_pi.table.events import PartyChanged
from tenzi_pi.ui.words import say, short

if TYPE_CHECKING:
    from tenzi_pi.inputs.usb import Key, Ports, Slot
    from tenzi_pi.inputs.usb.buttons import HandOff


class Box(ExitStack):
    """A box on any clock. It keeps no state without a `state_dir`.

    Its buttons and LEDs are on `factory`, and `inputs` are any others. With no `open_wire`,
    nothing is drawn or lit. An input calls `wake` when it has something to be read.
    """

    def __init__(
        self,
        config: Config,
        factory: Any | None,
        open_wire: Callable[[int], Wire] | None,
        state_dir: Path | None,
        clock: Callable[[], int],
        wake: Callable[[], None],
        new_seed: Callable[[], int],
        inputs: Sequence[Input] = (),
    ) -> None:
        super().__init__()
        self.config, self.factory, self.state_dir = config, factory, state_dir
        self.schedulers = schedulers_for(config, open_wire) if open_wire else []
        outputs: list[Output] = [Panels(self.schedulers)] if open_wire else []
        if factory is not None:
            inputs = [*inputs, Buttons(config, factory, clock, wake)]
            outputs += [Lights(config, factory)] if open_wire else []
        settings = load_settings(state_dir, config) if state_dir else config.settings
        self.daemon = Daemon(config, settings, inputs, outputs, clock(), new_seed)
        self.table, self.state = self.daemon.table, self.daemon.table.state
        self.recorder = Recorder(state_dir, config.settings) if state_dir else None
        if self.recorder:
            self._resume(self.recorder)

    def _resume(self, recorder: Recorder) -> None:
        """Go on with the party and the records that history has."""
        state, stored = self.state, recorder.party()
        state.resume(stored)
        if state.party.regulars.keys() - stored.regulars.keys():
            # History gives a newly named seat's regular their rounds, and that may take long.
            self._expect_slow_start()
            recorder.hear_and_save(PartyChanged(state.party))
            state.resume(recorder.party())
        recorder.inform(state.records)
        self.daemon.watchers.append(lambda *_: recorder.inform(state.records))

    def _expect_slow_start(self) -> None:
        """Warn whatever times the start. Nothing times a virtual box."""

    def check_with_history(self, command: Command) -> None:
        """Raise InputError if only history can tell that a command is wrong. Any thread may ask."""
        party, history = self.state.party, self.recorder.history if self.recorder else None
        if isinstance(command, Forget) and not party.find(command.name):
            if not (history and history.holds(command)):
                raise InputError(say("refusal.unknown_name", name=short(command.name, 40)))
        elif isinstance(command, Strike) and history and 1 <= command.round <= party.last_round:
            held = command.round in party.results.by_number
            for past in [] if held else history.rounds(1, command.round):
                if past.number == command.round and past.struck:
                    raise InputError(say("refusal.struck_already", round=command.round))

    def fit_usb(
        self,
        ports: "Ports",
        learned: "Mapping[Slot, Key]",
        hand_off: "HandOff",
        wake: Callable[[], None],
        learns: bool,
    ) -> Input:
        """Add the seats whose buttons are on USB. What they learn is kept in any state folder."""
        from tenzi_pi.inputs.usb.learned import save_learned
        from tenzi_pi.runtime.usb import UsbSeats

        save = partial(save_learned, self.state_dir) if self.state_dir else lambda keys: None
        usb = (ports, learned, save if learns else None, hand_off, wake)
        seats = UsbSeats(self.table, self.config.usb_seats, *usb)
        self.daemon.inputs.append(seats)
        self.daemon.outputs += [seats] if self.daemon.outputs else []
        return seats
