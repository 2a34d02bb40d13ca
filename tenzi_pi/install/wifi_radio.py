"""Reads and steers the Wi-Fi radio through nmcli, which is never given a name or a password."""

import os
import subprocess
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

SCAN_S = 6
CONNECT_S = 100  # NetworkManager gives up sooner: 25 s to find a network, and 45 s for an address


class Radio(NamedTuple):
    device: str
    state: str  # such as "unavailable", "disconnected", "connecting (configuring)" or "connected"
    profile: str  # the UUID of the profile in use, if any


class Station(NamedTuple):
    """An access point that the radio has heard."""

    name: bytes
    signal: int
    security: list[str]  # such as WEP, WPA2, WPA3 or 802.1X, and none for an open network
    in_use: bool


def find_radio() -> Radio | None:
    """Return the radio, or None if the box has none or NetworkManager does not run."""
    with suppress(FileNotFoundError, subprocess.CalledProcessError):
        for kind, *radio in _table("TYPE,DEVICE,STATE,CON-UUID", "device", "status"):
            if kind == "wifi" and radio[1] != "unmanaged":
                return Radio(*radio)
    return None


def switch_on() -> None:
    _nmcli("radio", "wifi", "on")


def stations(radio: Radio, rescan: str = "no", timeout: float = 30) -> list[Station]:
    """List those that NetworkManager remembers, strongest first. Hidden ones are left out."""
    listing = ("device", "wifi", "list", "ifname", radio.device, "--rescan", rescan)
    rows = _table("SSID-HEX,SIGNAL,SECURITY,ACTIVE", *listing, timeout=timeout)
    heard = (
        Station(bytes.fromhex(name), int(signal), security.split(), active == "yes")
        for name, signal, security, active in rows
    )
    return sorted((one for one in heard if any(one.name)), key=lambda one: -one.signal)


def scan(radio: Radio) -> list[Station]:
    """List the stations, after a few seconds' search if the last one is old."""
    if radio.state in ("connected", "disconnected"):
        with suppress(subprocess.TimeoutExpired):
            return stations(radio, "auto", SCAN_S)
    return stations(radio)


def scan_as_hotspot(radio: Radio) -> list[Station]:
    """List the other stations. NetworkManager will not scan now, and forgets them in minutes."""
    if all(one.in_use for one in stations(radio)):
        # It hears the results of anybody's scan. Phones wait meanwhile, and a radio may refuse.
        with suppress(OSError, subprocess.SubprocessError):
            command = ["iw", "dev", radio.device, "scan", "ap-force"]
            subprocess.run(command, capture_output=True, timeout=SCAN_S)
    return [one for one in stations(radio) if not one.in_use]


def priorities() -> dict[str, int]:
    """Return each Wi-Fi profile's priority by its UUID. The highest in range is joined at boot."""
    rows = _table("TYPE,UUID,AUTOCONNECT-PRIORITY", "connection", "show")
    return {uuid: int(priority) for kind, uuid, priority in rows if kind == "802-11-wireless"}


def load(*files: Path) -> None:
    """Have NetworkManager read these profiles, and forget those whose files have gone."""
    _nmcli("connection", "load", *map(str, files))


def connect(radio: Radio, profile: str) -> str:
    """Use a profile, and return "" once it has an address, or else nmcli's complaint."""
    up = ("connection", "up", "uuid", profile, "ifname", radio.device)
    try:
        _nmcli("--wait", str(CONNECT_S), *up, timeout=CONNECT_S + 30)
    except subprocess.CalledProcessError as error:
        return str(error.stderr).strip() or str(error)
    return ""


def _table(fields: str, *command: str, timeout: float = 30) -> list[list[str]]:
    """None of the fields that are asked for can hold a colon or a line break."""
    lines = _nmcli("--get-values", fields, *command, timeout=timeout).splitlines()
    return [line.split(":") for line in lines]


def _nmcli(*arguments: str, timeout: float = 30) -> str:
    return subprocess.run(
        ["nmcli", *arguments],
        env=os.environ | {"LC_ALL": "C"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="ascii",
        errors="replace",
        timeout=timeout,
        check=True,
    ).stdout
