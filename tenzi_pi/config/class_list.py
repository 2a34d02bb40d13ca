"""Reads people's names from a plain list, or from a spreadsheet's CSV."""

import csv
import io
import re
import unicodedata
from collections.abc import Collection, Iterator
from itertools import count, zip_longest
from pathlib import Path
from typing import NamedTuple

from tenzi_pi.config import reader
from tenzi_pi.config.reader import show
from tenzi_pi.disk import read_limited
from tenzi_pi.errors import InputError
from tenzi_pi.party.people import MAX_PEOPLE
from tenzi_pi.text import MAX_NAME, is_joiner

MAX_BYTES = 256 * 1024

_WHO = "(student|pupil|child|children|learner|player|guest)s?"
_HEADINGS = {
    "first": f"({_WHO})?(legal|preferred)?((first|given|fore|vor)names?|first|prénom)",
    "last": f"({_WHO})?(legal|preferred)?((last|family|sur|nach)names?|last|apellidos?)",
    "full": f"({_WHO})?(legal|full|display)?(names?|nom|nombre|naam)(of{_WHO})?(lastfirst)?",
    "who": _WHO,
}
_BULLET = re.compile(r"^(\(?\d+[.):] ?(?=\D)|\d+ (- )?(?=\D)|[-*–] |[•◦▪●·\uf0b7] ?|and )")
_NOBODY = re.compile(r"(?i)(class|year|grade|teacher|total)\b|#(?!\d)|.*:$|[-=_*•`]+$")
_NAME_LIKE = re.compile(r"[^\W\d_][^\d@]+")
_INVISIBLE = re.compile("[\xad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
_BINARY = re.compile(r"^(%PDF|\{\\rtf|<[?!]|<html)|[\x00-\x08\x0e-\x19]")

Rows = list[list[str]]


class ClassList(NamedTuple):
    names: list[str]
    notes: list[str]  # whatever was changed, guessed or left out


def load_class_list(path: Path, taken: Collection[str] = ()) -> ClassList:
    with reader.naming(path):
        return read_class_list(read_limited(path, MAX_BYTES), taken)


def read_class_list(data: bytes, taken: Collection[str] = ()) -> ClassList:
    """The names differ, in any letter case, from each other and from those `taken`."""
    if len(data) > MAX_BYTES:
        raise InputError(f"the list is larger than the limit of {MAX_BYTES // 1024} KiB")
    notes: list[str] = []
    rows = _rows(_decode(data, notes), notes)
    people = []
    for person in _under_header(rows, notes) if _header(rows) else _unheaded(rows, notes):
        if _NOBODY.match(person):
            notes.append(f"Left out {show(person)}, which does not look like a name.")
        elif person:
            people.append(person)
    if not people:
        raise InputError("the list has no names: put one on each line")
    if len(people) > MAX_PEOPLE:
        raise InputError(f"the list has {len(people):,} names, and the limit is {MAX_PEOPLE}")
    if turned := next((person for person in people if _turned(person) != person), None):
        notes.append(f"Read names like {show(turned)} as {show(_turned(turned))}.")
    return ClassList(_told_apart([_turned(person) for person in people], taken, notes), notes)


def _decode(data: bytes, notes: list[str]) -> str:
    marked = [e for e in ("utf-32le", "utf-32be", "utf-16le", "utf-16be") if _begins(data, e)]
    try:
        text = data.decode(marked[0] if marked else "utf-8")
    except UnicodeDecodeError:
        guesses = {"Windows-1252": "cp1252", "Mac Roman": "mac_roman"}
        best = min(guesses, key=lambda guess: _oddness(data.decode(guesses[guess], "replace")))
        text = data.decode(guesses[best], "replace")
        notes.append(f"Read the list as {best}; if letters look wrong, save it as CSV UTF-8.")
    if _BINARY.search(text):
        raise InputError("the list is not plain text: save it as CSV, or paste the names")
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).rstrip("\x1a")


def _begins(data: bytes, encoding: str) -> bool:
    """With a byte order mark, or with the zeros that this encoding gives a Latin letter."""
    first = data[:4].decode(encoding, "replace")[:1]
    return first == "\ufeff" or "\t" <= first <= "\xff"


def _oddness(text: str) -> int:
    """The wrong encoding puts capitals, signs and rare letters in the middle of words."""
    return sum(
        (a.islower() and b.isupper())
        or b in "ÕŸƒˆ"
        or not (b.isascii() or b.isalpha() or b.isspace() or (b in "’•–" and not a.islower()))
        for a, b in zip(" " + text, text, strict=False)
    )


def _rows(text: str, notes: list[str]) -> Rows:
    if told := re.match(r'(?i)"?sep=(.)"?[\r\n]', text):
        return _split(text[told.end() :], told[1], strict=True)

    def merit(separator: str) -> tuple[int, bool]:
        rows = _split(text, separator)
        return len(_header(rows)), 2 * sum(len(row) > 1 for row in rows) >= len(rows)

    separator = max("\t;|,", key=merit)
    rows = _split(text, separator, strict=True)
    cut = [[_bare(cell) for cell in row if cell] for row in rows if len(row) > 1]
    typed = separator == "," and len(_header(rows)) < 2 and 0 < len(cut) <= text.count(", ")
    if len(rows) < 2 or not typed or not all(_NAME_LIKE.fullmatch(c) for r in cut for c in r):
        return rows
    if all(len(row) == 2 for row in cut) and any(" " not in c for r in cut for c in r):
        return [[", ".join(filter(None, row))] for row in rows]  # Smith, Ann
    notes.append("Read each comma as the start of another name.")
    return [[cell] for row in rows for cell in row if cell]


def _split(text: str, separator: str, strict: bool = False) -> Rows:
    lines = io.StringIO(re.sub(r'" +(?=[\t;|,\r\n]|$)', '"', text), newline="")
    table = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
    rows, line = [], 1
    try:
        for row in table:
            rows.append([" ".join(cell.split()) for cell in row])
            line = table.line_num + 1
    except csv.Error:
        raise InputError(f"line {line} has a stray quote mark, or is far too long") from None
    return [row for row in rows if any(row)]


def _columns(row: list[str]) -> dict[str, int]:
    words = [re.sub(r"[\W_]", "", cell.casefold()) for cell in row]
    return {
        part: at
        for at, word in reversed(list(enumerate(words)))
        for part, heading in _HEADINGS.items()
        if re.fullmatch(heading, word)
    }


def _header(rows: Rows) -> list[str]:
    """The likeliest, since a title such as "Pupils" is a heading too."""
    headers = [row for row in rows[:20] if _columns(row)]
    return max(headers, key=lambda r: (sum(map(bool, r)), [*_columns(r)] != ["who"]), default=[])


def _under_header(rows: Rows, notes: list[str]) -> Iterator[str]:
    header = _header(rows)
    at, columns = rows.index(header), _columns(header)
    notes += [f"Left out {_quoted(row)}, which is above the header." for row in rows[:at]]
    if "who" in columns and len(columns) > 1:
        del columns["who"]  # beside a name, it is a number
    if others := [cell for n, cell in enumerate(header) if cell and n not in columns.values()]:
        notes.append(f"Left out the other columns: {_quoted(others)}.")
    for row in rows[at + 1 :]:
        if row == header:
            continue
        cells = {part: row[n] for part, n in columns.items() if n < len(row)}
        first, last, full, who = (cells.get(part, "") for part in _HEADINGS)
        if len(row) == len(header) + 1 and row[-1] and "full" in columns:
            notes.append(f"Check {_quoted(row)}, which has more columns than the header.")
        if first and last:
            person = f"{first} {last}"
        elif {*(first + last).split()} <= {*re.split("[ ,]", full)}:
            person = full or who
        else:  # beside one half of a name, "Name" is the other half
            person = f"{first or full} {last or full}".strip()
        if person:
            yield _bare(person)
        else:
            notes.append(f"Left out {_quoted(row)}, which has no name.")


def _unheaded(rows: Rows, notes: list[str]) -> list[str]:
    if len(rows) == 1:
        return [*map(_bare, rows[0])]
    if heading := next((r for r in rows[:20] if any(c[-4:].lower() == "name" for c in r)), None):
        raise InputError(f'no column of {_quoted(heading)} has the names: head one "Name"')
    table = [[*map(_bare, column)] for column in zip_longest(*rows, fillvalue="") if any(column)]
    if len(table) < 2:
        return table[0] if table else []
    likely = [c for c in table if 2 * len({*filter(_NAME_LIKE.fullmatch, c)}) >= len(c)]
    if not likely:
        raise InputError('no column seems to have the names: head one "Name"')
    halves = 2 * sum(" " in cell for cell in likely[0]) < len(rows)
    people = [" ".join(parts).strip() for parts in zip(*likely[: 1 + halves], strict=True)]
    notes.append(f'No column is headed "Name", so {_quoted(rows[-1])} became {show(people[-1])}.')
    notes += [
        f"Left out {_quoted(row)}, which has no name."
        for row, person in zip(rows, people, strict=True)
        if not person
    ]
    return people


def _bare(cell: str) -> str:
    return _BULLET.sub("", cell)


def _quoted(row: list[str]) -> str:
    return show(", ".join(filter(None, row)))


def _turned(person: str) -> str:
    last, _, first = person.partition(",")
    return person if re.fullmatch(r" ?[JS]r\.?", first) else f"{first} {last}".strip()


def _told_apart(people: list[str], taken: Collection[str], notes: list[str]) -> list[str]:
    names = []
    used = {name.casefold() for name in taken}
    written = {person.casefold() for person in people}
    for person in people:
        name = short = _shortened(person, people)
        numbers = count(2)
        while name.casefold() in used or (name != person and name.casefold() in written):
            number = f" {next(numbers)}"
            name = short[: MAX_NAME - len(number)].rstrip() + number
        if name != person:
            why = "that name is taken" if name != short else f"{MAX_NAME} letters is the most"
            notes.append(f"{show(person)} is shown as {show(name)}, because {why}.")
        used.add(name.casefold())
        names.append(reader.name(name, "name"))
    return names


def _shortened(person: str, people: list[str]) -> str:
    """The first name, and as little of the surname as tells it from the others."""
    if sum(not is_joiner(character) for character in person) <= MAX_NAME:
        return person
    first, *rest = person.split()
    if not rest or len(first) > MAX_NAME - 3:
        return first[:MAX_NAME]
    rivals = {
        p.split()[-1].casefold() for p in people if p.split()[0].casefold() == first.casefold()
    }
    rivals.discard(rest[-1].casefold())
    starts = (rest[-1][:length] for length in range(1, MAX_NAME - len(first) - 1))
    apart = (s for s in starts if not any(rival.startswith(s.casefold()) for rival in rivals))
    return f"{first} {next(apart, rest[-1][0])}."
