"""Reads rows straight from the pages of a database that SQLite will not open.

Python's sqlite3 has no recovery of its own. The layout is that of sqlite.org/fileformat2.html.
"""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO

from tenzi_pi.storage.schema import PAGE_BYTES, Row

MAX_PAGES_SEARCHED = 256

_TABLE_LEAF = 13
_OTHER_PAGES = (0, 2, 5, 10)  # an overflow or a free page starts with a page number, so with 0
_INTEGER_BYTES = (0, 1, 2, 3, 4, 6, 8)
_MOST_IN_A_CELL = PAGE_BYTES - 35
_LEAST_IN_A_CELL = (PAGE_BYTES - 12) * 32 // 255 - 23


def scan(path: Path) -> Iterator[Row]:
    """Every table's rows, with the row id in the place of an INTEGER PRIMARY KEY."""
    searched = 0
    with path.open("rb") as file:
        for number in range(2, 1 + -(-os.fstat(file.fileno()).st_size // PAGE_BYTES)):
            page = _page(file, number)
            if page[0] == _TABLE_LEAF:
                pointers = range(8, min(len(page), 8 + 2 * int.from_bytes(page[3:5])), 2)
                starts = [int.from_bytes(page[at : at + 2]) for at in pointers]
            elif page[0] not in _OTHER_PAGES and searched < MAX_PAGES_SEARCHED:
                searched += 1  # its list of cells is gone, so try everywhere
                starts = list(range(len(page)))
            else:
                continue
            for start in starts:
                with suppress(ValueError, IndexError):
                    yield _cell(file, page, start)


def _page(file: BinaryIO, number: int) -> bytes:
    file.seek((number - 1) * PAGE_BYTES)
    return file.read(PAGE_BYTES)


def _cell(file: BinaryIO, page: bytes, at: int) -> Row:
    size, at = _varint(page, at)
    row_id, at = _varint(page, at)
    header_size, cursor = _varint(page, at)
    kinds = []
    while cursor < at + min(header_size, 64):
        kind, cursor = _varint(page, cursor)
        kinds.append(kind)
    lengths = [_length(kind) for kind in kinds]
    if len(kinds) < 2 or cursor != at + header_size or header_size + sum(lengths) != size:
        raise ValueError("not a cell")
    payload, cursor = _payload(file, page, at, size), header_size
    values = []
    for kind, length in zip(kinds, lengths, strict=True):
        values.append(_value(kind, payload[cursor : cursor + length]))
        cursor += length
    return [row_id, *values[1:]] if kinds[0] == 0 else values


def _payload(file: BinaryIO, page: bytes, at: int, size: int) -> bytes:
    """As much of it as is left: a row's last column, the longest, may be cut short."""
    if size <= _MOST_IN_A_CELL:
        return page[at : at + size]
    here = _LEAST_IN_A_CELL + (size - _LEAST_IN_A_CELL) % (PAGE_BYTES - 4)
    here = here if here <= _MOST_IN_A_CELL else _LEAST_IN_A_CELL
    parts, link, seen = [page[at : at + here]], page[at + here : at + here + 4], set()
    while any(link) and link not in seen:
        seen.add(link)
        overflow = _page(file, int.from_bytes(link))
        parts.append(overflow[4:])
        link = overflow[:4]
    return b"".join(parts)[:size]


def _varint(data: bytes, at: int) -> tuple[int, int]:
    """Only up to 2**35, which no size or round number here comes near."""
    value = 0
    for end in range(at + 1, at + 6):
        value = value << 7 | data[end - 1] & 0x7F
        if data[end - 1] < 0x80:
            return value, end
    raise ValueError("too long a number")


def _length(kind: int) -> int:
    if kind >= 12:
        return (kind - 12) // 2
    return 0 if kind in (8, 9) else _INTEGER_BYTES[kind]


def _value(kind: int, data: bytes) -> Any:
    if kind >= 12:
        return data.decode(errors="replace") if kind % 2 else data
    if kind in (8, 9):
        return kind - 8
    return int.from_bytes(data, signed=True) if kind else None
