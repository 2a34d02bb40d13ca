"""The cards that invite phones."""

from msgspec.structs import replace

from tenzi_pi.table.state import Invitation
from tenzi_pi.ui.view import Card
from tenzi_pi.ui.words import say, say_lines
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
    if turn % 2:
        card = invitation_card(invitation, say("invitation.play"), invitation.code)
        return with_data_hint(card, now)
    lines = (name, say("invitation.password"), password)
    return Card(title=say("invitation.wifi"), lines=lines, qr=invitation.wifi_qr), (turn + 1) * TURN


def with_data_hint(card: Card, now: int) -> tuple[Card, int]:
    """A card for the box's own Wi-Fi, and when it changes. Its address takes turns with a hint.

    That network has no internet, so Android looks for the page over mobile data.
    """
    half = now // (TURN // 2)
    if half % 2:
        card = replace(card, lines=say_lines("invitation.mobile_data"))
    return card, (half + 1) * (TURN // 2)
