"""Lists the header pins of the common overlays, from the README in /boot/firmware/overlays."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from tenzi_pi.install.boards import PI4, PI5, Board

I2S_PINS = (18, 19, 20, 21)
SPI0_PINS = (7, 8, 9, 10, 11)
SPI_DEVICE = "an SPI device"


class Kind(NamedTuple):
    what: str = ""
    pins: Sequence[int] = ()  # a parameter like pins_12_13 replaces them
    movable: Mapping[str, int | None] = {}  # parameters that name a pin, and their defaults
    others: str = ""  # a pattern for its other parameters, as far as they matter
    expendable: bool = False  # nothing depends on it, so the installer may set it aside
    pwm: bool = False  # it takes the one PWM block that reaches the header
    bus: int | None = None  # the I2C bus that it makes
    relies_on: str = ""  # a parameter of the base tree

    def takes(self, parameter: str) -> bool:
        return parameter in self.movable or bool(re.fullmatch(self.others, parameter))


def _spi(
    name: str, pins: Sequence[int], selects: Sequence[int], expendable: bool = False
) -> dict[str, Kind]:
    """Return an SPI bus's overlays, of which there is one for each number of chip selects."""
    kinds = {}
    for count in range(len(selects) + 1):
        movable = {f"cs{number}_pin": pin for number, pin in enumerate(selects[:count])}
        kind = Kind("SPI", pins, movable, r"cs\d_spidev|no_miso", expendable)
        kinds[f"{name}-{count}cs(-inverted)?"] = kind
    return kinds


def _spi_device(*pins: int, **movable: int | None) -> Kind:
    return Kind(SPI_DEVICE, (*SPI0_PINS, *pins), movable, r"spi\d[-_]\d", relies_on="spi")


def _uart(first_pin: int) -> Kind:
    return Kind("a serial port", (first_pin, first_pin + 1), others="ctsrts|rs485")


def _i2c(bus: int, sda: int) -> Kind:
    return Kind(f"I2C bus {bus}", (sda, sda + 1), others=r"pins_\d+_\d+|baudrate", bus=bus)


_SOFTWARE_I2C = {"i2c_gpio_sda": 23, "i2c_gpio_scl": 24}
_SOUND_CARDS = (
    r"(hifiberry|iqaudio|allo|justboom|audioinjector|pifi|dionaudio|interludeaudio)-.*"
    r"|.*(soundcard|-dac|-codec|voicecard|voicehat).*|rpi-(digiamp|codec).*|i-sabre-q2m"
    r"|(adau|max98357a|pisound|merus-amp|fe-pi-audio|cirrus-wm|audiosense|superaudio).*"
)
# Patterns for the overlays' names. The first that matches counts.
_EVERY_BOARD = {
    "vc4-kms-v3d(-pi4)?": Kind(others=r"audio1?|noaudio"),
    "rpi-poe(-plus)?": Kind(others="i2c"),
    "i2c-mux": Kind(others=r"pca954\d|addr|i2c\d|i2c_csi_dsi\d?"),
    "w1-gpio": Kind("1-Wire", (), {"gpiopin": 4}, "pullup", expendable=True),
    "w1-gpio-pullup": Kind("1-Wire", (), {"gpiopin": 4, "extpullup": 5}, "pullup", expendable=True),
    "gpio-shutdown": Kind(
        "a shutdown button", (), {"gpio_pin": 3}, "active_low|gpio_pull|debounce", expendable=True
    ),
    **_spi("spi0", (9, 10, 11), (8, 7), expendable=True),
    **_spi("spi1", (19, 20, 21), (18, 17, 16), expendable=True),
    "i2c0": _i2c(0, 0),
    "i2c1": _i2c(1, 2),
    "i2c-gpio": Kind("a software I2C bus", (), _SOFTWARE_I2C, "bus|i2c_gpio_delay_us"),
    "i2c-rtc-gpio": Kind("a clock", (), _SOFTWARE_I2C),
    "uart0": Kind("a serial port", (), {"txd0_pin": 14, "rxd0_pin": 15}),
    "uart1": Kind("a serial port", (), {"txd1_pin": 14, "rxd1_pin": 15}),
    "pwm": Kind("PWM", (), {"pin": 18}, "func", pwm=True),
    "pwm-2chan": Kind("PWM", (), {"pin": 18, "pin2": 19}, "func2?", pwm=True),
    "pwm-ir-tx": Kind("an infra-red sender", (), {"gpio_pin": 18}, "func", pwm=True),
    "pwm-gpio|pwm-pio": Kind("software PWM", (), {"gpio": 4}),
    "audremap": Kind("analogue sound", (12, 13), {}, r"pins_\w+", pwm=True, relies_on="audio"),
    _SOUND_CARDS: Kind("a sound card", I2S_PINS),
    "gpio-fan": Kind("a fan", (), {"gpiopin": 12}),
    "pwm-gpio-fan": Kind("a fan", (), {"fan_gpio": 18}),
    "gpio-ir": Kind("an infra-red receiver", (), {"gpio_pin": 18}),
    "gpio-ir-tx": Kind("an infra-red sender", (), {"gpio_pin": 18}),
    "pps-gpio": Kind("a time signal", (), {"gpiopin": 18}),
    "gpio-poweroff": Kind("a power switch", (), {"gpiopin": 26}),
    "gpio-key": Kind("a key", (), {"gpio": 3}),
    "gpio-led": Kind("an LED", (), {"gpio": 19}),
    "(pi3-)?act-led": Kind("the activity LED", (), {"gpio": None}),
    "gpio-hog": Kind("a fixed output", (), {"gpio": 26}),
    "gpio-charger": Kind("a charger", (), {"gpio": 4}),
    "rotary-encoder": Kind("a rotary encoder", (), {"pin_a": 4, "pin_b": 17}),
    "sc16is75[02]-i2c": Kind("a serial port", (), {"int_pin": 24}),
    "sdio": Kind("an SDIO card", range(22, 28)),
    "dpi18|vga666|vc4-kms-vga666": Kind("a parallel display", range(2, 22)),
    "dpi24|vc4-kms-dpi-.*": Kind("a parallel display", range(28)),
    "gpio-no(-bank0)?-irq": Kind("which stops the buttons' interrupts", range(4, 28)),
    "mcp2515-can[01]|mcp2515|mcp251xfd": _spi_device(interrupt=25),
    "enc28j60|w5500": _spi_device(int_pin=25),
    "sc16is75x-spi": _spi_device(int_pin=24),
    "(waveshare-)?ads7846": _spi_device(penirq=None),
    "adafruit18|adafruit-st7735r": _spi_device(dc_pin=24, reset_pin=25, led_pin=18),
    r"(ssd13\d\d|sh1106)-spi|sainsmart18": _spi_device(dc_pin=24, reset_pin=25),
    r"pitft\d\d.*|piscreen.*|tinylcd35|waveshare3\d\w*|tft35a": _spi_device(24, 25),
    r"anyspi|mcp3008|mcp3202|spi-rtc|tpm-slb9670|mipi-dbi-spi|fbtft": _spi_device(),
}
_ONE_BOARD = {
    PI4.section: {
        "i2c3": _i2c(3, 4),
        "i2c4": _i2c(4, 8),
        "i2c5": _i2c(5, 12),
        "i2c6": _i2c(6, 22),
        **{f"uart{number}": _uart(4 * (number - 2)) for number in range(2, 6)},
        **_spi("spi3", (1, 2, 3), (0, 24)),
        **_spi("spi4", (5, 6, 7), (4, 25)),
        **_spi("spi5", (13, 14, 15), (12, 26)),
        **_spi("spi6", (19, 20, 21), (18, 27)),
    },
    PI5.section: {
        "i2c2": _i2c(2, 4),
        "i2c3": _i2c(3, 6),
        "uart0": _uart(14),
        **{f"uart{number}": _uart(4 * (number - 1)) for number in range(1, 5)},
        **_spi("spi2", (1, 2, 3), (0, 24)),
        **_spi("spi3", (5, 6, 7), (4, 25)),
        **_spi("spi5", (13, 14, 15), (12, 26)),
        "audremap": Kind(),
        "audremap-pi5": Kind("sound", (12, 13)),
    },
}


def kind_of(name: str, board: Board) -> Kind:
    """Look an overlay up by name. One that is not listed for this board reserves no pins."""
    # On a Pi 5 the firmware takes most names to mean their -pi5 versions.
    names = [name, name.removesuffix("-pi5")] if board.section == PI5.section else [name]
    kinds = (*_ONE_BOARD.get(board.section, {}).items(), *_EVERY_BOARD.items())
    found = (kind for each in names for pattern, kind in kinds if re.fullmatch(pattern, each))
    return next(found, Kind())
