"""Reads a file's tables into typed structs, with errors that say what to fix."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec import inspect

from tenzi_pi.config.toml import TOO_DEEP
from tenzi_pi.errors import InputError
from tenzi_pi.game.rules import Rules
from tenzi_pi.text import MAX_NAME, tidy_label

# Keys that people put in the wrong table.
_HOMES = {
    "under [rules]": Rules.__struct_fields__,
    "under [table], in a config": ("bots", "bot_speed", "sound", "volume", "phones"),
    "in a seat's panel = { ... }": ("controller", "address", "channel", "cs", "rotate"),
    "under [box]": ("tv",),
    "under a [[seat]]": ("buttons",),
    "under [spi]": ("dc", "reset", "mhz"),
    "in a round file, above its first [table]": ("seed", "events"),
}

S = TypeVar("S", bound=msgspec.Struct)
Parser = Callable[[Any, str], Any]  # takes a value and the name of its key


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Put the file's name in front of whatever is wrong with it."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except RecursionError:  # dotted keys can nest a value more deeply than it can be shown
        raise InputError(f"{path}: {TOO_DEEP}") from None


def show(value: Any) -> str:
    """Return a value as it would be typed, cut short if it is long."""
    return _shortened(json.dumps(value, ensure_ascii=False, default=str))


def wrong(key: str, value: Any, fix: str) -> InputError:
    return InputError(f"{_shortened(key)} = {show(value)}: {fix}")


def nearest(word: str, known: Iterable[str]) -> str:
    from difflib import get_close_matches  # only a mistake needs it

    known = list(known)
    close = get_close_matches(word[:40].casefold(), known, n=1)
    return f'did you mean "{close[0]}"?' if close else f"use one of {', '.join(known)}"


def build(cls: type[S], table: Any, where: str, **parsers: Parser) -> S:
    """Make a struct from a table. A key with a parser gets that; others go by their type."""
    fields = _fields(cls)
    if not isinstance(table, dict):
        fix = f"must be a table, like {{ {next(iter(fields))} = ... }}"
        raise wrong(where.rstrip(".: "), table, fix)
    values = {}
    for written, value in table.items():
        key = written.strip().casefold()
        if key not in fields:
            fix = _home_of(key) or nearest(key, fields)
            raise wrong(where + written, value, f"unknown key; {fix}")
        if key in values:
            raise wrong(where + written, value, f"{key} is given twice; remove one")
        if key in parsers:
            values[key] = parsers[key](value, where + key)
        else:
            values[key] = convert(value, where + key, fields[key].type)
    for key, field in fields.items():
        if key not in values and field.required:
            raise InputError(f"{where}{key} is missing: add it, as {_describe(_kind(field.type))}")
    return cls(**values)


def convert(value: Any, key: str, annotation: Any) -> Any:
    """Return a value as that type. A word from a Literal may be in any letter case."""
    try:
        return msgspec.convert(value, annotation)
    except msgspec.ValidationError:
        kind = _kind(annotation)
    fix = f"must be {_describe(kind)}"
    if isinstance(value, str) and not isinstance(kind, inspect.CollectionType):
        words = kind.values if isinstance(kind, inspect.LiteralType) else ()
        if words and (word := one_of(value, key, list(map(str, words)))) in words:
            return word
        fix += ", without quotes"
    raise wrong(key, value, fix)


def one_of(value: Any, key: str, words: Sequence[str]) -> str:
    if (word := str(value).strip().casefold()) not in words:
        raise wrong(key, value, f"not known; {nearest(word, words)}")
    return word


def keys(table: dict[str, Any]) -> set[str]:
    return {key.strip().casefold() for key in table}


def or_false(parser: Parser) -> Parser:
    return lambda value, key: None if value is False else parser(value, key)


def matching(pattern: str, fix: str) -> Parser:
    """Return a parser for text that matches a pattern. `fix` completes "must be"."""

    def parse(value: Any, key: str) -> str:
        if not (isinstance(value, str) and re.fullmatch(pattern, value)):
            raise wrong(key, value, f"must be {fix}")
        return value

    return parse


def address(allowed: Sequence[int], fix: str) -> Parser:
    def parse(value: Any, key: str) -> int:
        for number in allowed:
            if str(value).strip().casefold() in (str(number), hex(number)):
                return number
        shown = f"0x{value:02X}" if type(value) is int else value
        raise wrong(key, shown, f"must be {fix}")

    return parse


def listed(value: Any, key: str, most: int, example: str) -> list[Any]:
    if not isinstance(value, list):
        raise wrong(key, value, f"must be a list, like {example}")
    if len(value) > most:
        raise InputError(f"{key} has {len(value):,} entries, and the limit is {most:,}")
    return value


def by_seat(value: Any, key: str, seats: Iterable[int], parser: Parser) -> dict[int, Any]:
    """Read a table whose keys are seat numbers, giving each value to the parser."""
    if not isinstance(value, dict):
        raise wrong(key, value, "must be a table with seat numbers for keys")
    numbers = {str(seat): seat for seat in seats}
    for seat, entry in value.items():
        if seat not in numbers:
            raise wrong(f"{key}.{seat}", entry, f"no such seat; use one of {', '.join(numbers)}")
    return {numbers[seat]: parser(entry, f"{key}.{seat}") for seat, entry in value.items()}


def name(value: Any, key: str) -> str:
    if not (isinstance(value, str) and (text := tidy_label(value))):
        raise wrong(key, value, f"must be text of 1 to {MAX_NAME} printable characters")
    return text


def _shortened(text: str) -> str:
    return text if len(text) <= 60 else text[:57] + "..."


def _home_of(key: str) -> str | None:
    return next((f"it belongs {home}" for home, keys in _HOMES.items() if key in keys), None)


@cache
def _fields(cls: type[msgspec.Struct]) -> Mapping[str, msgspec.structs.FieldInfo]:
    return {field.name: field for field in msgspec.structs.fields(cls)}


@cache
def _kind(annotation: Any) -> inspect.Type:
    kind = inspect.type_info(annotation)
    return kind.types[0] if isinstance(kind, inspect.UnionType) else kind


def _describe(kind: inspect.Type) -> str:
    match kind:
        case inspect.IntType() | inspect.FloatType():
            what = "a whole number" if isinstance(kind, inspect.IntType) else "a number"
            low = f" from {kind.ge}" if kind.ge is not None else ""
            low = f" above {kind.gt}" if kind.gt is not None else low
            return what + low + (f" up to {kind.le}" if kind.le is not None else "")
        case inspect.BoolType():
            return "true or false"
        case inspect.LiteralType():
            return "one of " + ", ".join(map(show, kind.values))
        case inspect.CollectionType():
            return f"a list in [brackets], each entry {_describe(kind.item_type)}"
    return "text in quotes"
