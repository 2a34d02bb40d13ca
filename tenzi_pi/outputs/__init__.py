"""Shows the game on panels, lights and a television, and sends it to the piezo and MQTT."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Protocol

from tenzi_pi.table.phase import Phase
from tenzi_pi.ui.view import Look


class Output(Protocol):
    def show(self, looks: Mapping[int, Look], phase: Phase, now: int) -> None:
        """Show each seat's look. The game loop calls this at every step, so only hand work on."""

    def close(self) -> None: ...


class OutputThread(ABC):
    """A thread that does an output's slow work, and wakes when `posted` is set."""

    def __init__(self, name: str, posted: threading.Event) -> None:
        self._posted, self._closing = posted, False
        self._thread = threading.Thread(target=self._run, name=name, daemon=True)
        self._thread.start()

    def close(self) -> None:
        """Let it finish what is queued, but do not wait long for a device that hangs."""
        self._closing = True
        self._posted.set()
        self._thread.join(2)

    @abstractmethod
    def _run(self) -> None: ...
