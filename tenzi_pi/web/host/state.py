"""What the host's page shows, as JSON values. It is gathered on the game loop."""

from tenzi_pi.game.result import ordinal
from tenzi_pi.game.twist import title_of
from tenzi_pi.party.tournament import Heat
from tenzi_pi.table.menu import Setting
from tenzi_pi.table.menu_entries import game_groups
from tenzi_pi.table.settings import Settings
from tenzi_pi.table.state import TableState
from tenzi_pi.table.table import Table
from tenzi_pi.web.scoreboard.state import Json


class HostState:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._menu: tuple[Settings | None, list[Json]] = (None, [])

    def describe(self) -> Json:
        state = self._table.state
        party, invitation = state.party, state.invitation
        assert invitation
        if self._menu[0] is not state.settings:  # listing it is slow
            self._menu = (state.settings, _menu(state))
        heats = party.tournament.heats if party.tournament else []
        return {
            "code": invitation.host_code,
            "guests": invitation.url(invitation.code),
            "scoreboard": f"scoreboard?code={invitation.code}",
            "title": title_of(state.settings.rules),
            "wired": len(state.seats),
            "people": _people(state),
            "menu": self._menu[1],
            "score": state.party_score,
            "tournament": bool(party.tournament),
            "heats": [_heat(state, heat) for heat in heats if heat.places],
        }


def _people(state: TableState) -> list[Json]:
    where = {number: state.seats[seat].name for seat, number in state.party.seating.items()}
    for seat, number in state.guests.items():
        where.setdefault(number, "phone is away" if seat in state.away else "phone")
    return [
        {
            "person": number,
            "name": one.name,
            "level": one.level or "",
            "head_start": one.head_start,
            "present": one.present,
            "where": where.get(number, ""),
        }
        for number, one in state.party.people.items()
    ]


def _heat(state: TableState, heat: Heat) -> Json:
    people = state.party.people
    placed = sorted((place, people[person].name) for person, place in (heat.places or {}).items())
    order = ", ".join(f"{ordinal(place)} {name}" for place, name in placed)
    return {"heat": heat.number, "title": state.party.label(heat), "order": order}


def _menu(state: TableState) -> list[Json]:
    def setting(entry: Setting) -> Json:
        labels = [choice.label for choice in entry.choices]
        now = entry.shown if entry.now is None else labels[entry.now]
        return {"title": entry.title, "labels": labels, "now": now}

    return [
        {"title": title, "settings": [setting(one) for one in entries if isinstance(one, Setting)]}
        for title, _, entries, _ in game_groups(state)
        if entries
    ]
