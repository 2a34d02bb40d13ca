"""Works out which header pins a build uses, for its buttons, lights, sound and buses."""

from typing import NamedTuple

from tenzi_pi.config.panels import MOSI, SCLK, PanelConfig
from tenzi_pi.config.schema import Config
from tenzi_pi.install.boards import PI4, PI5, Board

PIEZO, SPI = "the piezo", "the SPI bus"
SDA, SCL = 2, 3
# Buses that every model has, by their SDA pin and their parameter in config.txt.
BUILT_IN_BUSES = {0: (0, "i2c_vc"), 1: (SDA, "i2c_arm")}
# The order in which spare pins are offered. The serial console's come last.
SPARE_PINS = (*range(27, 15, -1), *range(13, 3, -1), 15, 14)

# The SDA pins that each further controller can use. SCL is always the next GPIO.
_CONTROLLERS = {
    PI4.section: {3: (4,), 4: (8, 6), 5: (12, 10), 6: (22,)},
    PI5.section: {2: (4, 12), 3: (6, 22, 14)},
}
# The kernel keeps the other numbers for screens, cameras and multiplexers' channels.
_SOFTWARE_BUSES = range(3, 10)


class Bus(NamedTuple):
    sda: int
    scl: int
    overlay: str = ""  # none for a built-in bus

    @property
    def in_software(self) -> bool:
        return self.overlay.startswith("i2c-gpio")


def pin_uses(config: Config) -> dict[int, str]:
    """Return what each GPIO is for, apart from the buses' data and clock lines."""
    uses = {
        pin: f"seat {number}'s {part}"
        for number, seat in config.seats.items()
        for part, pin in (("ROLL", seat.roll), ("TENZI", seat.tenzi), ("LED", seat.led))
    } | {config.box.menu: "MENU", config.box.piezo: PIEZO}
    if config.spi:
        uses |= {config.spi.dc: "the panels' DC", config.spi.reset: "the panels' RES"}
        uses |= {s.panel.cs: f"seat {n}'s CS" for n, s in config.seats.items() if s.panel}
    return {pin: use for pin, use in uses.items() if pin is not None}


def uses_header(config: Config) -> bool:
    return bool(pin_uses(config) or panels_by_bus(config))


def spi_uses(config: Config) -> dict[int, str]:
    return {MOSI: SPI, SCLK: SPI} if config.spi else {}


def panels_by_bus(config: Config) -> dict[int, dict[int, PanelConfig]]:
    """Return the I2C panels, by bus and then by seat. SPI panels are left out."""
    buses: dict[int, dict[int, PanelConfig]] = {}
    for number, seat in config.seats.items():
        if seat.panel and seat.panel.cs is None:
            buses.setdefault(seat.panel.bus, {})[number] = seat.panel
    return dict(sorted(buses.items()))


def has_multiplexer(config: Config, bus: int) -> bool:
    return any(panel.channel is not None for panel in panels_by_bus(config).get(bus, {}).values())


def controller_pins(bus: int, board: Board) -> list[tuple[int, int]]:
    return [(sda, sda + 1) for sda in _CONTROLLERS.get(board.section, {}).get(bus, ())]


def plan_buses(config: Config, board: Board) -> dict[int, Bus]:
    """Choose each I2C bus's pins: a controller's if they are free, or else any two, in software.

    A bus that the board cannot make is left out.
    """
    planned: dict[int, Bus] = {}
    taken, wanted = {*pin_uses(config), *spi_uses(config)}, panels_by_bus(config)
    suffix = "-pi5" if board.section == PI5.section else ""
    for number in wanted:
        if number in BUILT_IN_BUSES:
            sda, _ = BUILT_IN_BUSES[number]
            planned[number] = Bus(sda, sda + 1)
        elif free := [pins for pins in controller_pins(number, board) if taken.isdisjoint(pins)]:
            sda, scl = free[0]
            overlay = f"i2c{number}{suffix},pins_{sda}_{scl},baudrate={config.box.i2c_khz * 1000}"
            planned[number] = Bus(sda, scl, overlay)
            taken |= {sda, scl}
    # The overlay's usual delay, 2 µs, gives about 100 kHz.
    delay_us = max(2, -(-200 // config.box.i2c_khz))
    for number in wanted:
        spare = [pin for pin in SPARE_PINS if pin not in taken]
        if number not in planned and number in _SOFTWARE_BUSES and len(spare) >= 2:
            scl, sda = spare[:2]
            pins = f"i2c_gpio_sda={sda},i2c_gpio_scl={scl},i2c_gpio_delay_us={delay_us}"
            planned[number] = Bus(sda, scl, f"i2c-gpio,bus={number},{pins}")
            taken |= {sda, scl}
    return planned
