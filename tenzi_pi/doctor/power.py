"""Checks whether the supply voltage has been too low."""

from contextlib import suppress

from tenzi_pi.doctor.checks import Check, Pi

_UNDER_VOLTAGE_NOW, _UNDER_VOLTAGE_SINCE_BOOT = 1 << 0, 1 << 16


def check_power(pi: Pi) -> Check:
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
    """Return the firmware's flags since boot, or else the kernel's for the last few seconds."""
    with suppress(ValueError):
        answer = pi.ask("vcgencmd", "get_throttled", seconds=5)
        return int(answer.removeprefix("throttled="), 16)
    for sensor in pi.root.glob("sys/class/hwmon/*"):
        with suppress(OSError, ValueError):
            if (sensor / "name").read_text().strip() == "rpi_volt":
                return int((sensor / "in0_lcrit_alarm").read_text())
    return None
