"""A panel's controller is detected, unless the config names it."""

import pytest

from tenzi_pi.testing import VirtualTable
from tests.driving import box_of
from tests.helpers import shows_its_view


def table_with(chip, readable=True, **panel):
    table = VirtualTable({"seat": [{"panel": panel}, {}]})
    table.seat(1).panel.swap(chip, readable)
    table.wait(1.5)
    return table


@pytest.mark.parametrize(
    ("chip", "readable", "panel", "is_right"),
    [
        ("sh1106", True, {}, True),
        ("ssd1306", False, {}, True),
        ("sh1106", False, {}, False),
        ("sh1106", False, {"controller": "sh1106"}, True),
        ("sh1106", True, {"controller": "ssd1306"}, False),
        ("ssd1309", True, {"cs": 7}, True),
        ("sh1106", True, {"cs": 7}, False),
    ],
)
def test_a_panel_is_driven_as_named_or_as_it_says_or_as_an_ssd1306(chip, readable, panel, is_right):
    table = table_with(chip, readable, **panel)
    assert shows_its_view(table, 1) == is_right
    assert shows_its_view(table, 2)


@pytest.mark.parametrize(("gap", "readable"), [(0, True), (2, True), (2, False)])
def test_a_swapped_module_is_found(gap, readable):
    table = table_with("sh1106")
    table.seat(1).panel.unplug()
    table.wait(gap)
    table.seat(1).panel.swap("ssd1306", readable)
    table.wait(1.5)
    assert shows_its_view(table, 1)


def test_detecting_costs_a_round_no_bytes_even_with_a_panel_missing():
    sent = []
    for controller in ("auto", "ssd1306"):
        table = VirtualTable({"seat": [{"panel": {"controller": controller}}] * 2})
        table.seat(2).panel.unplug()
        table.wait(0.5)
        wire = box_of(table).wires[1]
        before = wire.bytes_sent
        table.start(seed=1)[0].roll(at=1)
        table.run_until(3)
        sent.append(wire.bytes_sent - before)
    assert sent[0] == sent[1] > 0
