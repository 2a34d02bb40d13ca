"""What the table tells the world outside it. An event is never changed or taken back."""

import re
from typing import Any

from msgspec import Struct

from tenzi_pi.game.record import Record
from tenzi_pi.party.tournament import Stage


def _tag(class_name: str) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "_", class_name).lower()


class Player(Struct, frozen=True):
    """Who is in a seat for one round."""

    seat: int
    name: str
    colour: str
    bot: bool


class Event(Struct, frozen=True, tag_field="event", tag=_tag):
    pass


class PublicEvent(Event, frozen=True):
    """Its name and fields are documented, so they may be added to but not changed."""


class Go(PublicEvent, frozen=True):
    title: str
    players: tuple[Player, ...]


class FalseCall(PublicEvent, frozen=True):
    player: Player


class Place(PublicEvent, frozen=True):
    place: int
    players: tuple[Player, ...]
    time_ns: int
    dead_heat: bool


class RoundOver(PublicEvent, frozen=True):
    verdict: str
    players: tuple[Player, ...]
    result: dict[str, Any]


class Champion(PublicEvent, frozen=True):
    players: tuple[Player, ...]


class Tick(Event, frozen=True):
    """A second of the countdown."""


class Locked(Event, frozen=True):
    """A panel has just said FALSE CALL. It becomes a `FalseCall` only if it stands."""


class Progress(Event, frozen=True):
    """The party and any unfinished match, as JSON, after a change."""

    party: int
    state: str


class Recorded(Event, frozen=True):
    """A round, at each place and at its end. The next one replaces it unless it is `final`."""

    record: Record
    round_of_match: int
    final: bool
    party: int | None = None
    stage: Stage | None = None
    heat: int | None = None
    progress: Progress | None = None  # to be stored with it, or not at all

    @property
    def abandoned(self) -> bool:
        return self.record.result is None or self.record.result.abandoned


class Chosen(Event, frozen=True):
    """The menu's settings, after one of them changed."""

    settings: dict[str, Any]


class PowerOff(Event, frozen=True):
    pass


class Finding(Event, frozen=True):
    """One line of the self-test's report."""

    ok: bool
    text: str


class SelfTested(Event, frozen=True):
    findings: tuple[Finding, ...]
