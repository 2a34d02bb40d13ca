"""The game loop: it sleeps until an edge or its next deadline, and never polls."""

import select
import signal
import socket
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from time import monotonic_ns
from typing import Any, Protocol

from tenzi_pi.bugs import BugLog
from tenzi_pi.runtime import systemd
from tenzi_pi.units import NEVER, SECOND


class _HasFiles(Protocol):
    @property
    def files(self) -> Sequence[Any]: ...


class Stepped(Protocol):
    """What the loop runs: the game's daemon, or a box that is being set up."""

    @property
    def inputs(self) -> Sequence[_HasFiles]: ...

    def step(self, now: int) -> int: ...


class Loop:
    def __init__(self) -> None:
        self._sleeper, self._waker = socket.socketpair()
        self._waker.setblocking(False)
        self._thread: int | None = None
        self._stopping = False
        self._jobs: deque[Callable[[], None]] = deque()

    def wake(self) -> None:
        """Have the loop step. Safe from any thread."""
        if threading.get_ident() != self._thread:
            self._poke()

    def call(self, job: Callable[[], None]) -> None:
        """Have the loop do something before its next step. Safe from any thread."""
        self._jobs.append(job)
        self._poke()

    def stop(self, *_: object) -> None:
        self._stopping = True
        self._poke()

    def close(self) -> None:
        self._sleeper.close()
        self._waker.close()

    @contextmanager
    def stopped_by_signals(self) -> Iterator[None]:
        before = {sig: signal.signal(sig, self.stop) for sig in (signal.SIGINT, signal.SIGTERM)}
        # A signal may land on another thread, and then only this wakes the loop to handle it.
        wakeup = signal.set_wakeup_fd(self._waker.fileno(), warn_on_full_buffer=False)
        try:
            yield
        finally:
            signal.set_wakeup_fd(wakeup)
            for sig, handler in before.items():
                signal.signal(sig, handler)

    def run(self, daemon: Stepped) -> None:
        """Step the daemon whenever it has something to do, until `stop` is called."""
        self._thread, bugs = threading.get_ident(), BugLog()
        period = systemd.watchdog_period()
        feeds_at = 0 if period < NEVER else NEVER
        while not self._stopping:
            while self._jobs:
                try:
                    self._jobs.popleft()()
                except Exception as error:
                    bugs.note("A job for another thread", error)
            # The clock first: every edge stamped before this reading is then there to read.
            now = monotonic_ns()
            wake = daemon.step(now)
            if now >= feeds_at:
                systemd.notify("WATCHDOG=1")
                feeds_at = now + period
            wake = min(wake, feeds_at)
            polled = [file for source in daemon.inputs for file in source.files]
            # select, unlike epoll, sleeps to the microsecond.
            timeout = None if wake >= NEVER else max(0, wake - monotonic_ns()) / SECOND
            if self._sleeper in select.select([self._sleeper, *polled], [], [], timeout)[0]:
                self._sleeper.recv(4096)

    def _poke(self) -> None:
        with suppress(OSError):  # a full socket will wake it anyway
            self._waker.send(b"!")
