"""Drives panels on SPI. They share every line but their chip selects, and none can be read."""

import errno
from abc import abstractmethod
from collections.abc import Iterable

from tenzi_pi.config.panels import PanelConfig, SpiConfig
from tenzi_pi.outputs.panels import oled
from tenzi_pi.outputs.panels.pieces import enclose
from tenzi_pi.outputs.panels.wire import Wire


class SpiWire(Wire):
    """An SPI bus whose chip selects the daemon drives, since the kernel's overlays offer two."""

    def __init__(self, spi: SpiConfig, panels: Iterable[PanelConfig]) -> None:
        self.spi = spi
        self._selects = [panel.cs for panel in panels if panel.cs is not None]
        self._is_reset = False

    def write(self, panel: PanelConfig, *transfers: bytes) -> None:
        assert panel.cs is not None
        if not self._is_reset:
            self._reset()
        self.drive(panel.cs, False)
        try:
            for transfer in transfers:
                # What I2C says in a transfer's first byte, SPI says on the DC line.
                self.drive(self.spi.dc, transfer.startswith(oled.DATA))
                self.send(transfer[1:])
        finally:
            self.drive(panel.cs, True)

    def status(self, panel: PanelConfig) -> int:
        raise OSError(errno.ENOTSUP, "an SPI panel cannot be read")

    def cut(self, changed: bytes, area: oled.Piece, row_pages: int) -> list[oled.Piece]:
        """Return an area's changes as one piece, since a transfer costs a die's bytes to start."""
        return enclose(changed, area)

    @abstractmethod
    def drive(self, pin: int, high: bool) -> None: ...

    @abstractmethod
    def send(self, data: bytes) -> None: ...

    def pause(self) -> None:
        """Wait long enough for a reset to take hold, or to end."""

    def _reset(self) -> None:
        for pin in self._selects:
            self.drive(pin, True)
        for high in (False, True):
            self.drive(self.spi.reset, high)
            self.pause()
        self._is_reset = True
