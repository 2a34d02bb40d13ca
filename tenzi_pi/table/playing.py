"""A round at the table: its bots, its events, and its result for the party."""

from collections.abc import Collection, Mapping
from typing import Literal, NamedTuple

from tenzi_pi.game.buzzer import offered
from tenzi_pi.game.catch_up import caught_up
from tenzi_pi.game.hand import Hands
from tenzi_pi.game.plan import Plan
from tenzi_pi.game.press import Press
from tenzi_pi.game.round import Round
from tenzi_pi.game.twist import title_of
from tenzi_pi.party.commands import Command
from tenzi_pi.party.results import Placing, RoundResult
from tenzi_pi.party.seating import EndRound
from tenzi_pi.table import events
from tenzi_pi.table.bots import TEMPERS, Bot
from tenzi_pi.table.outcome import Outcome
from tenzi_pi.table.phase import Phase
from tenzi_pi.table.settings import Speed
from tenzi_pi.table.sight import sight
from tenzi_pi.table.state import TableState
from tenzi_pi.units import NEVER, SECOND

SKIP_AFTER = SECOND  # so that a doubled call does not skip the wait by accident
IDLE_AFTER = 5 * SECOND
NOTICE_TIME = 2 * SECOND
LONGEST_WAIT = SECOND  # of a place, for a phone


# A round is played to its end, or stopped by its players, or cut off by the box going down.
Ending = Literal["played", "stopped", "cut off"]


class Notice(NamedTuple):
    """Something that every hand's header says for a moment."""

    kind: Literal["won", "hold_menu"]
    until: int  # after Go


class Playing(Phase):
    """The phase from Go to the last place, for the players whom the party has lined up.

    Unlike the other phases, it takes presses as soon as they are read: see `add`. `speeds` are
    those of the bots that it must play. A replay's bots have none.
    """

    in_round = True

    def __init__(
        self,
        state: TableState,
        plan: Plan,
        bots: Collection[int],
        speeds: Mapping[int, Speed],
        go: int,
    ) -> None:
        super().__init__(state)
        party = state.party
        self.go = self._now = go
        self.round = Round(plan, {}, bots)
        self.grace = self.round.window
        self.outcome = Outcome(state, self.round, go)
        self.outcome.take_names(party)
        self.notice: Notice | None = None
        self.bots = {seat: Bot(seat, TEMPERS[speed], plan.seed) for seat, speed in speeds.items()}
        self.pressed_at = {seat: go for seat in plan.seats if seat not in speeds}
        self._stage = party.heat.stage if party.heat else None
        self._round_of_match = party.match.played + 1 if party.plays_match else 1
        self._number, self._game = party.last_round + 1, title_of(plan.rules)
        self._ending: Ending = "played"
        self._attended: tuple[Hands, int] = ({}, 0)  # when last, and until when that will do
        self._locks = 0
        self._false_calls_told = dict.fromkeys(plan.seats, 0)
        state.outbox.append(events.Go(self._game, self._participants(party.playing)))

    def is_bot(self, seat: int) -> bool:
        return seat in self.bots

    def add(self, press: Press, now: int) -> None:
        self.round.add(press.since(self.go), now - self.go)

    def retract(self, press: Press) -> None:
        self.round.retract(press.since(self.go))

    def advance(self, now: int) -> tuple[int, list[Press]]:
        """Play up to `now`. Returns when to come back, and the taps that bots decided on."""
        self._now, now = now, now - self.go
        wake = self.round.advance(now)
        if self.round.hands is not self._attended[0] or now >= self._attended[1]:
            taps = self._attend(now)
        else:
            taps = []
        return min(min(wake, self._attended[1]) + self.go, NEVER), taps

    def _attend(self, now: int) -> list[Press]:
        """Tell of false calls, and let bots react. Returns their taps."""
        plan, hands, wake = self.round.plan, self.round.hands, NEVER
        taps: list[Press] = []
        locks = 0
        for seat, hand in hands.items():
            if hand.false_calls:
                locks += hand.false_calls
                wake = min(wake, self._tell_false_calls(seat, now))
            bot = self.bots.get(seat)
            if bot is None or hand.flying or hand.called_at is not None:
                continue
            if bot.looks_at <= now:
                seen = sight(plan, hands, hand, now, offered(plan, hands, hand, now))
                taps += bot.react(seen, now + self.go)
                bot.looks_at -= self.go
            if bot.looks_at < wake:
                wake = bot.looks_at
        if locks > self._locks:
            self.state.outbox.append(events.Locked())
        self._locks, self._attended = locks, (hands, wake)
        return taps

    @property
    def deadline(self) -> int:
        return self.go + self.round.verdict_at

    def waits_for(self, reported: Mapping[int, int], deadline: int, now: int) -> bool:
        by, round_ = deadline - self.grace, self.round
        return now < by + LONGEST_WAIT and any(
            at < by and seat in round_.hands and round_.could_have_called(seat, by - self.go)
            for seat, at in reported.items()
        )

    def press(self, press: Press) -> Phase:
        if not press.down:
            return self
        if press.button == "menu":
            self.notice = Notice("hold_menu", press.at - self.go + NOTICE_TIME)
        elif press.button == "tenzi" and press.at >= self.skips_from(press.seat):
            self._play_out()
        elif press.seat in self.pressed_at:
            self.pressed_at[press.seat] = press.at
        return self

    def expire(self, at: int) -> Phase:
        round_ = self.round
        for seats in round_.judge():
            place, time = round_.places[seats[0]], min(round_.times[seat] for seat in seats)
            facts = (time, round_.is_dead_heat(place), self._number, self._game)
            self.state.outbox.append(events.Place(place, self._participants(seats), *facts))
            self._tell_feats(seats)
            if place == 1:
                self.notice = Notice("won", at - self.go + NOTICE_TIME)
                self.outcome.won_at = min(at, self._now)
        if round_.result:
            self.outcome.ended_at = min(at, self._now)
            self._close()
        else:
            self._record(self._result("cut off"))  # as it would stand if the power went now
        return self

    def follow(self, command: Command, at: int) -> Phase:
        self.outcome.take_names(self.state.party)
        return self

    def stop(self, at: int, ending: Ending) -> None:
        """End the round now, with the calls made so far."""
        self._ending = ending
        self.round.stop(at - self.go)
        while not self.round.result:
            self.expire(at)

    def drop(self) -> None:
        """Leave the round with no word of it, as a power cut would."""
        result = self._result("cut off") if self.round.places else None
        if result and not result.struck:
            self.state.records.add(self.outcome.feats.attempts())
        self.state.apply(EndRound(result))

    def _tell_false_calls(self, seat: int, now: int) -> int:
        """Announce false calls that nothing can take back any more. Returns when to ask again."""
        hand, told = self.round.hands[seat], self._false_calls_told[seat]
        may_be_forgiven = hand.switches_at != NEVER and hand.lock_before_hold is not None
        if hand.false_calls <= told or (may_be_forgiven and not self.round.result):
            return NEVER
        stands_at = hand.locked_until - self.round.plan.lockout + self.round.window
        if now < stands_at:
            return stands_at
        self._false_calls_told[seat] = hand.false_calls
        event = events.FalseCall(*self._participants([seat]))
        self.state.outbox += [event] * (hand.false_calls - told)
        return NEVER

    def _tell_feats(self, seats: Collection[int]) -> None:
        outbox, facts = self.state.outbox, (self._number, self._game)
        for seat, feat in self.outcome.feats.judge(seats).items():
            (player,) = self._participants([seat])
            if feat.is_best:
                outbox.append(events.Best(player, self.round.times[seat], feat.is_record, *facts))
            if feat.has_more_stars:
                outbox.append(events.Star(player, feat.stars, *facts))

    def _participants(self, seats: Collection[int]) -> tuple[events.Participant, ...]:
        names, colour, bots = self.round.names, self.state.colour, self.round.bots
        return tuple(events.Participant(s, names[s], colour(s), s in bots) for s in seats)

    def _result(self, ending: Ending) -> RoundResult:
        """The round for the party. A heat counts only in whole, and a match goes on from before."""
        party, places, teams = self.state.party, self.round.places, self.round.plan.team_of
        placings = (
            Placing(s, who, places.get(s), min(teams[s])) for s, who in party.playing.items()
        )
        is_lost = ending == "cut off" and party.plays_match
        return party.next_result(
            placings, struck=is_lost or (ending != "played" and bool(party.heat))
        )

    def _record(self, result: RoundResult | None) -> None:
        record, is_final = self.round.record(), bool(self.round.result)
        more = (self._round_of_match, self._stage, is_final, self.state.party)
        marks = dict(self.outcome.feats.marks)
        self.state.outbox.append(events.Recorded(record, result, *more, marks))

    def _close(self) -> None:
        """Give the party the finished round, and let the seats that slept through it go."""
        state, round_, players = self.state, self.round, self.outcome.players
        assert round_.result
        for seat in players:
            self._tell_false_calls(seat, NEVER)
        result = None if round_.result.abandoned else self._result(self._ending)
        if result and not result.struck:
            self._tell_feats([seat for seat in players if seat not in round_.places])
            state.records.add(self.outcome.feats.attempts())
        people = {s: who for s, who in players.items() if isinstance(who, int) or not who.bot}
        pressed = {press.seat for press in round_.timeline.presses if press.down}
        state.apply(EndRound(result, idle=frozenset(players.keys() - pressed)))
        if round_.plan.rules.catch_up and result and result.ranked and not result.struck:
            before = state.rules_for(people).head_start
            state.give_head_starts(people, caught_up(before, people, round_.places))
        self._record(result)
        facts = (round_.result.as_dict(), self._number if result else None, self._game)
        state.outbox.append(
            events.RoundOver(self.outcome.verdict, self._participants(players), *facts)
        )
        crowned_by, champions = state.party.champions
        if result and result.number == crowned_by and champions:
            self.outcome.champions = champions
            seats = map(state.party.results.last_seat, champions)
            state.outbox.append(events.Champion(tuple(map(state.participant, seats, champions))))

    def skips_from(self, seat: int) -> int:
        """When a finisher may end the wait, which is once only bots and idle seats are left."""
        times = self.round.times
        if seat not in times or seat not in self.pressed_at:
            return NEVER
        idle_from = (at + IDLE_AFTER for other, at in self.pressed_at.items() if other not in times)
        return max([self.go + times[seat] + SKIP_AFTER, *idle_from])

    def _play_out(self) -> None:
        """Let the bots finish at once, with the times that they would have had."""
        now, outbox = self._now, self.state.outbox
        told = len(outbox)
        while not self.round.result:
            wake, taps = self.advance(now)
            for tap in taps:
                self.add(tap, now)
            if now >= self.deadline:
                self.expire(now)
            now = max(now, min(wake, self.deadline, *(tap.at for tap in taps)))
        # No panel showed their false calls.
        outbox[told:] = [event for event in outbox[told:] if not isinstance(event, events.Locked)]
