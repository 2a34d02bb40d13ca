"""Draws a page of text."""

from functools import lru_cache

from tenzi_pi.game.dice import draw
from tenzi_pi.ui.screens import sprites
from tenzi_pi.ui.screens.bitmap import HEIGHT, WIDTH, at, block, width
from tenzi_pi.ui.screens.text import BIG, BODY, BOLD, SMALL, fit, wrap, write
from tenzi_pi.ui.view import Card

LINE = 11
FOOTER_Y = 55
_TROPHY_ROOM = 34


@lru_cache(maxsize=32)
def draw_card(card: Card) -> int:
    if card.qr:
        return _beside_qr(card)
    badge = _badge(card.badge)
    inset = 2 * card.trophy
    header = at(fit(card.title, BOLD, WIDTH - width(badge) - 6), inset, 1)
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
    frame |= _centred(fit(card.title, BOLD, room), 1, left)
    for index, line in enumerate(card.lines):
        font = BODY if width(write(line, BODY)) <= room else SMALL
        frame |= _centred(fit(line, font, room), 18 + LINE * index, left)
    return frame | _footer(card, left)


def _badge(text: str) -> int:
    if "\n" not in text:
        return at(write(text, BODY), 0, 4)
    rows = [write(row, SMALL) for row in text.split("\n")]
    wide = max(map(width, rows))
    return sum(at(row, wide - width(row), 7 * index) for index, row in enumerate(rows))


def _centred(sprite: int, y: int, left: int = 0) -> int:
    return at(sprite, left + (WIDTH - left - width(sprite)) // 2, y)


def _lines(card: Card) -> int:
    most = 3 if card.buttons else 4
    lines = [part for line in card.lines if line for part in wrap(line, BODY, WIDTH)]
    lines[most - 1 :] = [" ".join(lines[most - 1 :])] if len(lines) >= most else []
    top = 19 + (most - len(lines)) * LINE // 2
    return sum(_centred(fit(line, BODY, WIDTH), top + LINE * n) for n, line in enumerate(lines))


def _big_body(card: Card) -> int:
    left = _TROPHY_ROOM if card.trophy else 0
    room, lines = WIDTH - left, list(card.lines)
    if lines and width(write(lines[0], SMALL)) > room:  # a reason matters more than large letters
        words = _centred(fit(card.big, BOLD, room), 17, left)
        rows = enumerate(wrap(lines[0], SMALL, room)[:3])
        return words | sum(_centred(fit(row, SMALL, room), 30 + 8 * n, left) for n, row in rows)
    if width(write(card.big, BIG)) <= room:
        body = _centred(write(card.big, BIG), 16 if lines else 21, left)
    else:
        body = _centred(fit(card.big, BOLD, room), 24 if lines else 28, left)
    if card.trophy:
        body |= at(sprites.trophy(), 1, 20 - 2 * (card.confetti % 2 == 0))  # it hops for joy
    if len(lines) > 1 and card.buttons:
        rows = enumerate(lines[:2])
        return body | sum(_centred(fit(row, SMALL, room), 39 + 8 * n, left) for n, row in rows)
    for line in lines[:1]:
        font = BODY if width(write(line, BODY)) <= room else SMALL
        body |= _centred(write(line, font), 42, left)
    for line in lines[1:2]:
        body |= _centred(fit(line, SMALL, WIDTH), FOOTER_Y + 1)
    return body


def _footer(card: Card, left: int = 0) -> int:
    footer = x = 0
    for button, action in card.buttons:
        name, label = write(button, SMALL), write(action, SMALL)
        key = block(width(name) + 4, 9) ^ at(name, 2, 0)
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
