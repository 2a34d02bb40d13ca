"""Draws a hand in play."""

from typing import NamedTuple

from tenzi_pi.ui.screens import sprites
from tenzi_pi.ui.screens.bitmap import WIDTH, at, block, width
from tenzi_pi.ui.screens.dice import die_sprite
from tenzi_pi.ui.screens.header import draw_header
from tenzi_pi.ui.screens.text import BODY, BOLD, write
from tenzi_pi.ui.view import SETTLING, Play


class Grid(NamedTuple):
    size: int
    across: int
    left: int
    pitch: int
    row_pitch: int
    top: int = 17

    def corner(self, die: int) -> tuple[int, int]:
        row, column = divmod(die, self.across)
        return self.left + column * self.pitch, self.top + row * self.row_pitch


# By whether there are more than ten dice, and whether a tower stands beside them.
GRIDS = {
    (False, False): Grid(22, 5, 3, 25, 24),
    (True, False): Grid(14, 7, 2, 18, 16),
    (False, True): Grid(18, 5, 0, 20, 24),
    (True, True): Grid(14, 7, 0, 15, 16),
}
# Stages throw most of a hand every time. These dice have their pips in two pages of a panel's
# memory, not three, so a landing takes a third less of the wire.
_STAGED = Grid(19, 5, 4, 25, 24, top=16)
_TOWER_X, _TOWER_WIDTH, _TOWER_HEIGHT, _GROUND_Y = 112, 12, 40, 62


def grid_of(view: Play) -> Grid:
    crowding = (len(view.sight.faces) > 10, view.tower)
    return _STAGED if view.staged and not any(crowding) else GRIDS[crowding]


def draw_play(view: Play) -> int:
    sight, grid = view.sight, grid_of(view)
    frame, size = draw_header(view), grid.size
    put_away = sight.kept if view.tower else sight.kept[: sight.gone]
    for die, face in enumerate(sight.faces):
        if die in put_away:
            sprite = _dot(size)
        elif die in sight.kept:
            sprite = die_sprite(face, size, True, view.numerals)
        elif view.picture:
            sprite = _beside_its_wish(view, die, size)
        else:
            sprite = _loose(view, die, size)
        frame |= at(sprite, *grid.corner(die))
    return frame | _tower(view) if view.tower else frame


def _dot(size: int) -> int:
    return at(block(2, 2), size // 2 - 1, size // 2 - 1)


def _loose(view: Play, die: int, size: int) -> int:
    face = view.sight.faces[die]
    if die in view.sight.toppled:
        return sprites.tumbling(size, 1)
    if face or view.spin == SETTLING:
        return die_sprite(face, size, view.tower and die in view.sight.offered, view.numerals)
    return sprites.tumbling(size, (view.spin + die) % 3)


def _beside_its_wish(view: Play, die: int, room: int) -> int:
    """A small die, joined to the number that its place wants. A spare place is left empty."""
    if not (wish := view.picture[die]):
        return _dot(room)
    numeral = write(str(wish % 10), BOLD if room > 18 else BODY)  # a ten-sided die's 0 is 10
    underline = at(block(width(numeral) + 15, 1), 0, 19)
    return at(_loose(view, die, 14), 0, 3) | at(numeral, 15, 4) | underline


def _tower(view: Play) -> int:
    sight = view.sight
    storey = _TOWER_HEIGHT // len(sight.faces)
    brick = block(_TOWER_WIDTH, storey - 1)
    tower = at(block(_TOWER_WIDTH + 8, 2), _TOWER_X - 4, _GROUND_Y)
    tower |= sum(at(1, x, _GROUND_Y - _TOWER_HEIGHT - 3) for x in range(_TOWER_X - 3, WIDTH, 2))
    for level in range(len(sight.kept)):
        sway = (0, 1, 0, -1)[level % 4]
        tower |= at(brick, _TOWER_X + sway, _GROUND_Y - storey * (level + 1))
    if view.falling:
        top = _GROUND_Y - storey * (len(sight.kept) + 1) - 5
        y = top + (_GROUND_Y - 7 - top) * (view.falling - 1) // 2
        tower ^= at(sprites.SYMBOLS["◀"] | at(sprites.SYMBOLS["▶"], 3, 0), _TOWER_X - 8, y)
    return tower
