"""What the host's page shows, as JSON values. It is gathered on the game loop."""

from collections.abc import Iterable, Sequence

from tenzi_pi.config.class_list import preview
from tenzi_pi.game.rules import MAX_HEAD_START
from tenzi_pi.party.commands import seats_to_fill
from tenzi_pi.party.results import Who
from tenzi_pi.party.state import Party
from tenzi_pi.runtime.daemon import Daemon
from tenzi_pi.table.settings import Settings
from tenzi_pi.table.state import TableState
from tenzi_pi.ui.scores import match_score
from tenzi_pi.ui.snapshot import Snapshot
from tenzi_pi.ui.words import ordinal, say, shown_name, spoken, worded
from tenzi_pi.web.host.game import describe_game
from tenzi_pi.web.host.results import describe_ranking, describe_rounds
from tenzi_pi.web.host.warnings import last_step
from tenzi_pi.web.scoreboard.state import Json, standing


class HostState:
    """The host's view in one language. It keeps what is slow to list until it changes."""

    def __init__(self, daemon: Daemon) -> None:
        self._daemon, self._state = daemon, daemon.table.state
        self._game: tuple[Settings | None, bool, Json] = (None, False, {})
        self._party: tuple[Party | None, int, Json] = (None, 0, {})

    def describe(self, rounds: int) -> Json:
        """All that the page shows, with this many of the newest rounds."""
        state = self._state
        party, invitation = state.party, state.invitation
        assert invitation
        has_regulars = bool(party.regulars)  # who are offered the journey
        if self._game[0] is not state.settings or self._game[1] != has_regulars:
            self._game = (state.settings, has_regulars, describe_game(state))
        if self._party[0] is not party or self._party[1] != rounds:
            self._party = (party, rounds, _party(state, rounds))
        return {
            "language": spoken(),
            "code": invitation.host_code,
            "guests": invitation.url(invitation.code),
            "scoreboard": f"scoreboard?code={invitation.code}",
            "now": _now(state, self._daemon.presenter.snapshot({}, spoken())),
            "match": _match(state),
            "undo": last_step(state),
            **self._game[2],
            **self._party[2],
        }


def describe_list(data: bytes, columns: Sequence[int], party: Party) -> Json:
    """A class list's preview, which also tells of anybody on it whom the party knows."""
    regulars = [one.name for one in party.regulars.values()]
    found, rows = preview(data, columns, party.wired.values(), regulars), []
    for row in found.rows:
        notes = [worded(row.note)]
        if row.ticked and (known := party.find(row.name)):
            notes.append(say("host.is_here" if party.people[known].present else "host.comes_back"))
        note = " ".join(filter(None, notes))
        rows.append({"cells": row.cells, "name": row.name, "ticked": row.ticked, "note": note})
    chosen = {"columns": found.columns, "is_certain": found.is_certain}
    return {"headings": found.headings, "rows": rows, **chosen}


def _now(state: TableState, snapshot: Snapshot) -> Json:
    party, headline, detail = state.party, snapshot.headline, snapshot.detail
    if snapshot.phase == "round":
        rolling = [one.player.name for one in snapshot.lanes if not one.place]
        headline = snapshot.verdict or say("host.round_is_on")
        detail = say("obstacle.awaited", names=rolling) if rolling else ""
    elif snapshot.phase == "countdown":
        headline, detail = say("host.counting_down"), ""
    elif snapshot.menu:
        detail = say("host.in_menu", name=state.name(snapshot.menu))
    elif snapshot.phase in ("lobby", "result") and not party.heat:
        seats = {"host.joined": party.joined, "host.to_join": party.seated.keys() - party.joined}
        lines = [say(id_, names=[*map(state.name, sorted(s))]) for id_, s in seats.items() if s]
        is_needed = not lines or snapshot.headline == say("lobby.not_ready")
        detail = "\n".join([detail, *lines] if is_needed else lines)
    score = snapshot.party
    return {
        "headline": headline,
        "detail": detail,
        "in_round": bool(party.playing),
        "heat": score.title if score and party.heat else "",
        "next": score.next if score else (),
    }


def _match(state: TableState) -> Json | None:
    party, length = state.party, state.settings.rules.rounds_played
    if length == 1 or party.heat:
        return None
    score = match_score(state, party.own_name)
    played, rows = (score.played, score.rows) if score else (0, ())
    title = "host.match_over" if played >= length else "host.match" if played else "host.match_next"
    return {
        "title": say(title, round=played + 1, n=length),
        "champions": _names(party, party.match.leaders if played >= length else ()),
        "ranking": [standing(ordinal(row.rank), row.name, row.wins) for row in rows],
    }


def _names(party: Party, players: Iterable[Who]) -> list[str]:
    return [shown_name(party.own_name(who)) for who in players]


def _head_start(dice: int) -> Json:
    label = say("host.head_start", n=dice) if dice else say("host.no_head_start")
    return {"choice": dice, "label": label, "about": say("host.about_head_start") if dice else ""}


def _party(state: TableState, rounds: int) -> Json:
    party, ranked_by = state.party, state.party.ranking_tournament
    at = {n: seat for seat, n in party.seated.items()}

    def where(person: int) -> str:
        if not party.people[person].present:
            return say("host.removed")
        if (seat := at.get(person)) in party.own_seats:
            return say("host.at_seat", seat=seat, name=party.wired[seat or 0])
        if seat:
            return say("host.at_phone")
        return say("host.phone_away" if party.people[person].ticket else "host.no_seat")

    people = [
        {
            "person": number,
            "name": one.name,
            "level": one.level,
            "head_start": one.head_start,
            "present": one.present,
            "regular": one.regular,
            "has_phone": bool(one.ticket),
            "is_ready": at.get(number) in party.joined,
            "where": where(number),
        }
        for number, one in party.named.items()
    ]
    seats = [
        {
            "seat": seat,
            "name": shown_name(name),
            "colour": state.colour(seat),
            "person": party.seated.get(seat),
        }
        for seat, name in party.wired.items()
    ]
    return {
        "party": party.number,
        "has_begun": party.has_begun,
        "is_closed": party.is_closed,
        "people": people,
        "head_starts": [*map(_head_start, range(MAX_HEAD_START + 1))],
        "seats": seats,
        "can_fill_seats": bool(seats_to_fill(party)),
        "tournament": bool(party.tournament),
        "ranks_tournament": bool(ranked_by),
        "heat": party.heat and {"heat": party.heat.number, "people": party.heat.people},
        "champions": _names(party, ranked_by.champions if ranked_by else ()),
        "ranking": describe_ranking(party),
        "rounds": describe_rounds(party, rounds),
        "has_more_rounds": len(party.results.rounds) > rounds,
    }
