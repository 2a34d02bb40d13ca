import errno
import random
from itertools import combinations

import pytest
from PIL import ImageColor

from tenzi_pi.outputs.tv.layout import lay_out
from tenzi_pi.outputs.tv.picture import Geometry, TvPicture
from tenzi_pi.outputs.tv.television import Painter, Television
from tenzi_pi.table.settings import standard_colour
from tenzi_pi.testing import VirtualTable
from tenzi_pi.ui.screens.render import render
from tenzi_pi.virtual.tv import FULL_HD, RGB565, EmulatedScreen
from tests.driving import box_of, scoreboard
from tests.outputs.builds import USB_AND_TV, crowd, cut_out, frame_of, paint, shows

SMALL = Geometry(720, 576, 1472, 2, RGB565)  # its lines are padded
DEEP = Geometry(1280, 720, 5120, 4, ((16, 8), (8, 8), (0, 8)))


def watching(screen):
    table = VirtualTable(USB_AND_TV)
    box_of(table).screen = screen
    return table


def shows_every_view(table, geometry):
    image = table.tv
    frames = [frame_of(cut_out(image, geometry, 4, seat)) for seat in range(1, 5)]
    return frames == [render(table.seat(seat)._view) for seat in range(1, 5)]


@pytest.mark.parametrize("geometry", [FULL_HD, SMALL, DEEP], ids=lambda one: str(one.height))
def test_it_shows_each_seats_panel_in_its_colour_from_the_menu_to_the_dice(geometry):
    table = watching(EmulatedScreen(geometry))
    table.seat(3).roll(hold=1.2)
    assert scoreboard(table).menu == 3
    assert shows_every_view(table, geometry)
    players = table.start(4)
    for seconds in (0.2, 0.4, 0.3):
        table.wait(seconds)
        assert shows_every_view(table, geometry)
        players[1].roll()
    image = table.tv
    assert image.getpixel((0, 0)) == (0, 0, 0)
    for seat in range(1, 5):
        _, lit = sorted(colour for _, colour in cut_out(image, geometry, 4, seat).getcolors())
        assert lit == pytest.approx(ImageColor.getrgb(standard_colour(seat)), abs=8)


@pytest.mark.parametrize("command", ["remove", "forget"])
def test_a_name_leaves_it_at_once_in_mid_round(command):
    def screen_after(name):
        table = watching(EmulatedScreen(SMALL))
        table.host.add(name)
        table.host.seat(name, 1)
        winner, _ = table.start(2, dice={1: [3] * 10, 2: [1, 2] * 5})
        winner.tenzi(at=1)
        table.run_until(1.5)
        before = table.tv.tobytes()
        getattr(table.host, command)(name)
        return before, table.tv.tobytes()

    (ann, without_ann), (bo, without_bo) = screen_after("Ann"), screen_after("Bo")
    assert (ann == bo, without_ann == without_bo) == (False, True)


def test_landings_that_are_due_together_end_together_and_any_seat_may_be_first():
    table, scenes = watching(EmulatedScreen(SMALL)), []
    table.start(4)
    for moment in (0.499, 0.5):
        table.run_until(moment)
        assert shows_every_view(table, SMALL)
        scenes.append(box_of(table).television.scene)
    assert all(table.seat(4).dice)
    picture = TvPicture(SMALL, dict.fromkeys(range(1, 5), "red"))

    def last_four_written():
        picture.strokes(scenes[0])
        places = [divmod(at, SMALL.stride) for at, _ in picture.strokes(scenes[1])[-4:]]
        return [(y >= SMALL.height / 2, x >= SMALL.width) for y, x in places]

    random.seed(0)
    endings = [last_four_written() for _ in range(80)]
    assert {len(set(quarters)) for quarters in endings} == {4}
    assert len({quarters[0] for quarters in endings}) == 4


def test_it_may_be_plugged_in_late_and_swapped_for_another(mocker, caplog):
    table = watching(small := EmulatedScreen(SMALL))
    television, deep = box_of(table).television, EmulatedScreen(DEEP)
    absent = FileNotFoundError(errno.ENOENT, "No such file")
    television._open_screen = mocker.Mock(side_effect=[absent, absent, small, deep])
    table.seat(1).roll()
    television.paint()
    television.paint()
    assert caplog.text.count("no television") == 1
    assert shows_every_view(table, SMALL)
    mocker.patch.object(small, "geometry", side_effect=OSError(errno.ENODEV, "No such device"))
    television.paint()
    box_of(table).screen = deep
    assert shows_every_view(table, DEEP)


def test_it_dims_and_sleeps_with_the_panels_and_a_border_is_the_led():
    table = watching(EmulatedScreen(SMALL))
    _, scale, ((left, top), *_) = lay_out(SMALL.width, SMALL.height, 4)
    inner_border = (left + 2 * scale, top + 9 * scale)
    assert table.tv.getpixel(inner_border) == (0, 0, 0)
    table.seat(1).roll()
    reds = [table.wait(seconds) or table.tv.getpixel(inner_border)[0] for seconds in (0, 130)]
    assert 255 == reds[0] > 2 * reds[1] > 0
    table.wait(600)
    assert table.tv.getbbox() is None


@pytest.mark.parametrize("seats", range(1, 9))
def test_every_seat_is_as_large_and_clear_of_the_others_and_of_the_edge(seats):
    tile, scale, corners = lay_out(1920, 1080, seats)
    wide, high = scale * tile.width, scale * tile.height
    assert (len(corners), scale >= (6 if seats <= 4 else 4)) == (seats, True)
    assert all(48 <= x <= 1872 - wide and 27 <= y <= 1053 - high for x, y in corners)
    assert all(
        abs(a[0] - b[0]) >= wide or abs(a[1] - b[1]) >= high for a, b in combinations(corners, 2)
    )


@pytest.mark.parametrize(
    ("geometry", "seats"),
    [
        (Geometry(640, 480, 1280, 2, RGB565), 1),
        (Geometry(640, 480, 1280, 2, RGB565), 25),
        (DEEP._replace(width=640, height=480), 32),
        (SMALL._replace(height=480), 31),
        (Geometry(4096, 2160, 8192, 2, RGB565), 32),
    ],
)
def test_the_smallest_and_largest_screens_show_every_pixel_of_every_seat_and_its_led(
    geometry, seats
):
    screen = EmulatedScreen(geometry)
    television = Television(standard_colour, lambda: screen)
    paint(television, crowd(seats))
    unlit = bytes(screen.memory)
    paint(television, lit := crowd(seats, lit=True))
    assert (shows(screen, lit), screen.memory == unlit) == (True, False)


def test_a_full_table_is_clear_of_the_edge_that_a_720_by_480_television_crops():
    tile, _, corners = lay_out(720, 480, 32)
    assert all(18 <= x <= 702 - tile.width and 12 <= y <= 468 - tile.height for x, y in corners)


def test_a_screen_too_small_for_a_new_guest_goes_black_and_says_why_until_they_leave(caplog):
    screen = EmulatedScreen(Geometry(256, 140, 512, 2, RGB565))
    television = Television(standard_colour, lambda: screen)
    for seats in (4, 5, 5):
        paint(television, crowd(seats))
    assert screen.image.getbbox() is None
    assert caplog.text.count("256 by 140 is too small for 5 seats") == 1
    paint(television, crowd(4))
    assert shows(screen, crowd(4))


def test_a_fault_in_drawing_leaves_black_and_then_the_whole_picture(mocker):
    screen = EmulatedScreen(SMALL)
    television = Television(standard_colour, lambda: screen)
    paint(television, crowd(2))
    fault = mocker.patch.object(TvPicture, "paint", side_effect=MemoryError)
    with pytest.raises(MemoryError):
        paint(television, crowd(2, lit=True))
    assert screen.image.getbbox() is None
    mocker.stop(fault)
    television.paint()
    assert shows(screen, crowd(2))


def test_the_painter_goes_on_when_its_console_is_hung_up(mocker, caplog):
    console = mocker.patch("tenzi_pi.outputs.tv.framebuffer.Console").return_value
    console.come_forward.side_effect = OSError(errno.EIO, "Input/output error")
    screen = EmulatedScreen(SMALL)
    television = Television(standard_colour, lambda: screen)
    television.scene = crowd(2)
    (painter := Painter(television)).close()
    painter._thread.join()
    assert (shows(screen, crowd(2)), caplog.text.count("console may show")) == (True, 1)
