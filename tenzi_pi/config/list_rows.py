"""Turns a list that was typed, or saved from a spreadsheet, into rows of cells."""

import csv
import io
import math
import re
from collections.abc import Callable

from tenzi_pi.errors import InputError
from tenzi_pi.text import visible
from tenzi_pi.ui.words import say

MAX_ROWS, MAX_COLUMNS, MAX_CELLS = 2000, 500, 100_000
MAX_CELL = 200  # composing accents takes quadratic time, so a longer cell is cut

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "mac_roman"]
_BINARY = re.compile(r"^(%PDF|\{\\rtf|<[?!]|<html)|[\x00-\x08\x0e-\x19]")
_BULLET = re.compile(r"^(\(?\d+[.):] ?(?=\D)|\d+ (- )?(?=\D)|[-*–] |[•◦▪●·\uf0b7] ?)")

Rows = list[list[str]]


def decode(data: bytes) -> tuple[str, bool]:
    """Return a file's text, and whether it was Unicode. Any other encoding is a guess."""
    from charset_normalizer import from_bytes

    # A few names look too odd to pass as prose, so no reading is refused and Unicode goes first.
    readings = from_bytes(data, cp_isolation=_ENCODINGS, threshold=math.inf)
    best = max(readings, key=lambda reading: reading.encoding.startswith("utf"))
    if _BINARY.search(str(best)):
        raise InputError(say("bad_list.not_text"))
    return str(best).rstrip("\x1a"), best.encoding.startswith("utf")


def read_rows(text: str, is_heading: Callable[[str], bool]) -> Rows:
    """Return the rows that are not blank, all of one width. A typed list has one column."""
    lines = [line[: 10 * MAX_CELL] for line in text.splitlines() if line.strip()]

    def merit(mark: str) -> tuple[bool, int]:
        top = [cell for line in lines[:20] if mark in line for cell in line.split(mark) if cell]
        return any(map(is_heading, top)), sum(mark in line for line in lines)

    separator = max("\t;|,", key=merit)
    rows = _split(text, separator)
    cut = [row for row in rows if len(row) > 1]
    spaced = separator == "," and 0 < len(cut) <= text.count(", ")
    is_typed = len(rows) == 1 or (spaced and all(is_name_like(c) for row in cut for c in row))
    if is_typed and not merit(separator)[0]:
        rows = _as_typed(rows)
    if not rows:
        raise InputError(say("bad_list.empty"))
    width = max(map(len, rows))
    if len(rows) > MAX_ROWS or width > MAX_COLUMNS or len(rows) * width > MAX_CELLS:
        raise InputError(say("bad_list.too_big", rows=len(rows), columns=width))
    return [row + [""] * (width - len(row)) for row in rows]


def is_name_like(cell: str) -> bool:
    """Say whether a cell could be a name, and is not a number, a date, an address or a login."""
    return cell[:1].isalpha() and (" " in cell or not re.search(r"[\d@_]|[a-z]{3}[A-Z]", cell))


def _split(text: str, separator: str) -> Rows:
    lines = io.StringIO(re.sub(r'" +(?=[\t;|,\r\n]|$)', '"', text), newline="")
    rows: Rows = []
    try:
        for row in csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True):
            rows.append([cell and _BULLET.sub("", visible(cell[:MAX_CELL])) for cell in row])
            while rows[-1] and not rows[-1][-1]:
                rows[-1].pop()
    except csv.Error:
        raise InputError(say("bad_list.bad_row", row=len(rows) + 1)) from None
    return [row for row in rows if row]


def _as_typed(rows: Rows) -> Rows:
    """Tell lines like "Alder, Ada" from "Tom, Dick and Harry". Even rows stay a table."""
    parts = [[p for cell in row for p in re.split("(?:^| )(?:and|&) ", cell) if p] for row in rows]
    pairs = all(len(row) <= 2 for row in parts)
    if len(rows) > 1 and pairs and any(" " not in p for row in parts if row[1:] for p in row):
        return [[", ".join(row)] for row in rows]
    is_even = len(rows) > 1 and len({len(row) for row in parts}) == 1
    return rows if is_even else [[part] for row in parts for part in row]
