"""Describes the machine that a box is set up on, so that a test can give a virtual one."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tenzi_pi.inputs.usb import Ports
from tenzi_pi.outputs.panels.wire import I2cWire
from tenzi_pi.outputs.tv.television import TvScreen
from tenzi_pi.runtime.admin import Request


@dataclass
class Machine:
    """The pins, buses and services that a box has before any config says how to use them."""

    root: Path  # of /boot and /sys
    factory: Any | None  # of pins
    idle_pins: Collection[int]  # that the GPIO chip says are neither in use nor outputs
    ports: Ports
    open_wire: Callable[[int, int | None], I2cWire]  # the same one, for a bus and a multiplexer
    open_screen: Callable[[], TvScreen]
    ask: Callable[[Request[Any]], Any]
    hand_off: Callable[[Callable[[], None]], object]  # runs a slow job off the loop
    wake: Callable[[], None]
