"""Writes a record as the round file that replays it."""

import json
from collections.abc import Iterator
from operator import itemgetter
from typing import Any

from msgspec.structs import asdict

from tenzi_pi.config import toml
from tenzi_pi.config.rules import rules_table
from tenzi_pi.game.press import Press
from tenzi_pi.game.record import MAX_SECONDS, Record
from tenzi_pi.units import SECOND


def write_round(record: Record) -> str:
    """Return a round file. Its names, if any, run from the line `[names]` to a blank line."""
    events = (
        {"at": press.at / SECOND, "seat": press.seat, "button": press.button, **more}
        | {"before": press.before / SECOND or None, "after": press.after / SECOND or None}
        for press, more in sorted(_events(record), key=itemgetter(0))
    )
    document = {
        "version": record.version,
        "seats": record.seats,
        "seed": record.seed,
        "bot_seats": record.bots or None,
        "stopped_at": None if record.stopped_at is None else record.stopped_at / SECOND,
        "debounced": True,
        "events": [],
        "names": record.names,  # above the rules, so that a blank line always follows
        "rules": rules_table(record.rules),
        "timing": {name: ns / SECOND for name, ns in record.timing.items()},
        "resolution": {seat: ns / SECOND for seat, ns in record.resolutions.items()},
        "dice": record.loaded,
        "result": record.result and asdict(record.result) | {"modes": None},
    }
    # A crowd's thousands of events would take megabytes as tables, so each goes straight to text.
    pairs = (
        (f"{key} = {json.dumps(v)}" for key, v in one.items() if v is not None) for one in events
    )
    lines = "".join(f"  {{ {', '.join(keys)} }},\n" for keys in pairs)
    return toml.write(document).replace("events = []", f"events = [\n{lines}]", 1)


def _events(record: Record) -> Iterator[tuple[Press, dict[str, Any]]]:
    """Yield each press with its other keys: a tap's if a release follows, or else a raw edge's."""
    held: dict[tuple[int, str], Press] = {}
    for press in record.presses:
        down = held.pop((press.seat, press.button), None)
        if down:
            yield down, _edge(down) if press.down else {"hold": (press.at - down.at) / SECOND}
        if press.down:
            held[press.seat, press.button] = press
        elif not down:
            yield press, _edge(press)
    for down in held.values():
        yield down, _edge(down)
    for press, late, read_after, withdrawn_after in record.stragglers:
        read = {"late": min(late / SECOND, MAX_SECONDS), "read_after": read_after}
        withdrawn = {"withdrawn_after": withdrawn_after or None}
        yield press, _edge(press) | (read if read_after else {}) | withdrawn


def _edge(press: Press) -> dict[str, Any]:
    return {"edge": "down" if press.down else "up"}
