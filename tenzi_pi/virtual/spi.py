"""An SPI bus whose panels hear only what their chip select, DC and reset lines let through."""

from collections.abc import Callable, Sequence

from tenzi_pi.config.panels import PanelConfig, SpiConfig
from tenzi_pi.outputs.panels import oled
from tenzi_pi.outputs.panels.spi import SpiWire
from tenzi_pi.units import US
from tenzi_pi.virtual.panels import TRANSFER_OVERHEAD, EmulatedPanel

PIN_OVERHEAD = 10 * US  # an allowance for setting a GPIO line


def spi_transfer_time(data_bytes: int, mhz: int) -> int:
    """How long a transfer takes. Without DMA, a Pi idles for a clock after each byte."""
    return data_bytes * 9 * US // mhz + TRANSFER_OVERHEAD


class EmulatedSpiWire(SpiWire):
    """An SPI bus that counts the time it would take. A line that nobody drives is low."""

    def __init__(self, spi: SpiConfig, panels: Sequence[tuple[PanelConfig, EmulatedPanel]]) -> None:
        super().__init__(spi, (config for config, _ in panels))
        self.busy_for = 0
        self.on_write: Callable[[EmulatedPanel, bytes], None] | None = None
        self._panels = panels
        self._high: set[int] = set()

    def drive(self, pin: int, high: bool) -> None:
        self.busy_for += PIN_OVERHEAD
        self._high = self._high | {pin} if high else self._high - {pin}
        if pin == self.spi.reset and not high:
            for _, panel in self._panels:
                panel.reset()

    def send(self, data: bytes) -> None:
        self.busy_for += spi_transfer_time(len(data), self.spi.mhz)
        transfer = (oled.DATA if self.spi.dc in self._high else oled.COMMANDS) + data
        for config, panel in self._panels:
            # Nothing acknowledges, so a panel that is unplugged goes unnoticed.
            if config.cs not in self._high and self.spi.reset in self._high and not panel._errno:
                panel.write(transfer)
                if self.on_write:
                    self.on_write(panel, transfer)
