"""Checks the state folder, the disk that it is on, and the history in it."""

import shlex
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from tenzi_pi.bugs import nameless
from tenzi_pi.doctor.checks import RUN_THE_INSTALLER, Check, Pi
from tenzi_pi.errors import BoxError
from tenzi_pi.runtime.paths import why_closed
from tenzi_pi.storage.history import FILE_NAME, MAX_BYTES, History


def check_state(pi: Pi) -> Iterator[Check]:
    folder = pi.state_dir
    if not folder.is_dir():
        yield Check("note", f"State: {folder} does not exist yet; the first run makes it")
        return
    if closed := why_closed(folder / FILE_NAME):
        yield Check("FAIL", f"State: {closed[0]}", closed[1])
        return
    yield from list(_folder_problems(folder, pi)) or [Check("ok", f"State: {folder} is sound")]
    damaged: list[int] = []
    try:
        rounds = sum(1 for _ in History(folder).stream(lambda n, _: damaged.append(n)))
    except BoxError as error:
        fix = "`sudo systemctl restart tenzi-pi` sets it aside, and rescues what it can"
        yield Check("FAIL", f"History: cannot be read ({nameless(error.__cause__ or error)})", fix)
    else:
        yield Check("ok", f"History: holds {rounds:,} round{'s' * (rounds != 1)}")
    if damaged:
        yield Check("note", "History: some rounds are damaged; `tenzi-pi history` names them")
    for kept in sorted(folder.glob("*.damaged-*")):
        yield Check("note", f"State: {kept} was damaged and set aside", "delete it when you like")


def _folder_problems(folder: Path, pi: Pi) -> Iterator[Check]:
    """Yield what lets everybody read the folder, or keeps the user it belongs to from saving."""
    kind, options = _mount(folder, pi)
    if "ro" in options:
        fix = "remount it read-write; a card that turns read-only by itself is worn out"
        yield Check("FAIL", f"State: {folder} is on a read-only disk", fix)
    elif kind in ("overlay", "tmpfs"):
        fix = "switch the overlay file system off in raspi-config, or see docs/system.md"
        yield Check("note", f"State: {folder} is in memory, so history ends with the power", fix)
    if (free := shutil.disk_usage(folder).free) < MAX_BYTES:
        fix = "make room, for example with `sudo apt-get clean`"
        yield Check("FAIL", f"State: only {free >> 20} MB are free for {folder}", fix)
    owner, quoted = folder.stat().st_uid, shlex.quote(str(folder))
    if folder.stat().st_mode & 0o007:
        fix = f"run `sudo chmod o= {quoted}`; if it opens again, {RUN_THE_INSTALLER}"
        yield Check("FAIL", f"State: every user of this machine may read {folder}", fix)
    for path in (folder, *sorted(folder.iterdir())):
        with suppress(FileNotFoundError):  # a journal lasts only a moment
            if (status := path.stat()).st_uid != owner or not status.st_mode & 0o200:
                fix = f"run `sudo chown -R {owner} {quoted} && sudo chmod -R u+w {quoted}`"
                yield Check("FAIL", f"State: the box cannot write {path}", fix)


def _mount(folder: Path, pi: Pi) -> tuple[str, list[str]]:
    """Return the type and options of the innermost, and then newest, mount that holds a folder."""
    mounts = [line.split() for line in (pi.root / "proc/mounts").read_text().splitlines()]
    holding = [mount for mount in mounts if folder.resolve().is_relative_to(mount[1])]
    _, _, kind, options, *_ = max(reversed(holding), key=lambda mount: len(mount[1]))
    return kind, options.split(",")
