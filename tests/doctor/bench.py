"""A Pi made of files, for doctor to examine."""

import struct

from tenzi_pi.config.schema import standard_config
from tenzi_pi.doctor.checks import Chip, Pi
from tenzi_pi.doctor.examine import examine
from tenzi_pi.install.boot.edit import edit
from tenzi_pi.storage.history import History
from tenzi_pi.virtual.wires import emulate

# The settings of a new card, in their order.
STOCK = """\
#dtparam=i2c_arm=on
#dtparam=spi=on
dtparam=audio=on
camera_auto_detect=1
dtoverlay=vc4-kms-v3d
max_framebuffers=2

[cm4]
otg_mode=1

[cm5]
dtoverlay=dwc2,dr_mode=host

[all]
"""
TREE = "sys/firmware/devicetree/base"
GPIO = f"{TREE}/soc/gpio@7e200000"


def cells(*numbers):
    return struct.pack(f">{len(numbers)}I", *numbers)


class Bench:
    """A sound four-seat Pi 4, for each test to break in one way."""

    def __init__(self, root):
        self.root, self.config, self.holders = root, standard_config(4), {}
        self.build(self.config)
        self.boot = self.put("boot/firmware/config.txt", STOCK)
        self.install()
        self.put("dev/i2c-1", "")
        self.put(f"{TREE}/model", "Raspberry Pi 4 Model B Rev 1.4\0")
        self.put(f"{GPIO}/compatible", "brcm,bcm2711-gpio\0")
        self.put(f"{TREE}/gpiomem/compatible", "brcm,bcm2835-gpiomem\0")
        self.route("i2c@7e804000", 2, 3)
        self.route("pwm@7e20c000", 18)
        self.route("spi@7e204000", 7, 8, 9, 10, 11, status="disabled")
        self.put("proc/mounts", "/dev/mmcblk0p2 / ext4 rw,noatime 0 0\n")
        self.put("sys/class/hwmon/hwmon1/name", "rpi_volt\n")
        self.put("sys/class/hwmon/hwmon1/in0_lcrit_alarm", "0\n")
        History(root / "state").add([])
        self.pi = Pi(
            root / "state",
            root,
            read_chip=lambda: Chip("/dev/gpiochip0", self.holders),
            open_wire=lambda bus, multiplexer: self.wire,
            clock=lambda: self.wire.busy_for,
        )

    def build(self, config):
        self.panels, wires = emulate(config)
        (self.wire,) = wires.values()

    def install(self, more=""):
        self.boot.write_text(edit(self.boot.read_text() + more, self.boot, self.config, None).text)

    def route(self, device, *pins, status="okay"):
        """Give a device pins in the running kernel's tree."""
        handle = cells(sum(device.encode()))
        self.put(f"{GPIO}/{device}_pins/phandle", handle)
        self.put(f"{GPIO}/{device}_pins/brcm,pins", cells(*pins))
        self.put(f"{TREE}/soc/{device}/pinctrl-0", handle)
        self.put(f"{TREE}/soc/{device}/status", f"{status}\0")

    def put(self, name, content):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def said(self, verdict):
        checks = [check for check in examine(self.config, self.pi) if check.verdict == verdict]
        assert verdict != "FAIL" or all(check.fix for check in checks)
        return [f"{check.text} -> {check.fix}" for check in checks]

    def only(self, verdict, *words):
        (line,) = self.said(verdict)
        assert [word for word in words if word not in line] == [], line
