"""The table: puts presses and deadlines in order, and hands them to the phase it is in."""

from bisect import insort
from collections.abc import Callable

from tenzi_pi.game.press import Press
from tenzi_pi.table.lobby import Lobby, PoweringOff
from tenzi_pi.table.phase import Party, Phase
from tenzi_pi.table.playing import Playing
from tenzi_pi.units import NEVER, SECOND

MENU_BUTTON_HOLD = 3 * SECOND


class Table:
    def __init__(self, party: Party, now: int) -> None:
        self.party = party
        self.phase: Phase = Lobby(party, now)
        # Bots' taps go straight to the table, unless this sends them the long way round.
        self.bot_fingers: Callable[[Press], None] | None = None
        self._queue: list[Press] = []
        self._menu_held_at = NEVER

    def press(self, press: Press, now: int) -> None:
        phase = self.phase
        if isinstance(phase, Playing):
            if phase.is_bot(press.seat) and not self.bot_fingers:
                return  # a person's finger on a seat that a bot is playing
            phase.add(press, now)
        insort(self._queue, press)

    def retract(self, press: Press) -> None:
        if press in self._queue:
            self._queue.remove(press)
        if isinstance(self.phase, Playing):
            self.phase.retract(press)

    def enter(self, phase: Phase, now: int) -> None:
        self.phase = phase
        if isinstance(phase, Playing):
            queued, self._queue = self._queue, []
            for press in queued:
                self.press(press, now)

    def advance(self, now: int, settled: int) -> int:
        """Let time pass. Returns when to be called again.

        Hands move up to `now`, because a late press can rewind them. What cannot be undone
        moves only up to `settled`, the time up to which every press has been read.
        """
        queue = self._queue
        wake = self._play(now)
        while True:
            phase = self.phase
            deadline = min(phase.deadline, self._menu_held_at)
            if queue and queue[0].at < deadline and queue[0].at <= settled:
                after = self._hand_over(queue.pop(0))
            elif deadline <= min(now, settled + phase.grace):
                after = self._expire(deadline)
            else:
                return min(wake, deadline, queue[0].at if queue else NEVER)
            if after is not phase:
                self.enter(after, now)
                wake = self._play(now)

    def _play(self, now: int) -> int:
        phase = self.phase
        if not isinstance(phase, Playing):
            return NEVER
        wake, taps = phase.advance(now)
        for tap in taps:
            if self.bot_fingers:
                self.bot_fingers(tap)
            else:
                phase.add(tap, now)
                wake = min(wake, tap.at)
        return wake

    def _hand_over(self, press: Press) -> Phase:
        if press.button == "menu":
            holds = press.down and self.phase.brightness == "bright"
            self._menu_held_at = press.at + MENU_BUTTON_HOLD if holds else NEVER
        return self.phase.press(press)

    def _expire(self, at: int) -> Phase:
        phase = self.phase
        if at == self._menu_held_at:
            self._menu_held_at = NEVER
            if not isinstance(phase, Lobby | PoweringOff):
                return Lobby(self.party, at)
            return PoweringOff(self.party, at) if self.party.can_power_off else phase
        after = phase.expire(at)
        if isinstance(phase, Playing) and phase.round.result:
            phase.close()
            return Lobby(self.party, at, phase.outcome)
        return after
