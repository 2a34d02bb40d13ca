"""An installed box gets a hotspot, goes to a park and comes home. The argument says which boot."""

import json
import os
import re
import shutil
import sys
from pathlib import Path

import neighbour
from actions import (
    CONFIG,
    MAKER,
    OUT,
    PREFIX,
    install,
    install_edited,
    run,
    see,
    tenzi_pi,
    wait_for,
    wait_for_the_service,
)
from neighbour import HOME, HOME_PASSWORD, must, next_boot_is

DETAILS = CONFIG.with_name("hotspot.json")
PROFILES = Path("/etc/NetworkManager/system-connections")
HOTSPOT = "tenzi-pi-hotspot"


def connected_to():
    shown = run("nmcli", "-g", "GENERAL.STATE,GENERAL.CONNECTION", "device", "show", "wlan0")
    state, _, name = shown["output"].partition("\n")
    return name.strip() if state.startswith("100 ") else ""


def network():
    return {
        "connection": connected_to(),
        "radio": run("iw", "dev", "wlan0", "info")["output"],
        "addresses": run("ip", "-4", "-brief", "address")["output"],
        "profiles": sorted(path.stem for path in PROFILES.iterdir()),
        "details": json.loads(DETAILS.read_text()) if DETAILS.exists() else None,
        "log": run("journalctl", "--boot", "--output=short-monotonic")["output"],
    }


def at_the_bench():
    see("no manager", install("--hotspot"))
    neighbour.make_radios()
    must("systemctl", "start", "NetworkManager")
    must("nmcli", "radio", "wifi", "off")  # as on a card that has no country
    see("no country", install("--hotspot"))
    neighbour.add_raspi_config()
    home = ("con-name", HOME, "ssid", HOME, "wifi-sec.key-mgmt", "wpa-psk")
    must("nmcli", "connection", "add", "type", "wifi", *home, "wifi-sec.psk", HOME_PASSWORD)
    CONFIG.write_text(CONFIG.read_text() + "\n[table]\nphones = true\n")
    see("hotspot", install("--hotspot", "--country", "gb"))
    see("country", run("raspi-config", "nonint", "get_wifi_country")["output"])
    wait_for(connected_to)
    see("bench", network())
    see("read by another user", run(*MAKER, "cat", DETAILS))
    next_boot_is("park")


def in_a_park():
    wait_for_the_service()
    wait_for(connected_to)
    shutil.unpack_archive(next((OUT / "wheels").glob("zxing*.whl")), "/tmp/zxing", "zip")
    environment = os.environ | {"PYTHONPATH": "/tmp/zxing"}
    codes = run(PREFIX / "current/bin/python", "-B", "camera.py", env=environment)
    see("codes", codes)
    name, password = re.search("^WIFI:T:WPA;S:(.*);P:(.*);;$", codes["output"], re.M).groups()
    see("on the air", neighbour.scan())
    see("lease", neighbour.join(name, password))
    see("page", neighbour.fetch(re.search("^http.*", codes["output"], re.M | re.I)[0]))
    see("report", tenzi_pi("doctor", "--report"))
    see("park", network())
    next_boot_is("home")


def at_home():
    wait_for(connected_to)
    see("home", network())
    see("upgrade", install_edited("systemd/tenzi-pi.service", "party console", "console"))
    see("after the upgrade", network())
    neighbour.switch_off()
    wait_for(lambda: connected_to() == HOTSPOT)
    see("router off", network())
    see("no hotspot", install("--no-hotspot"))
    see("after no hotspot", network())
    see("hotspot again", install("--hotspot"))
    wait_for(connected_to)
    see("uninstall", install("--uninstall"))
    see("after the uninstall", network())


if __name__ == "__main__":
    globals()[sys.argv[1]]()
