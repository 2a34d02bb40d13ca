"""Turns message ids into sentences. The sentences themselves are in locales/."""

import tomllib
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from tenzi_pi.message import Message, Wording


def _flattened(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, entry in table.items():
        if isinstance(entry, str):
            yield prefix + key, entry
        else:
            yield from _flattened(entry, f"{prefix}{key}.")


_FILE = Path(__file__).parent / "locales" / "en.toml"
WORDS = dict(_flattened(tomllib.loads(_FILE.read_text("utf-8"))))


def say(id_: str, /, **values: Any) -> str:
    """The sentence for an id. A value may itself be a message, or a list of names."""
    return (
        WORDS[id_].format_map({k: _value(v) for k, v in values.items()}) if values else WORDS[id_]
    )


def say_lines(id_: str, /, **values: Any) -> tuple[str, ...]:
    return tuple(say(id_, **values).split("\n"))


def worded(wording: Wording) -> str:
    return wording if isinstance(wording, str) else say(wording.id, **wording.values)


def listing(names: Iterable[str]) -> str:
    *first, last = names
    return say("list.two", first=", ".join(first), last=last) if first else last


def short(name: str, most: int) -> str:
    return name if len(name) <= most else name[: most - 1].rstrip() + "…"


def _value(value: Any) -> Any:
    if isinstance(value, Message):
        return worded(value)
    return listing(value) if isinstance(value, list | tuple) else value
