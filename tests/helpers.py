import os

import pytest

from tenzi_pi.testing import VirtualTable
from tenzi_pi.ui.screens.bitmap import from_image
from tenzi_pi.ui.screens.render import render

THREES, FIVES, SIXES = [3] * 10, [5] * 10, [6] * 10
ONE_SHORT = [3] * 9 + [1]

only_in_ci = pytest.mark.skipif(not os.environ.get("CI"), reason="slow: needs CI=true")


def headless():
    return VirtualTable(pictures=False)


def shows_its_view(table, seat):
    """Whether the glass, decoded from the bus, is the frame that the seat's view draws."""
    return from_image(table.seat(seat).panel.image) == render(table.seat(seat)._view)


def replayed(table, tmp_path):
    (tmp_path / "export.toml").write_text(table.export(), encoding="utf-8")
    again = headless()
    again.load(tmp_path / "export.toml")
    return again.finish()
