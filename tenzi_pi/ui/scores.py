"""The standings of a party and of a match, as the room is told them."""

from collections.abc import Callable

from msgspec import Struct

from tenzi_pi.party.results import MAX_HELD, Match, RoundResult, Who
from tenzi_pi.party.state import Party
from tenzi_pi.party.tournament import Heat, Tournament
from tenzi_pi.table.state import TableState
from tenzi_pi.ui.words import ordinal, say


class PartyRow(Struct, frozen=True):
    rank: str
    name: str
    wins: int


class PartyScore(Struct, frozen=True):
    """A party's standings, and in a tournament who is up and who is next."""

    title: str
    rows: tuple[PartyRow, ...]
    up: tuple[str, ...] = ()
    next: tuple[str, ...] = ()
    champions: tuple[str, ...] = ()


class MatchRow(Struct, frozen=True):
    rank: int
    seat: int
    name: str
    wins: int


class MatchScore(Struct, frozen=True):
    """A match's standings, after `played` rounds."""

    played: int
    length: int
    rows: tuple[MatchRow, ...]


def heat_title(tournament: Tournament, heat: Heat) -> str:
    count = sum(one.stage == "heat" for one in tournament.heats)
    return say(f"party.{heat.stage}", number=tournament.heats.index(heat) + 1, count=count)


def placings_line(result: RoundResult, name: Callable[[Who], str], most: int | None = None) -> str:
    placed = sorted((one.place, one.seat, one.who) for one in result.placings if one.place)
    return ", ".join(f"{ordinal(place)} {name(who)}" for place, _, who in placed[:most])


def party_score(party: Party) -> PartyScore | None:
    """The party's score, or None on a box that has no party."""
    if not party.has_begun:
        return None
    rows = tuple(PartyRow(ordinal(n), party.name(who), won[1]) for n, who, won in party.standings)
    if not (progress := party.ranking_tournament):
        is_cut = len(party.results.rounds) >= MAX_HELD
        return PartyScore(say("score.last_rounds" if is_cut else "party.title", n=MAX_HELD), rows)
    up, after, *_ = *(party.names(heat.people) for heat in progress.to_play[:2]), (), ()
    title = heat_title(progress.tournament, party.heat) if party.heat else say("party.tournament")
    return PartyScore(title, rows, up, after, party.names(progress.champions))


def match_score(state: TableState, name: Callable[[Who], str] | None = None) -> MatchScore | None:
    """The score of the match that is on or has just ended, or None if there is no such match."""
    party, length = state.party, state.settings.rules.rounds_played
    match = party.match if party.match_length == length else Match(length)
    if length == 1 or party.heat or not (party.plays_match if party.playing else match.played):
        return None
    rows = (
        MatchRow(rank, party.results.last_seat(who), (name or party.name)(who), places[1])
        for rank, who, places in match.standings
    )
    return MatchScore(match.played, length, tuple(rows))
