"""Rounds, rankings and past parties as the host's page lists them, with everybody's own name."""

from collections.abc import Iterable
from datetime import datetime

from tenzi_pi.party.results import Label, RoundResult
from tenzi_pi.party.state import Party
from tenzi_pi.storage.parties import PastParty
from tenzi_pi.ui.scores import heat_title
from tenzi_pi.ui.words import ordinal, say, shown_name
from tenzi_pi.web.scoreboard.state import Json, standing


def describe_rounds(party: Party, count: int) -> list[Json]:
    """The party's newest rounds, newest first."""
    return [
        {
            "round": result.number,
            "title": round_title(party, result),
            "struck": result.struck,
            "places": [
                {
                    "seat": one.seat,
                    "place": ordinal(one.place) if one.place else "–",
                    "name": shown_name(party.own_name(one.who)),
                    "person": None if isinstance(one.who, Label) else one.who,
                    "bot": isinstance(one.who, Label) and one.who.bot,
                }
                for one in sorted(result.placings, key=lambda one: (not one.place, one.place or 0))
            ],
        }
        for result in party.results.rounds[::-1][:count]
    ]


def round_title(party: Party, result: RoundResult) -> str:
    """A round's number in history, with the heat that it was, if any."""
    for tournament in party.tournaments if result.heat else ():
        for heat in tournament.heats:
            if heat.number == result.heat:
                return say("host.heat", round=result.number, heat=heat_title(tournament, heat))
    return say("host.match_round" if result.match else "host.round", round=result.number)


def describe_ranking(party: Party) -> list[Json]:
    return [
        standing(ordinal(rank), party.own_name(who), places[1])
        for rank, who, places in party.standings
    ]


def describe_past_parties(parties: Iterable[PastParty]) -> list[Json]:
    return [
        {
            "party": number,
            "ended": ended and _date(ended),
            "rounds": rounds,
            "played": say("host.rounds", n=rounds),
        }
        for number, ended, rounds in parties
    ]


def _date(when: datetime) -> str:
    year, month, day, hour, minute = f"{when:%Y %m %d %H %M}".split()
    return say("host.date", year=year, month=month, day=day, hour=hour, minute=minute)
