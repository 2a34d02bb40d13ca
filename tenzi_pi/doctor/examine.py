"""Runs the checks on every part that a config names."""

from collections.abc import Iterator

from tenzi_pi.config.schema import Config
from tenzi_pi.doctor import i2c, names, pins, power, service, spi, state, tv
from tenzi_pi.doctor.boot import BootFindings
from tenzi_pi.doctor.checks import Check, Pi
from tenzi_pi.errors import BoxError
from tenzi_pi.install.pins import panels_by_bus, uses_header


def examine(config: Config, pi: Pi) -> Iterator[Check]:
    if config.mqtt:
        from tenzi_pi.doctor.mqtt import check_mqtt  # loads paho

        yield from check_mqtt(config.mqtt, pi)
    running = service.holds_the_lock(pi)
    if uses_header(config):
        try:
            chip = pi.read_chip()
        except BoxError as error:
            # With no chip this may be no Pi, and its I2C buses are not ours to write to.
            yield Check("FAIL", "GPIO chip: cannot be used", str(error))
            return
        from tenzi_pi.inputs.kernel_pins import CONSUMER, STOP_THE_SERVICE  # needs Linux

        running |= CONSUMER in chip.holders.values()
        yield Check("ok", f"GPIO chip: {chip.name}")
        boot = BootFindings(config, pi)
        yield from boot.checks
        yield from pins.check_pins(config, chip, CONSUMER, boot, pi)
        if running and panels_by_bus(config):
            text = "The service holds the pins, so doctor sent nothing on the I2C buses"
            yield Check("note", text, f"{STOP_THE_SERVICE}, and run doctor again")
        yield from i2c.check_i2c(config, pi, boot.remedy, running)
        if config.spi:
            yield from spi.check_spi(pi, boot.remedy)
    if config.usb_seats:
        from tenzi_pi.doctor.usb import check_usb  # needs Linux

        yield from check_usb(config, pi)
    if config.box.tv:
        yield from tv.check_tv(pi)
    yield from names.check_names(config)
    yield from service.check_permissions(config, pi)
    yield power.check_power(pi)
    yield from state.check_state(pi)
    if not running:
        yield from service.check_stopped(pi)
