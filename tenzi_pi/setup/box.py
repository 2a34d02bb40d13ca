"""What the finder and a box with a broken config share: buttons in, and cards out."""

import logging
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from tenzi_pi.bugs import unquoted
from tenzi_pi.config.choices import standing_choices
from tenzi_pi.config.schema import Config
from tenzi_pi.errors import BoxError
from tenzi_pi.setup.listening import Listener, Push
from tenzi_pi.setup.machine import Machine
from tenzi_pi.setup.screens import Scene, Screens, Wiring
from tenzi_pi.setup.survey import Surveyor
from tenzi_pi.table.phase import Brightness
from tenzi_pi.ui.languages import ENGLISH
from tenzi_pi.ui.view import Card
from tenzi_pi.ui.words import speaking
from tenzi_pi.units import NEVER, SECOND

log = logging.getLogger(__name__)

DIM_AFTER, DARK_AFTER = 120 * SECOND, 1800 * SECOND


class SetupBox(ABC):
    """A box that asks questions in place of playing. The game's own loop steps it."""

    may_use_tv = True

    def __init__(self, machine: Machine, listener: Listener, language: str, now: int) -> None:
        self.machine, self.inputs, self.surveyor = machine, [listener], Surveyor(machine)
        self.screens = Screens(machine, self.surveyor.step)
        self._language, self._touched_at = language, now
        self._jobs: deque[Callable[[int], None]] = deque()

    @abstractmethod
    def hear(self, push: Push) -> None: ...

    @abstractmethod
    def look(self, now: int) -> tuple[Wiring, Mapping[int, Card], int]:
        """Catch up with `now`, and return the screens, their cards, and when those next change."""

    def farewell(self) -> Mapping[int, Card]:
        """Return the cards that stay up while the box restarts."""
        return {}

    def step(self, now: int) -> int:
        (listener,) = self.inputs
        with speaking(self._language):
            while self._jobs:
                self._jobs.popleft()(now)
            for push in listener.read(now):
                # A press that wakes the screens answers nothing, as in the lobby.
                if push.at < self._touched_at + DIM_AFTER:
                    self.hear(push)
                if push.released:
                    self._touched_at = push.at
            wiring, cards, until = self.look(now)
        if wiring != self.screens.scene.wiring:
            self._touched_at = now
        brightness, fades_at = self._brightness(now)
        self.screens.show(Scene(wiring, cards, brightness))
        return min(NEVER if brightness == "off" else until, fades_at, listener.read_again_at)

    def close(self) -> None:
        self.surveyor.wanted = False
        with speaking(self._language):
            cards = self.farewell()
        self.screens.show(Scene(self.screens.scene.wiring, cards, "dim" if cards else "off"))
        self.screens.television.close()
        self.inputs[0].close()

    def call(self, job: Callable[[int], None]) -> None:
        """Have the loop do a job, which is given the time. Any thread may ask."""
        self._jobs.append(job)
        self.machine.wake()

    def off_loop(self, job: Callable[[], object], then: Callable[[str, int], None]) -> None:
        """Do a slow job, and then on the loop hand over its error, if any, and the time."""

        def run() -> None:
            problem = ""
            try:
                with speaking(self._language):
                    job()
            except (BoxError, OSError) as error:
                log.error("the answer could not be carried out: %s", unquoted(str(error)))
                problem = str(error)
            except Exception as error:
                log.exception("a bug kept the answer from being carried out")
                problem = repr(error)
            self.call(partial(then, problem))

        self.machine.hand_off(run)

    def _brightness(self, now: int) -> tuple[Brightness, int]:
        if now < (until := self._touched_at + DIM_AFTER):
            return "bright", until
        if now < (until := self._touched_at + DARK_AFTER):
            return "dim", until
        return "off", NEVER


def language_of(config: Config | None, state_dir: Path) -> str:
    """Return the language that a box last spoke, which its menu may have chosen."""
    if config is None:
        return ENGLISH
    try:
        return config.settings.updated(standing_choices(state_dir, config)).language
    except (OSError, ValueError, BoxError):
        return config.settings.language
