"""Asks an I2C bus what is on it, without drawing anything."""

import errno

from tenzi_pi.config.panels import PANEL_ADDRESSES, PanelConfig
from tenzi_pi.outputs.panels import oled
from tenzi_pi.outputs.panels.wire import NO_ANSWER, NOBODY, I2cWire


def is_stuck(wire: I2cWire) -> bool:
    """Whether a line is held low. Only a free bus cleanly refuses an address that nobody has."""
    try:
        wire.send(None, NOBODY, b"\0")
    except OSError as error:
        return error.errno not in (NO_ANSWER, errno.ENXIO)  # the second, on a software bus
    return True


def answers(wire: I2cWire, panel: PanelConfig) -> bool:
    try:
        wire.write(panel, oled.COMMANDS)
    except OSError:
        return False
    return True


def wired_directly(wire: I2cWire, multiplexer: int) -> list[int]:
    """Return the panel addresses that answer while every channel is off.

    Raises OSError if the multiplexer does not answer.
    """
    # The kernel's driver remembers its channel. So have it choose one, and put that one back.
    answers(wire, PanelConfig(address=NOBODY, channel=0))
    wire.send(None, multiplexer, b"\0")
    try:
        return [one for one in PANEL_ADDRESSES if answers(wire, PanelConfig(address=one))]
    finally:
        wire.send(None, multiplexer, b"\1")


def why_silent(panel: PanelConfig) -> str:
    """Return the advice for a panel that does not answer."""
    fix = "check its four wires against the labels on the module, whose order varies"
    if panel.address != PANEL_ADDRESSES[0]:
        fix += ", and that its address jumper is moved"
    return f"{fix}; some modules never answer, as hardware/variations.md explains"
