"""Doctor on an I2C bus, with the driver of each model."""

import errno

import pytest

from tenzi_pi.config.panels import PanelConfig
from tenzi_pi.config.schema import read_config
from tenzi_pi.outputs.panels.wire import NO_ANSWER
from tenzi_pi.virtual.panels import EmulatedPanel
from tenzi_pi.virtual.wires import EmulatedWire
from tests.doctor.bench import cells
from tests.i2c_drivers import each_driver


class BoundWire(EmulatedWire):
    """The kernel's pca954x driver, which writes to the multiplexer only to change channel."""

    last_channel = None

    def kernel_port(self, channel):
        return 20 + channel

    def send(self, port, address, data):
        self._select(port)
        super().send(None, address, data)

    def ask(self, port, address):
        self._select(port)
        return super().ask(None, address)

    def _select(self, port):
        if port is not None and port != self.last_channel:
            self.last_channel = None
            super().send(None, self.multiplexer, bytes([1 << port - 20]))
            self.last_channel = port


def behind_the_multiplexer(*channels):
    return [(PanelConfig(channel=channel), EmulatedPanel()) for channel in channels]


@each_driver
@pytest.mark.parametrize("line", ["SDA", "SCL"])
@pytest.mark.parametrize("multiplexer", [0x70, False])
def test_a_short_is_one_failure_that_says_so(bench, driver, line, multiplexer):
    bench.config = read_config({"box": {"multiplexer": multiplexer}, "seat": [{}, {}]})
    bench.build(bench.config)
    bench.wire.driver = driver
    bench.wire.hold_low(line)
    bench.only("FAIL", "bus 1 is stuck", "held low")
    assert not [line for line in bench.said("ok") if "panel" in line or "kHz" in line]


@each_driver
@pytest.mark.parametrize(("channel", "named"), [(0, "channel 0"), (2, "seat 3's")])
def test_a_short_on_one_channel_is_traced_to_it(bench, driver, channel, named):
    bench.wire.driver = driver
    bench.wire.hold_low("SDA", channel)
    bench.only("FAIL", "is stuck", named)


@pytest.mark.parametrize("kind", [EmulatedWire, BoundWire])
@pytest.mark.parametrize("channels", [[None], [None, 1, 2, 3]])
def test_a_panel_wired_before_the_multiplexer(bench, kind, channels):
    bench.wire = kind(0x70, behind_the_multiplexer(*channels))
    bench.only("FAIL", "0x3C answers with no channel selected", "move it")


def test_a_panel_behind_the_multiplexer_that_the_config_puts_before_it(bench):
    bench.config = read_config({"seat": [{}, {"panel": {"channel": False, "address": 0x3D}}]})
    bench.build(read_config({"seat": [{}, {"panel": {"channel": 0, "address": 0x3D}}]}))
    bench.only("FAIL", "seat 2's panel does not answer with no channel selected")


@pytest.mark.parametrize("left_on", [0, 3])
def test_the_kernels_driver_is_not_misled_about_its_channel(bench, left_on):
    bench.wire = BoundWire(0x70, behind_the_multiplexer(0, 1, 2, 3))
    bench.wire.write(PanelConfig(channel=left_on), b"\0")
    assert bench.said("FAIL") == []


@pytest.mark.parametrize("kilohertz", [100, 250])
def test_a_slow_bus_is_caught_by_timing_a_frame(bench, kilohertz):
    bench.pi.clock = lambda: bench.wire.busy_for * 400 // kilohertz
    bench.only("FAIL", f"which is {kilohertz - 1} kHz", "near 400 kHz", "config.txt is right")


def test_a_bus_slowed_in_the_config_passes_once_the_kernel_runs_it_so(bench):
    bench.config = read_config({"box": {"i2c_khz": 100}})
    bench.install()
    told = bench.put("sys/bus/i2c/devices/i2c-1/of_node/clock-frequency", cells(400_000))
    bench.only("FAIL", "near 100 kHz", "so reboot")
    told.write_bytes(cells(100_000))
    bench.build(bench.config)
    assert bench.said("FAIL") == []
    assert "which is 99 kHz" in "".join(bench.said("ok"))


def test_a_software_bus_is_slow_but_no_failure(bench):
    bench.config = read_config({"seat": [{"panel": {"bus": 3, "channel": False}}]})
    bench.install()
    bench.build(bench.config)
    bench.put("dev/i2c-3", "")
    bench.pi.clock = lambda: bench.wire.busy_for * 4
    assert bench.said("FAIL") == []
    bench.only("note", "bus 3 needs a controller")


def test_a_missing_multiplexer_is_one_failure_not_five(bench):
    bench.wire.send = EmulatedWire(None, []).send  # a bus with nothing on it
    bench.only("FAIL", "Multiplexer, 0x70: no answer", "multiplexer = false")


@pytest.mark.parametrize(
    ("error", "fix"), [(NO_ANSWER, "four wires"), (errno.EIO, "wires"), (errno.ETIMEDOUT, "low")]
)
def test_a_panel_that_does_not_answer(bench, error, fix):
    bench.panels[3].unplug(error)
    bench.only("FAIL", "Seat 3's panel, 0x3C on channel 2", fix)


def test_a_panel_on_the_wrong_channel_is_found(bench):
    bench.build(read_config({"seat": [{}, {}, {}, {"panel": {"channel": 6}}]}))
    bench.only("FAIL", "Seat 4's panel", "answers as 0x3C on channel 6")


def test_two_seats_need_the_address_jumper_moved(bench):
    bench.config = read_config({"box": {"multiplexer": False}, "seat": [{}, {}]})
    bench.build(bench.config)
    bench.panels[2].unplug()
    bench.only("FAIL", "Seat 2's panel, 0x3D", "address jumper")


def test_a_controller_that_is_detected_needs_no_remark(bench):
    bench.panels[1].swap("sh1106")
    assert bench.said("note") + bench.said("FAIL") == []
    assert "channel 0: likely an SH1106, and driven as one" in "".join(bench.said("ok"))


def test_a_controller_that_cannot_be_detected(bench):
    bench.panels[2].swap("sh1106", readable=False)
    bench.only("note", "Seat 2's panel", "driven as an SSD1306", 'controller = "sh1106"')


def test_an_sh1106_sold_as_an_ssd1306(bench):
    bench.config = read_config({"seat": [{"panel": {"controller": "ssd1306"}}] * 4})
    bench.panels[2].swap("sh1106")
    bench.only("note", "Seat 2's panel", 'controller = "sh1106"')
