"""Checks that hardware PWM reaches the piezo's pin."""

import os
from contextlib import suppress

from tenzi_pi.doctor.checks import JOIN_GROUPS, Check, Pi
from tenzi_pi.outputs.piezo import find_channel


def check_sound(pin: int, routed: dict[int, list[str]] | None, pi: Pi, remedy: str) -> Check:
    try:
        chip, channel = find_channel(pin, pi.root / "sys/class/pwm")
    except OSError as error:
        fix = f"{remedy}; with no piezo, set piezo = false under [box] in the config"
        return Check("FAIL", f"Sound: {error}", fix)
    if routed is not None and pin not in routed:
        return Check("FAIL", f"Sound: the running kernel does not route PWM to GPIO {pin}", remedy)
    if not os.access(chip / "export", os.W_OK):
        return Check("FAIL", f"Sound: you may not use {chip.name}", JOIN_GROUPS)
    with suppress(OSError):
        if b"bcm2835 Headphones" in (pi.root / "proc/asound/cards").read_bytes():
            return Check("FAIL", "Sound: analogue audio is on, and shares the piezo's PWM", remedy)
    return Check("ok", f"Sound: GPIO {pin} is channel {channel} of {chip.name}")
