"""What the host's page shows, as JSON values. It is gathered on the game loop."""

from tenzi_pi.game.twist import title_of
from tenzi_pi.party.state import Party
from tenzi_pi.table.lobby import heat_obstacle
from tenzi_pi.table.menu_entries import Setting, game_groups
from tenzi_pi.table.settings import Settings
from tenzi_pi.table.state import TableState
from tenzi_pi.ui.menu import entry_title
from tenzi_pi.ui.scores import heat_title, party_score, placings_line
from tenzi_pi.ui.words import say, worded
from tenzi_pi.web.scoreboard.state import Json


class HostState:
    """The host's view of a table. It keeps the menu, because listing that is slow."""

    def __init__(self, state: TableState) -> None:
        self._state = state
        self._menu: tuple[Settings | None, list[Json]] = (None, [])

    def describe(self) -> Json:
        state = self._state
        party, invitation = state.party, state.invitation
        assert invitation
        if self._menu[0] is not state.settings:
            self._menu = (state.settings, _menu(state))
        return {
            "code": invitation.host_code,
            "guests": invitation.url(invitation.code),
            "scoreboard": f"scoreboard?code={invitation.code}",
            "title": title_of(state.settings.rules),
            "wired": len(state.seats),
            "people": _people(party),
            "menu": self._menu[1],
            "score": party_score(party),
            "waiting": "" if party.playing else worded(heat_obstacle(state) or ""),
            "tournament": bool(party.tournament),
            "heats": describe_heats(party),
        }


def _people(party: Party) -> list[Json]:
    where = {n: party.wired.get(seat) or say("host.at_phone") for seat, n in party.seated.items()}
    return [
        {
            "person": number,
            "name": one.name,
            "level": one.level or "",
            "head_start": one.head_start,
            "present": one.present,
            "where": where.get(number, say("host.phone_away") if one.ticket else ""),
        }
        for number, one in party.people.items()
    ]


def describe_heats(party: Party) -> list[Json]:
    """The heats that have been played, each with a warning of what striking it would undo."""
    if not (progress := party.tournament):
        return []
    titles = {heat.number: heat_title(progress.tournament, heat) for heat in progress.played}
    heats = []
    for heat in progress.played:
        title, result = titles[heat.number], progress.results[heat.number]
        stages = {one.stage: None for one in progress.decided_by(heat) if one.number in titles}
        others = [say(f"host.the_{stage}") for stage in stages]
        warning = say(
            "host.strike_with" if others else "host.strike", heat=title, others=others or ""
        )
        places = placings_line(party, result)
        heats.append({"round": result.number, "title": title, "places": places, "warning": warning})
    return heats


def _menu(state: TableState) -> list[Json]:
    def setting(entry: Setting) -> Json:
        choices = [(choice.id, worded(choice.label)) for choice in entry.choices]
        choices += [("", worded(entry.shown))] if entry.now is None else []
        now = choices[-1 if entry.now is None else entry.now][0]
        return {"setting": entry.id, "title": entry_title(entry), "choices": choices, "now": now}

    return [
        {
            "title": entry_title(group),
            "settings": [setting(one) for one in group.entries if isinstance(one, Setting)],
        }
        for group in game_groups(state)
        if group.entries
    ]
