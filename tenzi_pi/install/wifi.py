"""Joins Wi-Fi networks and starts the box's own, through NetworkManager. It needs root."""

import fcntl
import os
import subprocess
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from time import sleep
from typing import IO

from tenzi_pi.errors import BoxError, InputError
from tenzi_pi.install import hotspot, wifi_radio
from tenzi_pi.install.wifi_profile import PERMANENT, UNTIL_BOOT, Profile, write_private
from tenzi_pi.install.wifi_radio import Radio, Station
from tenzi_pi.runtime.admin import Network, Wifi
from tenzi_pi.runtime.network import HOTSPOT_FILE, TEMPORARY_HOTSPOT_FILE
from tenzi_pi.ui.words import say

LOCK = Path("/run/tenzi-pi-wifi.lock")  # held by whatever is changing the radio's network
OUTCOME = Path("/run/tenzi-pi-wifi-outcome")  # of the last join: _PENDING, "" or a failure's id
INSTALLER = "/opt/tenzi-pi/current/systemd/install.sh"
REPLY_S = 3  # for the answer to reach a phone, before its network goes
WAKING_S = 20

_PENDING = "pending"
_HOTSPOT = "tenzi-pi-hotspot.nmconnection"
_TRIAL = "tenzi-pi-trial.nmconnection"
_FAILURES = {  # by what nmcli says
    "Secrets were required": "radio.wrong_password",
    "network could not be found": "radio.not_found",
    "IP configuration": "radio.no_address",
    "DHCP": "radio.no_address",
}


def show() -> Wifi:
    radio = wifi_radio.find_radio()
    if radio is None:
        return Wifi(has_radio=False, country="", joined="", nearby=[], failure="")
    outcome = OUTCOME.read_text() if OUTCOME.exists() else ""
    scan = wifi_radio.scan_as_hotspot if radio.profile == hotspot.UUID else wifi_radio.scan
    joined, nearby = "", dict[str, Network]()
    for station in scan(radio):
        # Until an attempt ends, the network that the box is on could pass for its success.
        if station.in_use and radio.state == "connected" and outcome != _PENDING:
            joined = station.name.decode(errors="replace")
        with suppress(UnicodeDecodeError):  # nobody could ask for such a name
            name = station.name.decode()
            nearby.setdefault(name, Network(name, station.signal, _is_locked(station)))
    failure = "" if outcome in ("", _PENDING) else say(outcome)
    return Wifi(True, _country(), joined, list(nearby.values()), failure)


def set_country(code: str, group: str) -> None:
    """Set the country, and give the box a network of its own for good if it knows no other."""
    _find_radio()
    _raspi_config("do_wifi_country", code)
    os.sync()  # it has rewritten cmdline.txt, without which the Pi does not boot
    if _country() != code:  # its exit status hides a boot partition that is read-only
        raise BoxError(say("radio.bad_country", code=code))
    if wifi_radio.priorities().keys() <= {hotspot.UUID}:
        hotspot.install_hotspot(HOTSPOT_FILE, PERMANENT / _HOTSPOT, group)
        wifi_radio.load(PERMANENT / _HOTSPOT)


def offer_hotspot(group: str) -> None:
    """Start the box's own network, unless the radio has got on one in the meantime."""
    with _lock():
        radio = _find_radio()
        if radio.state == "connected":
            return
        _wake()
        if not (HOTSPOT_FILE.exists() and hotspot.UUID in wifi_radio.priorities()):
            hotspot.install_hotspot(TEMPORARY_HOTSPOT_FILE, UNTIL_BOOT / _HOTSPOT, group)
            wifi_radio.load(UNTIL_BOOT / _HOTSPOT)
        if complaint := wifi_radio.connect(radio, hotspot.UUID):
            raise BoxError(say("radio.no_hotspot", why=complaint.splitlines()[0]))


def prepare_to_join(name: str, password: str) -> Callable[[], None]:
    """Check a request to join, and return the attempt, to be called once that is answered."""
    profile = Profile(name.encode(), password)
    with ExitStack() as lock:
        lock.enter_context(_lock())
        radio = _find_radio()
        if radio.state == "unavailable":
            _wake()
        if station := next((s for s in wifi_radio.stations(radio) if s.name == profile.name), None):
            _fit(profile, station)
        write_private(OUTCOME, _PENDING)
        return partial(_join, profile, lock.pop_all())


def _fit(profile: Profile, station: Station) -> None:
    """Suit a profile to what the scan says of its network, or refuse it."""
    if {"802.1X", "WEP", "OWE"} & set(station.security):
        raise InputError(say("radio.unsupported"))
    if _is_locked(station) != bool(profile.password):
        raise InputError(say("radio.is_open" if profile.password else "radio.needs_password"))
    profile.hidden = False


def _join(profile: Profile, lock: ExitStack) -> None:
    failure = "radio.failed"
    with lock:
        try:
            sleep(REPLY_S)
            failure = _attempt(profile, _find_radio())
        finally:
            write_private(OUTCOME, failure)
    if not failure:
        with suppress(OSError):  # this may be the box's first network
            subprocess.run([INSTALLER, "--font"], stdout=subprocess.DEVNULL)


def _attempt(profile: Profile, radio: Radio) -> str:
    """Join and return "", or else go back to the last network and return the id of the reason."""
    trial = UNTIL_BOOT / _TRIAL
    with ExitStack() as undo:
        undo.callback(_go_back, radio, trial)
        write_private(trial, profile.keyfile(priority=None))
        wifi_radio.load(trial)
        complaint = wifi_radio.connect(radio, profile.uuid)
        heard = [station for station in wifi_radio.stations(radio) if station.name == profile.name]
        if complaint:
            return _reason(complaint, heard)
        profile.only_wpa3 = any(one.in_use and one.security == ["WPA3"] for one in heard)
        _keep(profile, trial)
        undo.pop_all()
    return ""


def _reason(complaint: str, heard: list[Station]) -> str:
    reason = next((id_ for said, id_ in _FAILURES.items() if said in complaint), "radio.failed")
    # WPA3 turns a wrong password away so early that NetworkManager thinks it found no network.
    is_wpa3 = any("WPA3" in station.security for station in heard)
    return "radio.turned_away" if is_wpa3 and reason == "radio.not_found" else reason


def _keep(profile: Profile, trial: Path) -> None:
    """Make a profile permanent and the first choice, so that it beats one with an old password."""
    file = PERMANENT / f"{profile.id}.nmconnection"
    write_private(file, profile.keyfile(max([0, *wifi_radio.priorities().values()]) + 1))
    trial.unlink()
    wifi_radio.load(file, trial)


def _go_back(before: Radio, trial: Path) -> None:
    """Forget a trial. If the last network has gone too, NetworkManager chooses what is next."""
    trial.unlink(missing_ok=True)
    wifi_radio.load(trial)
    if before.profile and _find_radio().profile != before.profile:
        wifi_radio.connect(before, before.profile)


def _is_locked(station: Station) -> bool:
    return any(not kind.startswith("OWE") for kind in station.security)


def _lock() -> IO[str]:
    lock = LOCK.open("w")
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        lock.close()
        raise BoxError(say("radio.busy")) from None
    return lock


def _find_radio() -> Radio:
    if radio := wifi_radio.find_radio():
        return radio
    raise BoxError(say("radio.missing"))


def _wake() -> None:
    """Switch the radio on, which it may be only with a country, and wait until it is ready."""
    if not _country():
        raise BoxError(say("radio.no_country"))
    wifi_radio.switch_on()
    for _ in range(WAKING_S):
        if _find_radio().state != "unavailable":
            return
        sleep(1)
    raise BoxError(say("radio.stays_off"))


def _country() -> str:
    """Ask raspi-config, which reads it from cmdline.txt, where Imager puts it too."""
    return _raspi_config("get_wifi_country")


def _raspi_config(*arguments: str) -> str:
    """Return what it prints, which is nothing if it fails or the system lacks it."""
    with suppress(FileNotFoundError, subprocess.CalledProcessError):
        command = ["raspi-config", "nonint", *arguments]
        return subprocess.check_output(command, stdin=subprocess.DEVNULL, text=True).strip()
    return ""
