"""The table: puts presses and deadlines in order, and hands them to the phase it is in."""

from bisect import insort
from collections.abc import Callable, Mapping

from msgspec.structs import replace

from tenzi_pi.game.press import BOX, Press
from tenzi_pi.table.hosting import call_next
from tenzi_pi.table.lobby import Lobby, PoweringOff
from tenzi_pi.table.outcome import Outcome
from tenzi_pi.table.phase import Phase
from tenzi_pi.table.playing import Playing
from tenzi_pi.table.snapshot import Snapshot
from tenzi_pi.table.state import TableState
from tenzi_pi.table.view import Look
from tenzi_pi.units import NEVER, SECOND

MENU_BUTTON_HOLD = 3 * SECOND

# Asked at a time, it says up to when each distant seat has given all its presses.
Reported = Callable[[int], Mapping[int, int]]


class Table:
    def __init__(self, state: TableState, now: int) -> None:
        self.state = state
        self.phase: Phase = Lobby(state, now)
        # Bots' taps go straight to the table, unless this sends them the long way round.
        self.bot_fingers: Callable[[Press], None] | None = None
        self.outcome: Outcome | None = None  # of the last round to end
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
        # A hold that was begun to leave a round must not go on to switch the box off.
        if isinstance(phase, Lobby):
            self._menu_held_at = NEVER
        self.phase = phase
        if isinstance(phase, Playing):
            queued, self._queue = self._queue, []
            for press in queued:
                self.press(press, now)

    def advance(self, now: int, settled: int, reported: Reported | None = None) -> int:
        """Let time pass. Returns when to be called again.

        Hands move up to `now`, because a late press can rewind them. What cannot be undone
        moves only up to `settled`, the time up to which every press has been read. Phones are
        not held to that, and have each `reported` a time of their own.
        """
        queue = self._queue
        wake = self._play(now)
        while True:
            phase = self.phase
            deadline = min(phase.deadline, self._menu_held_at)
            if queue and queue[0].at < deadline and queue[0].at <= settled:
                at, after = queue[0].at, self._hand_over(queue.pop(0))
            elif deadline <= min(now, settled + phase.grace) and not (
                reported and phase.waits_for(reported(now), deadline, now)
            ):
                at, after = deadline, self._expire(deadline)
            else:
                return min(wake, deadline, queue[0].at if queue else NEVER)
            if isinstance(phase, Playing) and phase.round.result:
                self.outcome = phase.outcome
                after = Lobby(self.state, at, phase.outcome)
            if after is not phase:
                self.enter(after, now)
                wake = self._play(now)

    def stop(self, at: int) -> None:
        """Leave the round that is on. If it has a winner, it counts."""
        phase = self.phase
        if isinstance(phase, Playing) and phase.round.places and not phase.round.result:
            phase.stop(at)

    def rearrange(self, now: int, new_game: bool = False, wakes: bool = True) -> None:
        """After the host or a guest has changed something, other than by a press."""
        if not self.phase.in_round:
            call_next(self.state)
        if wakes and isinstance(self.phase, Lobby):
            self.phase.stir(now, new_game)
        self.state.store()

    def snapshot(self, looks: Mapping[int, Look]) -> Snapshot:
        own, joined = self.phase.snapshot(), self.state.joined
        advised = [seat for seat in looks if seat in joined or seat == own.menu]
        return replace(
            own,
            people=tuple(sorted(joined)),
            advice={seat: looks[seat].view.advice for seat in advised},
            match=self.state.score(self.phase.in_round),
            party=self.state.party_score,
        )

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
        seat, state = press.seat, self.state
        is_known = seat in state.seats or seat in state.guests or seat == BOX
        if not is_known or seat in state.away:
            return self.phase  # its guest has gone since
        if press.button == "menu":
            holds = press.down and self.phase.brightness == "bright"
            self._menu_held_at = press.at + MENU_BUTTON_HOLD if holds else NEVER
        return self.phase.press(press)

    def _expire(self, at: int) -> Phase:
        phase = self.phase
        if at != self._menu_held_at:
            return phase.expire(at)
        self._menu_held_at = NEVER
        if isinstance(phase, Lobby | PoweringOff):
            return PoweringOff(self.state, at) if self.state.can_power_off else phase
        self.stop(at)
        return Lobby(self.state, at)
