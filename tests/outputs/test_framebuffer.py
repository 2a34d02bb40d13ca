"""The real framebuffer code, on files that behave as the kernel's driver does."""

import errno
import os
import struct
from itertools import count

import pytest

from tenzi_pi.outputs.tv.framebuffer import Framebuffer
from tenzi_pi.outputs.tv.picture import Geometry
from tenzi_pi.outputs.tv.television import Television
from tenzi_pi.table.settings import standard_colour
from tenzi_pi.virtual.tv import RGB565, EmulatedScreen
from tests.outputs.builds import crowd, paint, shows

GET_VARIABLE, PUT_VARIABLE, GET_FIXED = 0x4600, 0x4601, 0x4602


class Driver:
    """It makes fb0 for the first screen, keeps that size, and shows later ones its top left."""

    def __init__(self, root):
        self.node, self.card = root / "dev/fb0", root / "sys/class/graphics/fb0/device/drm/card1"
        self.node.parent.mkdir()
        self.list_modes("HDMI-A-2", "disabled", ["640x480"])

    def list_modes(self, connector, state, modes):
        (folder := self.card / f"card1-{connector}").mkdir(parents=True, exist_ok=True)
        (folder / "enabled").write_text(f"{state}\n")
        (folder / "modes").write_text("".join(f"{mode}\n" for mode in modes))

    def plug_in(self, *modes):
        """The screen's favourite mode comes first."""
        if not self.node.exists():
            width, height = map(int, modes[0].split("x"))
            self.geometry = Geometry(width, height, 2 * width + 64, 2, RGB565)
            self.node.write_bytes(EmulatedScreen(self.geometry).memory)
        self.list_modes("HDMI-A-1", "enabled", modes)

    def ioctl(self, file, request, _):
        if not os.fstat(file).st_nlink:
            raise OSError(errno.ENODEV, "No such device")
        width, height, stride, *_ = self.geometry
        variable = (width, height, width, height, 0, 0, 16, 0, 11, 5, 0, 5, 6, 0, 0, 5)
        return {
            GET_VARIABLE: struct.pack("16I96x", *variable),
            PUT_VARIABLE: b"",
            GET_FIXED: struct.pack("16sL4I3HI", b"vc4drmfb", *[0] * 8, stride),
        }[request]

    def seen_at(self, width, height):
        screen = EmulatedScreen(self.geometry._replace(width=width, height=height))
        screen.memory = self.node.read_bytes()
        return screen


@pytest.fixture
def driver(tmp_path, mocker):
    driver = Driver(tmp_path)
    mocker.patch("tenzi_pi.outputs.tv.framebuffer.fcntl", driver)
    mocker.patch("tenzi_pi.outputs.tv.framebuffer.monotonic", count().__next__)
    return driver


def test_the_picture_fits_each_screen_that_comes_late_is_swapped_or_returns(driver, tmp_path):
    television, scene = Television(standard_colour, lambda: Framebuffer(tmp_path)), crowd(5)
    paint(television, scene)
    for modes, size in [
        (["1024x768", "640x480"], (1024, 768)),
        (["720x480", "1024x768", "640x480"], (720, 480)),
        (["1280x720", "800x600", "640x480"], (800, 600)),
        (["1920x1080", "1024x768"], (1024, 768)),
    ]:
        driver.plug_in(*modes)
        television.paint()
        assert shows(driver.seen_at(*size), scene), modes
    driver.node.unlink()  # as when one driver takes over from another
    television.paint()
    driver.plug_in("1280x720")
    television.paint()
    assert shows(driver.seen_at(1280, 720), scene)
    television.let_go()
