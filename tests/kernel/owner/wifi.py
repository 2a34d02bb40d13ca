"""An installed box is moved from network to network. The argument says which boot this is."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path

import neighbour
from actions import PREFIX, journal, run, see, wait_for, wait_for_the_service
from neighbour import HOME, HOME_PASSWORD, NEW_PASSWORD, ODD, ODD_PASSWORD, must
from travels import HOTSPOT, PROFILES, connected_to, network

WRONG = "not-the-password"
CODE, PORT = "BCDFGHJK", 8711
# It asks as the service does, and says what the service would then show of the box's own network.
ASKER = """
import sys, time, msgspec
from tenzi_pi.errors import BoxError
from tenzi_pi.runtime import admin, network
for line in sys.stdin:
    began = time.monotonic()
    try:
        answer = {"result": admin.ask(msgspec.json.decode(line, type=admin.AnyRequest))}
    except BoxError as error:
        answer = {"error": str(error)}
    answer |= {"seconds": time.monotonic() - began, "hotspot": network.hotspot()}
    print(msgspec.json.encode(answer).decode(), flush=True)
"""
# As netplan writes Imager's network at every boot.
IMAGERS = f"""[connection]
id=netplan-wlan0-{HOME}
type=wifi
[wifi]
ssid={HOME}
[wifi-security]
key-mgmt=wpa-psk
psk={HOME_PASSWORD}
"""
command_lines = set()


@cache
def asker():
    command = [PREFIX / "current/bin/python", "-Ic", ASKER]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    return subprocess.Popen(command, user="tenzi-pi", group="tenzi-pi", extra_groups=[], **pipes)


def ask(kind, **fields):
    print(json.dumps({"type": kind, **fields}), file=asker().stdin, flush=True)
    return json.loads(asker().stdout.readline())


def root_is_busy():
    """It also notes every command line that it sees."""
    lines = set()
    for file in Path("/proc").glob("[0-9]*/cmdline"):
        with suppress(OSError):
            lines.add(file.read_text(errors="replace").replace("\0", " "))
    command_lines.update(lines)
    return any("tenzi_pi.install.admin" in line for line in lines)


def state():
    wait_for(lambda: not root_is_busy() and connected_to())
    known = run("nmcli", "-g", "NAME,FILENAME", "connection", "show")["output"].splitlines()
    files = {file.name: file.read_text() for file in PROFILES.iterdir()}
    return network() | {"log": "", "known": sorted(known), "files": files, "shown": ask("ShowWifi")}


def join(step, name, password):
    answer = ask("JoinNetwork", name=name, password=password)
    see(step, {"name": name, "password": password, "answer": answer} | state())


def join_by_phone(step, name, password):
    """The service reopens the owner's page that it finds noted, which saves using its menu."""
    opening = Path("/run/tenzi-pi/owner-page")
    opening.write_text(json.dumps({"code": CODE, "port": PORT, "closes_at": 2**62}))
    shutil.chown(opening, "tenzi-pi")
    must("systemctl", "restart", "tenzi-pi")
    own = network()["details"]
    neighbour.join(own["name"], own["password"])
    wait_for(lambda: "the owner's page is open" in journal())
    route = f"http://{own['address']}:{PORT}/{CODE}/wifi"
    see("on the phone", neighbour.fetch(route))
    answer = neighbour.fetch(route, json.dumps({"name": name, "password": password}))
    see(step, {"name": name, "password": password, "answer": answer} | state())
    neighbour.switch_off(neighbour.PHONE)


def see_the_logs(boot):
    see(f"logs of {boot}", {"journal": network()["log"], "commands": sorted(command_lines)})


def new():
    wait_for_the_service()
    see("no manager", [ask("ShowWifi"), ask("OfferHotspot")])
    neighbour.make_radios()
    neighbour.add_raspi_config()
    must("systemctl", "start", "NetworkManager")
    must("nmcli", "radio", "wifi", "off")  # as on a card that has no country
    see("no country", [ask("ShowWifi"), ask("OfferHotspot"), ask("SetCountry", code="XX")])
    ask("SetCountry", code="GB")
    wait_for(connected_to)
    neighbour.be_the_router("home")  # too late for NetworkManager's own scan
    see("country", state())
    join("wrong", HOME, WRONG)
    join_by_phone("right", HOME, HOME_PASSWORD)
    ask("JoinNetwork", name=HOME, password=WRONG)
    join("wrong for a known one", HOME, HOME_PASSWORD)  # a second attempt, while the first goes on
    join("not there", "nowhere", WRONG)

    neighbour.be_the_router("cafe", gives_addresses=False)
    join("no address", "1;2;3;", "")
    neighbour.be_the_router("cafe")
    join("open", "1;2;3;", "")
    neighbour.be_the_router("odd")
    join("odd and wrong", ODD, WRONG)
    join("odd", ODD, ODD_PASSWORD)

    (PROFILES / "imagers.nmconnection").touch(0o600)
    (PROFILES / "imagers.nmconnection").write_text(IMAGERS)
    must("nmcli", "connection", "reload")
    neighbour.be_the_router("changed")
    join("changed", HOME, NEW_PASSWORD)
    see_the_logs("new")
    neighbour.next_boot_is("changed")


def rebooted():
    """The plug is pulled as this ends."""
    see("rebooted", state())
    must("nmcli", "connection", "delete", HOTSPOT)
    Path("/etc/tenzi-pi/hotspot.json").unlink()  # as on a box that Imager gave its network
    neighbour.switch_off()
    wait_for(lambda: not connected_to())
    see("offered", {"answer": ask("OfferHotspot")} | state())
    own = ask("OfferHotspot")["hotspot"]
    see("lease", neighbour.join(own["name"], own["password"]))
    see_the_logs("rebooted")
    neighbour.next_boot_is("odd")
    ask("JoinNetwork", name="nowhere", password=WRONG)
    wait_for(lambda: "tenzi-pi-wifi" in run("nmcli", "-g", "CONNECTION", "device")["output"])
    os.sync()


def after_a_power_cut():
    see("after a power cut", state())


if __name__ == "__main__":
    globals()[sys.argv[1]]()
