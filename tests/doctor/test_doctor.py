import json
import os
from types import SimpleNamespace

import pytest

from tenzi_pi.config.schema import read_config
from tenzi_pi.errors import BoxError
from tenzi_pi.storage.history import FILE_NAME
from tests.doctor.bench import GPIO, STOCK, TREE, cells


def test_a_sound_box_passes_every_check(bench):
    assert bench.said("FAIL") == bench.said("note") == []
    passed = "\n".join(bench.said("ok"))
    for part in ("GPIO chip", "lines", "Groups", "Multiplexer", "Sound", "Power", "0 rounds"):
        assert part in passed
    assert passed.count("likely an SSD1306") == 4
    assert "a frame takes 23.4 ms, which is 398 kHz" in passed


def test_without_a_chip_no_bus_is_touched(bench, mocker):
    bench.pi.read_chip = mocker.Mock(side_effect=BoxError("use `tenzi-pi play`"))
    bench.only("FAIL", "GPIO chip", "tenzi-pi play")
    assert bench.wire.bytes_sent == 0


@pytest.mark.parametrize(
    ("pin", "holder", "use"),
    [(27, "lg", "seat 1's TENZI"), (18, "pps@12", "the piezo"), (3, "shutdown", "SCL")],
)
def test_a_held_line_is_named_with_its_holder(bench, pin, holder, use):
    bench.holders |= {14: "not one of ours", 18: "the kernel", 2: "the kernel", pin: holder}
    bench.only("FAIL", f'GPIO {pin}, {use}: held by "{holder}"', "stop that program")


@pytest.mark.parametrize("holders", [{}, {18: "the kernel"}])
def test_a_driver_that_only_the_kernel_knows_of_is_named(bench, holders):
    bench.holders |= holders
    bench.route("i2s@7e203000", 18, 20, 21)
    bench.only("FAIL", 'GPIO 18, the piezo: held by "i2s@7e203000"', "its HAT")
    assert "Sound" not in "".join(bench.said("ok"))


def test_a_pi_5_names_its_pins_and_has_other_chips_with_the_same_names(bench):
    bench.put(f"{GPIO}/compatible", "raspberrypi,rp1-gpio\0")
    for handle, (chip, device) in enumerate([(GPIO, "serial@30000"), (f"{TREE}/aon", "mmc@1")], 1):
        bench.put(f"{chip}/group/phandle", cells(handle))
        bench.put(f"{chip}/group/pin_rts/pins", "gpio15\0gpio17\0")
        bench.put(f"{TREE}/{device}/pinctrl-0", cells(handle))
    bench.only("FAIL", 'GPIO 17, seat 1\'s ROLL: held by "serial@30000"')


def test_a_new_piezo_pin_needs_the_installer_and_then_a_reboot(bench):
    bench.config = read_config({"box": {"piezo": 12}})
    bench.only("FAIL", "pin=18", "the piezo needs on GPIO 12", "-> run `sudo /opt/tenzi-pi/")
    assert "Sound" not in "".join(bench.said("ok"))
    bench.install()
    bench.only("FAIL", "does not route PWM to GPIO 12", "so reboot")
    bench.route("pwm@7e20c000", 12)
    assert bench.said("FAIL") == []


@pytest.mark.parametrize(
    "line", ["dtparam=i2c_baudrate=75000", "dtoverlay=spi1-3cs", "dtparam=audio", "dtparam=i2c=off"]
)
def test_the_installer_is_advised_where_it_mends_config_txt(bench, line):
    bench.boot.write_text(f"{bench.boot.read_text()}{line}\n")
    bench.only("FAIL", line, "-> run `sudo /opt/tenzi-pi/")
    bench.install()
    assert bench.said("FAIL") == []


def test_a_line_that_the_installer_would_leave_gets_other_advice(bench):
    bench.install("dtoverlay=pps-gpio\n[pi5]\ndtoverlay=gpio-poweroff\n")
    bench.only("FAIL", "dtoverlay=pps-gpio", "-> remove that line", "piezo to GPIO 12")
    bench.holders[18] = "pps@12"
    assert 'held by "pps@12" -> remove that line' in bench.said("FAIL")[1]
    (bench.root / "dev/i2c-1").unlink()
    assert "no /dev/i2c-1 -> settle the lines of config.txt" in bench.said("FAIL")[2]


def test_a_config_txt_that_is_missing_or_damaged(bench):
    bench.boot.write_text(f"{STOCK}# tenzi-pi begin\n")
    bench.only("FAIL", "must come as a pair")
    bench.boot.unlink()
    bench.only("note", "no /boot/firmware/config.txt")


def test_analogue_audio_that_is_on_until_the_reboot(bench):
    bench.put("proc/asound/cards", " 0 [Headphones ]: bcm2835_headpho - bcm2835 Headphones\n")
    bench.only("FAIL", "analogue audio is on", "so reboot")


def test_beside_the_service_it_says_how_to_stop_it_and_keeps_off_the_bus(bench):
    bench.holders[17] = "tenzi-pi"
    bench.only("note", "The service holds the pins", "sudo systemctl stop tenzi-pi")
    assert (bench.said("FAIL"), bench.wire.bytes_sent) == ([], 0)


def test_a_stopped_service_is_not_forgotten(bench):
    bench.put("etc/systemd/system/tenzi-pi.service", "")
    bench.only("note", "sudo systemctl start tenzi-pi")


def test_a_missing_bus_gets_the_advice_for_its_cause(bench):
    (bench.root / "dev/i2c-1").unlink()
    bench.only("FAIL", "no /dev/i2c-1", "so reboot")
    bench.boot.write_text(STOCK)
    assert "no /dev/i2c-1 -> run `sudo /opt/tenzi-pi/" in bench.said("FAIL")[-1]
    bench.install()
    bench.put("sys/bus/i2c/devices/i2c-1/name", "")
    bench.only("FAIL", "modprobe i2c-dev")
    bench.config = read_config({"seat": [{"panel": {"bus": 2}}]})
    bench.only("FAIL", "cannot make bus 2 on a Pi 4")


@pytest.mark.parametrize("forbidden", ["i2c-1", "export"])
def test_a_missing_group(bench, monkeypatch, forbidden):
    monkeypatch.setattr(os, "access", lambda path, mode: path.name != forbidden)
    bench.only("FAIL", "you may not", "usermod -aG gpio,i2c")


def test_pwm_switched_off(bench):
    (bench.root / "sys/class/pwm/pwmchip0/device").unlink()
    bench.only("FAIL", "PWM is not switched on", "piezo = false")


def test_under_voltage_from_the_kernel(bench):
    bench.put("sys/class/hwmon/hwmon1/in0_lcrit_alarm", "1\n")
    bench.only("FAIL", "under-voltage now", "official supply")


def test_under_voltage_that_only_the_firmware_remembers(bench):
    bench.put("usr/bin/vcgencmd", "#!/bin/sh\necho throttled=0x50000\n").chmod(0o755)
    bench.only("FAIL", "under-voltage since boot")


def test_a_read_only_disk(bench):
    bench.put("proc/mounts", f"a / ext4 rw 0 0\nb {bench.root} ext4 ro 0 0\nc /x ext4 rw 0 0\n")
    bench.only("FAIL", "read-only disk")


def test_an_overlay_keeps_nothing(bench):
    bench.put("proc/mounts", "overlayroot / overlay rw 0 0\n")
    bench.only("note", "history ends with the power")


def test_a_full_disk(bench, mocker):
    mocker.patch("shutil.disk_usage", return_value=SimpleNamespace(free=3 << 20))
    bench.only("FAIL", "only 3 MB are free")


def test_a_file_that_the_box_cannot_write(bench):
    (bench.pi.state_dir / FILE_NAME).chmod(0o444)
    bench.only("FAIL", FILE_NAME, "chmod -R u+w")


def test_damaged_history_is_reported_and_left_as_it_is(bench):
    path = bench.put(f"state/{FILE_NAME}", "not a database" * 100)
    bench.only("FAIL", "History: cannot be read", "systemctl restart")
    assert path.read_text() == "not a database" * 100


def test_a_state_folder_that_everybody_may_read(bench):
    bench.pi.state_dir.chmod(0o755)
    bench.only("FAIL", "every user", "chmod o=", "install.sh")


def test_a_state_folder_that_is_closed_to_this_user(bench, mocker):
    mocker.patch("tenzi_pi.doctor.state.why_closed", return_value=("it is closed", "use sudo"))
    bench.only("FAIL", "State: it is closed -> use sudo")
    assert [line for line in bench.said("ok") if "History" in line] == []


def test_json_has_each_check_on_a_line_and_nothing_else(tenzi_pi, bench, mocker):
    bench.holders |= {27: "lg"}
    mocker.patch("tenzi_pi.doctor.checks.Pi", return_value=bench.pi)
    status, output, _ = tenzi_pi("doctor", "--json")
    checks = [json.loads(line) for line in output.splitlines()]
    assert {tuple(check) for check in checks} == {("verdict", "text", "fix")}
    assert (status, [check["verdict"] for check in checks].count("FAIL")) == (1, 1)
