"""Stands in for `subprocess.run` of nmcli, iw and raspi-config, with NetworkManager 1.52's words.

tests/kernel/test_wifi.py goes through the same cases with the real one.
"""

import re
import subprocess
from configparser import ConfigParser
from dataclasses import dataclass
from pathlib import Path

FAILED = (
    "Error: Connection activation failed: {}\nHint: use 'journalctl -xe' to get more details.\n"
)
NO_SECRETS = "Secrets were required, but not provided"
NOT_FOUND = "The Wi-Fi network could not be found"
NO_ADDRESS = "IP configuration could not be reserved (no available address, timeout, etc.)"
ESCAPES = {"s": " ", "n": "\n", "t": "\t", "r": "\r", "\\": "\\"}


@dataclass
class Router:
    name: bytes
    password: str = ""
    security: str = "WPA2"
    signal: int = 70
    hidden: bool = False
    gives_addresses: bool = True


class Keyfile:
    def __init__(self, file):
        assert file.stat().st_mode & 0o077 == 0, "NetworkManager ignores a file that is not private"
        parsed = ConfigParser(interpolation=None, delimiters="=")
        parsed.read(file, "utf-8")
        own, name = parsed["connection"], parsed["wifi"]["ssid"]
        self.uuid, self.priority = own["uuid"], own.getint("autoconnect-priority", 0)
        self.autoconnect = own.getboolean("autoconnect", True)
        self.is_hotspot = parsed["wifi"].get("mode") == "ap"
        self.hidden = parsed["wifi"].getboolean("hidden", False)
        is_list = re.fullmatch(r"(\d{1,3};)+", name)
        self.name = bytes(map(int, name.split(";")[:-1])) if is_list else name.encode()
        self.method = parsed.get("wifi-security", "key-mgmt", fallback="")
        password = parsed.get("wifi-security", "psk", fallback="")
        self.password = re.sub(r"\\(.?)", lambda found: ESCAPES[found[1]], password)


class NetworkManager:
    def __init__(self, permanent, until_boot):
        self._folders = permanent, until_boot
        self.routers, self.commands, self._probed = [], [], set()
        self.runs = self.has_radio = self.is_on = self.remembers = True
        self.country, self.profiles, self.active = "GB", {}, None
        self.while_connecting = lambda: None

    def boot(self):
        for file in self._folders[1].glob("*"):
            file.unlink()
        self.profiles = {file: Keyfile(file) for file in self._folders[0].glob("*")}
        self._choose()

    def run(self, command, check=False, **_):
        self.commands.append(command)
        status, said = self._answer(*command)
        done = subprocess.CompletedProcess(command, status, *(("", said) if status else (said, "")))
        if check:
            done.check_returncode()
        return done

    def _answer(self, *command):
        match command:
            case "raspi-config", "nonint", "get_wifi_country":
                return (0, f"{self.country}\n") if self.country else (1, "")
            case "raspi-config", "nonint", "do_wifi_country", code:
                if code not in ("DE", "GB"):
                    return 1, ""
                self.country, self.is_on = code, True
            case "iw", "dev", "wlan0", "scan", "ap-force":
                self.remembers = True
            case "/opt/tenzi-pi/current/systemd/install.sh", "--font":
                return 1, ""
            case "nmcli", *_ if not self.runs:
                return 8, "Error: NetworkManager is not running.\n"
            case "nmcli", "radio", "wifi", "on":
                self.is_on = True
            case "nmcli", "connection", "load", *files:
                self._load(map(Path, files))
            case "nmcli", "--wait", _, "connection", "up", "uuid", uuid, "ifname", "wlan0":
                return self._up(next(one for one in self.profiles.values() if one.uuid == uuid))
            case "nmcli", "--get-values", fields, *listing:
                rows = ((row[f] for f in fields.split(",")) for row in self._rows(listing))
                return 0, "".join(":".join(map(str, row)) + "\n" for row in rows)
            case _:
                raise AssertionError(command)
        return 0, ""

    def _rows(self, listing):
        match listing:
            case "device", "status":
                names = ("DEVICE", "TYPE", "STATE", "CON-UUID")
                state = "connected" if self.active else "disconnected"
                uuid = self.active.uuid if self.active else ""
                rows = [("lo", "loopback", "connected (externally)", "8e1c")]
                rows += [("p2p-dev-wlan0", "wifi-p2p", "disconnected", "")]
                rows += [("wlan0", "wifi", state if self.is_on else "unavailable", uuid)]
                rows = rows if self.has_radio else rows[:1]
            case "connection", "show":
                names = ("TYPE", "UUID", "AUTOCONNECT-PRIORITY")
                rows = [("802-11-wireless", p.uuid, p.priority) for p in self.profiles.values()]
                rows += [("loopback", "8e1c", 0)]
            case "device", "wifi", "list", "ifname", "wlan0", "--rescan", rescan:
                names, rows = ("SSID-HEX", "SIGNAL", "SECURITY", "ACTIVE"), self._heard(rescan)
        return [dict(zip(names, row, strict=True)) for row in rows]

    def _heard(self, rescan):
        if self.active and self.active.is_hotspot:
            assert rescan == "no", "it would wait 15 s for a scan that is not allowed"
            yield self.active.name.hex().upper(), 0, "WPA2", "yes"
        for router in self.routers if self.is_on and self.remembers else ():
            in_use = self.active and self.active.name == router.name
            name = router.name if router.name in self._probed or not router.hidden else b""
            yield name.hex().upper(), router.signal, router.security, "yes" if in_use else "no"

    def _load(self, files):
        for file in files:
            self.profiles.pop(file, None)
            if file.exists():
                self.profiles[file] = Keyfile(file)
        if not self.active or self.active.uuid not in {p.uuid for p in self.profiles.values()}:
            self._choose()

    def _up(self, profile):
        assert self.is_on
        self.while_connecting()
        self._probed.add(profile.name)
        if reason := self._why_not(profile):
            self._choose()
            return 4, FAILED.format(reason)
        self.active = profile
        return 0, "Connection successfully activated\n"

    def _router(self, profile):
        return next((router for router in self.routers if router.name == profile.name), None)

    def _why_not(self, profile):
        if profile.is_hotspot:
            return ""
        if not (router := self._router(profile)):
            return NOT_FOUND
        if router.password != profile.password:
            return NOT_FOUND if "WPA3" in router.security else NO_SECRETS
        return "" if router.gives_addresses else NO_ADDRESS

    def _choose(self):
        """Take the best profile in range. It may have a stale password, which costs the network."""

        def is_offered(profile):
            if profile.is_hotspot or not (router := self._router(profile)):
                return profile.is_hotspot
            is_same_kind = (router.security == "WPA3") == (profile.method == "sae")
            return is_same_kind and (profile.hidden or not router.hidden)

        offered = [p for p in self.profiles.values() if p.autoconnect and is_offered(p)]
        best = max(offered, key=lambda profile: profile.priority, default=None)
        self.active = best if best and self.is_on and not self._why_not(best) else None
