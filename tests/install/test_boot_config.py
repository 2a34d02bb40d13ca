"""What the installer does to config.txt, seen through `wiring --boot-config`."""

import re
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tenzi_pi.config.schema import read_config, standard_config
from tenzi_pi.install.boards import BOARDS, PI4, PI5
from tenzi_pi.install.boot.__main__ import CONFLICT_STAYS, update
from tenzi_pi.install.boot.config_txt import boot_with
from tenzi_pi.install.boot.edit import edit
from tenzi_pi.install.boot.marks import BEGIN, END, SET_ASIDE, restored
from tests.doctor.bench import STOCK

ROOT, NOWHERE = Path(__file__).parents[2], Path("/nonexistent/config.txt")
BLOCK = """\
# tenzi-pi begin
[all]
dtoverlay=pwm,pin=18,func=2
dtoverlay=i2c-mux,pca9548,addr=0x70
dtoverlay=
dtparam=i2c_arm=on
dtparam=i2c_arm_baudrate=400000
dtparam=spi=off
dtparam=audio=off
[pi3]
core_freq_min=400
[pi02]
core_freq_min=400
[pi4]
core_freq_min=500
[all]
# tenzi-pi end
"""
FIRST_RELEASES_BLOCK = """\
# tenzi-pi begin
[all]
dtparam=i2c_arm=on,i2c_arm_baudrate=400000
dtparam=spi=off
dtparam=audio=off
dtoverlay=pwm,pin=18,func=2
dtoverlay=i2c-mux,pca9548,addr=0x70
""" + BLOCK[BLOCK.index("[pi3]") :]
BARE = "[box]\nmultiplexer = false\npiezo = false\n[[seat]]\nled = false\n"
BUS_3 = "[[seat]]\nled = false\npanel = { bus = 3, channel = false }\n"


class Preview(NamedTuple):
    status: int
    text: str
    said: str

    @property
    def set_aside(self):
        return re.findall(f"(?m)^{SET_ASIDE}(.*)", self.text)


@pytest.fixture
def preview(tenzi_pi, tmp_path):
    def run(text, config=""):
        (tmp_path / "config.txt").write_text(text)
        (tmp_path / "box.toml").write_text(config)
        files = ("--boot-config", tmp_path / "config.txt", "--config", tmp_path / "box.toml")
        done = Preview(*tenzi_pi("wiring", *files))
        assert (tmp_path / "config.txt").read_text() == text
        assert all(f'"{line.strip()}"' in done.said for line in done.set_aside)
        return done

    return run


def base(text, name, path=NOWHERE):
    """A base parameter's values, over every model."""
    return {boot_with(text, path, board).final()[name].value for board in BOARDS}


def test_the_stock_file_loses_analogue_audio_and_keeps_hdmi_sound(preview):
    done = preview(STOCK)
    assert done.status == 0
    assert done.text == STOCK.replace("dtparam=audio=on", f"{SET_ASIDE}dtparam=audio=on") + BLOCK


def test_a_parameter_goes_to_the_overlay_in_scope_until_that_is_ended():
    text = "dtoverlay=vc4-kms-v3d\n[all]\ndtparam=audio=off,i2c\ndtoverlay=\ndtparam=audio\n"
    boot = boot_with(text, NOWHERE, PI4)
    assert [(bool(one.overlay), one.name, one.value) for one in boot.settings] == [
        (True, "audio", "off"),
        (False, "i2c_arm", "on"),
        (False, "audio", "on"),
    ]


@pytest.mark.parametrize(
    "line", ["dtparam=i2c_arm=on,audio=on", "dtparam=audio", "include more.txt", " dtparam=audio=1"]
)
def test_audio_ends_up_off_however_it_was_switched_on(preview, tmp_path, line):
    (tmp_path / "more.txt").write_text("dtparam=audio=on\n")
    done = preview(f"{line}\n")
    assert (done.status, base(done.text, "audio", tmp_path / "config.txt")) == (0, {"off"})
    assert "audio" in done.said
    assert "dtparam=i2c_arm=on,audio=on" not in done.set_aside


def test_the_speed_outlasts_enabling_i2c_in_raspi_config(preview):
    enabled = re.sub(r"(?m)^#?\s*dtparam=i2c_arm=.*", "dtparam=i2c_arm=on", preview(STOCK).text)
    assert base(enabled, "i2c_arm_baudrate") == {"400000"}


@pytest.mark.parametrize("later", ["dtparam=i2c_baudrate=75000", "dtparam=i2c1_baudrate=75000,sd"])
def test_a_later_speed_is_named_and_loses(preview, later):
    done = preview(f"{preview(STOCK).text}{later}\n")
    assert (done.status, base(done.text, "i2c_arm_baudrate")) == (0, {"400000"})
    assert later in done.said


@pytest.mark.parametrize(
    "lines",
    [
        ["dtparam=spi=on"],
        ["dtoverlay=spi1-3cs"],
        ["dtoverlay=spi0-1cs"],
        ["dtoverlay=gpio-shutdown  # on the I2C clock"],
        ["dtoverlay=w1-gpio-pullup,gpiopin=21"],
        ["dtoverlay=w1-gpio:gpiopin=0x11"],
        ["dtoverlay=w1-gpio,gpiopin=21", "dtparam=gpiopin=17"],
        ["[pi5]", "dtoverlay=w1-gpio-pi5"],
    ],
)
def test_what_is_harmless_to_lose_is_set_aside(preview, lines):
    done = preview("".join(f"{line}\n" for line in ["dtoverlay=gpio-fan", *lines]))
    assert (done.status, done.set_aside) == (0, [line for line in lines if line != "[pi5]"])


@pytest.mark.parametrize(
    "text",
    [
        "dtoverlay=w1-gpio\ndtparam=gpiopin=21",
        "dtoverlay=pps-gpio\n[all]\ndtparam=gpiopin=20",
        "[none]\n[pi4]\ndtoverlay=hifiberry-dac",
        "[cm4]\ndtoverlay=gpio-fan,gpiopin=26",
        "[pi1]\ndtparam=spi=on",
        "dtoverlay=vc4-kms-v3d\ndtparam=audio=on",
        "dtparam=i2s=on\ndtparam=i2s=off",
        "gpio=17,27=ip,pu\ngpio=4-6=op\ngpio=0-6=ip",
        "[pi3]\ndtoverlay=i2c3",
        "enable_uart=1",
        f"dtoverlay=gpio-fan,temp={'0' * 70}55000,gpiopin=17",
    ],
)
def test_lines_that_take_none_of_the_builds_pins_are_untouched(preview, text):
    assert preview(text) == (0, f"{text}\n{BLOCK}", "")


@pytest.mark.parametrize(
    ("line", "held"),
    [
        ("dtoverlay=hifiberry-dac", "GPIO 18 (the piezo), GPIO 19 (seat 4's ROLL)"),
        ("dtoverlay=pps-gpio,gpiopin=18", "GPIO 18 (the piezo)"),
        ("dtoverlay=gpio-ir", "GPIO 18 (the piezo)"),
        ("dtparam=i2s=on", "GPIO 18 (the piezo)"),
        ("dtoverlay=pwm,pin=12,func=4", "the PWM that the piezo needs"),
        ("dtoverlay=pwm,pin=18,func=4", "GPIO 18 (the piezo)"),
    ],
)
def test_whoever_holds_the_piezos_pin_is_named_and_gets_no_rival(preview, line, held):
    done = preview(f"{line}\n")
    assert done[:2] == (1, f"{line}\n" + BLOCK.replace("dtoverlay=pwm,pin=18,func=2\n", ""))
    assert f'config.txt line 1, "{line}"' in done.said
    assert held in done.said


@pytest.mark.parametrize(
    ("text", "held"),
    [
        ("dtoverlay=gpio-fan,gpiopin=17", "a fan, holds GPIO 17 (seat 1's ROLL)."),
        ("dtoverlay=gpio-poweroff", "GPIO 26 (MENU)."),
        ("dtoverlay=i2c-gpio", "GPIO 23 (seat 2's TENZI)."),
        ("dtoverlay=i2c3,pins_2_3", "GPIO 3 (I2C bus 1), on a Pi 4 or Pi 5."),
        ("dtoverlay=uart2", "GPIO 5 (seat 2's LED), on a Pi 5."),
        ("dtoverlay=uart5,ctsrts", "GPIO 13 (seat 3's TENZI), on a Pi 4."),
        ("[pi0]\ngpio=12,15-17=op,dh", "GPIO 17 (seat 1's ROLL), on a Zero 2."),
        ("[EDID=DEL-U2412M]\ndtparam=act_led_gpio=27", "GPIO 27 (seat 1's TENZI)."),
        ("include more.txt", 'more.txt line 1, "dtoverlay=w1-gpio"'),
        ("dtoverlay=w1-gpio\ndtparam=gpiopin=17,watchdog=on", "GPIO 17"),
    ],
)
def test_other_conflicts_are_named_and_left(preview, tmp_path, text, held):
    (tmp_path / "more.txt").write_text("dtoverlay=w1-gpio\n")
    done = preview(text)
    assert (done.status, done.set_aside) == (1, [])
    assert held in done.said


@pytest.mark.parametrize(
    ("text", "parameter"),
    [
        ("dtparam=spi=on\ndtoverlay=mcp2515-can0,interrupt=25\n", "spi"),
        ("dtparam=audio=on\ndtoverlay=audremap\n", "audio"),
    ],
)
def test_what_somebodys_device_relies_on_stays_on(preview, text, parameter):
    done = preview(text)
    assert done.status == 1
    assert boot_with(done.text, NOWHERE, PI4).final()[parameter].value == "on"


def test_setting_an_overlay_aside_hands_no_line_to_the_one_before(preview):
    done = preview(f"{STOCK}dtoverlay=w1-gpio\ndtparam=audio=off\n")
    assert (done.status, done.set_aside) == (0, ["dtparam=audio=on", "dtoverlay=w1-gpio"])
    boot = boot_with(done.text, NOWHERE, PI4)
    assert (boot.overlays[0].name, boot.final(boot.overlays[0])) == ("vc4-kms-v3d", {})


def test_the_moves_that_it_offers_end_the_conflict(preview):
    text = "dtoverlay=hifiberry-dac\ndtoverlay=gpio-fan,gpiopin=25\n"
    assert "move the piezo to GPIO 12 and move seat 4's ROLL to GPIO 24" in preview(text).said
    moved = preview(text, "[box]\npiezo = 12\n" + "[[seat]]\n" * 4 + "roll = 24\n")
    assert (moved.status, moved.said) == (0, "")
    assert "dtoverlay=pwm,pin=12,func=4\n" in moved.text


def test_on_a_pi_only_its_own_conflicts_count():
    text, config = "[pi5]\ndtoverlay=hifiberry-dac\n", standard_config(4)
    on_4, on_5 = (edit(text, NOWHERE, config, board) for board in (PI4, PI5))
    assert (on_4.text, len(on_4.conflicts), len(on_5.conflicts)) == (on_5.text, 0, 1)
    assert "[pi4]\ndtoverlay=pwm,pin=18,func=2\n[all]\n" in on_4.text


@pytest.mark.parametrize(
    ("text", "config"), [("", BARE), ("", ""), ("dtparam=audio=on\ndtoverlay=\n", "")]
)
def test_a_hats_overlay_still_loads(preview, text, config):
    assert not boot_with(preview(text, config).text, NOWHERE, PI4).skips_hat


def test_what_the_owner_has_set_up_is_not_set_up_twice(preview):
    own = "dtoverlay=pwm\ndtoverlay=i2c-gpio,bus=3\ndtoverlay=i2c-mux,pca9548\n"
    done = preview(own, BUS_3 + "[[seat]]\ntenzi = 21\n")
    assert done.status == 0
    assert re.findall("dtoverlay=.*", done.text.removeprefix(own)) == ["dtoverlay="]


def test_a_further_bus_gets_each_models_overlay_at_the_configs_speed(preview):
    done = preview("", f"[box]\ni2c_khz = 100\n{BUS_3}")
    assert done.status == 0
    assert "[pi4]\ndtoverlay=i2c3,pins_4_5,baudrate=100000\n" in done.text
    assert "[pi5]\ndtoverlay=i2c3-pi5,pins_6_7,baudrate=100000\n" in done.text
    assert "[pi3]\ndtoverlay=i2c-gpio,bus=3,i2c_gpio_sda=24,i2c_gpio_scl=25," in done.text


def test_the_first_releases_edit_upgrades_and_uninstalls(preview):
    free = "dtoverlay=w1-gpio\ndtparam=gpiopin=21\n"
    marked = re.sub("(?m)^(?=dtparam=audio|dtoverlay=w1)", SET_ASIDE, STOCK + free)
    assert preview(marked + FIRST_RELEASES_BLOCK).text == preview(STOCK + free).text
    assert restored(marked + FIRST_RELEASES_BLOCK, NOWHERE) == STOCK + free


def test_lines_in_or_after_the_block_are_kept_with_their_section():
    block = BLOCK.replace("[pi4]\n", "[pi4]\narm_boost=1\n")
    assert restored(f"[cm4]\notg_mode=1\n{block}hdmi_safe=1\n", NOWHERE).split() == [
        *("[cm4]", "otg_mode=1", "[all]", "[pi4]", "arm_boost=1", "[all]", "hdmi_safe=1")
    ]


LINES = [
    *("[all]", "[pi4]", "[pi5]", "[none]", "dtoverlay=", "dtoverlay=vc4-kms-v3d", "dtoverlay=pwm"),
    *("dtoverlay=w1-gpio", "dtoverlay=spi1-1cs", "dtoverlay=gpio-fan", "dtoverlay=i2c3"),
    *("dtparam=gpiopin=17", "dtparam=gpiopin=21", "dtparam=audio", "dtparam=audio=off,spi"),
    *("dtparam=i2c=off", "dtparam=i2c_baudrate=1", "core_freq_min=100", "dtoverlay=audremap"),
]
BUILDS = [{}, {"box": {"piezo": False}}, {"seat": [{"panel": {"bus": n}} for n in (0, 3, 4)]}]


@given(st.lists(st.sampled_from(LINES), max_size=8), st.sampled_from(BUILDS))
def test_any_edit_can_be_repeated_and_undone_and_leaves_only_named_conflicts(lines, build):
    text, config = "".join(f"{line}\n" for line in lines), read_config(build)
    done = edit(text, NOWHERE, config, None)
    assert edit(done.text, NOWHERE, config, None) == done
    assert restored(done.text, NOWHERE) == text
    assert all(problem.holder in lines and problem.fix for problem in done.conflicts)


@pytest.mark.parametrize("old", [b"", STOCK.encode(), b"# caf\xe9\r\ndtparam=audio=on\r\n"])
def test_the_installers_command_keeps_backups_and_uninstalls_with_no_libraries(tmp_path, old):
    path, config = tmp_path / "config.txt", ROOT / "hardware/four-seats.toml"
    path.write_bytes(old)
    assert [update(path, config, dry_run) for dry_run in (True, False, False)] == [0, 0, 0]
    installed = path.read_bytes()
    subprocess.run([sys.executable, "-Sm", "tenzi_pi.install.boot", path], cwd=ROOT, check=True)
    assert [file.read_bytes() for file in sorted(tmp_path.iterdir())] == [old, old, installed]


def test_the_installer_is_told_of_a_conflict(tmp_path):
    (tmp_path / "config.txt").write_text("dtoverlay=hifiberry-dac\n")
    config = ROOT / "hardware/four-seats.toml"
    assert update(tmp_path / "config.txt", config, dry_run=False) == CONFLICT_STAYS


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (BLOCK.replace(END, ""), "must come as a pair"),
        (BLOCK.replace(BEGIN, ""), "must come as a pair"),
        (BLOCK.replace(END, "") + BLOCK, "must come as a pair"),
        ("include config.txt\n", "already being read"),
        ("d\0t\0", "UTF-16"),
    ],
)
def test_a_file_that_cannot_be_edited_safely_is_refused(preview, text, cause):
    done = preview(text)
    assert done[:2] == (2, "")
    assert cause in done.said


def test_a_missing_file_or_include_is_named(preview, tenzi_pi):
    assert 'Not checked: config.txt line 1, "include no.txt"' in preview("include no.txt").said
    status, _, said = tenzi_pi("wiring", "--boot-config", NOWHERE)
    assert (status, str(NOWHERE) in said) == (2, True)
