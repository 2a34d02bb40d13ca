"""Plays notes on hardware PWM, from a thread of its own."""

import logging
import math
import os
import threading
import time
from pathlib import Path
from queue import Empty, SimpleQueue

from tenzi_pi.outputs.sound import Notes
from tenzi_pi.units import SECOND

log = logging.getLogger(__name__)

PWM_CLASS = Path("/sys/class/pwm")
_PI5_DEVICE = "1f00098000.pwm"
_PI5_CHANNELS = {12: 0, 13: 1, 18: 2, 19: 3}
_OLDER_DEVICE = "20c000.pwm"  # after the SoC's base address
_OLDER_CHANNELS = {12: 0, 13: 1, 18: 0, 19: 1}

_Tune = tuple[Notes, float]  # with its amplitude


def find_channel(pin: int, pwm_class: Path = PWM_CLASS) -> tuple[Path, int]:
    """Return the PWM chip and channel behind a GPIO. A Pi 5's other chip is for its fan."""
    for chip in sorted(pwm_class.glob("pwmchip*")):
        device = (chip / "device").resolve().name
        if device == _PI5_DEVICE:
            return chip, _PI5_CHANNELS[pin]
        if device.endswith(_OLDER_DEVICE):
            return chip, _OLDER_CHANNELS[pin]
    raise FileNotFoundError("hardware PWM is not switched on")


class Piezo:
    """A piezo on one pin. New notes take the place of those that are playing."""

    def __init__(self, pin: int, pwm_class: Path = PWM_CLASS) -> None:
        self._tunes: SimpleQueue[_Tune | None] = SimpleQueue()
        self._thread = threading.Thread(
            target=self._run, args=(pin, pwm_class), name="piezo", daemon=True
        )
        self._thread.start()

    def play(self, notes: Notes, amplitude: float) -> None:
        self._tunes.put((notes, amplitude))

    def close(self) -> None:
        self._tunes.put(None)
        self._thread.join(1)

    def _run(self, pin: int, pwm_class: Path) -> None:
        """Play tunes until closed. Each looks for the PWM driver, which may load after we start."""
        logged = False
        # It starts with silence: a daemon that was killed mid-note left that note sounding.
        tune: _Tune | None = ((), 0)
        while tune is not None:
            try:
                tune = self._play(_export(*find_channel(pin, pwm_class)), *tune)
            except OSError as error:
                if not logged:
                    log.warning("no sound: %s; `tenzi-pi doctor` says more", error)
                logged, tune = True, self._tunes.get()

    def _play(self, channel: Path, notes: Notes, amplitude: float) -> _Tune | None:
        """Play notes until they end or another tune comes, and return what to play next."""
        try:
            for hertz, milliseconds in notes:
                tone(channel, hertz, amplitude)
                try:
                    return self._tunes.get(timeout=milliseconds / 1000)
                except Empty:
                    continue
        finally:
            tone(channel, 0)
        return self._tunes.get()


def tone(channel: Path, hertz: int, amplitude: float = 1) -> None:
    # The kernel refuses a duty cycle longer than the period, and any change while that is 0.
    if int((channel / "period").read_text()):
        (channel / "duty_cycle").write_text("0")
        (channel / "enable").write_text("0")
    if hertz:
        # A pulse wave's own pitch has an amplitude in proportion to sin(pi * duty).
        period, duty = SECOND // hertz, math.asin(amplitude) / math.pi
        (channel / "period").write_text(str(period))
        (channel / "duty_cycle").write_text(str(int(period * duty)))
        (channel / "enable").write_text("1")


def _export(chip: Path, number: int) -> Path:
    channel = chip / f"pwm{number}"
    if not channel.exists():
        (chip / "export").write_text(str(number))
    for _ in range(40):  # udev grants access a moment after the export
        if os.access(channel / "enable", os.W_OK):
            return channel
        time.sleep(0.05)
    raise PermissionError(f"{channel} is not writable")
