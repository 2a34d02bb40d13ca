"""Writes the systemd drop-in that lets the service use a config's devices, and no others.

`python -m tenzi_pi.install.permissions CONFIG` prints it, for the installer.
"""

import sys
from pathlib import Path

from tenzi_pi.config.schema import Config, load_config
from tenzi_pi.install.pins import panels_by_bus
from tenzi_pi.outputs.tv import SERVICE_CONSOLE

DROP_IN = "etc/systemd/system/tenzi-pi.service.d/devices.conf"


def drop_in(config: Config) -> str:
    # An empty value takes back what the unit itself grants, which is for the standard build.
    unit, service, groups = [], ["DeviceAllow=", "SupplementaryGroups="], []
    if config.holds_pins:
        service.append("DeviceAllow=char-gpiochip rw")
    if config.holds_pins or config.box.piezo is not None:
        groups.append("gpio")
    if panels_by_bus(config):
        service.append("DeviceAllow=char-i2c rw")
        groups.append("i2c")
    if config.spi:
        unit += ["Wants=modprobe@spidev.service", "After=modprobe@spidev.service"]
        service.append("DeviceAllow=char-spi rw")
        groups.append("spi")
    if config.usb_seats:
        service.append("DeviceAllow=char-input r")
        groups.append("input")
    if config.box.tv:
        console = f"/dev/tty{SERVICE_CONSOLE}"
        service += ["DeviceAllow=char-fb rw", f"DeviceAllow={console} rw", f"TTYPath={console}"]
        service += ["StandardInput=tty-force", "StandardOutput=journal"]
        unit += ["Wants=modprobe@snd.service", "After=modprobe@snd.service"]
        service.append("DeviceAllow=char-alsa w")
        groups += ["video", "audio"]
    lines = [
        "# The installer writes this file from the config.",
        *(["[Unit]", *unit] if unit else []),
        *("[Service]", *service, f"SupplementaryGroups={' '.join(groups)}"),
    ]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    print(drop_in(load_config(Path(sys.argv[1]))), end="")
