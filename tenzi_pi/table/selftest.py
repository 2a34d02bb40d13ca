"""Each panel asks for its own buttons, so that swapped wires show."""

from tenzi_pi.game.press import BOX, Button, Press
from tenzi_pi.message import Message, message
from tenzi_pi.table.events import Finding, SelfTested
from tenzi_pi.table.phase import Phase
from tenzi_pi.table.state import TableState
from tenzi_pi.units import MS, SECOND

PATIENCE = 15 * SECOND
REPORT_TIME = 10 * SECOND
WORN_BOUNCE = 10 * MS


class SelfTest(Phase):
    """The phase that asks for every button in turn, and then shows what it found."""

    def __init__(self, state: TableState, at: int) -> None:
        super().__init__(state)
        self._pins: dict[tuple[int, Button], int | None] = {
            (number, button): pin
            for number, seat in state.seats.items()
            for button, pin in seat.pins.items()
        }
        if state.menu_pin is not None:
            self._pins[BOX, "menu"] = state.menu_pin
        self.asks = list(self._pins)
        self._findings: list[Finding] = []
        self.problems: dict[int, Message] = {}  # each seat's first
        self.last: Message | None = None
        self.since = at

    @property
    def deadline(self) -> int:
        return self.since + (PATIENCE if self.asks else REPORT_TIME)

    def expire(self, at: int) -> Phase | None:
        if not self.asks:
            return None
        if self.asks[0][0] == BOX:
            self._note(at, True, message("selftest.not_fitted"))
        else:
            self._note(at, False, message("selftest.no_press"))
        return self

    def press(self, press: Press) -> Phase | None:
        if not press.down:
            return self
        if not self.asks:
            return None
        pressed = (press.seat, press.button)
        if pressed == self.asks[0]:
            worn = press.bounce > WORN_BOUNCE
            bounce = f"{press.bounce / MS:.1f} ms"
            found = message("selftest.worn" if worn else "selftest.good", time=bounce)
            self._note(press.at, not worn, found)
        elif self.asks[0][0] == BOX:
            return self.expire(press.at)
        else:
            self._note(press.at, False, message("selftest.wrong", button=self._describe(pressed)))
        return self

    def _note(self, at: int, ok: bool, found: Message) -> None:
        asked = self.asks.pop(0)
        self.since = at
        self.last = message("selftest.last", button=asked[1].upper(), found=found)
        text = message("selftest.finding", button=self._describe(asked), found=found)
        self._findings.append(Finding(ok, text))
        if not ok:
            self.problems.setdefault(asked[0], self.last)
        self.state.outbox.append(self._findings[-1])
        if not self.asks:
            self.state.outbox.append(SelfTested(tuple(self._findings)))

    def _describe(self, asked: tuple[int, Button]) -> Message:
        (seat, button), pin = asked, self._pins[asked]
        if seat == BOX:
            return message("selftest.box_button", pin=pin)
        if pin is None:
            return message("selftest.usb_button", seat=seat, button=button.upper())
        return message("selftest.pin_button", seat=seat, button=button.upper(), pin=pin)
