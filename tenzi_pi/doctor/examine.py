"""Compares the config, config.txt and the running kernel, and gives the fix for each failure."""

import os
import shlex
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from tenzi_pi.config.schema import Config
from tenzi_pi.doctor.checks import JOIN_GROUPS, Check, Chip, Pi
from tenzi_pi.doctor.i2c import check_bus
from tenzi_pi.doctor.pins import BootFindings, check_pins
from tenzi_pi.doctor.usb import check_grants, check_spi, check_tv, check_usb
from tenzi_pi.errors import BoxError
from tenzi_pi.install.boards import this_board
from tenzi_pi.install.pins import panels_by_bus, plan_buses, uses_header
from tenzi_pi.runtime.paths import LOCK
from tenzi_pi.storage.history import MAX_BYTES, History

_UNDER_VOLTAGE_NOW, _UNDER_VOLTAGE_SINCE_BOOT = 1 << 0, 1 << 16


def examine(config: Config, pi: Pi) -> Iterator[Check]:
    if config.mqtt:
        from tenzi_pi.doctor.mqtt import check_mqtt

        yield from check_mqtt(config.mqtt, pi)
    running = _holds_the_lock(pi)
    if uses_header(config):
        try:
            chip = pi.read_chip()
        except BoxError as error:
            # With no chip this may be no Pi, and its I2C buses are not ours to write to.
            yield Check("FAIL", "GPIO chip: cannot be used", str(error))
            return
        from tenzi_pi.inputs.kernel_pins import CONSUMER

        running |= CONSUMER in chip.holders.values()
        yield from _header(config, chip, running, pi)
    if config.usb_seats:
        yield from check_usb(config, pi)
    if config.box.tv:
        yield from check_tv(pi)
    yield from check_grants(config, pi)
    yield _power(pi)
    yield from _state(pi)
    if not running and (pi.root / "etc/systemd/system/tenzi-pi.service").exists():
        start = "`sudo systemctl start tenzi-pi`; `journalctl -u tenzi-pi` has its log"
        yield Check("note", "The service is not running", f"when you are done, run {start}")


def _holds_the_lock(pi: Pi) -> bool:
    sockets = pi.root / "proc/net/unix"
    return sockets.exists() and f" @{LOCK}\n" in sockets.read_text(errors="replace")


def _header(config: Config, chip: Chip, running: bool, pi: Pi) -> Iterator[Check]:
    from tenzi_pi.inputs.kernel_pins import CONSUMER, STOP_THE_SERVICE

    yield Check("ok", f"GPIO chip: {chip.name}")
    boot = BootFindings(config, pi)
    yield from boot.checks
    yield from check_pins(config, chip, CONSUMER, boot, pi)
    if running and panels_by_bus(config):
        text = "The service holds the pins, so the panels and the I2C speed were not checked"
        yield Check("note", text, f"{STOP_THE_SERVICE}, and run doctor again")
    for bus in panels_by_bus(config):
        node = _node(config, bus, pi, boot.remedy)
        yield node
        if node.verdict == "ok" and not running:
            yield from check_bus(config, bus, pi, boot.remedy)
    if config.spi:
        yield from check_spi(pi, boot.remedy)


def _node(config: Config, bus: int, pi: Pi, remedy: str) -> Check:
    name = f"/dev/i2c-{bus}"
    node, board = pi.root / name[1:], this_board(pi.root)
    if not node.exists():
        if (pi.root / f"sys/bus/i2c/devices/i2c-{bus}").exists():
            remedy = "run `sudo modprobe i2c-dev`; the installer has it loaded at each boot"
        elif board and bus not in plan_buses(config, board):
            remedy = (
                f"the installer cannot make bus {bus} on a {board.name} with this config; "
                "choose a bus that `tenzi-pi wiring` finds pins for"
            )
        return Check("FAIL", f"I2C: there is no {name}", remedy)
    if not os.access(node, os.R_OK | os.W_OK):
        return Check("FAIL", f"Groups: you may not open {name}", JOIN_GROUPS)
    return Check("ok", f"Groups: you may open the GPIO chip and {name}")


def _power(pi: Pi) -> Check:
    flags = _throttle_flags(pi)
    if flags is None:
        fix = "if this is a Pi, run `sudo usermod -aG video $USER` and log in again"
        return Check("note", "Power: neither vcgencmd nor the kernel reports the voltage", fix)
    if flags & (_UNDER_VOLTAGE_NOW | _UNDER_VOLTAGE_SINCE_BOOT):
        when = "now" if flags & _UNDER_VOLTAGE_NOW else "since boot"
        fix = "use the official supply for this Pi, with no extension lead, and look for a short"
        return Check("FAIL", f"Power: under-voltage {when}", fix)
    return Check("ok", "Power: no under-voltage")


def _throttle_flags(pi: Pi) -> int | None:
    """The firmware remembers since boot; the kernel's sensor knows only the last seconds."""
    with suppress(OSError, ValueError, subprocess.SubprocessError):
        asked = [str(pi.root / "usr/bin/vcgencmd"), "get_throttled"]
        answer = subprocess.run(asked, capture_output=True, text=True, timeout=5).stdout
        return int(answer.removeprefix("throttled="), 16)
    for sensor in pi.root.glob("sys/class/hwmon/*"):
        with suppress(OSError, ValueError):
            if (sensor / "name").read_text().strip() == "rpi_volt":
                return int((sensor / "in0_lcrit_alarm").read_text())
    return None


def _state(pi: Pi) -> Iterator[Check]:
    folder = pi.state_dir
    if not folder.is_dir():
        yield Check("note", f"State: {folder} does not exist yet; the first run makes it")
        return
    yield from list(_folder_problems(folder, pi)) or [Check("ok", f"State: {folder} is sound")]
    damaged: list[int] = []
    try:
        rounds = sum(1 for _ in History(folder).stream(lambda n, _: damaged.append(n)))
    except BoxError as error:
        fix = "`sudo systemctl restart tenzi-pi` sets it aside, and rescues what it can"
        yield Check("FAIL", f"History: cannot be read ({error.__cause__ or error})", fix)
    else:
        yield Check("ok", f"History: holds {rounds:,} round{'s' * (rounds != 1)}")
    if damaged:
        yield Check("note", "History: some rounds are damaged; `tenzi-pi history` names them")
    for kept in sorted(folder.glob("*.damaged-*")):
        yield Check("note", f"State: {kept} was damaged and set aside", "delete it when you like")


def _folder_problems(folder: Path, pi: Pi) -> Iterator[Check]:
    """Judged for the folder's owner, who is the service and seldom the one asking."""
    kind, options = _mount(folder, pi)
    if "ro" in options:
        fix = "remount it read-write; a card that turns read-only by itself is worn out"
        yield Check("FAIL", f"State: {folder} is on a read-only disk", fix)
    elif kind in ("overlay", "tmpfs"):
        fix = "switch the overlay file system off in raspi-config, or see docs/install.md"
        yield Check("note", f"State: {folder} is in memory, so history ends with the power", fix)
    if (free := shutil.disk_usage(folder).free) < MAX_BYTES:
        fix = "make room, for example with `sudo apt-get clean`"
        yield Check("FAIL", f"State: only {free >> 20} MB are free for {folder}", fix)
    owner, quoted = folder.stat().st_uid, shlex.quote(str(folder))
    for path in (folder, *sorted(folder.iterdir())):
        with suppress(FileNotFoundError):  # a journal lasts only a moment
            if (status := path.stat()).st_uid != owner or not status.st_mode & 0o200:
                fix = f"run `sudo chown -R {owner} {quoted} && sudo chmod -R u+w {quoted}`"
                yield Check("FAIL", f"State: the box cannot write {path}", fix)


def _mount(folder: Path, pi: Pi) -> tuple[str, list[str]]:
    """The type and the options of the innermost, and then newest, mount that holds a folder."""
    mounts = [line.split() for line in (pi.root / "proc/mounts").read_text().splitlines()]
    holding = [mount for mount in mounts if folder.resolve().is_relative_to(mount[1])]
    _, _, kind, options, *_ = max(reversed(holding), key=lambda mount: len(mount[1]))
    return kind, options.split(",")
