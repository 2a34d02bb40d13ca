"""Does, as root, one request of the service's. systemd starts it for each connection.

It trusts nothing that it is sent, and runs no shell.
"""

import json
import os
import pwd
import socket
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import msgspec

from tenzi_pi.config.files import CONFIG_NAME, MAX_TOTAL_BYTES, check_files, replace_files
from tenzi_pi.disk import locked, write_atomically
from tenzi_pi.errors import BoxError, InputError
from tenzi_pi.install import wifi
from tenzi_pi.runtime import admin
from tenzi_pi.runtime.paths import FIND_PARTS, SYSTEM_CONFIG
from tenzi_pi.ui.languages import languages
from tenzi_pi.ui.words import say, speaking

USER = "tenzi-pi"
MAX_REQUEST_BYTES = 8 * MAX_TOTAL_BYTES  # JSON may spend six bytes on a character
UNAPPLIED = SYSTEM_CONFIG.with_name("unapplied")  # tenzi-pi-apply.service runs while it exists

afterwards: list[Callable[[], None]] = []  # the work that goes on once the answer is sent


def answer(data: bytes) -> admin.Answer:
    try:
        if len(data) > MAX_REQUEST_BYTES:
            raise InputError(f"the request is over the limit of {MAX_REQUEST_BYTES >> 20} MiB")
        envelope = msgspec.json.decode(data, type=admin.Envelope)
        if envelope.language not in languages():
            raise InputError("the request is in no language that the box has")
        with speaking(envelope.language):
            return admin.Answer(_carry_out(envelope.request))
    except (msgspec.DecodeError, UnicodeError) as error:
        return admin.Answer(error=f"the request is refused: {error}", status=InputError.exit_status)
    except (BoxError, OSError, subprocess.SubprocessError) as error:
        return admin.Answer(error=str(error), status=getattr(error, "exit_status", 1))


def _carry_out(request: admin.AnyRequest) -> object:
    match request:
        case admin.SaveConfig() | admin.FindParts() | admin.KeepConfig():
            _change_config(request)
        case admin.Examine():
            return _examine()
        case admin.ShowWifi():
            return wifi.show()
        case admin.SetCountry():
            wifi.set_country(request.code, USER)
        case admin.JoinNetwork():
            afterwards.append(wifi.prepare_to_join(request.name, request.password))
        case admin.OfferHotspot():
            wifi.offer_hotspot(USER)
    return None


def _change_config(request: admin.SaveConfig | admin.FindParts | admin.KeepConfig) -> None:
    if isinstance(request, admin.SaveConfig):
        if CONFIG_NAME not in request.files:
            raise InputError(f"there is no {CONFIG_NAME} among the files")
        check_files(request.files)
    if _root_is_an_overlay():
        raise BoxError(say("admin.overlay"))
    with locked(SYSTEM_CONFIG.parent):
        _applying("stop")  # or the last request's would take this one for done
        write_atomically(UNAPPLIED, b"")  # first, so that the next boot ends what a power cut stops
        if isinstance(request, admin.SaveConfig):
            replace_files(request.files, SYSTEM_CONFIG)
        if isinstance(request, admin.FindParts):
            write_atomically(FIND_PARTS, b"")
        elif SYSTEM_CONFIG.exists():
            FIND_PARTS.unlink(missing_ok=True)
        _applying("start", "--no-block")


def _applying(*verb: str) -> None:
    subprocess.run(["systemctl", *verb, "tenzi-pi-apply"], check=True)


def _root_is_an_overlay() -> bool:
    mounts = (line.split() for line in Path("/proc/mounts").read_text().splitlines())
    return any(where == "/" and source.startswith("overlay") for source, where, *_ in mounts)


def _examine() -> object:
    """Run doctor as the service's user, since it opens files that the service can write."""
    user = pwd.getpwnam(USER)
    shown = subprocess.check_output(["systemctl", "show", "-P", "SupplementaryGroups", USER])
    done = subprocess.run(
        [sys.executable, "-I", "-m", "tenzi_pi", "doctor", "--json"],
        user=user.pw_uid,
        group=user.pw_gid,
        extra_groups=os.fsdecode(shown).split(),
        stdin=subprocess.DEVNULL,
        capture_output=True,
    )
    checks = [list(json.loads(line).values()) for line in done.stdout.splitlines()]
    if not checks:
        raise BoxError(done.stderr.decode(errors="replace").strip())
    return checks


def main() -> None:
    reply = msgspec.json.encode(answer(sys.stdin.buffer.read(MAX_REQUEST_BYTES + 1)))
    with suppress(OSError):  # the asker may have gone
        sys.stdout.buffer.write(reply)
        sys.stdout.flush()
        # The asker reads to the end, and systemd holds the socket open too.
        with socket.socket(fileno=os.dup(sys.stdout.fileno())) as channel:
            channel.shutdown(socket.SHUT_RDWR)
    for work in afterwards:
        work()


if __name__ == "__main__":
    main()
