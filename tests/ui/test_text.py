"""Names in every script are drawn, and different names look different."""

import subprocess
import sys

import pytest
from PIL import features

from tenzi_pi.config.schema import read_config
from tenzi_pi.doctor.names import check_names
from tenzi_pi.testing import VirtualTable
from tenzi_pi.ui.screens import card, header, unifont
from tenzi_pi.ui.screens.bitmap import HEIGHT, block, width
from tenzi_pi.ui.screens.text import BIG, BODY, BOLD, SMALL, fit, has_glyph, is_drawable, write
from tenzi_pi.ui.words import short

NAMES = [
    *("王小明", "王小朋", "さくら", "さくや", "김민준", "김민중", "محمد", "محمود", "حسن", "حسين"),
    *("نیلو‌فر", "שרה", "שָׂרָה", "הרש", "प्रिया", "प्रिय", "น้ำ", "น่ำ", "አበበ", "አበባ", "🐱", "🐶"),
]

every_font = pytest.mark.parametrize("font", [SMALL, BODY, BOLD, BIG], ids=["8", "10", "13", "26"])
every_system = pytest.mark.parametrize("system", ["font", "no shaping", "no font"], indirect=True)
with_the_font = pytest.mark.parametrize("system", ["font"], indirect=True)


def forget_drawings():
    write.cache_clear()
    for module in (card, header, unifont):
        for function in vars(module).values():
            getattr(function, "cache_clear", tuple)()


@pytest.fixture
def system(request, monkeypatch):
    """Gives the machine the font and shaping, the font alone, or neither."""
    if request.param == "no font":
        monkeypatch.setattr(unifont, "FILES", ("absent.otf",) * 2)
    elif not unifont.draw_run("م", 8, 1):
        pytest.skip("this needs the packages fonts-unifont and libfribidi0")
    elif request.param == "no shaping":
        monkeypatch.setattr(features, "check_feature", lambda _: False)
    forget_drawings()
    yield request.param
    forget_drawings()


@every_font
def test_a_glyph_is_the_bundled_fonts_own_or_a_sprite(font):
    assert all(has_glyph(character, font) for character in "a ?.ßñœЖΩ⚄…")
    assert not any(has_glyph(character, font) for character in "中م🎲Ａ")


@every_system
@every_font
def test_names_differ_and_keep_to_their_line(system, font):
    lines = [write(name, font) for name in [*NAMES, "???", "ก" + "้" * 19, "م" + "ّ" * 19]]
    assert len(set(lines)) == len(lines)
    assert all(line and not line & ~block(width(line), font.size * font.scale) for line in lines)


@every_system
@every_font
def test_names_still_differ_when_they_are_cut(system, font):
    room = 50 * font.scale
    lines = [fit(short(name * 9, 8), font, room) for name in NAMES]
    assert len(set(lines)) == len(lines)
    assert max(map(width, lines)) <= room


@pytest.mark.parametrize("system", ["no font"], indirect=True)
def test_no_two_characters_have_the_same_mark(system):
    characters = [chr(plane << 16 | 0x4E00 + step) for plane in (0, 2) for step in range(100)]
    assert len({write(character, SMALL) for character in characters}) == 200


@every_system
def test_two_names_give_two_panels_in_the_lobby_and_in_a_round(system):
    def panels(name):
        table = VirtualTable({"seat": [{"name": name}, {}]})
        table.wait(0.5)
        lobby = table.picture().tobytes()
        table.start()
        table.run_until(0.7)
        return lobby, table.picture().tobytes()

    first, again, second = map(panels, ["张伟", "张伟", "李娜"])
    assert first == again
    assert set(first).isdisjoint(second)


@every_system
@every_font
def test_hebrew_runs_right_to_left_with_its_words_and_its_ellipsis(system, font):
    def side_by_side(*parts):
        line = x = 0
        for part in parts:
            line |= write(part, font) << x * HEIGHT
            x += width(write(part + "I", font)) - width(write("I", font))
        return line

    assert write("1 שרה לו…", font) == side_by_side(*"1 …ול הרש")


@with_the_font
def test_arabic_joins_and_runs_right_to_left(system):
    line = write("سلسل", BOLD)
    assert all(line >> x * HEIGHT & block(1, HEIGHT) for x in range(width(line)))
    # Only the alef is tall, and as the first letter it is on the right.
    tall = write("ابب", BOLD) & block(99, 4)
    assert tall
    assert not tall & block(8, 4)


@with_the_font
def test_a_thai_vowel_stands_above_its_consonant(system):
    assert write("กิ", BOLD) != write("ก", BOLD)
    assert width(write("กิ", BOLD)) <= width(write("ก", BOLD)) + 2


@with_the_font
def test_a_character_that_no_font_has_spoils_no_other(system):
    assert not is_drawable("田\U00030000")
    assert write("田\U00030000", BODY) & block(width(write("田", BODY)), 10) == write("田", BODY)


@every_system
def test_doctor_gives_the_seats_whose_names_need_a_font(system):
    names = ["Zoë", "שרה", "王小明 ❤️", "محمد"]
    checks = list(check_names(read_config({"seat": [{"name": name} for name in names]})))
    seats = {"font": [], "no shaping": [4], "no font": [3, 4]}[system]
    assert [check.text[:6] for check in checks] == [f"Seat {seat}" for seat in seats]
    assert all("fonts-unifont" in check.fix and str(check).isascii() for check in checks)


def test_only_a_name_in_another_script_loads_anything_for_it():
    script = """if True:
        import sys
        from PIL import ImageFont
        from tenzi_pi.testing import VirtualTable
        opened, truetype = set(), ImageFont.truetype
        ImageFont.truetype = lambda file, *a, **k: opened.add(str(file)) or truetype(file, *a, **k)
        for name in ("Zo\\xeb \\u0416\\u03a9 L\\u1ec7", "\\u738b"):
            table = VirtualTable({"seat": [{"name": name}, {}]})
            table.start()
            table.run_until(1)
            extra = {"tenzi_pi.ui.screens.scripts", "tenzi_pi.ui.screens.unifont", "PIL.features"}
            print(len(extra & set(sys.modules)), [f for f in opened if not f.endswith(".pcf")])
    """
    printed = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert printed.splitlines() == ["0 []", "3 ['unifont.otf']"]
