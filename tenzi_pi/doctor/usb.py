"""Doctor's checks on the parts that the standard build does not have."""

import os
from collections.abc import Iterator
from pathlib import Path

from tenzi_pi.config.schema import Config
from tenzi_pi.doctor.checks import REINSTALL, Check, Pi
from tenzi_pi.errors import BoxError
from tenzi_pi.install.permissions import DROP_IN, drop_in
from tenzi_pi.units import MS

_RUN_THE_INSTALLER = "run `sudo systemd/install.sh` in the clone"


def check_grants(config: Config, pi: Pi) -> Iterator[Check]:
    installed = pi.root / DROP_IN
    if installed.exists():
        if installed.read_text(errors="replace") == drop_in(config):
            yield Check("ok", "Service: it may use this config's devices, and no others")
        else:
            yield Check("FAIL", "Service: it was given another config's devices", REINSTALL)


def check_spi(pi: Pi, remedy: str) -> Iterator[Check]:
    node = pi.root / "dev/spidev0.0"
    if not node.exists():
        yield Check("FAIL", "SPI: there is no /dev/spidev0.0", remedy)
    else:
        yield _access("SPI", node, os.W_OK, "spi")
        fix = "`tenzi-pi selftest` draws on each, so that you can see which work"
        yield Check("note", "SPI: its panels cannot be read, so they were not checked", fix)


def check_tv(pi: Pi) -> Iterator[Check]:
    node, folder = pi.root / "dev/fb0", pi.root / "sys/class/graphics/fb0"
    if not node.exists():
        fix = "plug it in and switch it on; config.txt must keep its line dtoverlay=vc4-kms-v3d"
        yield Check("FAIL", "Television: there is none, since there is no /dev/fb0", fix)
        return
    size = (folder / "virtual_size").read_text().strip().replace(",", "×")
    if (bits := int((folder / "bits_per_pixel").read_text())) < 16:
        fix = "remove the colour depth from video= in /boot/firmware/cmdline.txt, and reboot"
        yield Check("FAIL", f"Television: {bits} bits a pixel are too few", fix)
    else:
        yield Check("ok", f"Television: {size}, at {bits} bits a pixel")
    yield _access("Television", node, os.R_OK | os.W_OK, "video")
    if (pi.root / "run/systemd/units/invocation:lightdm.service").is_symlink():
        fix = "run `sudo systemctl set-default multi-user.target`, and reboot"
        yield Check("FAIL", "Television: the desktop has the screen", fix)


def check_usb(config: Config, pi: Pi) -> Iterator[Check]:
    from tenzi_pi.inputs.usb.evdev import KernelPorts, lamps, polling_interval
    from tenzi_pi.inputs.usb.learned import FILE_NAME, read_learned

    ports = KernelPorts(pi.root)
    if not (present := list(ports.scan())):
        fix = "plug in an encoder, a gamepad, a keyboard or Buzz! handsets"
        yield Check("FAIL", "USB: no device with buttons is plugged in", fix)
        return
    yield _access("USB", ports.node(present[0]), os.R_OK, "input")
    shut = (lamp / "brightness" for one in present for lamp in lamps(ports.folder(one)))
    if any(not lamp.stat().st_mode & 0o020 for lamp in shut):
        fix = f"{_RUN_THE_INSTALLER}, and plug them in again"
        yield Check("FAIL", "USB: only root may light the handsets' lamps", fix)
    try:
        keys = read_learned(pi.state_dir)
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


def _access(part: str, node: Path, mode: int, group: str) -> Check:
    if os.access(node, mode):
        return Check("ok", f"{part}: you may open {node.name}")
    fix = f"run `sudo usermod -aG {group} $USER` and log in again"
    return Check("FAIL", f"{part}: you may not open {node.name}", fix)
