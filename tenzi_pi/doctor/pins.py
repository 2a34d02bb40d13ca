"""Checks that no other program or driver holds any of the build's pins."""

from collections.abc import Iterator

from tenzi_pi.config.schema import Config
from tenzi_pi.doctor.boot import BootFindings
from tenzi_pi.doctor.checks import NAMELESS, Check, Chip, Pi
from tenzi_pi.doctor.device_tree import pin_holders
from tenzi_pi.doctor.sound import check_sound
from tenzi_pi.install.pins import SCL, SDA, panels_by_bus, pin_uses, spi_uses

_UNKNOWN_HOLDER = (
    "reboot, if you have not since the last install; if it is still held, stop that program, "
    "remove its overlay or its HAT, or choose another pin in the config"
)


def check_pins(
    config: Config, chip: Chip, ours: str, boot: BootFindings, pi: Pi
) -> Iterator[Check]:
    uses, piezo, routed = pin_uses(config), config.box.piezo, pin_holders(pi.root)
    drivers = {} if piezo is None else {piezo: "pwm"}  # that hold a pin by rights
    if 1 in panels_by_bus(config):
        uses |= {SDA: "SDA", SCL: "SCL"}
        drivers |= {SDA: "i2c", SCL: "i2c"}
    uses |= spi_uses(config)
    drivers |= dict.fromkeys(spi_uses(config), "spi")
    taken = set()
    for pin, use in uses.items():
        holders = [chip.holders.get(pin, ours), *(routed or {}).get(pin, [])]
        rightful = (ours, drivers[pin], NAMELESS) if pin in drivers else (ours,)
        if others := [holder for holder in holders if holder.split("@")[0] not in rightful]:
            taken.add(pin)
            holder = min(others, key=lambda name: name == NAMELESS)
            fix = boot.fixes.get(pin, _UNKNOWN_HOLDER)
            yield Check("FAIL", f'GPIO {pin}, {use}: held by "{holder}"', fix)
    if not taken:
        yield Check("ok", f"GPIO lines: nothing else holds any of the {len(uses)}")
    # A piezo whose pin has failed already gets no second verdict.
    if piezo is not None and piezo not in taken and piezo not in boot.fixes:
        yield check_sound(piezo, routed, pi, boot.remedy)
