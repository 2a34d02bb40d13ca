"""A change to a config's seats leaves the rest as its owner wrote it."""

import pytest

from tenzi_pi.config.editing import with_seats
from tenzi_pi.config.files import check_files

SHAPES = [
    '# ours\n[[seat]]\nName = "A"  # kept\n[seat.panel]\nrotate = 180\n[[seat]]\n[table]\nbots = 1',
    '# ours\nSEAT = [{ name = "A", panel = { rotate = 180 } }, {}]  # kept\ntable.bots = 1\n',
    '# ours\n[[seat]]\npanel.rotate = 180  # kept\n[table]\nbots = 1\n[[seat]]\nname = "B"\n',
    "# ours\nbox.tv = false\n[[seat]]\npanel = {Rotate = 180} # kept\n[table]\nbots = 1\n",
]


@pytest.mark.parametrize("count", [1, 3])
@pytest.mark.parametrize("text", SHAPES)
def test_seats_change_in_every_shape_of_file(text, count):
    name = 'Zoë "\\ #'
    first = {"name": name, "panel": {"controller": "sh1106"}, "led": None}
    edited = with_seats(text, [first, *[{"led": False}] * (count - 1)], {"tv": True})
    config = check_files({"config.toml": edited})
    seat = config.seats[1]
    assert (seat.name, seat.panel.controller, seat.panel.rotate) == (name, "sh1106", 180)
    assert [one.led for one in config.seats.values()] == [4, None, None][:count]
    assert (config.box.tv, config.settings.bots) == (True, 1)
    assert ("# ours" in edited, "# kept" in edited) == (True, True)


def test_a_config_with_no_seats_gets_them():
    edited = with_seats("[table]\nbots = 1", [{}, {"name": "B"}, {}, {}])
    names = [seat.name for seat in check_files({"config.toml": edited}).seats.values()]
    assert names == ["Red", "B", "Green", "Yellow"]
