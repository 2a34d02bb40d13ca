"""All that the service can ask root to do. `install/admin.py` checks each request and does it."""

import socket
from typing import Annotated, Any, Generic, Literal, TypeVar, cast, get_args

import msgspec
from msgspec import Meta, Struct

from tenzi_pi.config.files import ConfigFiles
from tenzi_pi.errors import BoxError, InputError
from tenzi_pi.runtime.paths import ADMIN_SOCKET
from tenzi_pi.ui.words import spoken

PATIENCE_S = 180

T = TypeVar("T")


class Request(Struct, Generic[T], tag=True, forbid_unknown_fields=True):
    """A request whose result is a T."""


class SaveConfig(Request[None]):
    """Replace the config's files, keeping the old ones. The game then restarts, or the Pi does."""

    files: ConfigFiles


class FindParts(Request[None]):
    """Restart the box to look for its parts. Its config stays until another is saved."""


class KeepConfig(Request[None]):
    """Stop looking for parts, and restart the game on the config that it has."""


class Examine(Request[list[tuple[Literal["ok", "note", "FAIL"], str, str]]]):
    """Run doctor's checks outside the service's sandbox. Each is a verdict, a text and a fix."""


class Network(Struct):
    name: str
    signal: int  # in percent
    locked: bool


class Wifi(Struct):
    """The state of the radio. Text that is empty means that there is none."""

    has_radio: bool
    country: str
    joined: str  # the network that the box is on, other than its own
    nearby: list[Network]
    failure: str  # why the last attempt to join failed, in the asker's language


class ShowWifi(Request[Wifi]):
    """Describe the radio and the networks in range."""


class SetCountry(Request[None]):
    """Set the Wi-Fi country, without which the radio is off."""

    code: Annotated[str, Meta(pattern=r"^[A-Z]{2}\Z")]


class JoinNetwork(Request[None]):
    """Join a network, or else go back to the last. An open network has an empty password."""

    name: str
    password: str


class OfferHotspot(Request[None]):
    """Start the box's own network, because it is on no other."""


AnyRequest = (
    SaveConfig | FindParts | KeepConfig | Examine | ShowWifi | SetCountry | JoinNetwork
) | OfferHotspot


class Envelope(Struct, forbid_unknown_fields=True):
    language: str
    request: AnyRequest


class Answer(Struct):
    """A request's result, or else why it failed and the exit status that says whose fault it is."""

    result: Any = None
    error: str = ""
    status: int = 0


def ask(request: Request[T]) -> T:
    """Have root carry out a request. It blocks, and raises BoxError or InputError if that fails."""
    try:
        with socket.socket(socket.AF_UNIX) as channel:
            channel.settimeout(PATIENCE_S)
            channel.connect(str(ADMIN_SOCKET))
            channel.sendall(msgspec.json.encode({"language": spoken(), "request": request}))
            channel.shutdown(socket.SHUT_WR)
            with channel.makefile("rb") as reply:
                answer = msgspec.json.decode(reply.read(), type=Answer)
    except (OSError, msgspec.DecodeError) as error:
        raise BoxError(f"tenzi-pi-admin.socket does not answer ({error})") from None
    if answer.status:
        raise (InputError if answer.status == InputError.exit_status else BoxError)(answer.error)
    (kind,) = get_args(vars(type(request))["__orig_bases__"][0])
    return cast(T, msgspec.convert(answer.result, kind))
