"""The installer's step that writes the box's own Wi-Fi network, for NetworkManager and the panels.

Run it as `python -m tenzi_pi.install.hotspot DETAILS PROFILE GROUP`.
"""

import json
import re
import secrets
import shutil
import sys
from contextlib import suppress
from pathlib import Path

from tenzi_pi.install.wifi_profile import write_private
from tenzi_pi.runtime.network import TEMPORARY_HOTSPOT_FILE

ADDRESS = "10.42.0.1"
UUID = "d3b1a6f4-52c7-4e0b-9a38-7c1e5f2b8d60"
_LETTERS = "abcdefghkmnpqrstuvwxyz"  # one keyboard on a phone, and none that passes for another
_PROFILE = """\
# `install.sh --hotspot` overwrites this file.
[connection]
id=tenzi-pi-hotspot
uuid={uuid}
type=wifi
# The lowest. NetworkManager scans before it chooses, so any known network in range wins.
autoconnect-priority=-999

[wifi]
mode=ap
ssid={name}
band=bg
# Allowed in every country, so that a visitor's phone sees it too.
channel=6

[wifi-security]
key-mgmt=wpa-psk
proto=rsn
pairwise=ccmp
group=ccmp
# Off. With protected management frames, some Pis' radios cannot be an access point.
pmf=1
psk={password}

[ipv4]
method=shared
address1={address}/24

[ipv6]
method=disabled
"""


def install_hotspot(details: Path, profile: Path, group: str) -> str:
    """Write the network's details and its NetworkManager profile, and return its name."""
    name, password = _kept(details) or _kept(TEMPORARY_HOTSPOT_FILE) or _invented()
    network = {"name": name, "password": password, "address": ADDRESS}
    write_private(details, f"{json.dumps(network)}\n")
    write_private(profile, _PROFILE.format(uuid=UUID, **network))
    shutil.chown(details, group=group)
    details.chmod(0o640)
    return name


def _kept(details: Path) -> tuple[str, str] | None:
    """Return the saved name and password, which phones remember, if a panel can show them."""
    with suppress(FileNotFoundError, ValueError):
        match json.loads(details.read_bytes()):
            case {"name": str(name), "password": str(password)}:
                usable = re.fullmatch("[-a-zA-Z0-9]+;[-a-zA-Z0-9]{8,}", f"{name};{password}")
                if usable and len(f"WIFI:T:WPA;S:{name};P:{password};;") <= 42:
                    return name, password
    return None


def _invented() -> tuple[str, str]:
    """Make up a name and a password. The name's number tells two boxes in one school apart."""
    password = "".join(secrets.choice(_LETTERS) for _ in range(10))
    return f"tenzi-{100 + secrets.randbelow(900)}", password


if __name__ == "__main__":
    chosen = install_hotspot(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3])
    print(f"It is called {chosen}, and its password is in {sys.argv[1]}.")
