"""The languages that the box speaks: English, and one for each gettext catalogue in locales/."""

import re
import tomllib
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from gettext import c2py
from pathlib import Path
from typing import Any, NamedTuple

ENGLISH = "en"
FOLDER = Path(__file__).parent / "locales"
ENGLISH_FILES = ("panels", "menu", "pages")  # each is read only once one of its words is wanted

Forms = tuple[str, ...]  # a sentence, or each of its plural forms


class Catalogue(NamedTuple):
    """One language's sentences, by their id (or None for a phrase) and their English."""

    forms: Mapping[tuple[str | None, str], Forms]
    plural: Callable[[int], int]


@cache
def languages() -> dict[str, str]:
    """Return each language's own name for itself, by its code."""
    names = {ENGLISH: "English"}
    for path in sorted(FOLDER.glob("*.po")):
        with path.open(encoding="utf-8") as lines:
            teams = (re.match(r'"Language-Team: (.+)\\n"', line) for line in lines)
            names[path.stem] = next((team[1] for team in teams if team), path.stem)
    return names


@cache
def english(id_: str) -> Forms:
    """Return the English for a message's id. Raises KeyError if there is none."""
    for name in ENGLISH_FILES:
        if forms := english_file(name).get(id_):
            return forms
    raise KeyError(id_)


@cache
def english_file(name: str) -> dict[str, Forms]:
    return dict(_flattened(tomllib.loads((FOLDER / ENGLISH / f"{name}.toml").read_text("utf-8"))))


@cache
def catalogue(code: str) -> Catalogue:
    """Read a language's catalogue. What it lacks, or has marked as fuzzy, is left to English."""
    from babel.messages.pofile import read_po

    with (FOLDER / f"{code}.po").open("rb") as file:
        read = read_po(file, ignore_obsolete=True)
    forms = {
        (one.context, _forms(one.id)[0]): _forms(one.string)
        for one in read
        if one.id and all(_forms(one.string)) and not one.fuzzy
    }
    return Catalogue(forms, c2py(read.plural_expr))


def _forms(entry: Any) -> Forms:
    return (entry,) if isinstance(entry, str) else tuple(entry)


def _flattened(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Forms]]:
    for key, entry in table.items():
        if isinstance(entry, dict):
            yield from _flattened(entry, f"{prefix}{key}.")
        else:
            yield prefix + key, _forms(entry)
