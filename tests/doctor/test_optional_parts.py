"""What doctor, `wiring` and the installer make of the optional parts, and what they cost unused."""

import subprocess
import sys

import pytest
from msgspec.structs import replace

from tenzi_pi.config.schema import load_config, read_config, standard_config
from tenzi_pi.doctor.examine import examine
from tenzi_pi.errors import BoxError
from tenzi_pi.inputs.usb import Address, Key
from tenzi_pi.inputs.usb.evdev import KernelPorts
from tenzi_pi.inputs.usb.learned import save_learned
from tenzi_pi.install.permissions import DROP_IN, drop_in
from tenzi_pi.runtime import parts
from tests.doctor.bench import GPIO, TREE, Bench
from tests.install.test_wiring import GUIDE, rows
from tests.outputs.builds import SPI_PANELS, USB_AND_TV

HUB = "sys/devices/usb1"


def plug(bench, port, number, name="Pad", interval="8ms", bus="0003", kinds="1b"):
    """As sysfs shows a HID device, under a hub with an endpoint of its own."""
    interface = f"{HUB}/1-{port}/1-{port}:1.0"
    folder = f"{interface}/0003:0079:0006.0001/input/input{number}"
    files = {
        "phys": f"usb-{port}/input0",
        "name": name,
        "id/bustype": bus,
        "capabilities/ev": kinds,
    }
    for file, text in files.items():
        bench.put(f"{folder}/{file}", f"{text}\n")
    bench.put(f"{HUB}/ep_81/interval", "256ms\n")
    bench.put(f"{interface}/bInterfaceNumber", "00\n")
    bench.put(f"{interface}/ep_01/interval", "1ms\n")
    if interval:
        bench.put(f"{interface}/ep_81/interval", f"{interval}\n")
    event = bench.put(f"{folder}/event{99 - number}/dev", "").parent
    (event.parent / "device").symlink_to("../..")
    bench.put(f"dev/input/{event.name}", "")
    (bench.root / "sys/class/input").mkdir(exist_ok=True)
    (bench.root / "sys/class/input" / event.name).symlink_to(event)
    return event.parents[2]


def start_the_desktop(bench):
    (units := bench.root / "run/systemd/units").mkdir(parents=True)
    (units / "invocation:lightdm.service").symlink_to("0123")


@pytest.fixture
def bench(tmp_path):
    return Bench(tmp_path)


@pytest.fixture
def no_solder(bench):
    bench.config, bench.pi.read_chip = load_config(USB_AND_TV), None
    bench.put("dev/fb0", "")
    bench.put("sys/class/graphics/fb0/virtual_size", "1920,1080\n")
    bench.put("sys/class/graphics/fb0/bits_per_pixel", "16\n")
    return bench


def test_a_scan_tells_twins_apart_and_skips_what_has_no_usb_buttons(bench):
    plug(bench, 1, 10)
    plug(bench, 1, 9)
    plug(bench, 2, 11)
    plug(bench, 3, 12, "vc4-hdmi-0", bus="001e")
    plug(bench, 4, 13, "Tilt sensor", kinds="9")
    ports = KernelPorts(bench.root)
    assert {(one.port[4], one.twin): ports.folder(one).name for one in ports.scan()} == {
        ("1", 0): "input9",
        ("1", 1): "input10",
        ("2", 0): "input11",
    }


def test_doctor_gives_each_seats_port_and_interval_and_names_what_is_missing(no_solder):
    no_solder.only("FAIL", "no device with buttons")
    for port, interval in ((1, "8ms"), (2, "125us"), (3, "")):
        plug(no_solder, port, port, interval=interval)
    assert (no_solder.said("FAIL"), len(no_solder.said("note"))) == ([], 5)
    keys = {
        (seat, button): Key(Address(f"usb-{seat}/input0", "Pad"), code)
        for seat in range(1, 5)
        for code, button in enumerate(("roll", "tenzi"))
    }
    save_learned(no_solder.pi.state_dir, keys)
    no_solder.only("FAIL", "Seat 4's buttons", "usb-4/input0", "plug it back in")
    timed = [line.split("timed to ")[1] for line in no_solder.said("ok") if "timed" in line]
    assert timed == ["8 ms -> ", "0.125 ms -> ", "10 ms -> "]


@pytest.mark.parametrize(
    ("spoil", "said"),
    [
        (lambda bench: (bench.root / "dev/fb0").unlink(), "plug it in"),
        (lambda bench: bench.put("sys/class/graphics/fb0/bits_per_pixel", "8"), "too few"),
        (lambda bench: bench.put("state/buttons.json", "{"), "buttons.json cannot be used"),
        (lambda bench: bench.put(DROP_IN, drop_in(standard_config(4))), "another config's"),
        (start_the_desktop, "desktop"),
        (lambda bench: bench.lamp.chmod(0o644), "only root may light"),
    ],
)
def test_doctor_finds_each_fault_of_a_box_with_no_soldering(no_solder, spoil, said):
    hid = plug(no_solder, 1, 1)
    no_solder.lamp = no_solder.put(hid / f"leds/{hid.name}::buzz1/brightness", "0")
    no_solder.lamp.chmod(0o664)
    no_solder.put(DROP_IN, drop_in(no_solder.config))
    assert no_solder.said("FAIL") == []
    spoil(no_solder)
    no_solder.only("FAIL", said)


def test_doctor_gives_the_size_of_the_television_that_is_plugged_in_now(no_solder):
    connector = "sys/class/graphics/fb0/device/drm/card1/card1-HDMI-A-1"
    no_solder.put(f"{connector}/enabled", "enabled\n")
    no_solder.put(f"{connector}/modes", "1280x720\n1920x1080i\n")
    assert "Television: 1280×720, at 16 bits a pixel -> " in no_solder.said("ok")


def test_doctor_follows_an_spi_build_from_before_the_install_to_after_the_reboot(bench):
    config = load_config(SPI_PANELS)
    bench.config = replace(config, box=replace(config.box, piezo=None))
    assert "lacks dtoverlay=spi0-0cs,no_miso" in bench.said("FAIL")[0]
    bench.install()
    bench.only("FAIL", "no /dev/spidev0.0", "reboot")
    bench.put("dev/spidev0.0", "")
    bench.route("spi@7e204000", 10, 11)
    bench.put(f"{GPIO}/spi@7e204000_pins/pins", "gpio9\0gpio10\0gpio11\0")  # as a Pi 5 leaves it
    assert bench.said("FAIL") == []
    bench.only("note", "cannot be read", "selftest")
    bench.holders[7] = "spi0 CS1"
    bench.only("FAIL", "GPIO 7, seat 1's CS")


@pytest.mark.parametrize(
    ("model", "version", "verdict"),
    [
        ("5 Model B", "Debian 1:6.6.74-1+rpt1 (2025-01-27)", "FAIL"),
        ("500", "Mon Feb  3 17:10:57 GMT 2025", "FAIL"),
        ("Compute Module 5", "Debian 1:6.1.73-1+rpt1 (2024-01-25)", "FAIL"),
        ("5 Model B", "Debian 1:6.12.20-1+rpt1~bpo12+1 (2025-03-19)", None),
        ("5 Model B", "Mon Mar 31 17:10:57 BST 2025", None),
        ("4 Model B", "Debian 1:6.6.74-1+rpt1 (2025-01-27)", None),
        ("5 Model B", "Tue Jan  1 00:00:00 UTC 1980", "note"),
        ("5 Model B", "Debian 1:6.12.20-1+rpt1~bpo12+1+local1 (2025-03-1", "note"),  # cut short
        ("5 Model B", "(2025-13-45)", "note"),
    ],
)
def test_doctor_names_a_pi_5_kernel_that_is_too_old_for_spi_panels(bench, model, version, verdict):
    bench.put(f"{TREE}/model", f"Raspberry Pi {model} Rev 1.0\0")
    bench.put("proc/sys/kernel/version", f"#1 SMP PREEMPT {version}\n")

    def verdicts():
        checks = examine(bench.config, bench.pi)
        return [one.verdict for one in checks if "kernel from" in one.text and "apt" in one.fix]

    assert verdicts() == []
    bench.config = load_config(SPI_PANELS)
    assert verdicts() == ([verdict] if verdict else [])


@pytest.mark.parametrize(
    ("config", "devices", "groups"),
    [
        (standard_config(4), ["char-gpiochip", "char-i2c"], "gpio i2c"),
        (load_config(SPI_PANELS), ["char-gpiochip", "char-spi"], "gpio spi"),
        (
            load_config(USB_AND_TV),
            ["char-input", "char-fb", "/dev/tty9", "char-alsa"],
            "input video audio",
        ),
        (
            read_config({"box": {"menu": False}, "seat": [{"buttons": "usb"}]}),
            ["char-i2c", "char-input"],
            "gpio i2c input",
        ),
    ],
)
def test_the_service_is_granted_only_what_the_config_uses(config, devices, groups):
    pairs = [line.split("=", 1) for line in drop_in(config).splitlines() if "=" in line]
    assert [value.split(" ")[0] for key, value in pairs if key == "DeviceAllow"] == ["", *devices]
    assert [value for key, value in pairs if key == "SupplementaryGroups"] == ["", groups]


def test_wiring_knows_both_examples(tenzi_pi):
    _, printed, _ = tenzi_pi("wiring", "--config", SPI_PANELS)
    assert "| 4 Yellow | 19 (35) | 16 (36) | 9 (21) | SPI, CS on 21 (40) |" in rows(printed)
    assert rows(printed) - rows(GUIDE) == set()
    _, printed, _ = tenzi_pi("wiring", "--config", USB_AND_TV)
    assert "| 1 Red | USB | USB | none | television |" in rows(printed)
    assert printed.endswith("Nothing goes on the header.\n")


@pytest.mark.skipif(sys.platform != "linux", reason="abstract sockets are Linux's")
def test_a_box_with_no_pins_still_keeps_a_second_daemon_out(monkeypatch, tmp_path):
    monkeypatch.setattr(parts, "LOCK", str(tmp_path)[-90:])
    with parts.lock(), pytest.raises(BoxError, match="another tenzi-pi is running"):
        parts.lock()
    parts.lock().close()


def test_the_standard_build_loads_and_starts_nothing_for_them():
    script = """if True:
        import sys, threading
        from gpiozero.pins.mock import MockFactory
        from tenzi_pi.config.schema import read_config
        from tenzi_pi.runtime import pi
        import tenzi_pi.virtual.simulation
        pi.open_factory, pi.LinuxWire.send = lambda config: MockFactory(), lambda *_: None
        with pi.open_pi(read_config({"box": {"piezo": False}}), None) as box:
            print(len(box.daemon.inputs), len(box.daemon.outputs), *threading.enumerate())
            print(*(name for name in sys.modules if name.startswith("tenzi_pi")))"""
    running, loaded = subprocess.check_output(
        [sys.executable, "-c", script], text=True
    ).splitlines()
    assert (running[:4], running.count("Thread("), "(panels," in running) == ("1 2 ", 2, True)
    words = ("usb", "tv", "spi", "spidev", "learning")
    assert [name for name in loaded.split() if set(name.split(".")) & set(words)] == []


def test_a_name_that_no_font_can_draw_is_a_note(bench):
    bench.config = read_config({"seat": [{}, {"name": "\U00030000"}, {}, {}]})
    bench.only("note", "Seat 2's name", "apt install fonts-unifont")
