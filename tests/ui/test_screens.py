"""Golden images. After a deliberate change, look at what TENZI_REDRAW=1 writes, then commit it."""

import os
from pathlib import Path

import pytest
from PIL import Image

from tenzi_pi.testing import VirtualTable
from tenzi_pi.ui.screens.text import SMALL, write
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
