"""What the seats and the room see during a round."""

from msgspec.structs import replace

from tenzi_pi.game.hand import Hands
from tenzi_pi.game.twist import Scene
from tenzi_pi.table.outcome import winners
from tenzi_pi.table.playing import Playing
from tenzi_pi.ui import hand
from tenzi_pi.ui.display import PhaseDisplay
from tenzi_pi.ui.hand import RoundNews
from tenzi_pi.ui.outcome import result_card, round_snapshot
from tenzi_pi.ui.records import to_beat
from tenzi_pi.ui.snapshot import Snapshot
from tenzi_pi.ui.view import Card, Look, TimedView
from tenzi_pi.ui.words import say, say_lines, short, shown_name
from tenzi_pi.units import NEVER


class PlayingDisplay(PhaseDisplay[Playing]):
    """A hand for each seat that is rolling, and a card for any other."""

    def __init__(self, phase: Playing) -> None:
        super().__init__(phase)
        self._looks: dict[int, tuple[Hands, object, Look]] = {}
        plan, is_alone = phase.round.plan, phase.outcome.was_alone
        self._to_beat = self.state.best_time(plan, plan.seats[0]) if is_alone else None

    def look(self, seat: int, now: int) -> Look:
        phase, round_ = self.phase, self.phase.round
        if seat not in round_.hands:
            lines = say_lines("round.in_next" if seat in self.party.joined else "round.join_next")
            return Look(Card(title=self.name(seat), lines=lines))
        if seat in round_.places:
            card, led, until = result_card(phase.outcome, seat, now)
            if now < (skips_from := phase.skips_from(seat)):
                card = replace(card, lines=(*card.lines, say("round.others_roll")))
                return Look(card, led, min(until, skips_from))
            only_bots = phase.pressed_at.keys() <= round_.places.keys()
            skip = say("button.skip_bots" if only_bots else "button.skip_wait")
            return Look(replace(card, tenzi=skip), led, until)
        # Most steps are for a press that changes nothing, or for another seat's animation.
        news = (phase.notice, len(round_.places))
        hands, told, look = self._looks.get(seat, (None, None, None))
        if look is None or hands is not round_.hands or told != news or now >= look.until:
            view, led, until = hand.look(self._scene(seat, now), self._news())
            look = Look(view, led, min(until + phase.go, NEVER))
            self._looks[seat] = (round_.hands, news, look)
        return look

    def foresee(self, seat: int, now: int) -> list[TimedView]:
        round_, go = self.phase.round, self.phase.go
        if seat not in round_.hands or seat in round_.places:
            return super().foresee(seat, now)
        first, *later = hand.foresee(self._scene(seat, now), self._news())
        return [first._replace(at=0), *(one._replace(at=one.at + go) for one in later)]

    def snapshot(self) -> Snapshot:
        return round_snapshot(self.state, self.phase.outcome, "round")

    def _scene(self, seat: int, now: int) -> Scene:
        round_ = self.phase.round
        return Scene(round_.plan, round_.hands, seat, round_.names, now - self.phase.go)

    def _news(self) -> RoundNews:
        round_, notice = self.phase.round, self.phase.notice
        if not notice:
            return RoundNews(title=to_beat(self._to_beat))
        if not round_.places:
            return RoundNews(say("round.hold_menu"), notice.until)
        first, *others = map(shown_name, winners(round_))
        who = say("round.winners", name=short(first, 8)) if others else short(first, 13)
        place = 1 + len(round_.places) // len(round_.plan.teams[0])
        ids = (f"round.{notice.kind}", "round.title", "round.prize")
        said, title, prize = (say(id_, who=who, place=place) for id_ in ids)
        return RoundNews(said, notice.until, title, prize)
