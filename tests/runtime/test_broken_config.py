import pytest

from tenzi_pi.config.schema import read_config
from tenzi_pi.outputs.panels.wire import I2cWire
from tenzi_pi.runtime.pi import show_everywhere
from tenzi_pi.ui.screens.bitmap import to_image
from tenzi_pi.ui.screens.render import render
from tenzi_pi.ui.view import Card
from tenzi_pi.virtual.wires import EmulatedWire, emulate

PROBLEM = "seat 2: roll = 99: no such GPIO"
MIXED = [{}, {"panel": {"controller": "sh1106"}}]
BUILDS = {
    "eight seats": {"seat": [{}] * 8},
    "no multiplexer": {"box": {"multiplexer": False}, "seat": MIXED},
    "odd places": {"seat": [*MIXED, {"panel": {"channel": 7, "address": 0x3D}}]},
    "one off the multiplexer": {"seat": [*MIXED, {"panel": {"channel": False, "address": 0x3D}}]},
}


class Guess(I2cWire):
    """Assumes the standard multiplexer, whether or not the real wire has one."""

    def __init__(self, real):
        super().__init__(0x70)
        self._real = real

    def send(self, port, address, data):
        self._real.send(port, address, data)

    def ask(self, port, address):
        return self._real.ask(port, address)


@pytest.mark.parametrize("build", BUILDS)
def test_the_error_reaches_every_panel_with_no_config_to_go_by(build):
    panels, wires = emulate(read_config(BUILDS[build]))
    show_everywhere(Guess(wires[1]), PROBLEM)
    expected = to_image(render(Card(title="Config error", lines=(PROBLEM,)))).tobytes()
    assert [panel.image.tobytes() for panel in panels.values()] == [expected] * len(panels)


def test_an_empty_bus_is_only_probed():
    wire = EmulatedWire(0x70, [])
    show_everywhere(wire, PROBLEM)
    assert 0 < wire.bytes_sent < 100
