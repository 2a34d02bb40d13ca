"""Slips in a test get an error that says what was meant."""

import pytest


@pytest.mark.parametrize(
    ("slip", "words"),
    [
        (lambda table: table.start(dice=[[3] * 10]), "by seat number"),
        (lambda table: table.start(mode="mega"), 'did you mean "modes"'),
        (lambda table: table.seat(1).roll(at="3"), "number of seconds"),
        (lambda table: table.seat(1).tenzi(at=1), "gone by"),
        (lambda table: table.run_until(1), "gone by"),
        (lambda table: table.wait(-1), "forwards"),
        (lambda table: table.seat(9), "no seat 9"),
        (lambda table: table.finish().seat(3), "did not play"),
    ],
)
def test_a_slip_is_explained(tenzi_table, slip, words):
    tenzi_table.start()
    tenzi_table.run_until(2)
    with pytest.raises((TypeError, ValueError, KeyError), match=words):
        slip(tenzi_table)


def test_a_picture_frames_each_panel_in_its_colour(tenzi_table):
    tenzi_table.wait(0.3)
    picture = tenzi_table.picture([1, 2], scale=1)
    assert picture.size == (280, 76)
    assert (picture.getpixel((2, 2)), picture.getpixel((142, 2))) == ((255, 90, 90), (77, 163, 255))
