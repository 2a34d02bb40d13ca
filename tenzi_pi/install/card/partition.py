"""Checks a card's boot partition, and puts a folder of files on it."""

import os
import re
import shutil
from pathlib import Path

from tenzi_pi.disk import write_atomically
from tenzi_pi.errors import BoxError, InputError
from tenzi_pi.install.boot.marks import BEGIN

FOLDER = "tenzi-pi"
REPORT = "tenzi-pi.txt"
HOOK = "vendor-data"
SPARE_BYTES = 2 << 20  # for FAT's part-filled clusters, the report and config.txt's backups

_WRITE_IT = "write Raspberry Pi OS Lite (64-bit), trixie, to the card with Raspberry Pi Imager"
_KERNELS_64, _KERNELS_32 = ("kernel8.img", "kernel_2712.img"), ("kernel7.img", "kernel7l.img")
_FIRST_TRIXIE, _FIRST_WITH_CLOUD_INIT = "2025-10-01", "2025-11-24"
_BOOKWORMS_FIRST_BOOT = "init=/usr/lib/raspberrypi-sys-mods/firstboot"
# cloud-init reads none of the partition's files unless it has both of these.
_SEEDS = {"meta-data": b"dsmode: local\n", "user-data": b"#cloud-config\n"}
_WAITING = """\
WAITING: put the card in the Pi and switch it on. The Pi writes here how it went.

If it still says this after that, the Pi has not looked. docs/install.md says what to do.
"""
_EARLIER = "\nThe Pi's last report:\n"


def check_partition(card: Path) -> None:
    """Raise InputError unless this is the boot partition of a system that can install itself."""
    try:
        _check(card)
    except InputError as error:
        raise InputError(f"{card}: {error}. Nothing was changed") from None


def last_report(card: Path) -> str:
    """Return what the Pi last wrote on the card, if anything."""
    text = _text(card / REPORT)
    return text.partition(_EARLIER)[2] if text.startswith("WAITING") else text


def is_installed(card: Path) -> bool:
    return BEGIN in _text(card / "config.txt")


def has_country(card: Path) -> bool:
    """Say whether Imager or raspi-config has set the Wi-Fi country."""
    return "ieee80211_regdom=" in _text(card / "cmdline.txt")


def put_on_card(files: Path, card: Path) -> None:
    """Copy a folder to the card. One that is there already stays until the new one is whole."""
    draft, folder = card / f"{FOLDER}.new", card / FOLDER
    needed = _size(files) + SPARE_BYTES
    if (free := shutil.disk_usage(card).free + _size(draft)) < needed:
        raise InputError(
            f"{card}: the card is too full. tenzi-pi needs {needed / 1e6:.0f} MB there, and it has "
            f"{free / 1e6:.0f}; delete what you have put on it. Nothing was changed"
        )
    try:
        _remove(draft)
        for path in sorted(files.rglob("*")):
            if path.is_file():
                write_atomically(draft / path.relative_to(files), path.read_bytes())
        _remove(folder)
        draft.rename(folder)
    except OSError as error:
        raise BoxError(f"{card}: cannot write ({error.strerror}); run this again") from None
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    for name, seed in _SEEDS.items():
        if not (card / name).exists():
            write_atomically(card / name, seed)
    write_atomically(card / HOOK, (files / "systemd" / HOOK).read_bytes())
    earlier = last_report(card)
    write_atomically(card / REPORT, (_WAITING + (earlier and _EARLIER + earlier)).encode())


def _check(card: Path) -> None:
    def has(*names: str) -> bool:
        return any((card / name).is_file() for name in names)

    if not (has("config.txt") and has("cmdline.txt") and has(*_KERNELS_64, *_KERNELS_32)):
        if has("bootfs/config.txt"):
            raise InputError(f"this is not the boot partition; give {card / 'bootfs'}")
        what = "this is not" if card.is_dir() else "there is no such folder, so it is not"
        raise InputError(
            f"{what} the boot partition of a Raspberry Pi OS card; {_WRITE_IT}, plug it in again, "
            "and give the drive that is called bootfs"
        )
    if has(*_KERNELS_32):
        raise InputError(f"this card has a 32-bit system; {_WRITE_IT}")
    if _is_too_old(card, is_seeded=has(*_SEEDS)):
        older = "this card has an older system than trixie of November 2025, which tenzi-pi needs"
        raise InputError(f"{older}; {_WRITE_IT}")
    if (hook := _text(card / HOOK)).strip() and "tenzi-pi card" not in hook:
        raise InputError(
            f"tenzi-pi needs the file {HOOK}, and it is in use; move it into user-data"
        )
    if not os.access(card, os.W_OK):
        raise InputError(
            "you may not write to it; check the lock on the side of the card's adapter"
        )


def _is_too_old(card: Path, is_seeded: bool) -> bool:
    """Say whether the system lacks cloud-init. Bookworm is still made, so a date cannot tell."""
    date = re.search(r"\d{4}-\d\d-\d\d", _text(card / "issue.txt"))
    words = _text(card / "cmdline.txt").split()
    is_early = date and date[0] < (_FIRST_TRIXIE if is_seeded else _FIRST_WITH_CLOUD_INIT)
    return bool(is_early or _BOOKWORMS_FIRST_BOOT in words or not (is_seeded or "resize" in words))


def _text(path: Path) -> str:
    return path.read_text("utf-8", errors="replace") if path.is_file() else ""


def _size(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def _remove(folder: Path) -> None:
    # macOS removes a file's ._ twin along with it, so errors only count if something is left.
    shutil.rmtree(folder, ignore_errors=True)
    if folder.exists():
        shutil.rmtree(folder)
