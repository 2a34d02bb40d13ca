"""Runs a box that is being set up on the real machine, as the service."""

import logging
import threading
from collections.abc import Callable
from contextlib import ExitStack, closing
from functools import cache
from pathlib import Path
from time import monotonic_ns

from tenzi_pi.errors import BoxError
from tenzi_pi.inputs.kernel_pins import KernelFactory, idle_pins
from tenzi_pi.inputs.usb.evdev import KernelPorts
from tenzi_pi.outputs.panels.scheduler import Writer
from tenzi_pi.outputs.panels.wire import LinuxWire
from tenzi_pi.outputs.tv.framebuffer import Framebuffer
from tenzi_pi.outputs.tv.television import Painter
from tenzi_pi.runtime import admin, systemd
from tenzi_pi.runtime.loop import Loop
from tenzi_pi.setup.box import SetupBox
from tenzi_pi.setup.machine import Machine

log = logging.getLogger(__name__)


def serve(make_box: Callable[[Machine, int], SetupBox]) -> None:
    """Run a box until SIGTERM. `make_box` is given the machine and the time."""
    with ExitStack() as opened:
        loop = opened.enter_context(closing(Loop()))
        opened.enter_context(loop.stopped_by_signals())
        systemd.notify("READY=1")
        box = make_box(_this_machine(loop, opened), monotonic_ns())
        opened.callback(Writer(box.screens).close)
        if box.may_use_tv:
            opened.callback(Painter(box.screens.television).close)
        opened.callback(box.close)
        loop.run(box)
        systemd.notify("STOPPING=1")


def _this_machine(loop: Loop, opened: ExitStack) -> Machine:
    try:
        factory = opened.enter_context(closing(KernelFactory()))
        idle = idle_pins(factory.chip)
    except BoxError as error:
        log.warning("only USB buttons can be used: %s", error)
        factory, idle = None, []
    return Machine(
        root=Path("/"),
        factory=factory,
        idle_pins=idle,
        ports=KernelPorts(),
        open_wire=cache(LinuxWire),
        open_screen=Framebuffer,
        ask=admin.ask,
        # A job that hangs must not keep the service from stopping.
        hand_off=lambda job: threading.Thread(target=job, daemon=True).start(),
        wake=loop.wake,
    )
