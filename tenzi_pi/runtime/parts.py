"""Fits a real box with its USB buttons and its television."""

import socket
from collections.abc import Callable

from tenzi_pi.bugs import BugLog
from tenzi_pi.errors import BoxError
from tenzi_pi.outputs.playlist import Speaker
from tenzi_pi.runtime.live import LiveBox
from tenzi_pi.runtime.paths import LOCK, default_state_dir


def lock() -> socket.socket:
    """Take the lock that keeps a second daemon off a box with no pins. It is freed at exit."""
    holder = socket.socket(socket.AF_UNIX)
    try:
        holder.bind(f"\0{LOCK}")
    except OSError as error:
        holder.close()
        stop = "stop it with `sudo systemctl stop tenzi-pi`"
        raise BoxError(f"another tenzi-pi is running; {stop}") from error
    return holder


def fit_usb(box: LiveBox) -> None:
    """Add the USB seats. A box with no state folder uses what the installed one has learned."""
    from concurrent.futures import ThreadPoolExecutor

    from tenzi_pi.inputs.usb.evdev import KernelPorts
    from tenzi_pi.inputs.usb.learned import load_learned

    worker, bugs = box.parts.enter_context(ThreadPoolExecutor(1, "usb")), BugLog()

    def run(job: Callable[[], None]) -> None:
        try:
            job()
        except Exception as error:
            bugs.note("Tending the USB devices", error)

    learned = load_learned(box.state_dir or default_state_dir(writing=False))
    usb = (KernelPorts(), learned, lambda job: worker.submit(run, job), box.loop.wake)
    box.fit_usb(*usb, learns=bool(box.state_dir))


def fit_television(box: LiveBox) -> None:
    from tenzi_pi.outputs.tv.framebuffer import Framebuffer
    from tenzi_pi.outputs.tv.television import Painter, Television

    television = Television(box.state.colour, Framebuffer)
    box.daemon.outputs.append(television)
    box.parts.callback(Painter(television).close)


def fit_tv_speaker(box: LiveBox) -> Speaker:
    from tenzi_pi.outputs.tv.speaker import TvSpeaker

    speaker = TvSpeaker(box.state)
    box.daemon.outputs.append(speaker)
    return speaker.play
