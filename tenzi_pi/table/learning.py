"""The box asks for each USB button in turn, so that nobody has to look up a key code."""

from collections.abc import Sequence

from tenzi_pi.game.press import Button, Press
from tenzi_pi.table.events import Tick
from tenzi_pi.table.phase import Phase
from tenzi_pi.table.state import TableState
from tenzi_pi.units import SECOND

PATIENCE = 60 * SECOND


class Learning(Phase):
    """The phase that asks for buttons. The input takes the next free key as the first of `asks`."""

    def __init__(self, state: TableState, at: int, asks: Sequence[tuple[int, Button]]) -> None:
        super().__init__(state)
        self.asks = list(asks)
        self._since = at
        self.taken = False  # the last press was of a key that is in use

    @property
    def deadline(self) -> int:
        return self._since + PATIENCE

    def press(self, press: Press) -> Phase | None:
        if not press.down:
            return self
        seat = self.asks[0][0]
        self._since, self.taken = press.at, False
        if (press.seat, press.button) == self.asks[0]:
            self.asks = self.asks[1:]
            self.state.outbox.append(Tick())
        elif self.is_waiting(press.seat):
            self.taken = True
        elif press.button == "roll":
            self.asks = [ask for ask in self.asks if ask[0] != seat]
        else:
            self.asks = []
        return self if self.asks else None

    def is_waiting(self, seat: int) -> bool:
        return any(ask[0] == seat for ask in self.asks)
