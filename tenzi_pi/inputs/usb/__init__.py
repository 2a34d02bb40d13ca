"""Reads buttons on USB: arcade encoders, gamepads, keyboards and Buzz! handsets."""

from collections.abc import Collection, Sequence
from typing import NamedTuple, Protocol

from tenzi_pi.game.press import Button
from tenzi_pi.units import MS

EV_SYN, EV_KEY = 0, 1
SYN_REPORT, SYN_DROPPED = 0, 3
UNKNOWN_INTERVAL = 10 * MS  # what the slowest of the usual devices asks for

Slot = tuple[int, Button]  # a seat, and one of its buttons


class Address(NamedTuple):
    """An address tells a device by its port, since cheap ones share a name and have no serial."""

    port: str
    name: str
    twin: int = 0  # a two-player encoder is two devices, with one name on one port


class Key(NamedTuple):
    address: Address
    code: int


class RawEvent(NamedTuple):
    at: int
    kind: int
    code: int
    value: int  # of a key: 0 is up, 1 is down, and 2 is a repeat


class Device(Protocol):
    """A device is an open USB input. Once it is unplugged, all but `close` raise OSError."""

    interval: int  # how often the host asks it for news

    def events(self) -> Sequence[RawEvent]: ...

    def held(self) -> Collection[int]: ...

    def light(self, code: int, on: bool) -> None:
        """Switch the lamp of the handset that has this key, if it has a lamp."""

    def close(self) -> None: ...


class Ports(Protocol):
    def scan(self) -> Collection[Address]: ...

    def open(self, address: Address) -> Device:
        """Open a device that the last scan found. Nothing else then hears its keys."""
