"""Two more radios, each in a network namespace of its own: a phone, and the router at home.

Run as a script, it makes the radios. If its argument is one of ROUTERS, it switches that on too.
"""

import os
import signal
import subprocess
import sys
from pathlib import Path

import gadgets
from actions import OUT, run, wait_for

HOME, HOME_PASSWORD, NEW_PASSWORD = "home", "our-own-secret", "changed-at-last"
ODD, ODD_PASSWORD = " -1;2;'\"\\:$(id) é🎲 ", " p\\s;#='\"$(id)[x]\\ "
WPA2, WPA3 = "proto=RSN\npairwise=CCMP\n", "proto=RSN\npairwise=CCMP\nieee80211w=2\n"
ROUTERS = {
    "home": (HOME, f'{WPA2}key_mgmt=WPA-PSK\npsk="{HOME_PASSWORD}"'),
    "changed": (HOME, f'{WPA2}key_mgmt=WPA-PSK\npsk="{NEW_PASSWORD}"'),
    "odd": (ODD, f'{WPA3}key_mgmt=SAE\npsk="{ODD_PASSWORD}"\nignore_broadcast_ssid=1'),
    "cafe": ("1;2;3;", "key_mgmt=NONE"),
}
PHONE, ROUTER = "wlan1", "wlan2"
FETCH = """import sys, urllib.request as web
body, kind = sys.stdin.buffer.read() or None, {"Content-Type": "text/plain"}
print(web.urlopen(web.Request(sys.argv[1], body, kind)).read().decode())
"""
# Debian has no raspi-config. This is the part of its work that the box relies on.
RASPI_CONFIG = """#!/bin/sh
[ "$2" != get_wifi_country ] || exec cat /etc/wifi-country 2>/dev/null
grep -q "^$3[[:space:]]" /usr/share/zoneinfo/iso3166.tab || exit 1
echo "$3" >/etc/wifi-country
nmcli radio wifi on
"""
RADIOS = """[Unit]
Before=NetworkManager.service wpa_supplicant.service
[Service]
Type=oneshot
RemainAfterExit=yes
Environment=RIG_OUT={out} RIG_GPIO=
ExecStart=python3 -B {out}/neighbour.py {place}
[Install]
WantedBy=multi-user.target
"""


def must(*command):
    subprocess.run(command, check=True)


def at(radio):
    return ("ip", "netns", "exec", radio)


def add_raspi_config():
    Path("/usr/bin/raspi-config").write_text(RASPI_CONFIG)
    Path("/usr/bin/raspi-config").chmod(0o755)


def make_radios():
    gadgets.load("radios")
    for radio in (PHONE, ROUTER):
        must("ip", "netns", "add", radio)
        must("iw", "phy", radio.replace("wlan", "phy"), "set", "netns", "name", radio)
        must(*at(radio), "ip", "link", "set", radio, "up")


def next_boot_is(place):
    Path("/etc/systemd/system/radios.service").write_text(RADIOS.format(out=OUT, place=place))
    must("systemctl", "enable", "--quiet", "radios", "NetworkManager")


def _supplicant(radio, name, settings, state):
    file, log, pid = (Path(f"/run/{radio}.{ending}") for ending in ("conf", "log", "pid"))
    file.write_text(f"network={{\nssid={name.encode().hex()}\n{settings}\n}}\n")
    log.write_text("")
    must(*at(radio), "wpa_supplicant", "-B", f"-i{radio}", f"-c{file}", f"-f{log}", f"-P{pid}")
    wait_for(lambda: state in log.read_text())


def be_the_router(which="home", gives_addresses=True):
    name, settings = ROUTERS[which]
    switch_off()
    for change in ("down", f"address 02:00:00:00:02:{len(name):02x}", "up"):  # one for each name
        must(*at(ROUTER), "ip", "link", "set", ROUTER, *change.split())
    _supplicant(ROUTER, name, f"{settings}\nmode=2\nfrequency=2462", "AP-ENABLED")
    must(*at(ROUTER), "ip", "address", "replace", "192.168.7.1/24", "dev", ROUTER)
    if gives_addresses:
        leases = ("--dhcp-range=192.168.7.50,192.168.7.50", "--leasefile-ro")
        must(*at(ROUTER), "dnsmasq", "--port=0", "--no-ping", *leases)


def switch_off(radio=ROUTER):
    """End the programs that were started for a radio."""

    def programs():
        return run("ip", "netns", "pids", radio)["output"].split()

    for pid in programs():
        os.kill(int(pid), signal.SIGTERM)
    wait_for(lambda: not programs())


def join(name, password):
    """Returns what the DHCP client said."""
    switch_off(PHONE)
    _supplicant(PHONE, name, f'{WPA2}psk="{password}"', "CTRL-EVENT-CONNECTED")
    client, script = Path("/tmp/udhcpc"), Path("/tmp/take-the-lease")
    client.unlink(missing_ok=True)
    client.symlink_to(gadgets.MODULES / "insmod")  # which is BusyBox
    take = f'ip address replace "$ip/$mask" dev {PHONE}'
    script.write_text(f'#!/bin/sh\n[ "$1" != bound ] || {take}\n')
    script.chmod(0o755)
    return run(*at(PHONE), client, "-fnq", "-t20", f"-i{PHONE}", f"-s{script}")


def fetch(address, body=""):
    return run(*at(PHONE), "python3", "-c", FETCH, address, input=body)


def scan():
    return run(*at(PHONE), "iw", "dev", PHONE, "scan")["output"]


if __name__ == "__main__":
    make_radios()
    if sys.argv[1] in ROUTERS:
        be_the_router(sys.argv[1])
