"""Changes a config's text for its owner, and keeps their comments and their other keys."""

from collections.abc import Mapping, MutableMapping, Sequence
from typing import Any

import tomlkit
from tomlkit.items import AoT

Changes = Mapping[str, Any]  # by key. None removes one, and a dict is a table to change in turn


def with_seats(text: str, seats: Sequence[Changes], box: Changes | None = None) -> str:
    """Return a valid config's text with just this many seats, and each with these changes."""
    document = tomlkit.parse(text)
    if box:
        key = _spelling(document, "box")
        _change(document.setdefault(key, tomlkit.table()), box)
        if not document[key]:
            del document[key]
    tables = document.setdefault(_spelling(document, "seat"), tomlkit.aot())
    del tables[len(seats) :]
    while len(tables) < len(seats):
        tables.append(tomlkit.table() if isinstance(tables, AoT) else tomlkit.inline_table())
    for table, changes in zip(tables, seats, strict=True):
        _change(table, changes)
    return tomlkit.dumps(document)


def _change(table: MutableMapping[str, Any], changes: Changes) -> None:
    for key, value in changes.items():
        key = _spelling(table, key)
        if value is None:
            table.pop(key, None)
        elif isinstance(value, dict):
            if not isinstance(table.get(key), dict):
                table[key] = tomlkit.inline_table()
            _change(table[key], value)
        else:
            table[key] = value


def _spelling(table: Mapping[str, Any], key: str) -> str:
    """Return a key as the table has it, since a config's keys may be in any letter case."""
    return next((written for written in table if written.strip().casefold() == key), key)
