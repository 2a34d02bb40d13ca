"""Checks a network's name and password, and writes them as a NetworkManager profile."""

import os
import re
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from uuid import uuid4

from tenzi_pi.disk import write_atomically
from tenzi_pi.errors import InputError
from tenzi_pi.ui.words import say

PERMANENT = Path("/etc/NetworkManager/system-connections")
UNTIL_BOOT = Path("/run/NetworkManager/system-connections")
MAX_PRIORITY = 999

_PROFILE = """\
# Written by tenzi-pi. Joining this network again from the owner's page replaces it.
[connection]
id={id}
uuid={uuid}
type=wifi
autoconnect={autoconnect}
autoconnect-priority={priority}

[wifi]
mode=infrastructure
ssid={name}
hidden={hidden}

[ipv4]
method=auto
may-fail=false

[ipv6]
method=auto
"""
_SECURITY = """
[wifi-security]
key-mgmt={method}
psk={password}
"""


@dataclass(repr=False)
class Profile:
    """A network to join. Making one raises InputError if no network could be like that."""

    name: bytes
    password: str
    hidden: bool = True
    only_wpa3: bool = False
    uuid: str = field(default_factory=lambda: str(uuid4()))

    def __post_init__(self) -> None:
        if not 1 <= len(self.name) <= 32:
            raise InputError(say("radio.bad_name"))
        if not re.fullmatch(rb"|[^\x00-\x1f\x7f]{8,63}|[0-9a-fA-F]{64}", self.password.encode()):
            raise InputError(say("radio.bad_password"))

    @property
    def id(self) -> str:
        """The same for each profile of one network. Logs show it, so it does not hold the name."""
        return f"tenzi-pi-wifi-{sha256(self.name).hexdigest()[:12]}"

    def keyfile(self, priority: int | None) -> str:
        """With no priority, NetworkManager never chooses the profile by itself."""
        text = _PROFILE.format(
            id=self.id,
            uuid=self.uuid,
            autoconnect=str(priority is not None).lower(),
            priority=min(priority or 0, MAX_PRIORITY),
            name="".join(f"{byte};" for byte in self.name),
            hidden=str(self.hidden).lower(),
        )
        if self.password:
            escaped = self.password.replace("\\", "\\\\").replace(" ", "\\s")
            # wpa-psk can join WPA3 too, but NetworkManager would not choose it for that at boot.
            text += _SECURITY.format(
                method="sae" if self.only_wpa3 else "wpa-psk", password=escaped
            )
        return text


def write_private(path: Path, text: str) -> None:
    """Write a file that only root can read. NetworkManager ignores any other."""
    umask = os.umask(0o077)
    try:
        write_atomically(path, text.encode())
    finally:
        os.umask(umask)
