"""Each panel asks for its own buttons, so that swapped wires show."""

from collections.abc import Callable

from tenzi_pi.game.press import BOX, Button, Press
from tenzi_pi.table.events import Finding, SelfTested
from tenzi_pi.table.phase import Phase
from tenzi_pi.table.snapshot import Snapshot
from tenzi_pi.table.state import TableState
from tenzi_pi.table.view import Card, Look
from tenzi_pi.units import MS, SECOND

PATIENCE = 15 * SECOND
REPORT_TIME = 10 * SECOND
BLINK = 250 * MS
WORN_BOUNCE = 10 * MS


class SelfTest(Phase):
    def __init__(
        self, state: TableState, at: int, then: Callable[[TableState, int], Phase]
    ) -> None:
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
        self._problems: dict[int, str] = {}
        self._last = ""
        self._since = at
        self._then = then

    @property
    def deadline(self) -> int:
        return self._since + (PATIENCE if self.asks else REPORT_TIME)

    def expire(self, at: int) -> Phase:
        if not self.asks:
            return self._then(self.state, at)
        if self.asks[0][0] == BOX:
            self._note(at, True, "not pressed, which is right if none is fitted")
        else:
            self._note(at, False, "no press came")
        return self

    def press(self, press: Press) -> Phase:
        if not press.down:
            return self
        if not self.asks:
            return self._then(self.state, press.at)
        pressed = (press.seat, press.button)
        if pressed == self.asks[0]:
            worn = press.bounce > WORN_BOUNCE
            bounce = f"bounce {press.bounce / MS:.1f} ms"
            self._note(press.at, not worn, f"{bounce}: worn switch" if worn else f"good, {bounce}")
        elif self.asks[0][0] == BOX:
            return self.expire(press.at)
        else:
            self._note(press.at, False, f"that was {self._describe(pressed)}")
        return self

    def look(self, seat: int, now: int) -> Look:
        title = f"Seat {seat} test"
        if not self.asks:
            problem = self._problems.get(seat)
            lines = (problem,) if problem else ("Both buttons work.",)
            return Look(Card(title=title, lines=lines, tenzi="done"), led=not problem)
        asked, button = self.asks[0]
        if asked == BOX:
            return Look(Card(title=title, lines=("Press the box's MENU,", "if any."), roll="skip"))
        if asked != seat:
            return Look(Card(title=title, lines=(self._last or f"Now testing seat {asked}",)))
        blinks = (now - self._since) // BLINK
        line = "Press it. LED blinks" if self.state.seats[seat].has_led else "Press it now"
        card = Card(title=title, big=button.upper(), lines=(line,))
        return Look(card, blinks % 2 == 0, self._since + (blinks + 1) * BLINK)

    def snapshot(self) -> Snapshot:
        return Snapshot(
            phase="self-test",
            title="Self-test",
            headline="Testing the wiring",
            detail="Follow the panels",
        )

    def _describe(self, button: tuple[int, Button]) -> str:
        whose = "the box's" if button[0] == BOX else f"seat {button[0]}'s"
        pin = self._pins[button]
        return f"{whose} {button[1].upper()}, {'on USB' if pin is None else f'GPIO {pin}'}"

    def _note(self, at: int, ok: bool, text: str) -> None:
        asked = self.asks.pop(0)
        self._since, self._last = at, f"{asked[1].upper()}: {text}"
        self._findings.append(Finding(ok, f"{self._describe(asked)}: {text}"))
        if not ok:
            self._problems.setdefault(asked[0], self._last)
        self.state.outbox.append(self._findings[-1])
        if not self.asks:
            self.state.outbox.append(SelfTested(tuple(self._findings)))
