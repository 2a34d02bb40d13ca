"""The messages that the table's page sends: its buttons' edges, and pings to set its clock."""

from typing import Annotated

import msgspec

from tenzi_pi.game.press import Button
from tenzi_pi.inputs.browser import BrowserButtons
from tenzi_pi.units import MS, SECOND
from tenzi_pi.web.access.limits import RateLimit

MESSAGES_A_SECOND = 400  # eight players mashing ROLL send about 160


class _TableMessage(msgspec.Struct, forbid_unknown_fields=True):
    ping: float | None = None
    at: Annotated[float, msgspec.Meta(ge=0, le=1e13)] = 0  # ms, or 0 until its clock is set
    seat: int = 0
    button: Button | None = None
    down: bool = False


class TablePage:
    """One open page of the table, as the web server's thread sees it."""

    def __init__(self, buttons: BrowserButtons) -> None:
        self._buttons = buttons
        self._limit = RateLimit(MESSAGES_A_SECOND, SECOND // MESSAGES_A_SECOND)
        self._has_pinged = False  # until it has, its stamps cannot be by the box's clock

    def hear(self, text: str, now: int) -> str | None:
        """Act on a message, and return any answer. None refuses a bad message, or one too many."""
        try:
            message = msgspec.json.decode(text, type=_TableMessage)
        except msgspec.DecodeError:
            return None
        if not self._limit.spend(now):
            return None
        if message.ping is not None:
            self._has_pinged = True
            return msgspec.json.encode({"pong": message.ping, "now": now / MS}).decode()
        if message.button:
            if (key := (message.seat, message.button)) not in self._buttons.holders:
                return None
            at = round(message.at * MS) if self._has_pinged and message.at else now
            self._buttons.move(self, key, message.down, at, now)
        return ""

    def let_go(self, now: int) -> None:
        """Release every button that this page holds."""
        for key in self._buttons.holders:
            self._buttons.move(self, key, False, now, now)
