"""Doctor's checks on the pins: what config.txt says of them, and who holds them now."""

import os
from collections.abc import Iterator
from contextlib import suppress

from tenzi_pi.config.schema import Config
from tenzi_pi.doctor.checks import JOIN_GROUPS, NAMELESS, REINSTALL, Check, Chip, Pi
from tenzi_pi.doctor.device_tree import pin_holders
from tenzi_pi.errors import BoxError
from tenzi_pi.install.boards import this_board
from tenzi_pi.install.boot.config_txt import read_file
from tenzi_pi.install.boot.edit import edit, problems
from tenzi_pi.install.pins import SCL, SDA, panels_by_bus, pin_uses, spi_uses
from tenzi_pi.outputs.piezo import find_channel

_REBOOT = (
    "config.txt is right, so reboot; if you have, `sudo vclog --msg` says what the firmware refused"
)
_BY_HAND = "give config.txt the lines that `tenzi-pi wiring` prints, and reboot"
_UNKNOWN_HOLDER = (
    "reboot, if you have not since the last install; if it is still held, stop that program, "
    "remove its overlay or its HAT, or choose another pin in the config"
)


class BootFindings:
    """config.txt against the config. It decides which advice can mend the running kernel."""

    def __init__(self, config: Config, pi: Pi) -> None:
        self.checks: list[Check] = []
        self.fixes: dict[int, str] = {}  # for each pin that config.txt spoils
        self.remedy = _BY_HAND
        path, board = pi.root / "boot/firmware/config.txt", this_board(pi.root)
        if not path.exists():
            self.checks.append(
                Check("note", "Boot: there is no /boot/firmware/config.txt to check")
            )
            return
        try:
            text = read_file(path)
            staying = {problem.claimant for problem in edit(text, path, config, board).conflicts}
        except BoxError as error:
            self.checks.append(Check("FAIL", f"Boot: {error}", f"then {REINSTALL}"))
            return
        self.remedy = (
            "settle the lines of config.txt named above, and reboot" if staying else _REBOOT
        )
        for problem in problems(text, path, config, board):
            if problem.claimant in staying:
                fix = f"{problem.fix}; then {REINSTALL}"
            else:
                fix = self.remedy = REINSTALL
            self.checks.append(Check("FAIL", f"Boot: {problem.text}", fix))
            self.fixes |= dict.fromkeys(problem.pins, fix)
        if not self.checks:
            self.checks.append(Check("ok", "Boot: config.txt gives the build what it needs"))


def check_pins(
    config: Config, chip: Chip, ours: str, boot: BootFindings, pi: Pi
) -> Iterator[Check]:
    uses, piezo, routed = pin_uses(config), config.box.piezo, pin_holders(pi.root)
    drivers = {} if piezo is None else {piezo: "pwm"}  # that hold a pin by rights
    if 1 in panels_by_bus(config):
        uses |= {SDA: "SDA", SCL: "SCL"}
        drivers |= {SDA: "i2c", SCL: "i2c"}
    uses |= spi_uses(config)
    drivers |= dict.fromkeys(spi_uses(config), "spi")
    taken = set()
    for pin, use in uses.items():
        holders = [chip.holders.get(pin, ours), *(routed or {}).get(pin, [])]
        rightful = (ours, drivers[pin], NAMELESS) if pin in drivers else (ours,)
        if others := [holder for holder in holders if holder.split("@")[0] not in rightful]:
            taken.add(pin)
            holder = min(others, key=lambda name: name == NAMELESS)
            fix = boot.fixes.get(pin, _UNKNOWN_HOLDER)
            yield Check("FAIL", f'GPIO {pin}, {use}: held by "{holder}"', fix)
    if not taken:
        yield Check("ok", f"GPIO lines: nothing else holds any of the {len(uses)}")
    # A piezo whose pin has failed already gets no second verdict.
    if piezo is not None and piezo not in taken and piezo not in boot.fixes:
        yield _sound(piezo, routed, pi, boot.remedy)


def _sound(pin: int, routed: dict[int, list[str]] | None, pi: Pi, remedy: str) -> Check:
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
