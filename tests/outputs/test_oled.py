import pytest
from luma.oled import device as luma

from tenzi_pi.config.panels import PanelConfig
from tenzi_pi.outputs.panels import oled


@pytest.mark.parametrize("controller", ["ssd1306", "ssd1309", "sh1106"])
def test_a_controller_is_set_up_as_luma_would(controller, mocker):
    panel, bus = PanelConfig(controller=controller), mocker.Mock()
    mocker.patch.object(getattr(luma, controller), "display")
    mocker.patch("atexit.register")
    getattr(luma, controller)(bus)
    setup, contrast = (bytes(call.args) for call in bus.command.call_args_list[:2])
    off, on = b"\xae", b"\xaf"
    assert oled.start_up(panel).startswith(oled.COMMANDS + setup.removeprefix(off))
    assert oled.light(panel, "bright") == oled.COMMANDS + contrast + on
