"""A television's memory, laid out as a Pi's driver does it."""

from PIL import Image

from tenzi_pi.outputs.tv.picture import Geometry

RGB565 = ((11, 5), (5, 6), (0, 5))
FULL_HD = Geometry(1920, 1080, 3840, 2, RGB565)


def photograph(geometry: Geometry, memory: bytes | bytearray) -> Image.Image:
    layout = {2: "BGR;16", 3: "BGR", 4: "BGRX"}[geometry.pixel_bytes]
    size = geometry.width, geometry.height
    return Image.frombytes("RGB", size, bytes(memory), "raw", layout, geometry.stride)


class EmulatedScreen:
    def __init__(self, geometry: Geometry = FULL_HD) -> None:
        self._geometry = geometry
        self.memory = bytearray(b"\xa5") * (geometry.stride * geometry.height)  # the console's

    @property
    def image(self) -> Image.Image:
        return photograph(self._geometry, self.memory)

    def geometry(self) -> Geometry:
        return self._geometry

    def close(self) -> None:
        """Leave the picture up, as a real screen does."""
