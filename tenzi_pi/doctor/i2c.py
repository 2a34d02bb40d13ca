"""Checks each I2C bus: its device, its two lines, the multiplexer, each panel and the speed."""

import errno
import os
from collections.abc import Iterator

from msgspec.structs import replace

from tenzi_pi.config.panels import PANEL_ADDRESSES, PanelConfig
from tenzi_pi.config.schema import Config
from tenzi_pi.doctor.checks import JOIN_GROUPS, Check, Pi
from tenzi_pi.doctor.device_tree import bus_hertz
from tenzi_pi.install.boards import this_board
from tenzi_pi.install.pins import BUILT_IN_BUSES, has_multiplexer, panels_by_bus, plan_buses
from tenzi_pi.install.wiring import place
from tenzi_pi.outputs.panels import oled
from tenzi_pi.outputs.panels.panel import FRAME_BYTES
from tenzi_pi.outputs.panels.probing import answers, is_stuck, why_silent, wired_directly
from tenzi_pi.outputs.panels.wire import I2cWire
from tenzi_pi.units import MS, SECOND

# System calls cost a little; a clock that sinks with the core's gives 62% at best.
_SLOWEST_SHARE = 0.7
_CLOCKS_A_BYTE = 9
_WHOLE_PANEL = oled.Piece(0, 128, 0, 8)
_IF_GARBLED = 'if its picture is garbled, give that [[seat]] panel = { controller = "%s" }'
_STUCK = "SDA or SCL is held low: power off, and unplug panels until the short is gone"


def check_i2c(config: Config, pi: Pi, remedy: str, running: bool) -> Iterator[Check]:
    """Check each bus. `remedy` is the advice for a kernel that is not set up as the config says.

    Nothing is sent on a bus while the service is `running`.
    """
    for bus in panels_by_bus(config):
        yield (node := _node(config, bus, pi, remedy))
        if node.verdict == "ok" and not running:
            yield from _bus(config, bus, pi, remedy)


def _node(config: Config, bus: int, pi: Pi, remedy: str) -> Check:
    name = f"/dev/i2c-{bus}"
    node, board = pi.root / name[1:], this_board(pi.root)
    if not node.exists():
        if (pi.root / f"sys/bus/i2c/devices/i2c-{bus}").exists():
            remedy = "run `sudo modprobe i2c-dev`; the installer has it loaded at each boot"
        elif board and bus not in plan_buses(config, board):
            remedy = (
                f"the installer cannot make bus {bus} on a {board.name} with this config; "
                "choose a bus that `tenzi-pi wiring` finds pins for"
            )
        return Check("FAIL", f"I2C: there is no {name}", remedy)
    if not os.access(node, os.R_OK | os.W_OK):
        return Check("FAIL", f"Groups: you may not open {name}", JOIN_GROUPS)
    return Check("ok", f"Groups: you may open the GPIO chip and {name}")


def _bus(config: Config, bus: int, pi: Pi, remedy: str) -> Iterator[Check]:
    wire = pi.open_wire(bus, config.box.multiplexer)
    panels = panels_by_bus(config)[bus]
    if is_stuck(wire):
        yield Check("FAIL", f"I2C: bus {bus} is stuck", _STUCK)
        return
    if wire.multiplexer is not None and has_multiplexer(config, bus):
        multiplexer = _multiplexer(wire, wire.multiplexer, panels)
        yield multiplexer
        if multiplexer.verdict == "FAIL":
            return
    present = []
    for seat, panel in panels.items():
        check = _panel(wire, panel, f"Seat {seat}'s panel, {place(panel)}", list(panels.values()))
        if is_stuck(wire):
            yield Check("FAIL", f"I2C: bus {bus} is stuck since seat {seat}'s was tried", _STUCK)
            return
        yield check
        if check.verdict != "FAIL":
            present.append(panel)
    if present:
        yield _speed(wire, present[0], config.box.i2c_khz, pi, remedy)


def _multiplexer(wire: I2cWire, address: int, panels: dict[int, PanelConfig]) -> Check:
    label = f"Multiplexer, 0x{address:02X}"
    stuck = Check("FAIL", f"{label}: the bus is stuck since channel 0 was tried", _STUCK)
    try:
        direct = wired_directly(wire, address)
    except OSError as error:
        fix = (
            "check its 3.3 V, ground, SDA, SCL and address pins; "
            "with no multiplexer, set multiplexer = false under [box] in the config"
        )
        silent = Check("FAIL", f"{label}: no answer ({error.strerror})", fix)
        return stuck if is_stuck(wire) else silent
    if is_stuck(wire):
        return stuck
    for seat, panel in panels.items():
        if panel.channel is not None and panel.address in direct:
            text = f"{label}: a panel at 0x{panel.address:02X} answers with no channel selected"
            fix = "it is on the Pi's own SDA and SCL; move it to its channel's SD and SC pins"
            return Check("FAIL", text, fix)
        if panel.channel is None and panel.address not in direct:
            text = f"{label}: seat {seat}'s panel does not answer with no channel selected"
            fix = "wire it to the Pi's own SDA and SCL, or give it its channel in the config"
            return Check("FAIL", text, fix)
    if wire.kernel_port(0) is not None:
        return Check("ok", f"{label}: answers, and the kernel's driver found it")
    return Check("ok", f"{label}: answers")


def _panel(wire: I2cWire, panel: PanelConfig, label: str, known: list[PanelConfig]) -> Check:
    try:
        wire.write(panel, oled.COMMANDS)
    except OSError as error:
        fix = _why_absent(wire, panel, error, known)
        return Check("FAIL", f"{label}: no answer ({error.strerror})", fix)
    likely, is_auto = wire.controller(panel), panel.controller == "auto"
    if likely is None:
        text = f"{label}: answers, but does not tell its controller"
        if not is_auto:
            return Check("ok", text)
        return Check("note", f"{text}, so it is driven as an SSD1306", _IF_GARBLED % "sh1106")
    if is_auto:
        return Check("ok", f"{label}: likely an {likely.upper()}, and driven as one")
    if (likely == "sh1106") == (panel.controller == "sh1106"):
        return Check("ok", f"{label}: likely an {panel.controller.upper()}, as configured")
    text = f"{label}: likely an {likely.upper()}, not an {panel.controller.upper()}"
    return Check("note", text, _IF_GARBLED % likely)


def _why_absent(wire: I2cWire, panel: PanelConfig, error: OSError, known: list[PanelConfig]) -> str:
    if error.errno == errno.ETIMEDOUT:
        return _STUCK
    taken = {(other.channel, other.address) for other in known}
    for channel in [None] if panel.channel is None else [panel.channel, *range(8)]:
        for address in PANEL_ADDRESSES:
            stray = replace(panel, channel=channel, address=address)
            if taken.isdisjoint({(channel, address), (None, address)}) and answers(wire, stray):
                return f"a panel answers as {place(stray)}; move it, or say so in the config"
    return why_silent(panel)


def _speed(wire: I2cWire, panel: PanelConfig, khz: int, pi: Pi, remedy: str) -> Check:
    if panel.controller == "auto":
        panel = replace(panel, controller=wire.controller(panel) or "ssd1306")
    transfers = oled.paint(panel, _WHOLE_PANEL, bytes(FRAME_BYTES))
    times = []
    try:
        for _ in range(5):
            start = pi.clock()
            wire.write(panel, *transfers)
            times.append(pi.clock() - start)
    except OSError as error:
        fix = "shorten the leads to 60 cm and fit 4.7 kΩ pull-ups, or lower i2c_khz in the config"
        return Check("FAIL", f"I2C speed: a whole frame does not arrive ({error.strerror})", fix)
    clocks = sum(1 + len(transfer) for transfer in transfers) * _CLOCKS_A_BYTE
    hertz = clocks * SECOND // max(1, min(times))
    text = f"I2C speed: a frame takes {min(times) / MS:.1f} ms, which is {hertz // 1000} kHz"
    fast_enough, kernels = hertz >= _SLOWEST_SHARE * khz * 1000, bus_hertz(panel.bus, pi.root)
    if fast_enough and kernels in (None, khz * 1000):
        return Check("ok", text)
    if panel.bus in BUILT_IN_BUSES:
        return Check("FAIL", text, f"it should be near {khz} kHz: {remedy}")
    fix = (
        f"for {khz} kHz, bus {panel.bus} needs a controller, as `tenzi-pi wiring` shows, "
        f"and baudrate={khz * 1000} on its line in config.txt"
    )
    return Check("note", text, fix)
