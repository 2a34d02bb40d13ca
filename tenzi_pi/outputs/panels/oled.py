"""Builds the bytes that each OLED controller wants. One that is still "auto" gets an SSD1306's."""

from typing import NamedTuple

from tenzi_pi.config.panels import Controller, PanelConfig
from tenzi_pi.table.phase import Brightness

COMMANDS, DATA = b"\x00", b"\x40"
STATUS_DISPLAY_OFF = 0x40

_OFF, _ON, _CONTRAST = 0xAE, 0xAF, 0x81
_DIM = 0x08
_UPSIDE_DOWN = bytes([0xA0, 0xC0])
_PAGED = bytes([0x20, 0x02])
_SH1106_MARGIN = 2

# Each controller's set-up commands and contrast, which a test holds to those of luma.oled.
_SSD1306 = bytes.fromhex("d580 a83f d300 40 8d14 2000 a1 c8 da12 d9f1 db40 a4 a6"), 0xCF
_SH1106 = bytes.fromhex("2010 b0 c8 00 10 40 a1 a6 a83f a4 d300 d5f0 d922 da12 db20 8d14"), 0x7F
_SETUPS = {"auto": _SSD1306, "ssd1306": _SSD1306, "ssd1309": _SSD1306, "sh1106": _SH1106}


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
    setup, _ = _SETUPS[panel.controller]
    # An SH1106 is always paged. An SSD1306 that is taken for one then shows a legible picture too.
    setup += _PAGED if panel.controller == "sh1106" else b""
    return COMMANDS + setup + (_UPSIDE_DOWN if panel.rotate else b"")


def light(panel: PanelConfig, brightness: Brightness) -> bytes:
    if brightness == "off":
        return COMMANDS + bytes([_OFF])
    _, bright = _SETUPS[panel.controller]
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
