"""Makes a preview of a class list: which columns hold the names, and which rows are people."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import count

import msgspec

from tenzi_pi.config.list_rows import Rows, decode, is_name_like, read_rows
from tenzi_pi.errors import InputError
from tenzi_pi.message import Wording, message
from tenzi_pi.party.people import MAX_PEOPLE
from tenzi_pi.text import MAX_NAME, is_joiner, name_key, tidy_name
from tenzi_pi.ui.words import say

MAX_BYTES = 256 * 1024

_WHO = "(student|pupil|child|children|learner|player|guest)s?"
_KINDS = {
    "preferred": f"({_WHO})?preferred(first|given|fore)names?",
    "first": f"({_WHO})?(legal)?((first|given|fore|vor)names?|first|prénom|имя)",
    "last": f"({_WHO})?(legal|preferred)?((last|family|sur|nach)names?|last|apellidos?|фамилия)",
    "full": f"({_WHO})?(legal|full|display)?(names?|nom|nombre|naam)(of{_WHO})?(lastfirst)?|{_WHO}",
}
_NOBODY = re.compile(
    r"(?i)(class|year|grade|teacher|total|average|points)\b|(test )?(student|pupil|learner)s?$"
    r"|(children|players|guests)$|#(?!\d)|.*:$|[-=_*•`]+$"
)
_IDENTITY = re.compile("^id|id$|number|mail|birth|dob")
_LETTER = re.compile(r"[^\W\d_]")
_TIME = re.compile(r"\d:\d\d(?::\d\d)?")


class Row(msgspec.Struct):
    """A row of the list, with the name that it would play as."""

    cells: list[str]
    name: str
    ticked: bool
    note: Wording = ""


class Preview(msgspec.Struct):
    """Every row of a list, and the columns, counted from 0, that its names come from."""

    headings: list[str]
    columns: list[int]
    is_certain: bool
    rows: list[Row]


def preview(
    data: bytes,
    columns: Sequence[int] = (),
    seats: Collection[str] = (),
    regulars: Collection[str] = (),
) -> Preview:
    """Read a list. The ticked names are valid, and differ from each other and from those given."""
    if len(data) > MAX_BYTES:
        raise InputError(say("bad_list.too_large", size=MAX_BYTES // 1024))
    text, is_unicode = decode(data)
    table = read_rows(text, _is_heading)
    start = _first_row_of_people(table)
    headings = table[start - 1] if start else [""] * len(table[0])
    if len({*columns}) < len(columns) or columns[2:] or {*columns} - {*range(len(headings))}:
        raise InputError(say("bad_list.columns", count=len(headings)))
    chosen, is_certain = (list(columns), True) if columns else _choose(headings, table[start:])
    rows = [*_judged(table, start, headings, chosen, is_unicode)]
    taken = {name_key(name): "seat" for name in seats}
    _tell_apart(rows, taken | {name_key(name): "regular" for name in regulars})
    return Preview(headings, chosen, is_certain, rows)


def heading_key(heading: str) -> str:
    """Return a heading without its letter case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", name_key(heading))


def _kind(heading: str) -> str:
    key = heading_key(heading)
    return next((kind for kind, words in _KINDS.items() if re.fullmatch(words, key)), "")


def _is_heading(cell: str) -> bool:
    """Say whether a cell can only head names. "Guest" and "Last" may be somebody's name."""
    return bool(_kind(cell)) and not re.fullmatch(f"{_WHO}|last", heading_key(cell))


def _first_row_of_people(table: Rows) -> int:
    """Find the row after the header, which has a known heading, or words above numbers."""
    known = [row for row in table[:20] if any(map(_is_heading, row))]
    header = max(known or table[:20], key=lambda row: sum(map(bool, row)))
    start = table.index(header) + 1
    is_header = (_kind(header[0]) and _NOBODY.match(header[0])) or any(
        is_name_like(top) and _mostly(re.search(r"[\d@]", cell) for cell in below)
        for top, *below in zip(header, *table[start:], strict=True)
    )
    return start if known or (is_header and sum(map(bool, header)) > 1) else 0


def _choose(headings: list[str], body: Rows) -> tuple[list[int], bool]:
    """Return the likeliest columns, and whether they are certain."""
    body = [row for row in body if _LETTER.search("".join(row))]
    cells = {n: c for n, c in enumerate(zip(*body, strict=True)) if _LETTER.search("".join(c))}
    kinds = {n: _kind(headings[n]) for n in cells}
    if len(cells) == 1 and (any(kinds.values()) or not any(headings)):
        return [*cells], True
    preferred, first, last, full = ([n for n in cells if kinds[n] == kind] for kind in _KINDS)
    given = (preferred + first)[:1]
    if given and last:
        return [*given, last[0]], not (first[1:] or last[1:])
    named = [n for n in cells if _mostly(map(is_name_like, cells[n]))]
    varied = [n for n in named if 2 * len({*cells[n]} - {""}) > len(body)]
    if full := [n for n in full if n in varied] or [n for n in full if n in named]:
        n, half = full[0], given + last
        if not half or _mostly({*r[half[0]].split()} <= {*re.split("[ ,]", r[n])} for r in body):
            return [n], len(full) == 1
        # Beside one half of a name, "Name" is the other half, unless another column could be.
        rivals = [m for m in varied if "name" in heading_key(headings[m]) and not kinds[m]]
        if rivals and _mostly(r[half[0]] in r[n] for r in body):
            n = rivals[0]  # "Name" is a login, made from the name
        return [*given, n, *last[:1]], len(full) == 1 and not rivals
    likely = sorted(varied or named or [*cells] or [0], key=lambda n: n not in given)
    is_whole = _mostly(" " in row[likely[0]] for row in body)
    return likely[: 1 if is_whole else 2], len(headings) == 1 or likely == first


def _mostly(answers: Iterable[object]) -> bool:
    held = [*map(bool, answers)]
    return 2 * sum(held) >= len(held) > 0


def _judged(
    table: Rows, start: int, headings: list[str], columns: list[int], is_unicode: bool
) -> Iterator[Row]:
    """Give each row its name as written. A fault unticks it, and a doubt only adds a note."""
    kinds = [*map(_kind, headings)]
    # A preferred name is filled in only where it differs from the first name.
    spare = {
        n: kinds.index("first") for n in columns if "first" in kinds and kinds[n] == "preferred"
    }
    identity = [n for n, heading in enumerate(headings) if _IDENTITY.search(heading_key(heading))]
    times = [tuple(_TIME.findall(" ".join(cells))) for cells in table]
    is_log, logged = len({*times} - {()}) > 1, set()
    for at, cells in enumerate(table):
        written = " ".join(cells[n] or cells[spare.get(n, n)] for n in columns).strip()
        name = _first_name_first(written)
        who = (name_key(name), *(cells[n] for n in identity))
        faults = {
            "above_header": at < start - 1,
            "header": cells == headings,
            "no_name": not name,
            "not_a_name": _NOBODY.match(name) or not tidy_name(_shortened(name)),
            "rejoined": times[at] and who in logged,
        }
        doubts = {
            "past_header": start and cells[-1] and not headings[-1],
            "old_encoding": not (is_unicode or name.isascii()),
            "turned": name != written,
        }
        why = next((why for why, holds in (faults | doubts).items() if holds), None)
        yield Row(cells, name, why not in faults, message(f"class_list.{why}") if why else "")
        if is_log and times[at] and why not in faults:
            logged.add(who)


def _first_name_first(name: str) -> str:
    last, _, first = name.partition(",")
    return name if re.fullmatch(r" ?[JS]r\.?", first) else f"{first} {last}".strip()


def _tell_apart(rows: list[Row], taken: dict[str, str]) -> None:
    """Shorten the long names and number the namesakes, without taking anybody's own name."""
    people = [row.name for row in rows if row.ticked]
    if len(people) > MAX_PEOPLE:
        raise InputError(say("bad_list.too_many", n=len(people), most=MAX_PEOPLE))
    used, written = {*taken}, {*map(name_key, people)}
    for row in rows:
        whole, numbers = row.name, count(2)
        row.name = short = tidy_name(_shortened(whole))
        if not row.ticked:
            continue
        row.name = short = tidy_name(_shortened(whole, people)) or short
        while (key := name_key(row.name)) in used or (row.name != whole and key in written):
            number = f" {next(numbers)}"
            row.name = short[: MAX_NAME - len(number)].rstrip() + number
        if row.name != short:
            why = taken.get(name_key(short), "repeated")
            row.note = message(f"class_list.{why}", name=row.name)
        elif short != whole:
            row.note = message("class_list.shortened", name=short, most=MAX_NAME)
        used.add(key)


def _shortened(name: str, people: Collection[str] = ()) -> str:
    """Return the first name, and as little of the surname as tells it from the others."""
    if sum(not is_joiner(character) for character in name) <= MAX_NAME:
        return name
    first, *rest = name.split()
    if not rest or len(first) > MAX_NAME - 3:
        return first[:MAX_NAME]
    rivals = {name_key(p.split()[-1]) for p in people if name_key(p.split()[0]) == name_key(first)}
    rivals.discard(name_key(rest[-1]))
    starts = (rest[-1][:length] for length in range(1, MAX_NAME - len(first) - 1))
    apart = (s for s in starts if not any(rival.startswith(name_key(s)) for rival in rivals))
    return f"{first} {next(apart, rest[-1][0])}."
