"""Writes a record as the round file that replays it."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import asdict

from tenzi_pi.config.rules import write_rules
from tenzi_pi.config.toml import toml_table, toml_value
from tenzi_pi.game.press import Press
from tenzi_pi.game.record import Record
from tenzi_pi.game.result import Result
from tenzi_pi.storage.roundfile import MAX_SECONDS
from tenzi_pi.units import SECOND


def write_round(record: Record) -> str:
    seats = toml_value(record.seats)
    top = [f"version = {record.version}", f"seats = {seats}", f"seed = {record.seed}"]
    if record.bots:
        top.append(f"bot_seats = {toml_value(record.bots)}")
    if record.stopped_at is not None:
        top.append(f"stopped_at = {_seconds(record.stopped_at)}")
    events = (f"  {{ {event} }}," for _, event in sorted(_events(record)))
    tables: dict[str, dict[Any, Any]] = {
        "[timing]": {name: ns / SECOND for name, ns in record.timing.items()},
        "[resolution]": {seat: ns / SECOND for seat, ns in record.resolutions.items()},
        "[names]": record.names,
        "[dice]": record.loaded,
    }
    parts = [
        "\n".join([*top, "debounced = true", "events = [", *events, "]\n"]),
        write_rules(record.rules),
        *(toml_table(heading, table) for heading, table in tables.items() if table),
    ]
    return "\n".join([*parts, _result(record.result)] if record.result else parts)


def _events(record: Record) -> Iterator[tuple[Press, str]]:
    """Presses as taps where a release pairs up with them, and as raw edges otherwise."""
    held: dict[tuple[int, str], Press] = {}
    for press in record.presses:
        down = held.pop((press.seat, press.button), None)
        if down and not press.down:
            yield down, _event(down, f"hold = {_seconds(press.at - down.at)}")
            continue
        if down:
            yield down, _edge(down)
        if press.down:
            held[press.seat, press.button] = press
        else:
            yield press, _edge(press)
    for down in held.values():
        yield down, _edge(down)
    for press, late, read_after, withdrawn_after in record.stragglers:
        event = _edge(press)
        if read_after:
            event += f", late = {_seconds(min(late, MAX_SECONDS * SECOND))}"
            event += f", read_after = {read_after}"
        if withdrawn_after:
            event += f", withdrawn_after = {withdrawn_after}"
        yield press, event


def _edge(press: Press) -> str:
    return _event(press, 'edge = "down"' if press.down else 'edge = "up"')


def _event(press: Press, more: str) -> str:
    return f'at = {_seconds(press.at)}, seat = {press.seat}, button = "{press.button}", {more}'


def _result(result: Result) -> str:
    head = toml_table("[result]", {"margin_ns": result.margin_ns, "abandoned": result.abandoned})
    seats = "".join(f"  {toml_value(asdict(seat))},\n" for seat in result.seats)
    return f"{head}seats = [\n{seats}]\n"


def _seconds(ns: int) -> str:
    return f"{ns // SECOND}.{f'{ns % SECOND:09d}'.rstrip('0') or '0'}"
