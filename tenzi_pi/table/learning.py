"""The box asks for each USB button in turn, so that nobody has to look up a key code."""

from collections.abc import Callable, Sequence

from tenzi_pi.game.press import Button, Press
from tenzi_pi.table.events import Tick
from tenzi_pi.table.phase import Phase
from tenzi_pi.table.snapshot import Snapshot
from tenzi_pi.table.state import TableState
from tenzi_pi.table.view import Card, Look
from tenzi_pi.units import SECOND

PATIENCE = 60 * SECOND


class Learning(Phase):
    """The input makes the next free key the first of `asks`, which then arrives as a press."""

    def __init__(
        self,
        state: TableState,
        at: int,
        asks: Sequence[tuple[int, Button]],
        then: Callable[[TableState, int], Phase],
    ) -> None:
        super().__init__(state)
        self.asks = list(asks)
        self._since, self._then = at, then
        self._taken = False

    @property
    def deadline(self) -> int:
        return self._since + PATIENCE

    def expire(self, at: int) -> Phase:
        return self._then(self.state, at)

    def press(self, press: Press) -> Phase:
        if not press.down:
            return self
        seat = self.asks[0][0]
        self._since, self._taken = press.at, False
        if (press.seat, press.button) == self.asks[0]:
            self.asks = self.asks[1:]
            self.state.outbox.append(Tick())
        elif self._is_waiting(press.seat):
            self._taken = True
        elif press.button == "roll":
            self.asks = [ask for ask in self.asks if ask[0] != seat]
        else:
            self.asks = []
        return self if self.asks else self._then(self.state, press.at)

    def look(self, seat: int, now: int) -> Look:
        (asked, button), seats = self.asks[0], self.state.seats
        name, turn = seats[seat].name, f"It is {seats[asked].name}'s turn."
        if seat == asked:
            line = "That one is taken" if self._taken else "Press a button for it"
            return Look(Card(title=name, badge="Set-up", big=button.upper(), lines=(line,)), True)
        if self._is_waiting(seat):
            return Look(Card(title=name, badge="Set-up", lines=("Don't press yet.", turn)))
        lines = ("Your buttons work.", turn)
        return Look(Card(title=name, badge="Set-up", lines=lines, roll="skip", tenzi="stop"))

    def snapshot(self) -> Snapshot:
        seat, button = self.asks[0]
        return Snapshot(
            phase="self-test",
            title="Set-up",
            headline="Choosing the buttons",
            detail=f"{self.state.seats[seat].name}, press a button for {button.upper()}",
        )

    def _is_waiting(self, seat: int) -> bool:
        return any(ask[0] == seat for ask in self.asks)
