"""What the table tells the world outside it. An event is never changed or taken back."""

import re
from typing import Any

from msgspec import Struct

from tenzi_pi.game.record import Record
from tenzi_pi.message import Message, Wording
from tenzi_pi.party.forgetting import Erasure
from tenzi_pi.party.records import Mark
from tenzi_pi.party.results import RoundResult
from tenzi_pi.party.state import Party
from tenzi_pi.party.tournament import HeatStage


def _tag(class_name: str) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "_", class_name).lower()


class Participant(Struct, frozen=True):
    """Who is in a seat for one round."""

    seat: int
    name: str
    colour: str
    bot: bool


class Event(Struct, frozen=True, tag_field="event", tag=_tag):
    """Something that has happened at the table."""


class PublicEvent(Event, frozen=True):
    """An event that programs can follow. Its name and fields may be added to, but not changed."""


class Go(PublicEvent, frozen=True):
    title: str
    players: tuple[Participant, ...]


class FalseCall(PublicEvent, frozen=True):
    player: Participant


class Place(PublicEvent, frozen=True):
    place: int
    players: tuple[Participant, ...]
    time_ns: int
    dead_heat: bool
    round: int  # its number in history
    game: str


class Best(PublicEvent, frozen=True):
    """A regular has just taken a place, in less time than ever before in that game."""

    player: Participant
    time_ns: int
    record: bool  # it also beats the other regulars' bests
    round: int
    game: str


class Star(PublicEvent, frozen=True):
    """A regular has just earned more stars for a challenge than they had."""

    player: Participant
    stars: int
    round: int
    game: str


class RoundOver(PublicEvent, frozen=True):
    verdict: Wording  # text, by the time that a listener hears it
    players: tuple[Participant, ...]
    result: dict[str, Any]
    round: int | None  # None if it was abandoned, and so is not in history
    game: str


class Champion(PublicEvent, frozen=True):
    players: tuple[Participant, ...]


class Tick(Event, frozen=True):
    """A second of the countdown."""


class Locked(Event, frozen=True):
    """A panel has just said FALSE CALL. It becomes a `FalseCall` only if it stands."""


class PartyChanged(Event, frozen=True):
    """The party, after a step in which commands were carried out."""

    party: Party


class Recorded(Event, frozen=True):
    """A round, at each place and at its end. The next one replaces it unless it is `final`."""

    record: Record
    result: RoundResult | None  # None if it was abandoned
    round_of_match: int
    stage: HeatStage | None
    final: bool
    party: Party  # to be stored with it, or not at all
    marks: dict[int, Mark]  # by seat


class Amended(Event, frozen=True):
    """Past rounds, as the host has changed them."""

    rounds: tuple[RoundResult, ...]
    party: Party  # to be stored with them, or not at all


class Forgotten(Event, frozen=True):
    """The host has had names erased from the party, and they must go from history too."""

    erasure: Erasure
    party: Party


class Chosen(Event, frozen=True):
    """The menu's settings, after those with these keys were chosen."""

    settings: dict[str, Any]
    keys: frozenset[str]


class PowerOff(Event, frozen=True):
    """The players have asked for the box to be switched off."""


class OwnerPageWanted(Event, frozen=True):
    """Somebody at the box's buttons has asked for the owner's page."""


class Finding(Event, frozen=True):
    """One line of the self-test's report."""

    ok: bool
    text: Message


class SelfTested(Event, frozen=True):
    findings: tuple[Finding, ...]
