"""Every language is whole, and fits the panels. TENZI_SHEETS=FOLDER draws every screen there."""

import os
import re
from pathlib import Path
from string import Formatter

import pytest
from PIL import Image

from tenzi_pi.errors import InputError
from tenzi_pi.testing import VirtualTable
from tenzi_pi.ui.languages import ENGLISH, catalogue, languages
from tenzi_pi.ui.screens import card, goal, header, text
from tenzi_pi.ui.screens.bitmap import SCREEN, to_image, width
from tenzi_pi.ui.screens.play import draw_play
from tenzi_pi.ui.view import Card
from tenzi_pi.ui.words import ordinal, shown_name, speaking
from tests.helpers import FIVES, THREES
from tests.ui.tour import Tour
from tools.catalogues import is_for_panels, template

TRANSLATIONS = [code for code in languages() if code != ENGLISH]
MESSAGES = [message for message in template() if message.id]
NEVER_SHOWN = {"Challenge", "Something else to roll.", "Expect anything"}  # a twist must have them
LONG_NAMES = ("Maximiliana",)  # a name may be cut, and so may a line that holds a long one


def english_of(message):
    return message.id if message.pluralizable else (message.id,)


def forms_of(message, code):
    if code == ENGLISH:
        return english_of(message)
    return catalogue(code).forms.get((message.context, english_of(message)[0]), ())


def fields(sentence):
    return {field for _, field, _, _ in Formatter().parse(sentence) if field is not None}


def test_the_box_speaks_its_four_languages():
    assert {"en", "de", "es", "fr"} <= languages().keys()


@pytest.mark.parametrize("code", TRANSLATIONS)
def test_no_message_is_missing_or_left_over(code):
    wanted = {(message.context, english_of(message)[0]) for message in MESSAGES}
    assert wanted ^ catalogue(code).forms.keys() == set(), "run python -m tools.catalogues"


@pytest.mark.parametrize("code", TRANSLATIONS)
def test_a_translation_keeps_its_values_and_its_buttons(code):
    for message in MESSAGES:
        english = english_of(message)[-1]
        for form in forms_of(message, code):
            optional = {"n"} if message.pluralizable else set()
            assert fields(english) - optional <= fields(form) <= fields(english), form
            for button in ("ROLL", "TENZI") if is_for_panels(message) else ():
                assert (button in form) == (button in english), form


@pytest.mark.parametrize("code", languages())
def test_the_panels_fonts_have_every_character(code):
    sentences = (f for one in MESSAGES if is_for_panels(one) for f in forms_of(one, code))
    used = set("".join(sentences) + languages()[code]) - {"\n", " "}
    fonts = (text.SMALL, text.BODY, text.BOLD)
    assert {one for one in used if not all(text.has_glyph(one, font) for font in fonts)} == set()


def test_every_screen_fits_its_panel_in_every_language(monkeypatch):
    tour, faults = Tour().take(), {}

    def fit(line, font, room):
        if width(text.write(line, font)) > room and not any(name in line for name in LONG_NAMES):
            faults[code, line] = f"{width(text.write(line, font))} pixels in a room of {room}"
        return text.fit(line, font, room)

    for module in (card, goal, header):
        monkeypatch.setattr(module, "fit", fit)
        for function in vars(module).values():
            getattr(function, "cache_clear", lambda: None)()
    for code, views in tour.screens.items():
        with speaking(code):
            frames = [card.draw_card(v) if isinstance(v, Card) else draw_play(v) for v in views]
        spilt = (view for view, frame in zip(views, frames, strict=True) if frame > SCREEN)
        faults |= {(code, str(view)): "past the edge" for view in spilt}
        if folder := os.environ.get("TENZI_SHEETS"):
            draw_sheets(with_new_words(tour.screens[ENGLISH], frames), Path(folder), code)
    assert not faults, "\n".join(f"{code}: {line!r}: {why}" for (code, line), why in faults.items())
    keys = (one.context or one.id for one in MESSAGES if is_for_panels(one))
    keys = (key for key in keys if not key.startswith("name."))
    assert sorted(set(keys) - tour.used - NEVER_SHOWN) == [], "add a detour that shows these"


def with_new_words(views, frames):
    """The frames whose views say something that no earlier one did."""
    said, kept = set(), []
    for view, frame in zip(views, frames, strict=True):
        if isinstance(view, Card):
            parts = (
                view.title + "*" * bool(view.example),
                view.big,
                *view.lines,
                view.roll,
                view.tenzi,
            )
        else:
            parts = (view.name, f"{view.advice}{view.alert}{bool(view.goal)}{view.tower}")
        words = {re.sub(r"[\d⚀-⚅]+|Red|Blue|Green|Yellow", "", part) for part in parts}
        kept += [] if words <= said else [frame]
        said |= words
    return kept


def draw_sheets(frames, folder, code, across=6, down=10):
    folder.mkdir(parents=True, exist_ok=True)
    for first in range(0, len(frames), across * down):
        sheet = Image.new("L", (132 * across, 68 * down), 90)
        for index, frame in enumerate(frames[first : first + across * down]):
            sheet.paste(to_image(frame & SCREEN), (132 * (index % across), 68 * (index // across)))
        sheet = sheet.resize((2 * sheet.width, 2 * sheet.height), Image.Resampling.NEAREST)
        sheet.save(folder / f"{code}-{first // (across * down) + 1}.png")


@pytest.mark.parametrize(
    ("code", "places"),
    [
        ("en", "1st 2nd 3rd 4th 11th 12th 21st 113th"),
        ("de", "1. 2. 3. 4. 11. 12. 21. 113."),
        ("es", "1.º 2.º 3.º 4.º 11.º 12.º 21.º 113.º"),
        ("fr", "1er 2e 3e 4e 11e 12e 21e 113e"),
    ],
)
def test_places_are_the_languages_own(code, places):
    with speaking(code):
        assert [ordinal(n) for n in (1, 2, 3, 4, 11, 12, 21, 113)] == places.split()


def finished(language):
    table = VirtualTable({"table": {"language": language}}, pictures=False)
    red, blue = table.start(dice={1: THREES, 2: FIVES}, modes=["timed", "mirror"])
    red.tenzi(at=1)
    blue.tenzi(at=2.5)
    table.finish()
    return table


def test_the_panels_speak_the_boxs_language_and_programs_hear_no_difference():
    english, german = finished("en"), finished("de")
    assert german.seat(2).text.split("\n")[:2] == ["Blau", "2,50s"]
    assert (german.events, german.export()) == (english.events, english.export())
    assert german.results[0].as_dict() == english.results[0].as_dict()


def test_a_language_that_the_box_lacks_is_refused_by_its_key():
    with pytest.raises(InputError, match=r'table\.language = "xx".*"?de"?'):
        VirtualTable({"table": {"language": "xx"}})


def test_only_a_name_that_the_box_could_have_given_is_translated():
    with speaking("fr"):
        shown = [*map(shown_name, ("Red", "Bot 3*", "Red 2", "Bot", "Redmond", "Ark"))]
    assert shown == ["Rouge", "Robot 3*", "Red 2", "Bot", "Redmond", "Ark"]
