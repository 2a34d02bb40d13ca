"""The cards that invite phones."""

from msgspec.structs import replace

from tenzi_pi.table.state import Invitation, wifi_qr
from tenzi_pi.ui.view import Card
from tenzi_pi.ui.words import say, say_lines
from tenzi_pi.units import NEVER, SECOND

TURN = 8 * SECOND
_ROW = 13  # characters of an address, beside a QR code


def address_card(title: str, address: str, code: str) -> Card:
    """A card with an address and its QR code. Capitals make that smaller, so it is drawn larger."""
    host, _, port = address.rpartition(":")
    split = host.rindex(".") if len(host) > _ROW and "." in host else len(host)
    lines = (host[:split], f"{host[split:]}:{port}/", code)
    return Card(title=title, lines=lines, qr=f"http://{address}/{code}".upper())


def joining_card(invitation: Invitation, now: int) -> tuple[Card, int]:
    """An empty seat's card, and when it changes."""
    title = say("invitation.play" if invitation.wifi else "invitation.phones")
    card = address_card(title, invitation.address, invitation.code)
    return after_wifi(card, invitation.wifi, now)


def after_wifi(card: Card, wifi: tuple[str, str] | None, now: int) -> tuple[Card, int]:
    """An address's card, which takes turns with that of the box's Wi-Fi, and when it changes."""
    if not wifi:
        return card, NEVER
    turn, (name, password) = now // TURN, wifi
    if turn % 2:
        return with_data_hint(card, now)
    lines = (name, say("invitation.password"), password)
    return Card(title=say("invitation.wifi"), lines=lines, qr=wifi_qr(wifi)), (turn + 1) * TURN


def with_data_hint(card: Card, now: int) -> tuple[Card, int]:
    """A card for the box's own Wi-Fi, and when it changes. Its address takes turns with a hint.

    That network has no internet, so Android looks for the page over mobile data.
    """
    half = now // (TURN // 2)
    if half % 2:
        card = replace(card, lines=say_lines("invitation.mobile_data"))
    return card, (half + 1) * (TURN // 2)
