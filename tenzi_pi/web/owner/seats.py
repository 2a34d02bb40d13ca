"""The seats' names and colours, as the owner's page reads them from a config and changes them."""

from collections.abc import Sequence

from msgspec import Struct

from tenzi_pi.config import reader, toml
from tenzi_pi.config.editing import with_seats
from tenzi_pi.config.files import CONFIG_NAME, ConfigFiles, check_files
from tenzi_pi.errors import InputError
from tenzi_pi.table.settings import COLOURS
from tenzi_pi.text import MAX_NAME, name_key, tidy_label
from tenzi_pi.ui.words import say


class SeatLabel(Struct, forbid_unknown_fields=True):
    """A seat's name and colour. One with an empty name goes by its colour."""

    name: str
    colour: str


def labels_in(files: ConfigFiles) -> list[SeatLabel]:
    """Return each seat's label. Raises InputError if the config is not valid."""
    seats, document = check_files(files).seats, toml.parse(files[CONFIG_NAME])
    tables = {key.strip().casefold(): value for key, value in document.items()}.get("seat", [])
    named = {number for number, table in enumerate(tables, 1) if "name" in reader.keys(table)}
    return [SeatLabel(one.name if n in named else "", one.colour) for n, one in seats.items()]


def relabelled(files: ConfigFiles, wanted: Sequence[SeatLabel]) -> ConfigFiles:
    """Return the files with these labels, and no more keys than that takes. Raises InputError."""
    wanted = [SeatLabel(_tidy(one.name, n), one.colour) for n, one in enumerate(wanted, 1)]
    _require_distinct(wanted)
    # Twice, since a seat that has no colour of its own gives way when another takes its usual one.
    for _ in range(2):
        if len(now := labels_in(files)) != len(wanted):
            raise InputError(say("owner_refusal.changed"))
        changes = [_changes(*pair) for pair in zip(now, wanted, strict=True)]
        if any(changes):
            files = files | {CONFIG_NAME: with_seats(files[CONFIG_NAME], changes)}
    return files


def _changes(now: SeatLabel, wanted: SeatLabel) -> dict[str, str | None]:
    keys = (key for key in ("name", "colour") if getattr(now, key) != getattr(wanted, key))
    return {key: getattr(wanted, key) or None for key in keys}


def _tidy(name: str, seat: int) -> str:
    if not (tidy := tidy_label(name)) and name.strip():
        raise InputError(say("owner_refusal.bad_name", seat=seat, most=MAX_NAME))
    return tidy


def _require_distinct(labels: Sequence[SeatLabel]) -> None:
    first: dict[str, int] = {}
    for seat, label in enumerate(labels, 1):
        name = label.name or (label.colour if label.colour in COLOURS else "")
        if name and (other := first.setdefault(name_key(name), seat)) != seat:
            raise InputError(say("owner_refusal.same_name", first=other, second=seat))
