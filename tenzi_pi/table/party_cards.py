"""The cards that invite phones, and that call a tournament's players."""

from msgspec.structs import replace

from tenzi_pi.table import words
from tenzi_pi.table.state import Invitation, TableState
from tenzi_pi.table.view import Card
from tenzi_pi.units import NEVER, SECOND

TURN = 8 * SECOND


def invitation_card(invitation: Invitation, title: str, code: str) -> Card:
    """Capitals make a smaller QR code, and so a larger picture of it."""
    host, _, port = invitation.address.rpartition(":")
    lines = (host, f":{port}/", code)
    return Card(title=title, lines=lines, qr=invitation.url(code).upper())


def joining_card(invitation: Invitation, now: int) -> tuple[Card, int]:
    """And when it changes: on the box's own network, a phone must get onto that first."""
    if not invitation.wifi:
        return invitation_card(invitation, "Phones", invitation.code), NEVER
    turn, (name, password) = now // TURN, invitation.wifi
    card = invitation_card(invitation, "2: Play", invitation.code)
    if turn % 2 == 0:
        card = Card(title="1: Wi-Fi", lines=(name, "Password:", password), qr=invitation.wifi_qr)
    return card, (turn + 1) * TURN


def awaited(state: TableState) -> list[str]:
    """Those of the next heat who are not yet at their seats."""
    heat, who = state.party.heat, state.who
    ready = {who.get(seat) for seat in state.joined}
    return list(state.party.names([n for n in heat.people if n not in ready])) if heat else []


def calling_card(state: TableState, seat: int, obstacle: str | None) -> Card:
    score = state.party_score
    assert score
    if seat not in state.called:
        status = "This seat sits out."
        if person := state.person(seat):
            status = "You are next!" if person.name in score.next else "Not your turn."
        return Card(title=score.title, lines=(status, f"Now: {words.listing(score.up)}"))
    card = Card(title=score.title, big=state.name(seat))
    if seat not in state.joined:
        return replace(card, lines=("Your turn!",), roll="I'm here")
    if obstacle:
        return replace(card, lines=(obstacle,))
    return replace(card, lines=("Everybody is here",), tenzi="go")
