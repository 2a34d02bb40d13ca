"""A box that finds its parts, asks for its buttons, and saves what it learned as its config."""

import logging
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path

from tenzi_pi.config.files import ConfigFiles, read_files
from tenzi_pi.errors import BoxError, InputError
from tenzi_pi.inputs.usb import Key, Slot
from tenzi_pi.inputs.usb.learned import load_learned, save_learned
from tenzi_pi.runtime.admin import KeepConfig, SaveConfig
from tenzi_pi.setup.box import SetupBox, language_of
from tenzi_pi.setup.found_config import found_config, valid_config
from tenzi_pi.setup.free_pins import free_pins
from tenzi_pi.setup.listening import Listener, Push
from tenzi_pi.setup.machine import Machine
from tenzi_pi.setup.paging import Page, paged, pages_of
from tenzi_pi.setup.questions import READING_TIME, Questions
from tenzi_pi.setup.screens import Wiring
from tenzi_pi.storage.good_config import last_good
from tenzi_pi.ui.view import Card
from tenzi_pi.ui.words import say, say_lines
from tenzi_pi.units import NEVER

log = logging.getLogger(__name__)


class Finder(SetupBox):
    """The finder. It changes nothing until its last question has been answered."""

    def __init__(self, machine: Machine, config_path: Path, state_dir: Path, now: int) -> None:
        self._config_path, self._state_dir, self._free = config_path, state_dir, free_pins(machine)
        language = language_of(valid_config(self._old_files()), state_dir)
        super().__init__(machine, Listener(machine, self._free), language, now)
        log.info("looking for parts, and listening on GPIO %s", sorted(self._free))
        self.questions = Questions(config_path.exists(), now)
        self._is_working = self._is_done = False
        self._failure: tuple[list[Page], int] | None = None  # and since when

    def hear(self, push: Push) -> None:
        if not self._failure:
            self.questions.hear(push)
        elif push.released and push.began >= self._failure[1] + READING_TIME:
            self._failure = None
            self.questions.ask_again(push.at)

    def look(self, now: int) -> tuple[Wiring, Mapping[int, Card], int]:
        questions = self.questions
        self.surveyor.wanted = not questions.begun
        if self.surveyor.wanted:
            questions.survey = self.surveyor.latest
        questions.advance(now)
        if questions.verdict and not self._is_working:
            self._is_working, self._failure = True, None
            keep = partial(self.machine.ask, KeepConfig())
            self.off_loop(self._save if questions.verdict == "save" else keep, self._ended)
        cards, until = questions.cards(), NEVER
        if self._failure:
            card = Card(title=say("finder.failed"), roll=say("finder.back"))
            card, until = paged(card, *self._failure, now)
            cards = dict.fromkeys(cards, card)
        elif questions.verdict:
            cards = dict.fromkeys(cards, self._last_card())
        return questions.survey.wiring, cards, min(until, questions.deadline)

    def farewell(self) -> Mapping[int, Card]:
        # Only on panels that the game will take over, or it would burn in.
        is_saved = self._is_done and self.questions.verdict == "save"
        return dict.fromkeys(self.questions.seats if is_saved else (), self._last_card())

    def _last_card(self) -> Card:
        done = "finder.saved" if self.questions.verdict == "save" else "finder.kept"
        lines = say_lines(done if self._is_done else "finder.working")
        return Card(title=say("learning.title"), lines=lines)

    def _ended(self, problem: str, now: int) -> None:
        if problem:
            self._is_working, self._failure = False, (pages_of(problem), now)
            self.questions.ask_again(now)
        else:
            self._is_done = True
            saved = self.questions.verdict == "save"
            log.info("saved the parts that were found" if saved else "kept the config")

    def _old_files(self) -> ConfigFiles:
        """Return the config's files. If they are broken, the last good ones stand in."""
        files: ConfigFiles = {}
        with suppress(InputError):
            files = read_files(self._config_path)
        if self._config_path.exists() and not valid_config(files):
            return last_good(self._state_dir) or files
        return files

    def _save(self) -> None:
        seats = list(self.questions.seats.values())
        files = found_config(seats, self.questions.survey, self._free, self._old_files())
        keys: dict[Slot, Key] = {}
        for number, (roll, tenzi, _) in enumerate(seats, 1):
            if isinstance(roll, Key) and isinstance(tenzi, Key):
                keys |= {(number, "roll"): roll, (number, "tenzi"): tenzi}
        before = load_learned(self._state_dir)
        if keys:  # first, since the service is stopped soon after it has asked
            save_learned(self._state_dir, keys)
        try:
            self.machine.ask(SaveConfig(files))
        except BoxError:
            if keys:
                save_learned(self._state_dir, before)
            raise
