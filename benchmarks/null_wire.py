"""A wire that takes no time."""

from tenzi_pi.outputs.panels.wire import I2cWire


class NullWire(I2cWire):
    def send(self, port: int | None, address: int, data: bytes) -> None:
        """The kernel's share is the same for everyone, and is left out."""

    def ask(self, port: int | None, address: int) -> int:
        return 0x03  # a lit SSD1306

    def require_free(self) -> None:
        """This wire acknowledges every address, which is not a short."""
