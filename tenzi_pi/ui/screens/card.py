"""Draws a page of text."""

from collections.abc import Sequence
from functools import lru_cache

from tenzi_pi.game.dice import draw
from tenzi_pi.ui.goal import ShownGoal
from tenzi_pi.ui.screens import sprites
from tenzi_pi.ui.screens.bitmap import HEIGHT, WIDTH, at, block, width
from tenzi_pi.ui.screens.goal import draw_goal, draw_picture
from tenzi_pi.ui.screens.text import BIG, BODY, BOLD, SMALL, Font, fit, largest, wrap, write
from tenzi_pi.ui.view import Card

LINE = 11
FOOTER_Y = 55
_TROPHY_ROOM = 34


@lru_cache(maxsize=32)
def draw_card(card: Card) -> int:
    if card.qr:
        return _beside_qr(card)
    if card.example:
        return _with_example(card, card.example)
    if card.framed:
        return _in_frame(card)
    badge = _badge(card.badge)
    inset = 2 * card.trophy
    header = at(_title(card.title, WIDTH - width(badge) - 6), inset, 1)
    header |= at(badge, WIDTH - width(badge) - inset, 0)
    frame = header | (_big_body(card) if card.big else _lines(card)) | _footer(card)
    frame |= _confetti(card.confetti, frame)
    return frame ^ block(WIDTH, 16) if card.trophy else frame | at(block(WIDTH, 1), 0, 15)


def _beside_qr(card: Card) -> int:
    """Draw a card with a QR code, in dark marks on a light square as a scanner wants."""
    from segno import make_qr

    marks = make_qr(card.qr, error="l").matrix
    scale = HEIGHT // (len(marks) + 2)
    corner = (HEIGHT - scale * len(marks)) // 2
    frame = block(HEIGHT, HEIGHT)
    for y, row in enumerate(marks):
        for x in (x for x, dark in enumerate(row) if dark):
            frame ^= at(block(scale, scale), corner + scale * x, corner + scale * y)
    left = HEIGHT + 2
    room = WIDTH - left
    frame |= _centred(_title(card.title, room), 1, left)
    for index, line in enumerate(card.lines):
        font = BODY if width(write(line, BODY)) <= room else SMALL
        frame |= _centred(fit(line, font, room), 18 + LINE * index, left)
    return frame | _footer(card, left)


def _in_frame(card: Card) -> int:
    """Draw a test picture. On the wrong controller, the frame's right side is lost."""
    frame = block(WIDTH, HEIGHT) ^ at(block(WIDTH - 2, HEIGHT - 2), 1, 1)
    for index, line in enumerate(card.lines):
        frame |= _centred(fit(line, BODY, WIDTH - 8), 7 + LINE * index)
    return frame | _footer(card) >> 5


def _with_example(card: Card, example: ShownGoal) -> int:
    """Draw a lesson: its title, a finished example, and then the words in small letters."""
    badge = write(card.badge, BODY)
    frame = _title(card.title, WIDTH - width(badge) - 4) | at(badge, WIDTH - width(badge), 2)
    if example.is_picture:
        frame |= _centred(draw_picture(example), 13)
    else:
        frame |= at(draw_goal(example, WIDTH), 0, 14)
    lines = _wrapped([" ".join(card.lines)], SMALL, 3)
    return frame | _small_rows(lines, 30 + 4 * (3 - len(lines))) | _footer(card)


def _title(text: str, room: int) -> int:
    """Draw a title in the largest letters that fit, in a row as high as the boldest."""
    font = largest(text, room)
    return at(fit(text, font, room), 0, (BOLD.size - font.size + 1) // 2)


def _badge(text: str) -> int:
    if "\n" not in text:
        return at(write(text, BODY), 0, 4)
    rows = [write(row, SMALL) for row in text.split("\n")]
    wide = max(map(width, rows))
    return sum(at(row, wide - width(row), 7 * index) for index, row in enumerate(rows))


def _centred(sprite: int, y: int, left: int = 0) -> int:
    return at(sprite, left + max(0, WIDTH - left - width(sprite)) // 2, y)


def _wrapped(lines: Sequence[str], font: Font, most: int = 0, room: int = WIDTH) -> list[str]:
    """Break lines to a width. What is past the `most` rows stays on the last."""
    rows = [row for line in "\n".join(lines).split("\n") if line for row in wrap(line, font, room)]
    return [*rows[: most - 1], " ".join(rows[most - 1 :])] if most and len(rows) > most else rows


def _lines(card: Card) -> int:
    """Draw the lines in the larger letters if they fit, and otherwise in the smaller."""
    room = (FOOTER_Y if card.buttons else HEIGHT) - 19
    font, pitch = (BODY, LINE) if len(_wrapped(card.lines, BODY)) <= room // LINE else (SMALL, 9)
    rows = _wrapped(card.lines, font, room // pitch)
    top = 19 + (room // pitch - len(rows)) * pitch // 2 - (font is SMALL)
    return sum(_centred(fit(row, font, WIDTH), top + pitch * n) for n, row in enumerate(rows))


def _big_body(card: Card) -> int:
    left = _TROPHY_ROOM if card.trophy else 0
    room, lines = WIDTH - left, list(card.lines)
    body = at(sprites.trophy(), 1, 20 - 2 * (card.confetti % 2 == 0)) if card.trophy else 0
    rooms = (room, room if card.buttons else WIDTH)  # a second line may have the buttons' row
    if any(width(write(line, SMALL)) > most for line, most in zip(lines, rooms, strict=False)):
        # The words matter more than large letters.
        body |= _centred(_title(card.big, room), 17, left)
        return body | _small_rows(_wrapped(lines, SMALL, 3, room), 30, left)
    if width(write(card.big, BIG)) <= room:
        body |= _centred(write(card.big, BIG), 16 if lines else 21, left)
    else:
        body |= _centred(_title(card.big, room), 24 if lines else 28, left)
    if len(lines) > 1 and card.buttons:
        return body | _small_rows(_wrapped(lines, SMALL, 2, room), 39, left)
    if lines:
        font = BODY if width(write(lines[0], BODY)) <= room else SMALL
        body |= _centred(write(lines[0], font), 42, left)
    return body | _centred(fit(" ".join(lines[1:]), SMALL, WIDTH), FOOTER_Y + 1)


def _small_rows(rows: Sequence[str], top: int, left: int = 0) -> int:
    drawn = (fit(row, SMALL, WIDTH - left) for row in rows)
    return sum(_centred(row, top + 8 * n, left) for n, row in enumerate(drawn))


def _footer(card: Card, left: int = 0) -> int:
    footer = x = 0
    for button, action in card.buttons:
        name = write(button, SMALL)
        key = block(width(name) + 4, 9) ^ at(name, 2, 0)
        label = fit(action, SMALL, WIDTH - left - x - width(key) - 2)
        footer |= at(key, x, 0) | at(label, x + width(key) + 2, 1)
        x = width(footer) + 6
    return _centred(footer, FOOTER_Y, left)


def _confetti(step: int, frame: int) -> int:
    """Flakes that fall through whatever space the card leaves free."""
    flakes = 0
    for flake in range(120 if step else 0):
        x = draw(0, "confetti x", flake, WIDTH - 3)
        y = 1 + (draw(0, "confetti y", flake, 60) + step * (3 + flake % 4)) % 60
        near = at(block(11, 11), max(0, x - 4), min(max(0, y - 4), 53))
        if not frame & near and not flakes & at(block(5, 5), max(0, x - 1), y - 1):
            flakes |= at(sprites.CONFETTI[(flake + step) % 3], x, y)
    return flakes
