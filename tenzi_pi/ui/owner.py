"""The cards that lead a phone to the owner's page."""

from msgspec.structs import replace

from tenzi_pi.message import Wording
from tenzi_pi.table.state import OwnerAccess
from tenzi_pi.ui.invitation import address_card, after_wifi
from tenzi_pi.ui.view import Card
from tenzi_pi.ui.words import say, worded
from tenzi_pi.units import NEVER


def owner_card(access: OwnerAccess | Wording, now: int, roll: str = "") -> tuple[Card, int]:
    """The card with the page's code, or with why there is none, and when it changes.

    `roll` says what the ROLL button does.
    """
    if not isinstance(access, OwnerAccess):
        return Card(title=say("menu.owner.title"), lines=(worded(access),), roll=roll), NEVER
    title = say("owner.second_step" if access.wifi else "owner.scan")
    card, until = after_wifi(address_card(title, access.address, access.code), access.wifi, now)
    return replace(card, roll=roll), until
