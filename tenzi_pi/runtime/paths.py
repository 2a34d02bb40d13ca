"""Where the config and the state live: the installed box's folders, or else the user's own."""

import os
from contextlib import suppress
from pathlib import Path

import click

SYSTEM_CONFIG = Path("/etc/tenzi-pi/config.toml")
SYSTEM_STATE = Path("/var/lib/tenzi-pi")
OWNERS = Path("/etc/tenzi-pi/owners")  # the users who may read SYSTEM_STATE
FIND_PARTS = Path("/etc/tenzi-pi/find-parts")  # while it exists, the service looks for its parts
ADMIN_SOCKET = Path("/run/tenzi-pi-admin")  # where the service asks root for what it may not do
LOCK = "tenzi-pi"  # the name of an abstract socket, which a daemon with no pins holds


def own_config() -> Path:
    return Path(click.get_app_dir("tenzi-pi")) / "config.toml"


def default_config() -> Path | None:
    return next((path for path in (SYSTEM_CONFIG, own_config()) if path.exists()), None)


def default_state_dir(writing: bool) -> Path:
    """Return the box's state folder, or else the user's own, which it closes to other users."""
    if SYSTEM_STATE.is_dir() and (not writing or os.access(SYSTEM_STATE, os.W_OK)):
        return SYSTEM_STATE
    own = Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local/state") / "tenzi-pi"
    with suppress(OSError):  # it may not be there yet, or be on a disk that has no modes
        own.chmod(own.stat().st_mode & 0o700)
    return own


def why_closed(file: Path) -> tuple[str, str] | None:
    """Return the cause and the fix if this user may not read a file of a state folder."""
    try:
        file.open("rb").close()
    except PermissionError:
        if file.parent != SYSTEM_STATE:
            return f"you may not read {file}", "run this as the user whose folder it is"
        cause = f"{SYSTEM_STATE} holds people's names, so only the box's owners may read it"
        join = f"add your user name to {OWNERS} and run `sudo systemctl restart tenzi-pi`"
        return cause, f"run this with sudo, or {join}"
    except OSError:
        pass  # whoever reads it will say what else is wrong
    return None
