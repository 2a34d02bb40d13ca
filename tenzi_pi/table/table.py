"""The table: puts presses and deadlines in order, and hands them to the phase it is in."""

from bisect import insort
from collections.abc import Callable, Collection, Mapping

from tenzi_pi.game.plan import Plan
from tenzi_pi.game.press import BOX, Press
from tenzi_pi.party.commands import Command
from tenzi_pi.party.results import Label
from tenzi_pi.party.seating import EndRound, LineUp
from tenzi_pi.table.commands import StopRound, carry_out, carry_out_for_host
from tenzi_pi.table.lobby import Lobby, PoweringOff
from tenzi_pi.table.outcome import Outcome
from tenzi_pi.table.phase import Phase
from tenzi_pi.table.playing import Ending, Playing
from tenzi_pi.table.settings import Speed
from tenzi_pi.table.state import TableState
from tenzi_pi.units import NEVER, SECOND

MENU_BUTTON_HOLD = 3 * SECOND

# Asked at a time, it says up to when each distant seat has given all its presses.
Reported = Callable[[int], Mapping[int, int]]


class Table:
    """The game as a whole, moved on by presses, by commands and by time."""

    def __init__(self, state: TableState, now: int) -> None:
        self.state = state
        self.phase: Phase = Lobby(state, now)
        # Bots' taps go straight to the table, unless this sends them the long way round.
        self.send_bot_tap: Callable[[Press], None] | None = None
        self.outcome: Outcome | None = None  # of the last round to end
        self._queue: list[Press] = []
        self._menu_held_at = NEVER

    def press(self, press: Press, now: int) -> None:
        phase = self.phase
        if isinstance(phase, Playing):
            if phase.is_bot(press.seat) and not self.send_bot_tap:
                return  # a person's finger on a seat that a bot is playing
            phase.add(press, now)
        insort(self._queue, press)

    def retract(self, press: Press) -> None:
        if press in self._queue:
            self._queue.remove(press)
        if isinstance(self.phase, Playing):
            self.phase.retract(press)

    def command(self, command: Command, now: int, by_host: bool = False) -> None:
        """Carry out a command from the host or from a phone. Raises Refusal."""
        lent = self.state.party.lent
        if by_host:
            command = carry_out_for_host(self.state, command)
        else:
            carry_out(self.state, command)
        # A phone's press that is still waiting must not work the seat that it has given back.
        if returned := lent - self.state.party.lent:
            self._queue[:] = [press for press in self._queue if press.seat not in returned]
        if isinstance(command, StopRound):
            self.stop(now, "stopped")
            self.enter(None, now)
        elif (after := self.phase.follow(command, now)) is not self.phase:
            self.enter(after, now)

    def enter(self, phase: Phase | None, now: int) -> None:
        """Go into a phase, or with None into the lobby."""
        self.phase = phase = phase or Lobby(self.state, now)
        if self.state.party.playing and not phase.in_round:
            self.state.apply(EndRound())
        # A hold that was begun to leave a round must not go on to switch the box off.
        if isinstance(phase, Lobby):
            self._menu_held_at = NEVER
        if isinstance(phase, Playing):
            queued, self._queue = self._queue, []
            for press in queued:
                self.press(press, now)

    def skip_to_go(
        self,
        plan: Plan,
        go: int,
        names: Mapping[int, str] | None = None,
        bots: Collection[int] = (),
        speeds: Mapping[int, Speed] | None = None,
    ) -> Playing:
        """Begin a round with no lobby or countdown, in the place of any that is on.

        A seat plays as whoever is at it, unless it is a bot's or is given another name. In a heat,
        a bot plays for the person who was called.
        """
        state, players = self.state, {}
        if isinstance(self.phase, Playing):
            self.phase.drop()
        state.apply(EndRound(idle=state.party.joined - set(plan.seats).difference(bots)))
        for seat in sorted(plan.seats):
            name = (names or {}).get(seat) or state.name(seat)
            is_theirs = seat not in bots and name == state.name(seat)
            is_theirs |= seat in state.party.called
            players[seat] = state.party.who(seat) if is_theirs else Label(name, seat in bots)
        state.apply(LineUp(players, plan.rules.rounds_played))
        playing = Playing(state, plan, bots, speeds or {}, go)
        self.enter(playing, go)
        return playing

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
                self.enter(after or Lobby(self.state, at), now)
                wake = self._play(now)

    def stop(self, at: int, ending: Ending) -> None:
        """End the round that is on, if it has a winner."""
        phase = self.phase
        if isinstance(phase, Playing) and phase.round.places and not phase.round.result:
            phase.stop(at, ending)

    def _play(self, now: int) -> int:
        phase = self.phase
        if not isinstance(phase, Playing):
            return NEVER
        wake, taps = phase.advance(now)
        for tap in taps:
            if self.send_bot_tap:
                self.send_bot_tap(tap)
            else:
                phase.add(tap, now)
                wake = min(wake, tap.at)
        return wake

    def _hand_over(self, press: Press) -> Phase | None:
        seat, state = press.seat, self.state
        has_gone = seat not in state.seats and seat not in state.party.phones and seat != BOX
        if has_gone and (press.down or not self.phase.in_round):  # a guest lets go as they leave
            return self.phase
        if press.button == "menu":
            holds = press.down and self.phase.brightness == "bright"
            self._menu_held_at = press.at + MENU_BUTTON_HOLD if holds else NEVER
        return self.phase.press(press)

    def _expire(self, at: int) -> Phase | None:
        phase = self.phase
        if at != self._menu_held_at:
            return phase.expire(at)
        self._menu_held_at = NEVER
        if isinstance(phase, Lobby | PoweringOff):
            return PoweringOff(self.state, at) if self.state.can_power_off else phase
        self.stop(at, "stopped")
        return None
