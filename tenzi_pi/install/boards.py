"""Tells the models of Pi apart, as the sections of config.txt do."""

import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

DEVICE_TREE = "sys/firmware/devicetree/base"  # the service cannot see /proc/device-tree


class Board(NamedTuple):
    name: str
    section: str  # the one that tenzi-pi writes for it
    also_sees: tuple[str, ...] = ()


PI3 = Board("Pi 3", "pi3", ("pi3+",))
ZERO2 = Board("Zero 2", "pi02", ("pi0", "pi0w"))
PI4 = Board("Pi 4", "pi4")
PI5 = Board("Pi 5", "pi5")
BOARDS = (PI3, ZERO2, PI4, PI5)

# The first that matches the kernel's name for the model.
_MODELS = {
    r"Pi 3 Model \w Plus": PI3,
    r"Pi 3|Compute Module 3": PI3._replace(also_sees=()),
    r"Zero 2": ZERO2,
    r"Pi 400": PI4._replace(also_sees=("pi400",)),
    r"Compute Module 4": PI4._replace(also_sees=("cm4",)),
    r"Pi 4": PI4,
    r"Pi 500": PI5._replace(also_sees=("pi500",)),
    r"Compute Module 5": PI5._replace(also_sees=("cm5",)),
    r"Pi 5": PI5,
}


def model_name(root: Path = Path("/")) -> str:
    with suppress(OSError):
        return (root / DEVICE_TREE / "model").read_text(errors="replace").rstrip("\0")
    return ""


def this_board(root: Path = Path("/")) -> Board | None:
    name = model_name(root)
    return next((board for model, board in _MODELS.items() if re.search(model, name)), None)
