"""A round at the table: its bots, its sounds and what each seat sees."""

from collections.abc import Mapping

from msgspec.structs import replace

from tenzi_pi.game.match import Match
from tenzi_pi.game.plan import Plan
from tenzi_pi.game.press import Press
from tenzi_pi.game.round import JUDGING_WINDOW, Round
from tenzi_pi.table import playview
from tenzi_pi.table.bots import Bot
from tenzi_pi.table.events import Cue, RoundOver, Signal
from tenzi_pi.table.outcome import Outcome
from tenzi_pi.table.phase import Party, Phase
from tenzi_pi.table.settings import Speed
from tenzi_pi.table.view import Card, Look
from tenzi_pi.units import NEVER, SECOND

SKIP_AFTER = SECOND  # so that a doubled call does not skip the bots by accident


class Playing(Phase):
    """Unlike the other phases, it takes presses as soon as they are read: see `add`."""

    grace = JUDGING_WINDOW

    def __init__(
        self, party: Party, plan: Plan, names: dict[int, str], bots: Mapping[int, Speed], go: int
    ) -> None:
        super().__init__(party)
        self.go = go
        self.round = Round(plan, [seat for seat in plan.seats if seat not in bots])
        self.outcome = Outcome(self.round, names)
        self._bots = {seat: Bot(seat, speed, plan.seed) for seat, speed in bots.items()}
        self._locks = self._now = 0
        self._skipped_at = NEVER
        if party.match.over or party.match.length != plan.rules.rounds_played:
            party.match = Match(plan.rules.rounds_played)
        party.outbox.append(Signal.ROUND_BEGINS)
        party.sound(Cue.GO)

    def is_bot(self, seat: int) -> bool:
        return seat in self._bots

    def add(self, press: Press, now: int) -> None:
        self.round.add(self._after_go(press), now - self.go)

    def retract(self, press: Press) -> None:
        self.round.retract(self._after_go(press))

    def advance(self, now: int) -> tuple[int, list[Press]]:
        """Play up to `now`. Returns when to come back, and the taps that bots decided on."""
        self._now, now = now, now - self.go
        wake = self.round.advance(now)
        plan, hands = self.round.plan, self.round.hands
        taps: list[Press] = []
        locks = 0
        for seat, hand in hands.items():
            locks += hand.false_calls
            bot = self._bots.get(seat)
            if bot is None or hand.flying or hand.called_at is not None:
                continue
            if bot.looks_at <= now:
                taps += bot.react(playview.sight(plan, hands, hand, now), now + self.go)
                bot.looks_at -= self.go
            wake = min(wake, bot.looks_at)
        if locks > self._locks:
            self.party.sound(Cue.FALSE_CALL)
        self._locks = locks
        return min(wake + self.go, NEVER), taps

    @property
    def deadline(self) -> int:
        return min(self.go + self.round.verdict_at, self._skipped_at)

    def press(self, press: Press) -> Phase:
        if press.down and press.button == "tenzi" and self._may_skip(press.seat, press.at):
            self._play_out()
            self._skipped_at = press.at
        return self

    def expire(self, at: int) -> Phase:
        won = bool(self.round.places)
        self.round.judge(at - self.go)
        self.outcome.notice(at)
        if self.round.places and not won:
            self.party.sound(Cue.DEAD_HEAT if self.outcome.is_dead_heat(1) else Cue.WIN)
        return self

    def close(self) -> None:
        """Take the finished round into the match, and let the seats that slept through it go."""
        party, names = self.party, self.outcome.names
        party.joined &= {press.seat for press in self.round.timeline.presses if press.down}
        if self.round.result and not self.round.result.abandoned:
            party.match.add(names, self.round.places)
        party.outbox.append(RoundOver(self.round, names, party.match.played))

    def look(self, seat: int, now: int) -> Look:
        if seat not in self.round.hands:
            lines = ("A round is on.", "You can join the next.")
            return Look(Card(title=self.party.seats[seat].name, lines=lines))
        if seat in self.round.places:
            card, led, until = self.outcome.card(seat, now)
            if self._may_skip(seat, NEVER):
                return Look(replace(card, tenzi="skip the bots"), led, until)
            return Look(replace(card, lines=(*card.lines, "Others are still rolling")), led, until)
        view, led, until = playview.look(
            self.round.plan, self.round.hands, seat, self.outcome.names, now - self.go
        )
        return Look(view, led, min(until + self.go, NEVER))

    def _may_skip(self, seat: int, at: int) -> bool:
        """Whether this is a person who has finished, with only bots left to wait for."""
        times, people = self.round.times, self.round.hands.keys() - self._bots.keys()
        done = seat in people and people <= times.keys()
        return done and at >= self.go + times[seat] + SKIP_AFTER

    def _play_out(self) -> None:
        """Let the bots finish at once, with the times that they would have had."""
        now, told = self._now, len(self.party.outbox)
        while not self.round.result:
            wake, taps = self.advance(now)
            for tap in taps:
                self.add(tap, now)
            if now >= self.deadline:
                self.round.judge(now - self.go)
            now = max(now, min(wake, self.deadline, *(tap.at for tap in taps)))
        del self.party.outbox[told:]  # their false calls make no sound

    def _after_go(self, press: Press) -> Press:
        return Press(press.at - self.go, press.seat, press.button, press.down)
