"""Works out what a build requires of config.txt on one board, and what stands in its way."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tenzi_pi.config.schema import PWM_PINS, Config
from tenzi_pi.install.boards import PI3, PI4, ZERO2
from tenzi_pi.install.boot.config_txt import Boot, BootSetting, as_number
from tenzi_pi.install.boot.overlays import SPI0_PINS, SPI_DEVICE
from tenzi_pi.install.boot.reservations import Reservation, numbers, reservations
from tenzi_pi.install.pins import (
    BUILT_IN_BUSES,
    PIEZO,
    SPARE_PINS,
    SPI,
    has_multiplexer,
    panels_by_bus,
    pin_uses,
    plan_buses,
    spi_uses,
)

# It leaves the chip selects and MISO, GPIO 7 to 9, free.
_SPI_OVERLAY = "spi0-0cs"
_PWM_FUNCTIONS = {12: 4, 13: 4, 18: 2, 19: 2}
# Before the Pi 5 the I2C clock sinks with the idle core's, so hold that at its usual top speed.
_CORE_MHZ = {PI3.section: 400, ZERO2.section: 400, PI4.section: 500}


class Problem(NamedTuple):
    text: str
    pins: Sequence[int] = ()  # of the build, that it spoils
    holder: str = ""  # the line that holds them
    fix: str = ""  # for when the installer must leave that line


class Requirements:
    """What one build requires of config.txt, set against what one board reads in it."""

    def __init__(self, config: Config, boot: Boot) -> None:
        self.boot = boot
        self._config = config
        self.reserved = reservations(boot)
        if config.spi:  # the overlay decides SPI's pins, whatever dtparam=spi=on would take
            self.reserved = [one for one in self.reserved if one.overlay or one.kind.what != "SPI"]
        self._buses = plan_buses(config, boot.board)
        # What the file already does for the build, whether we wrote it or its owner did.
        self._providers = {
            _bus_name(held.kind.bus): held
            for held in self.reserved
            if held.kind.bus is not None and held.kind.bus in panels_by_bus(config)
        }
        for held in self.reserved:
            if self._drives_the_piezo(held):
                self._providers[PIEZO] = held
            elif config.spi and held.overlay and held.overlay.name == _SPI_OVERLAY:
                self._providers[SPI] = held
        self.uses = self._bus_uses() | spi_uses(config) | pin_uses(config)
        self.clashes = [(held, pins) for held in self.reserved if (pins := self._clash(held))]

    def overlays(self) -> dict[str, str]:
        """Return the overlays still to load, by use. One whose pin is already held is left out."""
        box = self._config.box
        wanted = {_bus_name(n): bus.overlay for n, bus in self._buses.items() if bus.overlay}
        if box.piezo is not None:
            wanted[PIEZO] = f"pwm,pin={box.piezo},func={_PWM_FUNCTIONS[box.piezo]}"
        if self._config.spi:
            wanted[SPI] = f"{_SPI_OVERLAY},no_miso"
        blocked = {self.uses[pin] for _, pins in self.clashes for pin in pins}
        return {
            use: line for use, line in wanted.items() if use not in {*blocked, *self._providers}
        }

    def multiplexer(self) -> list[str]:
        """Return the multiplexer's overlay, if it is missing. The daemon also works without it."""
        address = self._config.box.multiplexer
        loaded = [numbers(self.boot, one) for one in self.boot.overlays if one.name == "i2c-mux"]
        if not has_multiplexer(self._config, 1) or address in [n.get("addr", 0x70) for n in loaded]:
            return []
        return [f"i2c-mux,pca9548,addr={address:#x}"]

    def parameters(self) -> dict[str, str]:
        """Return the base tree's required parameters, apart from any that a device relies on."""
        wanted: dict[str, str] = {}
        for number, (_, name) in BUILT_IN_BUSES.items():
            # Bus 0's overlay and its parameter must not be used together.
            if number in self._buses and (number or _bus_name(0) not in self._providers):
                wanted |= {name: "on", f"{name}_baudrate": str(self._config.box.i2c_khz * 1000)}
        if self.uses.keys() & SPI0_PINS and not self._config.spi:
            wanted["spi"] = "off"
        if self._config.box.piezo is not None:
            wanted["audio"] = "off"
        relied_on = {held.kind.relies_on for held in self.reserved}
        return {name: value for name, value in wanted.items() if name not in relied_on}

    def options(self) -> dict[str, str]:
        megahertz = _CORE_MHZ.get(self.boot.board.section)
        return {"core_freq_min": str(megahertz)} if megahertz and self._buses else {}

    def contrary(self) -> list[BootSetting]:
        """Return every setting that gives one of the build's parameters another value."""
        wanted = self.parameters()
        return [
            setting
            for setting in self.boot.settings
            if setting.overlay is None
            and setting.name in wanted
            and as_number(setting.value) != as_number(wanted[setting.name])
        ]

    def expendable(self) -> list[Reservation]:
        spi_in_use = any(held.kind.what == SPI_DEVICE for held in self.reserved)
        return [
            held
            for held, _ in self.clashes
            if held.kind.expendable and not (held.kind.what == "SPI" and spi_in_use)
        ]

    def problems(self) -> Iterator[Problem]:
        for held, pins in self.clashes:
            parts = [
                f"GPIO {pin} ({self.uses[pin]})"
                if pin in held.pins
                else f"the PWM that the piezo needs on GPIO {pin}"
                for pin in pins
            ]
            text = f"{held.line}, {held.kind.what}, holds {', '.join(parts)}"
            yield Problem(text, pins, held.line.text, self._fix(held, pins))
        for use, overlay in self.overlays().items():
            pins = [pin for pin in self.uses if self.uses[pin] == use]
            yield Problem(f"config.txt lacks dtoverlay={overlay}, for {use}", pins)
        final = self.boot.final()
        for name, value in (self.parameters() | self.options()).items():
            if name not in final:
                if value != "off":
                    yield Problem(f"config.txt does not set {name}={value}")
            elif as_number(final[name].value) != as_number(value):
                yield Problem(f"{final[name].line}, undoes {name}={value}")

    def _fix(self, held: Reservation, pins: list[int]) -> str:
        moves, piezo = self._moves(), self._config.box.piezo
        if held.kind.pwm and piezo is not None:
            moves[piezo] = "set the piezo to false"  # any other pin would need the same PWM
        if not all(pin in moves for pin in pins):
            return "remove that line, or move what it sets up to other pins"
        return f"remove that line, or in the config {' and '.join(moves[pin] for pin in pins)}"

    def _moves(self) -> dict[int, str]:
        """Return, for each of our pins that is held, a change of config that frees it, if any."""
        taken = {*self.uses, *(pin for held in self.reserved for pin in held.pins)}
        spare = [pin for pin in SPARE_PINS if pin not in taken]
        parts, moves = pin_uses(self._config), {}
        clashing = {pin for _, pins in self.clashes for pin in pins if pin in parts}
        for pin in sorted(clashing, key=lambda pin: (parts[pin] != PIEZO, pin)):
            part = parts[pin]
            if suitable := [other for other in spare if part != PIEZO or other in PWM_PINS]:
                spare.remove(suitable[0])
                moves[pin] = f"move {part} to GPIO {suitable[0]}"
            elif part.endswith(("LED", "MENU", PIEZO)):
                moves[pin] = f"set {part} to false"
        return moves

    def _bus_uses(self) -> dict[int, str]:
        uses: dict[int, str] = {}
        for number in panels_by_bus(self._config):
            name = _bus_name(number)
            if name in self._providers:
                uses |= dict.fromkeys(self._providers[name].pins, name)
            elif bus := self._buses.get(number):
                uses |= {bus.sda: name, bus.scl: name}
        return uses

    def _drives_the_piezo(self, held: Reservation) -> bool:
        piezo = self._config.box.piezo
        if piezo is None or held.kind.what != "PWM":
            return False
        given = {**held.kind.movable, **numbers(self.boot, held.overlay)}
        routes = [(given.get(f"pin{n}"), given.get(f"func{n}", 2)) for n in ("", "2")]
        return (piezo, _PWM_FUNCTIONS[piezo]) in routes

    def _clash(self, held: Reservation) -> list[int]:
        pins = self.uses.keys() & held.pins
        if held.kind.pwm and self._config.box.piezo is not None:
            pins.add(self._config.box.piezo)
        return sorted(pin for pin in pins if self._providers.get(self.uses[pin]) != held)


def _bus_name(number: int) -> str:
    return f"I2C bus {number}"
