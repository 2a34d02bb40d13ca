"""Golden images. After a deliberate change, look at what TENZI_REDRAW=1 writes, then commit it."""

import os
from pathlib import Path

import pytest
from PIL import Image

from tenzi_pi.config.challenges import deck_with
from tenzi_pi.game.rules import Rules
from tenzi_pi.game.twist import TWISTS, modes
from tenzi_pi.testing import VirtualTable
from tenzi_pi.ui.lessons import twist_lesson
from tenzi_pi.ui.screens import header
from tenzi_pi.ui.screens.bitmap import WIDTH, width
from tenzi_pi.ui.screens.text import BODY, SMALL, wrap, write
from tests.driving import box_of
from tests.scenes import SCENES

GOLDEN = Path(__file__).parents[1] / "golden"


def assert_golden(table, seats, name):
    box_of(table).run(box_of(table).now)
    box_of(table).flush()
    picture = Image.new("1", (132 * len(seats) - 4, 64))
    for index, seat in enumerate(seats):
        picture.paste(table.seat(seat).panel.image, (132 * index, 0))
    if os.environ.get("TENZI_REDRAW"):
        picture.save(GOLDEN / f"{name}.png")
    with Image.open(GOLDEN / f"{name}.png") as golden:
        assert picture.tobytes() == golden.tobytes()


@pytest.mark.parametrize("name", SCENES)
def test_the_glass_shows_the_golden_image(tenzi_table, name):
    assert_golden(tenzi_table, SCENES[name](tenzi_table), name)


def test_accented_and_long_names_show():
    table = VirtualTable(
        {"seat": [{"name": "Zoe\u0308 Łucja Éva"}, {"name": "Григорий Παπαδάκης"}]}
    )
    assert_golden(table, (1, 2), "names")
    table.start()
    table.run_until(0.7)
    assert_golden(table, (1, 2), "names_in_play")


def test_a_letter_that_the_font_lacks_falls_back_to_its_base():
    assert write("é", SMALL) != write("e", SMALL)
    assert write("ệ", SMALL) == write("e", SMALL)


@pytest.mark.parametrize("twist", TWISTS.values(), ids=TWISTS)
def test_every_twists_advice_fits(twist):
    assert width(write(twist.advice, SMALL)) <= 92


@pytest.mark.parametrize("mode", modes())
def test_every_mode_is_taught_in_three_lines_that_fit(mode):
    lines = twist_lesson(TWISTS[mode], Rules(modes=(mode,)))
    assert len(lines) == 3
    assert max(width(write(line, BODY)) for line in lines) <= WIDTH


@pytest.mark.parametrize("challenge", deck_with().challenges, ids=lambda one: one.name)
def test_every_challenge_is_taught_and_shown_large(challenge):
    assert len(wrap(challenge.lesson, BODY, WIDTH)) <= 3
    table = VirtualTable(pictures=False)
    (red,) = table.start(1, challenge=challenge.name)
    table.run_until(0.5)
    view = red._view
    assert view.picture or header._needs(view.needs, view.numerals, "", view.progress, 0)
