"""An installed card as two more builds: USB buttons with a television, and then SPI panels."""

import json
import runpy
import shutil
import subprocess
import time
import zlib
from pathlib import Path

import gadgets
from actions import (
    CLONE,
    CONFIG,
    MAKER,
    OUT,
    STATE,
    install,
    journal,
    run,
    see,
    service,
    tenzi_pi,
    wait_for,
)
from gadgets import ROLL, TENZI, Buzz, Encoder, devices_open_in, tap

RULES = '[rules]\nsettle_ms = 50\nlockout_ms = 0\nfinish = "first"\nhead_start = { 2 = 9 }\n'
NODES = ("gpiochip0", "i2c-1", "input/event0", "fb0", "spidev0.0", "tty1")


def photograph(name):
    """Once it has stood still for longer than a cursor could."""
    shots = [Path("/dev/fb0").read_bytes()]
    while len(shots) < 20 and not (len(shots) > 3 and len(set(shots[-4:])) == 1 and any(shots[-1])):
        time.sleep(0.3)
        shots.append(Path("/dev/fb0").read_bytes())
    (OUT / name).write_bytes(zlib.compress(shots[-1], 1))


def front_console():
    return Path("/sys/class/tty/tty0/active").read_text().strip()


def confinement():
    """What even root can open from inside the service's control group."""
    group = "/sys/fs/cgroup/system.slice/tenzi-pi.service/cgroup.procs"
    tries = f"echo $$ >{group}; for node; do (: </dev/$node) 2>/dev/null && echo $node; done"
    return {
        "opens": run("sh", "-c", tries, "sh", *NODES)["output"].split(),
        "groups": run("systemctl", "show", "-P", "SupplementaryGroups", "tenzi-pi")["output"],
        "rating": run("systemd-analyze", "security", "tenzi-pi")["output"].splitlines()[-1],
    }


def usb_and_tv():
    run("groupadd", "--system", "spi")  # with its rule, as Raspberry Pi OS has them
    Path("/etc/udev/rules.d/99-spi.rules").write_text('SUBSYSTEM=="spidev", GROUP="spi"\n')
    run("udevadm", "control", "--reload")
    for what in ("input", "usb", "spi", "sound"):
        gadgets.load(what)
    one, other, buzz = Encoder("usb-1.1/input0"), Encoder("usb-1.2/input0"), Buzz("usb-1.3/input0")
    buttons = [(device, code) for device in (one, other) for code in (ROLL, TENZI)]
    buttons += [(buzz, 1), (buzz, 0), (buzz, 11), (buzz, 10)]
    example = (CLONE / "hardware/usb-and-tv.toml").read_text()
    CONFIG.write_text(f"{example}\n{RULES}")
    see("install", install())
    pid = service()["MainPID"]
    wait_for(lambda: len(devices_open_in(pid)) == 4)  # with QEMU's keyboard
    wait_for(lambda: tap(one, ROLL) or (STATE / "buttons.json").exists())
    for button in buttons[1:]:
        tap(*button, 0.2)
    wait_for(lambda: len(devices_open_in(pid)) == 3)
    see("learned", json.loads((STATE / "buttons.json").read_text()))

    gadgets.load("screen")
    wait_for(lambda: "the television is" in journal())
    for console in ("tty0", "tty1"):
        Path(f"/dev/{console}").write_text("raspberrypi login: ")
    tap(buzz, 11)
    photograph("lobby")
    state = next(Path("/sys/kernel/debug/dri").glob("*/state")).read_text()
    see("screen", {"console": front_console(), "state": state})
    visible_size = runpy.run_path(str(CLONE / "tenzi_pi/outputs/tv/visible.py"))["visible_size"]
    see("visible of 4K", visible_size(3840, 2160, Path("/")))
    see("lamps", buzz.lamps)
    see("confined", confinement())

    gadgets.load("hdmi")
    gadgets.plug_screen_into(1)
    wait_for(lambda: "sound is on HDMI 0" in journal())
    gadgets.plug_screen_into(2)
    wait_for(lambda: "sound is on HDMI 1" in journal())
    see("doctor while it sounds", tenzi_pi("doctor"))

    tap(other, ROLL)
    tap(other, TENZI)
    other.hold(ROLL, True)
    other.unplug()
    wait_for(lambda: "has gone" in journal())
    other.plug_in()
    wait_for(lambda: tap(other, ROLL) or tap(other, TENZI) or "round over" in journal())
    see("played", journal())
    heard = b""
    while heard != (heard := gadgets.heard_on(2)):
        time.sleep(2)
    (OUT / "heard").write_bytes(heard)

    run("systemctl", "stop", "tenzi-pi")
    see("stopped", {"doctor": tenzi_pi("doctor"), "console": front_console(), "lamps": buzz.lamps})
    (OUT / "console").write_bytes(zlib.compress(Path("/dev/fb0").read_bytes(), 1))
    output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen([*MAKER, "tenzi-pi", "selftest"], **output) as selftest:
        said = ""
        while said.count("is ready") < 4:
            said += selftest.stdout.readline() or "is ready"
        for index in (0, 1, 3, 2, 4, 5, 6, 7):  # Blue gets it wrong
            tap(*buttons[index], 0.2)
        said += selftest.stdout.read()
    see("selftest", {"status": selftest.returncode, "output": said})


def spi_panels():
    shutil.copy(CLONE / "hardware/spi-panels.toml", CONFIG)
    see("spi install", install())
    see("spi wire", Path("/sys/kernel/debug/spi-sink").read_text())
    see("spi confined", confinement())


if __name__ == "__main__":
    usb_and_tv()
    spi_panels()
