"""Draws a hand in play."""

from typing import NamedTuple

from tenzi_pi.ui.goal import Outline
from tenzi_pi.ui.screens import sprites
from tenzi_pi.ui.screens.bitmap import WIDTH, at, block
from tenzi_pi.ui.screens.dice import SMALL_HIGH, SMALL_WIDE, die_sprite, small_die
from tenzi_pi.ui.screens.goal import STEPS_WIDE, draw_steps
from tenzi_pi.ui.screens.header import draw_header
from tenzi_pi.ui.view import SETTLING, Play


class Grid(NamedTuple):
    size: int
    across: int
    left: int
    pitch: int
    row_pitch: int
    top: int = 17
    row_pages: int = 3  # of a panel's memory, which are sent together

    def corner(self, die: int) -> tuple[int, int]:
        row, column = divmod(die, self.across)
        return self.left + column * self.pitch, self.top + row * self.row_pitch


# By whether there are more than ten dice, and whether a tower stands beside them.
_PLAIN = {
    (False, False): Grid(22, 5, 3, 25, 24),
    (True, False): Grid(14, 7, 2, 18, 16, row_pages=2),
    (False, True): Grid(18, 5, 0, 20, 24),
    (True, True): Grid(14, 7, 0, 15, 16, row_pages=2),
}
# Under a goal, by whether there are more than ten dice, and then by how many of a tower and a stair
# stand beside them. Ten dice have their pips in two pages of a panel's memory, and so land sooner.
_UNDER_GOAL = {
    False: (Grid(17, 5, 7, 24, 22, 25), Grid(17, 5, 1, 21, 22, 25), Grid(14, 5, 0, 17, 22, 26)),
    True: tuple(Grid(SMALL_WIDE, 7, x, n, 13, 25) for x, n in ((8, 17), (2, 15), (0, 12))),
}
_PICTURE = tuple(Grid(14, 5, x, n, 28, 22) for x, n in ((7, 25), (3, 21), (0, 17)))
_TOWER_X, _TOWER_WIDTH, _TOWER_HEIGHT, _GROUND_Y = 112, 12, 40, 62
_STEPS_Y = 25


def grid_of(view: Play) -> Grid:
    is_crowded, beside = len(view.sight.faces) > 10, view.tower + view.staged
    if not view.goal:
        return _PLAIN[is_crowded, view.tower]
    return _PICTURE[beside] if view.goal.is_picture else _UNDER_GOAL[is_crowded][beside]


def draw_play(view: Play) -> int:
    sight, grid, goal = view.sight, grid_of(view), view.goal
    frame, size = draw_header(view), grid.size
    put_away = sight.kept if view.tower else sight.kept[: sight.gone]
    places = [place for row in goal.groups for place in row] if goal and goal.is_picture else []
    for die, face in enumerate(sight.faces):
        x, y = grid.corner(die)
        if die in put_away or (places and not places[die].faces):
            sprite = _dash(size)
        elif die in sight.kept:
            sprite = _die(face, size, True, view)
        else:
            sprite = _loose(view, die, size)
        frame |= at(sprite, x, y)
        if places and places[die].faces:
            frame |= at(_wish(places[die], view), x + 2, y - SMALL_HIGH - 1)
    if view.staged:
        right = _TOWER_X - 6 if view.tower else WIDTH
        frame |= at(draw_steps(view.progress), right - STEPS_WIDE, _STEPS_Y)
    return frame | _tower(view) if view.tower else frame


def _die(face: int, size: int, solid: bool, view: Play) -> int:
    if size == SMALL_WIDE:
        return small_die(face, solid, view.numerals)
    return die_sprite(face, size, solid, view.numerals)


def _wish(place: Outline, view: Play) -> int:
    return small_die(place.faces[0], bool(place.have), view.numerals)


def _dash(size: int) -> int:
    """Mark the place of a die that is gone. A dot would be read as a one."""
    return at(block(4, 1), size // 2 - 2, size // 2)


def _loose(view: Play, die: int, size: int) -> int:
    face = view.sight.faces[die]
    if die in view.sight.toppled:
        return sprites.tumbling(size, 1)
    if face or view.spin == SETTLING:
        return _die(face, size, view.tower and die in view.sight.offered, view)
    return sprites.tumbling(size, (view.spin + die) % 3)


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
