"""The shopping list buys what the standard config and the shipped case have places for."""

import json
import math
from collections import Counter

import pytest

from hardware.case.scad import default_sizes
from tenzi_pi.config.schema import load_config
from tests.hardware.pages import number, prints, table
from tests.test_docs import read

PARTS = table("hardware/wiring.md", "Part")
TOTAL = PARTS.pop("Total")
CONFIG = load_config(None)


def bought(*parts):
    return {part: number(PARTS[part]["How many"]) for part in parts}


def size(name):
    return json.loads(default_sizes()[name])


def round_holes(mesh):
    """Count a part's upright round holes by diameter, from cuts at several heights."""
    from manifold3d import Manifold, Mesh

    solid, holes = Manifold(Mesh(mesh.vertices.astype("f4"), mesh.faces.astype("u4"))), set()
    for height in range(int(mesh.extents[2])):
        for outline in solid.slice(height + 0.9).to_polygons():
            centre = (outline.min(axis=0) + outline.max(axis=0)) / 2
            diameters = {round(2 * math.dist(point, centre), 1) for point in outline}
            if len(diameters) == 1:
                holes.add((*centre.round(1), *diameters))
    return Counter(diameter for _, _, diameter in holes)


def test_the_list_has_the_parts_of_the_standard_config():
    box, seats = CONFIG.box, CONFIG.seats.values()
    panels = [seat.panel for seat in seats]
    leds, piezos = sum(seat.led is not None for seat in seats), int(box.piezo is not None)
    needed = {
        "Panel": len(panels),
        "Multiplexer": int(box.multiplexer is not None),
        "ROLL and MENU button": len(seats) + (box.menu is not None),
        "TENZI button": len(seats),
        "LED": leds,
        "LED's resistor": leds,
        "Piezo": piezos,
        "Piezo's resistor": piezos,
        "Pull-up resistor": 2 * len(seats) + 2 * len({panel.channel for panel in panels}),
    }
    assert bought(*needed) == needed
    assert bought("Cable")["Cable"] >= 0.6 * len(seats)
    assert {(panel.controller, panel.cs) for panel in panels} == {("auto", None)}
    assert size("seats") == len(seats)


def test_the_list_asks_for_the_sizes_that_the_case_is_made_for():
    inches = math.hypot(*size("panel_picture")) / 25.4
    wanted = {
        "Panel": f"{inches:.1f} inch OLED 128x64 I2C {size('panel_pins')} pin",
        "ROLL and MENU button": f"{size('roll_button')[0]} mm snap-in",
        "TENZI button": f"{size('tenzi_button')[0]} mm snap-in",
        "LED": f"{size('led')} mm LED",
        "Piezo": f"{size('piezo')[0]} mm passive",
        "Cable": f"up to {size('cable')} mm",
        "Cable tie": f"up to {size('cable_tie')[0]} mm",
    }
    assert [part for part, words in wanted.items() if words not in PARTS[part]["Search for"]] == []


def test_the_list_fills_every_hole_in_the_printed_case(shipped):
    copies = {name: number(row["Print"]) for name, row in prints().items()}
    holes = Counter()
    for name, mesh in shipped.items():
        holes.update({across: n * copies[name] for across, n in round_holes(mesh).items()})

    def holes_for(diameter):
        return holes[round(diameter + 2 * size("fit"), 1)]

    needed = {
        "ROLL and MENU button": holes_for(size("roll_button")[0]),
        "TENZI button": holes_for(size("tenzi_button")[0]),
        "Piezo": holes_for(size("piezo")[0]),
        "Base screw": holes[2.5],  # these three are pilot holes
        "Pi screw": holes[2.1],
        "Clamp and multiplexer screw": holes[1.6],
        "Foot": 4 * (copies["pod-base.stl"] + copies["hub-base.stl"]),
        "Cable tie": 2 * copies["pod-base.stl"],
    }
    assert bought(*needed) == needed
    whole = table("hardware/case/README.md", "File")["The whole case"]
    assert 1000 * bought("Filament")["Filament"] > number(whole["Each, if solid"])


def test_the_totals_add_up_and_the_readme_gives_them():
    dollars = sum(number(row["Price"]) for row in PARTS.values())
    assert number(TOTAL["Price"]) == dollars
    stages = table("hardware/wiring.md", "Stage")
    hours = number(stages.pop("In all")["Your time"])
    assert hours == pytest.approx(sum(number(row["Your time"]) for row in stages.values()))
    assert f"${round(dollars, -1):.0f} " in read("README.md")
    assert f" {math.ceil(hours)} hours" in read("README.md")
