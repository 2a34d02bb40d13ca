"""Cuts the difference between two frames into the rectangles that are sent to a panel."""

import re
from functools import lru_cache

from tenzi_pi.outputs.panels.oled import Piece

HEADER = Piece(0, 128, 0, 2)
BODY = Piece(0, 128, 2, 8)

# Up to 24 columns that start and end with a change. Bridging a gap of more than four columns
# costs more than addressing a new piece.
_RUN = re.compile(rb"[^\0](?:(?:(?!\0{5}).){0,22}[^\0])?", re.DOTALL)


def cut(changed: bytes, area: Piece, row_pages: int) -> list[Piece]:
    """Cut an area's changes into pieces of about one die. `changed` is a frame of stale bits."""
    pieces = []
    for top in range(area.top_page, area.bottom_page, row_pages):
        pages = [changed[page::8] for page in range(top, top + row_pages)]
        columns = 0
        for page in pages:
            columns |= int.from_bytes(page)
        for run in _RUN.finditer(columns.to_bytes(128)) if columns else ():
            left, right = run.span()
            dirty = [top + n for n, page in enumerate(pages) if any(page[left:right])]
            pieces.append(Piece(left, right, dirty[0], dirty[-1] + 1))
    return pieces


def enclose(changed: bytes, area: Piece) -> list[Piece]:
    """Return the one rectangle that holds all of an area's changes, if it has any."""
    pages = {page: changed[page::8] for page in range(area.top_page, area.bottom_page)}
    dirty = [page for page, row in pages.items() if any(row)]
    if not dirty:
        return []
    left = min(len(row) - len(row.lstrip(b"\0")) for row in pages.values())
    right = max(len(row.rstrip(b"\0")) for row in pages.values())
    return [Piece(left, right, dirty[0], dirty[-1] + 1)]


@lru_cache(maxsize=256)
def mask(piece: Piece) -> int:
    left, right, top, bottom = piece
    column = bytes(top) + b"\xff" * (bottom - top) + bytes(8 - bottom)
    return int.from_bytes(column * (right - left), "little") << 64 * left
