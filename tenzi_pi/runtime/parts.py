"""Fits a real box with its USB buttons and its television."""

import socket
from collections.abc import Callable
from functools import partial
from pathlib import Path

from tenzi_pi.bugs import BugLog
from tenzi_pi.errors import BoxError
from tenzi_pi.runtime.live import LiveBox
from tenzi_pi.runtime.paths import LOCK, default_state_dir


def lock() -> socket.socket:
    """Keeps a second daemon out of a box that holds no pins. The kernel frees it at exit."""
    holder = socket.socket(socket.AF_UNIX)
    try:
        holder.bind(f"\0{LOCK}")
    except OSError as error:
        holder.close()
        stop = "stop it with `sudo systemctl stop tenzi-pi`"
        raise BoxError(f"another tenzi-pi is running; {stop}") from error
    return holder


def fit_usb(box: LiveBox, state_dir: Path | None) -> None:
    """With no `state_dir`, it uses the buttons that the installed box has learned."""
    from concurrent.futures import ThreadPoolExecutor

    from tenzi_pi.inputs.usb.evdev import KernelPorts
    from tenzi_pi.inputs.usb.learned import load_learned, save_learned
    from tenzi_pi.runtime.usb import UsbSeats

    worker, bugs = box.parts.enter_context(ThreadPoolExecutor(1, "usb")), BugLog()

    def run(job: Callable[[], None]) -> None:
        try:
            job()
        except Exception as error:
            bugs.note("Tending the USB devices", error)

    seats = UsbSeats(
        box.daemon.table,
        box.config.usb_seats,
        KernelPorts(),
        load_learned(state_dir or default_state_dir(writing=False)),
        partial(save_learned, state_dir) if state_dir else None,
        lambda job: worker.submit(run, job),
        box.loop.wake,
    )
    box.daemon.inputs.append(seats)
    box.daemon.outputs.append(seats)


def fit_television(box: LiveBox) -> None:
    from tenzi_pi.outputs.tv.framebuffer import Framebuffer
    from tenzi_pi.outputs.tv.television import Painter, Television

    television = Television(box.daemon.table.state.colour, Framebuffer)
    box.daemon.outputs.append(television)
    box.parts.callback(Painter(television).close)
