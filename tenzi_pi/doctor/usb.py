"""Checks the USB devices, and that each USB seat's buttons are learned and plugged in."""

import os
from collections.abc import Iterator

from tenzi_pi.config.schema import Config
from tenzi_pi.doctor.checks import RUN_THE_INSTALLER, Check, Pi, check_access
from tenzi_pi.errors import BoxError
from tenzi_pi.inputs.usb.evdev import KernelPorts, lamps, polling_interval
from tenzi_pi.inputs.usb.learned import FILE_NAME, read_learned
from tenzi_pi.units import MS


def check_usb(config: Config, pi: Pi) -> Iterator[Check]:
    ports = KernelPorts(pi.root)
    if not (present := list(ports.scan())):
        fix = "plug in an encoder, a gamepad, a keyboard or Buzz! handsets"
        yield Check("FAIL", "USB: no device with buttons is plugged in", fix)
        return
    yield check_access("USB", ports.node(present[0]), os.R_OK, "input")
    shut = (lamp / "brightness" for one in present for lamp in lamps(ports.folder(one)))
    if any(not lamp.stat().st_mode & 0o020 for lamp in shut):
        fix = f"{RUN_THE_INSTALLER}, and plug them in again"
        yield Check("FAIL", "USB: only root may light the handsets' lamps", fix)
    try:
        keys = read_learned(pi.state_dir)
    except PermissionError:
        yield Check("note", f"USB: you may not read {FILE_NAME}", "run doctor with sudo")
        return
    except (OSError, ValueError, BoxError) as error:
        fix = "start the box, and press each button when it asks"
        yield Check("FAIL", f"USB: {FILE_NAME} cannot be used ({error})", fix)
        return
    for seat in config.usb_seats:
        roll, tenzi = keys.get((seat, "roll")), keys.get((seat, "tenzi"))
        label = f"Seat {seat}'s buttons"
        if not (roll and tenzi):
            fix = "start the box, press any free button, and then each one that it asks for"
            yield Check("note", f"{label}: not learned yet", fix)
        elif missing := [key.address for key in (roll, tenzi) if key.address not in present]:
            fix = "plug it back in there, or press one of its buttons between rounds to move it"
            yield Check("FAIL", f"{label}: their device is not on {missing[0].port!r}", fix)
        else:
            every = polling_interval(ports.folder(tenzi.address)) / MS
            yield Check("ok", f"{label}: on {tenzi.address.port!r}, timed to {every:g} ms")
