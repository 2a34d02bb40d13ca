"""Reads challenges: the built-in deck, a config's own, and those in the folder beside it."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from msgspec import Struct

from tenzi_pi.config import reader, toml
from tenzi_pi.errors import InputError
from tenzi_pi.game.challenge import MAX_STAGES, Challenge, Stage, steps_of
from tenzi_pi.game.deck import ANY, Deck
from tenzi_pi.game.journey import JOURNEY
from tenzi_pi.text import printable

FOLDER = "challenges"
MAX_BYTES = 256 * 1024
MAX_OWN = 200
MAX_LESSON = 80


class _ChallengeFile(Struct):
    challenge: Any = []


def deck_with(own: Sequence[Challenge] = ()) -> Deck:
    """Return the built-in deck plus the user's own, which replace any of the same name."""
    names = {challenge.name.casefold() for challenge in own}
    return Deck(lambda: [*(one for one in _built_in() if one.name.casefold() not in names), *own])


def read_own(tables: Any, folder: Path | None) -> tuple[Challenge, ...]:
    beside = _read_folder(folder / FOLDER) if folder else ()
    own = dict.fromkeys([*_read_tables(tables), *beside])
    if len(own) > MAX_OWN:
        raise InputError(f"there are {len(own):,} challenges, and the limit is {MAX_OWN}")
    taken = {ANY, *map(str.casefold, deck_with(list(own)).families if own else ())}
    for challenge in own:
        if challenge.name.casefold() in taken:
            fix = f'another challenge or a family has it, or it is "{ANY}"; choose another'
            raise reader.wrong("challenge: name", challenge.name, fix)
        taken.add(challenge.name.casefold())
    return tuple(own)


def files_in(folder: Path) -> list[Path]:
    return sorted(folder.glob("[!.]*.[tT][oO][mM][lL]"))


def read_challenge(table: Any, where: str) -> Challenge:
    parsers = {"name": reader.name, "family": reader.name, "lesson": _lesson, "goal": _goal}
    challenge = reader.build(Challenge, table, where, **parsers)
    try:
        steps_of(challenge)
    except ValueError as error:
        name = reader.show(challenge.name)
        raise InputError(f"{where}the goal of {name} cannot be played: {error}") from None
    return challenge


def read_choice(value: Any, key: str, deck: Deck) -> str | Challenge:
    """Read `rules.challenge`, which is a whole definition or a name that the deck knows."""
    if isinstance(value, dict):
        return read_challenge(value, f"{key}.")
    known = [ANY, JOURNEY, *deck.families, *(challenge.name for challenge in deck.challenges)]
    spelt = {name.casefold(): name for name in known}
    word = " ".join(str(value).replace("’", "'").split()).casefold()
    if word not in spelt:
        guess = reader.nearest(word, spelt)
        guess = guess if guess.endswith("?") else "`tenzi-pi challenges` lists them"
        raise reader.wrong(key, value, f"no such challenge or family; {guess}")
    return spelt[word]


@cache
def _built_in() -> list[Challenge]:
    paths = sorted((files("tenzi_pi.game") / FOLDER).iterdir(), key=lambda path: path.name)
    return [one for path in paths for one in _read_file(path.read_text(encoding="utf-8"))]


def _read_folder(folder: Path) -> Iterator[Challenge]:
    for path in files_in(folder):
        with reader.naming(path):
            yield from _read_file(toml.read_text(path, MAX_BYTES))


def _read_file(text: str) -> Iterable[Challenge]:
    """Read the challenges of a file: several under [[challenge]], or one with no heading."""
    document = toml.parse(text)
    if document and not any(key.casefold() == "challenge" for key in document):
        return [read_challenge(document, "")]
    return _read_tables(reader.build(_ChallengeFile, document, "").challenge)


def _read_tables(tables: Any) -> list[Challenge]:
    listed = reader.listed(tables, "challenge", MAX_OWN, "[[challenge]] above each one's keys")
    return [read_challenge(table, f"challenge {n}: ") for n, table in enumerate(listed, 1)]


def _lesson(value: Any, key: str) -> str:
    text = " ".join(value.split()) if isinstance(value, str) else ""
    if not 0 < len(text) <= MAX_LESSON or printable(text) != text:
        raise reader.wrong(key, value, f"must be a sentence of up to {MAX_LESSON} characters")
    return text


def _goal(value: Any, key: str) -> tuple[Stage, ...]:
    tables = [value] if isinstance(value, dict) else value
    stages = reader.listed(tables, key, MAX_STAGES, "[{ groups = [4] }, { groups = [5] }]")
    return tuple(reader.build(Stage, one, f"{key}.", any_of=_sets, picture=_rows) for one in stages)


def _sets(value: Any, key: str) -> Any:
    nested = isinstance(value, list) and any(isinstance(entry, list) for entry in value)
    return reader.convert(value if nested else [value], key, Stage.__annotations__["any_of"])


def _rows(value: Any, key: str) -> Any:
    if isinstance(value, list) and all(isinstance(row, list) and len(row) == 5 for row in value):
        value = [face for row in value for face in row]
    return reader.convert(value, key, Stage.__annotations__["picture"])
