"""A round at the table: its bots, its events and what each seat sees."""

from collections.abc import Mapping

from msgspec.structs import replace

from tenzi_pi.game.catch_up import caught_up
from tenzi_pi.game.hand import Hands
from tenzi_pi.game.plan import Plan
from tenzi_pi.game.press import Press
from tenzi_pi.game.result import ordinal
from tenzi_pi.game.round import Round
from tenzi_pi.game.twist import Scene, title_of
from tenzi_pi.party.standings import Match, MatchRound
from tenzi_pi.table import events, hosting, playview, words
from tenzi_pi.table.bots import TEMPERS, Bot
from tenzi_pi.table.events import Player
from tenzi_pi.table.outcome import Outcome
from tenzi_pi.table.phase import Phase
from tenzi_pi.table.playview import Told
from tenzi_pi.table.settings import Speed
from tenzi_pi.table.snapshot import Snapshot
from tenzi_pi.table.state import TableState
from tenzi_pi.table.view import Card, Frame, Look
from tenzi_pi.units import NEVER, SECOND

SKIP_AFTER = SECOND  # so that a doubled call does not skip the wait by accident
IDLE_AFTER = 5 * SECOND
NOTICE_TIME = 2 * SECOND
LONGEST_WAIT = SECOND  # of a place, for a phone


class Playing(Phase):
    """Unlike the other phases, it takes presses as soon as they are read: see `add`.

    `speeds` are those of the bots that it must play. A replay's bots have none.
    """

    in_round = True

    def __init__(
        self,
        state: TableState,
        plan: Plan,
        players: Mapping[int, Player],
        speeds: Mapping[int, Speed],
        go: int,
    ) -> None:
        super().__init__(state)
        self.go = self._now = go
        names = {seat: player.name for seat, player in players.items()}
        self.round = Round(plan, names, [seat for seat, one in players.items() if one.bot])
        self.grace = self.round.window
        self.outcome = Outcome(self.round, players)
        self._players, self.playing = players, players.keys()
        named = state.who
        counted = (seat for seat in players if not players[seat].bot or seat in state.called)
        self._who = {seat: named.get(seat, players[seat].name) for seat in counted}
        self._heat = state.party.heat
        self._attended: tuple[Hands, int] = ({}, 0)  # when last, and until when that will do
        self.bots = {seat: Bot(seat, TEMPERS[speed], plan.seed) for seat, speed in speeds.items()}
        self._pressed_at = {seat: go for seat in players if seat not in speeds}
        self._told = Told()
        self._looks: dict[int, tuple[Hands, Told, Look]] = {}
        self._locks = 0
        self._false_calls_told = dict.fromkeys(players, 0)
        if state.match.over or state.match.length != plan.rules.rounds_played:
            state.match = Match(plan.rules.rounds_played)
        state.outbox.append(events.Go(title_of(plan.rules), tuple(players.values())))

    def is_bot(self, seat: int) -> bool:
        return seat in self.bots

    def add(self, press: Press, now: int) -> None:
        self.round.add(self._after_go(press), now - self.go)

    def retract(self, press: Press) -> None:
        self.round.retract(self._after_go(press))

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
        """To false calls and to bots."""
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
                taps += bot.react(playview.sight(plan, hands, hand, now), now + self.go)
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
            self._notify("Hold MENU to leave", press.at)
        elif press.button == "tenzi" and press.at >= self._skips_from(press.seat):
            self._play_out()
        elif press.seat in self._pressed_at:
            self._pressed_at[press.seat] = press.at
        return self

    def expire(self, at: int) -> Phase:
        round_ = self.round
        for seats in round_.judge():
            place, time = round_.places[seats[0]], min(round_.times[seat] for seat in seats)
            players = tuple(self._players[seat] for seat in seats)
            event = events.Place(place, players, time, round_.is_dead_heat(place))
            self.state.outbox.append(event)
            self._tell_rivals(place, at)
        self.outcome.notice(min(at, self._now))
        if round_.result:
            self._close()
        else:
            self._record(self.state.match.played + 1)
        return self

    def stop(self, at: int) -> None:
        """End it now, with the calls made so far."""
        self.round.stop(at - self.go)
        while not self.round.result:
            self.expire(at)

    def look(self, seat: int, now: int) -> Look:
        round_ = self.round
        if seat not in round_.hands:
            lines = ("A round is on.", "You can join the next.")
            return Look(Card(title=self.state.name(seat), lines=lines))
        if seat in round_.places:
            card, led, until = self.outcome.card(seat, now)
            if now < (skips_from := self._skips_from(seat)):
                card = replace(card, lines=(*card.lines, "Others are still rolling"))
                return Look(card, led, min(until, skips_from))
            whom = "bots" if self._pressed_at.keys() <= round_.places.keys() else "wait"
            return Look(replace(card, tenzi=f"skip the {whom}"), led, until)
        # Most steps are for a press that changes nothing, or for another seat's animation.
        hands, told, look = self._looks.get(seat, (None, None, None))
        if look is None or hands is not round_.hands or told != self._told or now >= look.until:
            scene = Scene(round_.plan, round_.hands, seat, round_.names, now - self.go)
            view, led, until = playview.look(scene, self._told)
            look = Look(view, led, min(until + self.go, NEVER))
            self._looks[seat] = (round_.hands, self._told, look)
        return look

    def foresee(self, seat: int, now: int) -> list[Frame]:
        round_ = self.round
        if seat not in round_.hands or seat in round_.places:
            return super().foresee(seat, now)
        scene = Scene(round_.plan, round_.hands, seat, round_.names, now - self.go)
        first, *later = playview.foresee(scene, self._told)
        return [first._replace(at=0), *(one._replace(at=one.at + self.go) for one in later)]

    def snapshot(self) -> Snapshot:
        return self.outcome.snapshot("round")

    def _tell_false_calls(self, seat: int, now: int) -> int:
        """Once no late press or held buzzer can take them back. Returns when to ask again."""
        hand, told = self.round.hands[seat], self._false_calls_told[seat]
        may_be_forgiven = hand.switches_at != NEVER and hand.lock_before_hold is not None
        if hand.false_calls <= told or (may_be_forgiven and not self.round.result):
            return NEVER
        stands_at = hand.locked_until - self.round.plan.lockout + self.round.window
        if now < stands_at:
            return stands_at
        self._false_calls_told[seat] = hand.false_calls
        self.state.outbox += [events.FalseCall(self._players[seat])] * (hand.false_calls - told)
        return NEVER

    def _record(self, round_of_match: int) -> None:
        state, heat, result = self.state, self._heat, self.round.result
        recorded = events.Recorded(
            self.round.record(),
            round_of_match,
            final=result is not None,
            party=state.party.number if state.party.has_begun else None,
            stage=heat.stage if heat else None,
            heat=heat.number if heat else None,
            progress=state.progress() if result and not result.abandoned else None,
        )
        state.outbox.append(recorded)

    def _close(self) -> None:
        """Take the finished round into the match, and let the seats that slept through it go."""
        state, round_, players = self.state, self.round, self._players
        assert round_.result
        for seat in players:
            self._tell_false_calls(seat, NEVER)
        state.joined &= {press.seat for press in round_.timeline.presses if press.down}
        if not round_.result.abandoned:
            state.match.add(MatchRound(round_.names, round_.places, round_.plan.team_of))
            hosting.take_result(state, self._who, round_.places)
        self._record(state.match.played)
        if round_.plan.rules.catch_up and not round_.result.abandoned:
            after = caught_up(state.rules.head_start, self._who, round_.places)
            state.choose({"head_start": {str(seat): dice for seat, dice in after.items()}})
        verdict, result = words.verdict(round_), round_.result.as_dict()
        state.outbox.append(events.RoundOver(verdict, tuple(players.values()), result))
        champions = state.match.champions
        if self._heat and self._heat.stage == "final":
            champions = {s: round_.names[s] for s, place in round_.places.items() if place == 1}
        self.outcome.champions = champions
        if champions:
            best = (Player(s, n, state.colour(s), s in round_.bots) for s, n in champions.items())
            state.outbox.append(events.Champion(tuple(best)))

    def _tell_rivals(self, place: int, at: int) -> None:
        round_ = self.round
        first, *others = words.winners(round_)
        who = words.short(first, 8) + " & co" if others else words.short(first, 13)
        prize = ordinal(1 + len(round_.places) // len(round_.plan.teams[0]))
        self._told = self._told._replace(title=f"For {prize}: {who} won", prize=prize)
        if place == 1:
            self._notify(f"{who} won! Go for {prize}", at)

    def _notify(self, notice: str, at: int) -> None:
        self._told = self._told._replace(notice=notice, until=at - self.go + NOTICE_TIME)

    def _skips_from(self, seat: int) -> int:
        """When a person who has finished may end the wait: if only bots and idle seats are left."""
        times = self.round.times
        if seat not in times or seat not in self._pressed_at:
            return NEVER
        idle_from = (
            at + IDLE_AFTER for other, at in self._pressed_at.items() if other not in times
        )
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

    def _after_go(self, press: Press) -> Press:
        return Press(press.at - self.go, press.seat, press.button, press.down)
