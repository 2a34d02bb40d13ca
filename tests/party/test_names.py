"""Names that look the same are the same."""

import pytest

from tests.helpers import headless

ALIKE = [
    ("Zoë", "ZOE\u0308"),
    ("O'Neil", "o’neil"),
    ("Ann", "A\u200bn\xadn\u2060"),
    ("Ann", "Ann\u200d\u3164"),
    ("Ann Lee", " Ａnn\xa0 Lee"),
    ("Strauß", "STRAUSS"),
    ("Bo ❤", "Bo ❤\ufe0f"),
]


@pytest.mark.parametrize(("name", "alike"), ALIKE)
def test_a_name_that_looks_the_same_is_taken_and_finds_its_person(name, alike):
    host = headless().host
    host.add(name, "Cy")
    for refused in (lambda: host.add(alike), lambda: host.rename("Cy", alike)):
        with pytest.raises(ValueError, match="is taken"):
            refused()
    host.rename(alike, "Di")
    host.add(name)


def test_a_name_with_nothing_visible_is_refused():
    host = headless().host
    for name in ("", " ", "\u200b", "\u3164", "\u2800 \u2800", "\u200d\ufe0f", "\u0301"):
        with pytest.raises(ValueError, match="A name has 1 to 20"):
            host.add(name)


def test_accents_tell_names_apart_and_invisible_marks_are_not_kept():
    table = headless()
    table.host.add("Zoe", "Zoë", "\u202eAn\u200bn", "👩\u200d🚀")
    table.host.tournament(4, 1)
    assert set(table.host.called.values()) == {"Zoe", "Zoë", "Ann", "👩\u200d🚀"}


def test_nobody_takes_the_neutral_name_of_somebody_who_was_removed():
    host = headless().host
    host.add("Ann")
    host.remove("Ann")
    with pytest.raises(ValueError, match="is taken"):
        host.add("someone 1")
