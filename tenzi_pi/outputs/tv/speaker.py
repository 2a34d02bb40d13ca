"""Plays the box's sounds on the television, from a thread of its own."""

import logging
import threading
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path

from tenzi_pi.outputs import OutputThread
from tenzi_pi.outputs.tv import CHECK_EVERY_S
from tenzi_pi.outputs.tv.hdmi import PERIODS, open_port
from tenzi_pi.outputs.tv.subframes import Synthesiser
from tenzi_pi.table.phase import Phase
from tenzi_pi.table.state import TableState
from tenzi_pi.ui.view import Look

log = logging.getLogger(__name__)


class TvSpeaker(OutputThread):
    """The television's speaker. It is an output only so as to know when the box is asleep.

    A television may swallow the first second or two of a stream. So one runs, silent between
    sounds, for as long as the box is awake and not muted.
    """

    def __init__(self, state: TableState, root: Path = Path("/")) -> None:
        self._state, self._root, self._synthesiser = state, root, Synthesiser()
        self._wanted, self._told = False, ""
        self.play = self._synthesiser.play
        super().__init__("television's sound", threading.Event())

    def show(self, looks: Mapping[int, Look], phase: Phase, now: int) -> None:
        if (wanted := self._state.settings.sound and phase.brightness != "off") != self._wanted:
            self._wanted = wanted
            self._posted.set()

    def _run(self) -> None:
        while not self._closing:
            self._posted.wait(CHECK_EVERY_S if self._wanted else None)
            self._posted.clear()
            try:
                if self._wanted:
                    self._stream()
            except OSError as error:
                self._tell(logging.WARNING, f"no sound on the television ({error.strerror})")

    def _stream(self) -> None:
        with closing(open_port(self._root)) as port:
            self.play((), 0)  # whatever came while there was no port is stale
            for _ in range(2 * PERIODS):  # a device that is stuck would still take a bufferful
                port.feed(self._synthesiser.next_period)
            self._tell(logging.INFO, f"the television's sound is on {port.name}")
            while self._wanted and not self._closing:
                port.feed(self._synthesiser.next_period)

    def _tell(self, level: int, news: str) -> None:
        if news != self._told:
            self._told = news
            log.log(level, "%s", news)
