"""Gives gpiozero pins on the GPIO character device, with ticks in the kernel's nanoseconds."""

import errno
import logging
import select
import time
from pathlib import Path
from typing import Any

import gpiod
from gpiod.line import Bias, Direction, Edge, Value
from gpiozero.pins.pi import PiFactory, PiPin

from tenzi_pi.errors import BoxError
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


def pins_are_ours() -> bool:
    """Say whether a tenzi-pi is running and holds pins, in which case it has the panels too."""
    with gpiod.Chip(find_chip()) as chip:
        lines = range(chip.get_info().num_lines)
        return any(chip.get_line_info(line).consumer == CONSUMER for line in lines)


def request_line(chip: str, number: int, settings: gpiod.LineSettings) -> gpiod.LineRequest:
    try:
        return gpiod.request_lines(
            chip, {number: settings}, CONSUMER, event_buffer_size=_EVENT_BUFFER
        )
    except OSError as error:
        raise _explain(error, chip, number) from error


def _explain(error: OSError, chip: str, number: int) -> BoxError:
    if error.errno != errno.EBUSY:
        return BoxError(f"cannot use GPIO {number}: {error.strerror}; run `tenzi-pi doctor`")
    with gpiod.Chip(chip) as opened:
        holder = opened.get_line_info(number).consumer
    if holder == CONSUMER:
        return BoxError(f"another tenzi-pi is running and holds GPIO {number}; {STOP_THE_SERVICE}")
    return BoxError(f'GPIO {number} is held by "{holder}"; turn that off, or choose another pin')


class KernelPin(PiPin):  # type: ignore[misc]
    """This pin has a kernel request of its own, so its chatter cannot overflow another's buffer."""

    def __init__(self, factory: "KernelFactory", info: Any) -> None:
        super().__init__(factory, info)
        self._request: gpiod.LineRequest | None = None
        # Kernel debounce stays off: it would stamp a press when its timer fires.
        self._settings = gpiod.LineSettings(direction=Direction.INPUT)
        self._pull = "floating"
        self.edge_count = 0  # as the kernel counts them, those that it dropped included
        self._logs_losses_at = 0

    def close(self) -> None:
        if self._request:
            self.when_changed = None
            self._set_function("input")
            self._request.release()
            self._request = None

    def read_edges(self) -> None:
        assert self._request
        for event in self._request.read_edge_events(_EVENT_BUFFER):
            lost, self.edge_count = event.line_seqno - self.edge_count - 1, event.line_seqno
            if lost > 0 and event.timestamp_ns >= self._logs_losses_at:
                self._logs_losses_at = event.timestamp_ns + _LOG_LOSSES_EVERY
                log.warning("%r lost %d edges to a full buffer; is its wire loose?", self, lost)
            # Overflow drops the oldest edges, so the last one still gives the true level.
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
        return (self._request or self._apply()).get_value(self._number) is Value.ACTIVE

    def _set_state(self, value: bool) -> None:
        (self._request or self._apply()).set_value(self._number, Value(int(value)))

    def _enable_event_detect(self) -> None:
        self._settings.edge_detection = Edge.BOTH
        self.factory.watch(self._apply().fd, self)

    def _disable_event_detect(self) -> None:
        self._settings.edge_detection = Edge.NONE
        self.factory.unwatch(self._apply().fd)

    def _apply(self) -> gpiod.LineRequest:
        if not self._request:
            self._request = request_line(self.factory.chip, self._number, self._settings)
            return self._request
        try:
            self._request.reconfigure_lines({self._number: self._settings})
        except OSError as error:
            raise _explain(error, self.factory.chip, self._number) from error
        return self._request


class KernelFactory(PiFactory):  # type: ignore[misc]
    """This factory makes kernel pins. It has no thread: when `fileno` is readable, call `drain`."""

    def __init__(self) -> None:
        super().__init__()
        self.chip = find_chip()
        self.pin_class = KernelPin
        self._poll = select.epoll()
        self._watched: dict[int, KernelPin] = {}

    def fileno(self) -> int:
        return self._poll.fileno()

    def drain(self) -> None:
        """Report every edge queued so far. One read empties a line, however fast it chatters."""
        for fd, _ in self._poll.poll(0):
            self._watched[fd].read_edges()

    def watch(self, fd: int, pin: KernelPin) -> None:
        self._watched[fd] = pin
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
