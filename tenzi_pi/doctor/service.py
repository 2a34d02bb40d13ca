"""Checks that the service is running, and may use the devices that the config names."""

from collections.abc import Iterator

from tenzi_pi.config.schema import Config
from tenzi_pi.doctor.checks import REINSTALL, Check, Pi
from tenzi_pi.install.permissions import DROP_IN, drop_in
from tenzi_pi.runtime.paths import LOCK


def check_permissions(config: Config, pi: Pi) -> Iterator[Check]:
    installed = pi.root / DROP_IN
    if installed.exists():
        if installed.read_text(errors="replace") == drop_in(config):
            yield Check("ok", "Service: it may use this config's devices, and no others")
        else:
            yield Check("FAIL", "Service: it was given another config's devices", REINSTALL)


def check_stopped(pi: Pi) -> Iterator[Check]:
    """Remind the owner to start the service again, if it is installed."""
    if (pi.root / "etc/systemd/system/tenzi-pi.service").exists():
        start = "`sudo systemctl start tenzi-pi`; `journalctl -u tenzi-pi` has its log"
        yield Check("note", "The service is not running", f"when you are done, run {start}")


def holds_the_lock(pi: Pi) -> bool:
    sockets = pi.root / "proc/net/unix"
    return sockets.exists() and f" @{LOCK}\n" in sockets.read_text(errors="replace")
