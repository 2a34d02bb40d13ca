"""The baseline for panels: luma's own `canvas` and `display()`, used sensibly.

One thread redraws whichever panel has waited longest, with its newest state. It draws once when
ROLL is pressed and once when the dice land: no animation, and no wait for debouncing.
"""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from luma.core.render import canvas
from luma.oled.device import ssd1306

from benchmarks.probe import Change
from tenzi_pi.ui.screens.bitmap import to_image
from tenzi_pi.virtual.wires import transfer_time

warnings.filterwarnings("ignore", message=".*getdata", category=DeprecationWarning)

_PIPS = {
    1: [4],
    2: [2, 6],
    3: [2, 4, 6],
    4: [0, 2, 6, 8],
    5: [0, 2, 4, 6, 8],
    6: [0, 2, 3, 5, 6, 8],
}


class Recorder:
    """In place of luma's I2C interface: the same transfers, kept in a list."""

    def __init__(self) -> None:
        self.transfers: list[bytes] = []

    def command(self, *command: int) -> None:
        self.transfers.append(bytes([0x00, *command]))

    def data(self, data: list[int]) -> None:
        self.transfers.append(bytes([0x40, *data]))


class StockPanel:
    def __init__(self) -> None:
        self._serial = Recorder()
        self._device: Any = ssd1306(self._serial)

    def display(self, frame: int) -> list[bytes]:
        self._serial.transfers = []
        self._device.display(to_image(frame))
        return self._serial.transfers

    def draw(self, name: str, faces: Sequence[int], kept: Sequence[int]) -> None:
        self._serial.transfers = []
        with canvas(self._device) as pen:
            pen.text((0, 0), f"{name}  {len(kept)}/{len(faces)}", fill="white")
            for die, face in enumerate(faces):
                x, y, solid = 3 + die % 5 * 25, 17 + die // 5 * 24, die in kept
                pen.rectangle((x, y, x + 21, y + 21), "white" if solid else None, "white")
                for pip in _PIPS.get(face, []):
                    left, top = x + 3 + pip % 3 * 6, y + 3 + pip // 3 * 6
                    pen.ellipse((left, top, left + 3, top + 3), "black" if solid else "white")


def stock_timing(changes: Sequence[Change]) -> list[Change]:
    """The same presses and landings, timed as the stock approach would show them."""
    panel, glass = StockPanel(), dict.fromkeys(range(9), bytes(1025))
    queue = sorted((replace(change) for change in changes), key=lambda change: change.at)
    timed: list[Change] = []
    now = selected = 0
    while queue:
        seat, now = queue[0].seat, max(now, queue[0].at)
        due = [change for change in queue[:32] if change.seat == seat and change.at <= now]
        queue[:32] = [change for change in queue[:32] if not any(change is one for one in due)]
        window, data = panel.display(due[-1].frames[0])
        now += transfer_time(1) * (selected != seat) + transfer_time(len(window))
        differing = [n for n, byte in enumerate(data) if byte != glass[seat][n] and n] or [1024]
        for change in due:
            change.shown_at = now + transfer_time(1 + differing[-1 if change.landing else 0])
            change.dice_shown_at = change.shown_at
        now, selected, glass[seat] = now + transfer_time(len(data)), seat, data
        timed += due
    return timed
