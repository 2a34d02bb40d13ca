"""Where a phone can find this machine."""

import socket
from contextlib import suppress
from pathlib import Path

import msgspec

from tenzi_pi.runtime.paths import SYSTEM_CONFIG

HOTSPOT_FILE = SYSTEM_CONFIG.with_name("hotspot.json")
TEMPORARY_HOTSPOT_FILE = Path("/run/tenzi-pi-hotspot.json")  # of one that ends at the next boot
_ANYWHERE = ("192.0.2.1", 9)  # reserved for examples, and nothing is sent to it


class Hotspot(msgspec.Struct):
    name: str
    password: str
    address: str


def hotspot() -> Hotspot | None:
    """The box's own network, if it has one and that is up."""
    for file in (HOTSPOT_FILE, TEMPORARY_HOTSPOT_FILE):
        with suppress(OSError, msgspec.DecodeError), socket.socket(type=socket.SOCK_DGRAM) as probe:
            own = msgspec.json.decode(file.read_bytes(), type=Hotspot)
            probe.bind((own.address, 0))
            return own
    return None


def local_name() -> str:
    return f"{socket.gethostname().partition('.')[0]}.local"


def own_address() -> str:
    """This machine's address, as a number if it has one. Not every phone finds `.local` names."""
    with suppress(OSError), socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.connect(_ANYWHERE)
        return str(probe.getsockname()[0])
    return local_name()
