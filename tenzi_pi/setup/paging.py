"""Shows a text that is too long for a panel, a page at a time."""

import textwrap
from collections.abc import Sequence

from msgspec.structs import replace

from tenzi_pi.ui.screens.bitmap import WIDTH, width
from tenzi_pi.ui.screens.text import SMALL, write
from tenzi_pi.ui.view import Card
from tenzi_pi.units import NEVER, SECOND

TURN_EVERY = 5 * SECOND
_ROWS = 4  # of small letters, between a card's title and its buttons

Page = tuple[str, ...]


def pages_of(text: str) -> list[Page]:
    """Break a text into pages. A word that is wider than a panel, such as a path, is broken too."""
    for letters in range(28, 0, -1):
        rows = textwrap.wrap(text, letters)
        if all(width(write(row, SMALL)) <= WIDTH for row in rows):
            break
    return [tuple(rows[first : first + _ROWS]) for first in range(0, len(rows), _ROWS)]


def paged(card: Card, pages: Sequence[Page], since: int, now: int) -> tuple[Card, int]:
    """Return a card with the page whose turn it is, and when the next one comes."""
    if len(pages) == 1:
        return replace(card, lines=pages[0]), NEVER
    turns = max(0, now - since) // TURN_EVERY
    index = turns % len(pages)
    card = replace(card, lines=pages[index], badge=f"{index + 1}/{len(pages)}")
    return card, since + (turns + 1) * TURN_EVERY
