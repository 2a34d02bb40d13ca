"""Builds the bytes that each OLED controller wants. One that is still "auto" gets an SSD1306's."""

from functools import cache
from typing import Any, NamedTuple

from luma.oled import device as luma

from tenzi_pi.config.panels import Controller, PanelConfig
from tenzi_pi.table.phase import Brightness

COMMANDS, DATA = b"\x00", b"\x40"
STATUS_DISPLAY_OFF = 0x40

_OFF, _ON, _CONTRAST = 0xAE, 0xAF, 0x81
_DIM = 0x08
_UPSIDE_DOWN = bytes([0xA0, 0xC0])
_PAGED = bytes([0x20, 0x02])
_SH1106_MARGIN = 2


class Piece(NamedTuple):
    """A rectangle of panel memory; each range's end is exclusive."""

    left: int
    right: int
    top_page: int
    bottom_page: int


def likely_controller(status: int) -> Controller | None:
    likely: dict[int, Controller] = {8: "sh1106", 3: "ssd1306", 6: "ssd1306", 7: "ssd1306"}
    return likely.get(status & 0x0F)


def start_up(panel: PanelConfig) -> bytes:
    """Return the commands that set a panel up. They leave it on, so a repeat does not flicker."""
    setup, _ = _ask_luma(panel.controller)
    # An SH1106 is always paged. An SSD1306 that is taken for one then shows a legible picture too.
    setup += _PAGED if panel.controller == "sh1106" else b""
    return COMMANDS + setup + (_UPSIDE_DOWN if panel.rotate else b"")


def light(panel: PanelConfig, brightness: Brightness) -> bytes:
    if brightness == "off":
        return COMMANDS + bytes([_OFF])
    _, bright = _ask_luma(panel.controller)
    return COMMANDS + bytes([_CONTRAST, bright if brightness == "bright" else _DIM, _ON])


def paint(panel: PanelConfig, piece: Piece, frame: bytes, last: Piece | None = None) -> list[bytes]:
    """Return the transfers that paint a piece. `last` is the one that the panel was just sent."""
    left, right, top, bottom = piece
    pages = {page: frame[8 * left + page : 8 * right : 8] for page in range(top, bottom)}
    if panel.controller != "sh1106":
        window = bytes([0x21, left, right - 1])
        # A window that has been filled wraps round to its first page, ready for the next die.
        if not last or (last.top_page, last.bottom_page) != (top, bottom):
            window += bytes([0x22, top, bottom - 1])
        return [COMMANDS + window, DATA + b"".join(pages.values())]
    high, low = divmod(left + _SH1106_MARGIN, 16)
    return [
        transfer
        for page, data in pages.items()
        for transfer in (COMMANDS + bytes([0xB0 + page, low, 0x10 + high]), DATA + data)
    ]


@cache
def _ask_luma(controller: Controller) -> tuple[bytes, int]:
    """Return luma's set-up commands and contrast for a controller.

    They are recorded once and replayed, because every luma device lives until exit and clears
    its panel with a whole frame: making one at each reconnection would leak and stall the wire.
    """
    sent: list[tuple[int, ...]] = []

    class CommandLog:
        def command(self, *command: int) -> None:
            sent.append(command)

        def cleanup(self) -> None:
            """Do nothing when luma calls this at exit."""

    def draw_nothing(device: Any, image: Any) -> None:
        """Skip the blank frame that luma's constructor would send."""

    chip = "ssd1306" if controller == "auto" else controller
    type(chip, (getattr(luma, chip),), {"display": draw_nothing})(CommandLog())
    contrast = next(command[1] for command in sent if command[0] == _CONTRAST)
    return bytes(sent[0]).removeprefix(bytes([_OFF])), contrast
