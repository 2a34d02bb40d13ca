"""The whole table at one instant, as the room may know it. Pages draw this and add no words."""

from collections.abc import Mapping
from typing import Literal

from msgspec import Struct

from tenzi_pi.game.hand import Hand
from tenzi_pi.game.mix import Mix
from tenzi_pi.game.rules import Level, Rules
from tenzi_pi.party.results import Who
from tenzi_pi.table.events import Participant
from tenzi_pi.table.sight import shown_faces
from tenzi_pi.table.state import TableState
from tenzi_pi.ui.goal import Progress
from tenzi_pi.ui.scores import MatchScore, PartyScore

PhaseName = Literal["lobby", "countdown", "round", "result", "self-test", "goodbye"]


class Dice(Struct, frozen=True):
    """A hand, as anybody in the room may see it."""

    faces: tuple[int, ...]  # 0 for a die in the air
    kept: tuple[int, ...] = ()
    rolls: int = 0
    false_calls: int = 0

    @classmethod
    def of(cls, hand: Hand) -> "Dice":
        return cls(shown_faces(hand), hand.kept, hand.rolls, hand.false_calls)


class Lane(Struct, frozen=True):
    """One player's row on the scoreboard."""

    player: Participant
    dice: Dice
    level: Level
    gold: bool = False  # the round's winner, or at the end of a match its champion
    place: int | None = None
    time_ns: int | None = None
    progress: Progress | None = None  # once the dice are thrown
    feat: str = ""  # a regular's new best or record, and their stars for a challenge
    celebrates: bool = False  # whether any of that is new


def waiting_lanes(state: TableState, players: Mapping[int, Who], rules: Rules) -> tuple[Lane, ...]:
    blank = Dice((0,) * Mix(rules).dice)
    return tuple(
        Lane(state.participant(s, p), blank, rules.level_of(s)) for s, p in players.items()
    )


class Snapshot(Struct, frozen=True, kw_only=True):
    """What the scoreboard and the table's page show."""

    phase: PhaseName
    title: str
    headline: str
    verdict: str = ""  # of the round on show, once it has one
    invites: bool = False  # whether the detail is for those who have yet to join
    crowned: bool = False  # whether that round made a champion
    detail: str = ""  # true for every seat
    advice: dict[int, str] = {}  # for each person, as their panel words it
    people: tuple[int, ...] = ()
    lanes: tuple[Lane, ...] = ()
    sides: int = 6
    match: MatchScore | None = None
    party: PartyScore | None = None
    menu: int | None = None  # the seat that has it open
    asleep: bool = False
