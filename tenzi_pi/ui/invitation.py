"""The cards that invite phones."""

from tenzi_pi.table.state import Invitation
from tenzi_pi.ui.view import Card
from tenzi_pi.ui.words import say
from tenzi_pi.units import NEVER, SECOND

TURN = 8 * SECOND


def invitation_card(invitation: Invitation, title: str, code: str) -> Card:
    """A card with an address and its QR code. Capitals make that smaller, so it is drawn larger."""
    host, _, port = invitation.address.rpartition(":")
    return Card(title=title, lines=(host, f":{port}/", code), qr=invitation.url(code).upper())


def joining_card(invitation: Invitation, now: int) -> tuple[Card, int]:
    """An empty seat's card, and when it changes. It takes turns with that of the box's Wi-Fi."""
    if not invitation.wifi:
        return invitation_card(invitation, say("invitation.phones"), invitation.code), NEVER
    turn, (name, password) = now // TURN, invitation.wifi
    card = invitation_card(invitation, say("invitation.play"), invitation.code)
    if turn % 2 == 0:
        lines = (name, say("invitation.password"), password)
        card = Card(title=say("invitation.wifi"), lines=lines, qr=invitation.wifi_qr)
    return card, (turn + 1) * TURN
