"""Remembers which USB button is whose, in a file in the state folder."""

import logging
from collections.abc import Mapping
from pathlib import Path

import msgspec

from tenzi_pi.errors import BoxError
from tenzi_pi.game.press import Button
from tenzi_pi.inputs.usb import Address, Key, Slot
from tenzi_pi.versioned import Versioned, read_versioned, write_versioned

log = logging.getLogger(__name__)

FILE_NAME = "buttons.json"
VERSION = 1


class _Button(msgspec.Struct):
    seat: int
    button: Button
    port: str
    name: str
    twin: int
    code: int


class _SavedButtons(Versioned):
    buttons: list[_Button]


def read_learned(state_dir: Path) -> dict[Slot, Key]:
    """Return the saved buttons. Raises ValueError for a damaged file, BoxError for a newer one."""
    buttons = read_versioned(state_dir / FILE_NAME, _SavedButtons(VERSION, [])).buttons
    return {(b.seat, b.button): Key(Address(b.port, b.name, b.twin), b.code) for b in buttons}


def load_learned(state_dir: Path) -> dict[Slot, Key]:
    try:
        return read_learned(state_dir)
    except (OSError, ValueError, BoxError) as error:
        log.warning("buttons.json cannot be used (%s); the box asks for its buttons again", error)
        return {}


def save_learned(state_dir: Path, keys: Mapping[Slot, Key]) -> None:
    buttons = [
        _Button(seat, button, *at, code) for (seat, button), (at, code) in sorted(keys.items())
    ]
    try:
        write_versioned(state_dir / FILE_NAME, _SavedButtons(VERSION, buttons))
    except (OSError, BoxError) as error:
        log.warning("cannot save the USB buttons (%s); they last until the box stops", error)
