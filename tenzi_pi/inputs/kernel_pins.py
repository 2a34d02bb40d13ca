"""Gives gpiozero pins on the GPIO character device, with ticks in the kernel's nanoseconds."""

import errno
import logging
import select
import time
from collections.abc import Sequence
from itertools import zip_longest
from pathlib import Path
from typing import Any

import gpiod
from gpiod.line import Bias, Direction, Edge, Value
from gpiozero.pins.pi import PiFactory, PiPin

from tenzi_pi.errors import BoxError
from tenzi_pi.game.press import QUIET
from tenzi_pi.units import SECOND

log = logging.getLogger(__name__)

CONSUMER = "tenzi-pi"
CHIP_LABELS = ("pinctrl-bcm2835", "pinctrl-bcm2711", "pinctrl-rp1")
STOP_THE_SERVICE = "stop it with `sudo systemctl stop tenzi-pi`"

_EVENT_BUFFER = 1024  # the kernel's largest
_ANY_40_PIN_PI = 0xC03111
_BIAS = {"up": Bias.PULL_UP, "down": Bias.PULL_DOWN, "floating": Bias.DISABLED}
_LOG_LOSSES_EVERY = 60 * SECOND


def find_chip() -> str:
    """Find the header's GPIO chip by its label, since its number varies by model and kernel."""
    denied = None
    for path in sorted(Path("/dev").glob("gpiochip*")):
        try:
            with gpiod.Chip(str(path)) as chip:
                if chip.get_info().label in CHIP_LABELS:
                    return str(path)
        except PermissionError:
            denied = path
        except OSError:
            continue
    if denied:
        raise BoxError(
            f"no permission to open {denied}: "
            "run `sudo usermod -aG gpio,i2c $USER` and log in again"
        )
    raise BoxError(
        "no Raspberry Pi GPIO chip was found in /dev; "
        "to play on a machine without one, use `tenzi-pi play`"
    )


def idle_pins(path: str) -> list[int]:
    """Return the lines of a chip that nothing holds, and that are not outputs."""
    with gpiod.Chip(path) as chip:
        lines = [chip.get_line_info(line) for line in range(chip.get_info().num_lines)]
    return [line.offset for line in lines if not line.used and line.direction is Direction.INPUT]


def request_lines(chip: str, settings: dict[Any, Any]) -> gpiod.LineRequest:
    try:
        return gpiod.request_lines(chip, settings, CONSUMER, event_buffer_size=_EVENT_BUFFER)
    except OSError as error:
        raise _explain(error, chip, list(settings)) from error


def _explain(error: OSError, chip: str, numbers: Sequence[int]) -> BoxError:
    if error.errno != errno.EBUSY:
        which = " and ".join(map(str, numbers))
        return BoxError(f"cannot use GPIO {which}: {error.strerror}; run `tenzi-pi doctor`")
    with gpiod.Chip(chip) as opened:
        lines = [opened.get_line_info(number) for number in numbers]
    line = next((line for line in lines if line.used), lines[0])
    number, holder = line.offset, line.consumer
    if holder == CONSUMER:
        return BoxError(f"another tenzi-pi is running and holds GPIO {number}; {STOP_THE_SERVICE}")
    return BoxError(f'GPIO {number} is held by "{holder}"; turn that off, or choose another pin')


class _Queue:
    """A queue is one kernel request, and the pins whose edges it holds."""

    def __init__(self, factory: "KernelFactory", numbers: Sequence[int]) -> None:
        # Kernel debounce stays off: it would stamp a press when its timer fires.
        self.settings: dict[Any, Any] = {n: gpiod.LineSettings(Direction.INPUT) for n in numbers}
        self.pins: dict[int, KernelPin] = {}
        self.request: gpiod.LineRequest | None = None
        self._factory = factory
        self._interrupts = self._overwritten = self._overwritten_at = 0

    def apply(self) -> gpiod.LineRequest:
        chip = self._factory.chip
        if not self.request:
            self.request = request_lines(chip, self.settings)
            self._factory.watch(self.request.fd, self)
            return self.request
        try:
            self.request.reconfigure_lines(self.settings)
        except OSError as error:
            raise _explain(error, chip, list(self.settings)) from error
        return self.request

    def read_edges(self) -> None:
        assert self.request
        events = self.request.read_edge_events(_EVENT_BUFFER)
        for event, following in zip_longest(events, events[1:]):
            at, skipped = event.timestamp_ns, event.global_seqno - self._interrupts - 1
            # The kernel copies the number after the stamp, so it can be that of the next edge.
            if following and following.global_seqno == event.global_seqno:
                skipped -= following.timestamp_ns - at < QUIET
            self._interrupts = max(self._interrupts, event.global_seqno)
            # A missing number does not say whose it was, so it stands against both lines.
            if skipped > 0 or at - self._overwritten_at >= QUIET:
                self._overwritten, self._overwritten_at = max(0, skipped), at
            if pin := self.pins.get(event.line_offset):
                pin.report(event, self._overwritten)

    def leave(self, number: int) -> None:
        del self.pins[number]
        if self.request and not self.pins:
            self._factory.unwatch(self.request.fd)
            self.request.release()
            self.request, self._interrupts = None, 0


class KernelPin(PiPin):  # type: ignore[misc]
    """This pin is a line of the kernel's. It shares its queue with no other seat's pin."""

    def __init__(self, factory: "KernelFactory", info: Any) -> None:
        super().__init__(factory, info)
        self._queue = factory.queue_of(self._number)
        self._settings: gpiod.LineSettings = self._queue.settings[self._number]
        self._pull = "floating"
        self.edge_count = 0  # as the kernel counts them, those that it dropped included
        self.overwritten = 0  # how many edges may have been lost just before the latest
        self._logs_losses_at = 0

    def close(self) -> None:
        if self._number in self._queue.pins:
            self.when_changed = None
            self._set_function("input")
            self._queue.leave(self._number)

    def report(self, event: gpiod.EdgeEvent, overwritten: int) -> None:
        lost, self.edge_count = event.line_seqno - self.edge_count - 1, event.line_seqno
        if lost > 0 and event.timestamp_ns >= self._logs_losses_at:
            self._logs_losses_at = event.timestamp_ns + _LOG_LOSSES_EVERY
            log.warning("%r lost %d edges to a full buffer; is its wire loose?", self, lost)
        self.overwritten = overwritten
        # Overflow drops the oldest edges, so the last one still gives the true level.
        if self.when_changed:
            self._call_when_changed(event.timestamp_ns, event.event_type is event.Type.RISING_EDGE)

    def output_with_state(self, state: bool) -> None:
        self._settings.output_value = Value(int(state))
        self._set_function("output")

    def _get_function(self) -> str:
        return "output" if self._settings.direction is Direction.OUTPUT else "input"

    def _set_function(self, value: str) -> None:
        self._settings.direction = Direction.OUTPUT if value == "output" else Direction.INPUT
        self._apply()

    def _get_pull(self) -> str:
        return self._pull

    def _set_pull(self, value: str) -> None:
        self._pull, self._settings.bias = value, _BIAS[value]
        self._apply()

    def _get_state(self) -> bool:
        return (self._queue.request or self._apply()).get_value(self._number) is Value.ACTIVE

    def _set_state(self, value: bool) -> None:
        (self._queue.request or self._apply()).set_value(self._number, Value(int(value)))

    def _enable_event_detect(self) -> None:
        self._settings.edge_detection = Edge.BOTH
        self._apply()

    def _disable_event_detect(self) -> None:
        self._settings.edge_detection = Edge.NONE
        self._apply()

    def _apply(self) -> gpiod.LineRequest:
        request = self._queue.apply()
        self._queue.pins[self._number] = self
        return request


class KernelFactory(PiFactory):  # type: ignore[misc]
    """This factory makes kernel pins. It has no thread: when `fileno` is readable, call `drain`."""

    def __init__(self) -> None:
        super().__init__()
        self.chip = find_chip()
        self.pin_class = KernelPin
        self._poll = select.epoll()
        self._queues: dict[int, _Queue] = {}  # by pin
        self._watched: dict[int, _Queue] = {}  # by file

    def fileno(self) -> int:
        return self._poll.fileno()

    def share_queue(self, *numbers: int) -> None:
        """Have pins that are yet to be opened share a request.

        Only then does the interrupt itself number the edges, so that an overwritten one shows.
        """
        self._queues = dict.fromkeys(numbers, _Queue(self, numbers)) | self._queues

    def queue_of(self, number: int) -> _Queue:
        return self._queues.get(number) or _Queue(self, [number])

    def drain(self) -> None:
        """Report every edge queued so far. One read empties a queue, however fast it fills."""
        for fd, _ in self._poll.poll(0):
            self._watched[fd].read_edges()

    def watch(self, fd: int, queue: _Queue) -> None:
        self._watched[fd] = queue
        self._poll.register(fd, select.EPOLLIN)

    def unwatch(self, fd: int) -> None:
        self._poll.unregister(fd)
        del self._watched[fd]

    def close(self) -> None:
        super().close()
        self._poll.close()

    def ticks(self) -> int:
        return time.monotonic_ns()

    def ticks_diff(self, later: int, earlier: int) -> float:
        return (later - earlier) / SECOND

    def _get_revision(self) -> int:
        return _ANY_40_PIN_PI
