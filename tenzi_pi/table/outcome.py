"""The cards that tell each seat how a round, and a match, came out."""

from collections.abc import Mapping

from tenzi_pi.game.result import ordinal
from tenzi_pi.game.round import Round
from tenzi_pi.game.twist import title_of, twists_of
from tenzi_pi.party.standings import Match, Standing
from tenzi_pi.table import words
from tenzi_pi.table.events import Player
from tenzi_pi.table.snapshot import Dice, Lane, PhaseName, Snapshot
from tenzi_pi.table.view import Card
from tenzi_pi.units import MS, NEVER, SECOND, span

PARTY_TIME = 4 * SECOND
CONFETTI_FRAME = 200 * MS


def celebrate(since: int, now: int) -> tuple[int, bool, int]:
    """A winner's confetti frame and LED, and when they next change."""
    if now >= since + PARTY_TIME:
        return 1, True, NEVER
    frame = (now - since) // CONFETTI_FRAME
    return 1 + frame, frame % 2 == 0, since + (frame + 1) * CONFETTI_FRAME


class Outcome:
    def __init__(self, round_: Round, players: Mapping[int, Player]) -> None:
        self.round = round_
        self.players = players
        self.champions: Mapping[int, str] = {}  # if it ended a match or a tournament
        self._won_at = NEVER

    def notice(self, at: int) -> None:
        if self.round.places:
            self._won_at = min(self._won_at, at)

    def card(self, seat: int, now: int) -> tuple[Card, bool, int]:
        """A seat's result, its LED, and when they next change."""
        round_, name = self.round, self.players[seat].name
        place, level = round_.places.get(seat), round_.plan.levels[seat].capitalize()
        if place is None:
            return Card(title=name, badge=level, lines=self._unplaced(seat)), False, NEVER
        confetti, led, until = celebrate(self._won_at, now) if place == 1 else (0, False, NEVER)
        card = Card(
            title=name,
            badge=f"{round_.times[seat] / SECOND:.2f}s\n{level}",
            big="TENZI!" if place == 1 else ordinal(place),
            lines=(self._placed(seat),),
            trophy=place == 1,
            confetti=confetti,
        )
        return card, led, until

    def snapshot(self, phase: PhaseName) -> Snapshot:
        round_, champions = self.round, self.champions
        said = words.verdict(round_) if round_.places or round_.result else ""
        lanes = tuple(
            Lane(
                self.players[seat],
                Dice.of(hand),
                round_.plan.levels[seat],
                seat in champions if champions else round_.places.get(seat) == 1,
                round_.places.get(seat),
                round_.times.get(seat),
            )
            for seat, hand in round_.hands.items()
        )
        return Snapshot(
            phase=phase,
            title=title_of(round_.plan.rules),
            headline=f"Champion: {words.listing(champions.values())}"
            if champions
            else said or "Go!",
            verdict=said,
            lanes=lanes,
            sides=round_.plan.sides,
        )

    def _placed(self, seat: int) -> str:
        round_ = self.round
        place, time = round_.places[seat], round_.times[seat]
        if round_.was_read_too_late(seat):
            return "Press was read too late"
        for twist in twists_of(round_.plan.rules):
            for honour in filter(None, twist.honours(time).values()):
                return honour
        if round_.is_dead_heat(place):
            return "Dead heat!"
        if place > 1:
            won_at = min(round_.times[s] for s, theirs in round_.places.items() if theirs == 1)
            return f"{span(time - won_at)} behind"
        return f"by {span(margin)}" if (margin := round_.margin) else "You win!"

    def _unplaced(self, seat: int) -> tuple[str, ...]:
        round_ = self.round
        if round_.result and round_.result.abandoned:
            return ("Nobody finished, so", "that round is off.")
        plan, hand = round_.plan, round_.hands[seat]
        got = f"You matched {min(len(hand.kept), plan.sizes[0])} of {plan.sizes[0]}."
        if len(plan.steps) > 1:
            got = f"You reached stage {len(plan.steps) - hand.stages_left}."
        return (words.verdict(round_), got)


def champion_card(name: str, feat: str, since: int, now: int) -> tuple[Card, bool, int]:
    confetti, led, until = celebrate(since, now)
    return Card(title=name, big="CHAMP", lines=(feat,), trophy=True, confetti=confetti), led, until


def standings_card(match: Match, seat: int, since: int, now: int) -> tuple[Card, bool, int]:
    rows = match.standings
    mine = next(row for row in rows if row.who[0] == seat)
    if seat in match.champions:
        return champion_card(mine.who[1], f"won {mine.places[1]} of {match.length}", since, now)

    def line(row: Standing[tuple[int, str]]) -> str:
        rank = ordinal(row.rank) if any(one.places for one in rows) else ""
        return f"{rank} {words.short(row.who[1], 10)}: won {row.places[1]}".strip()

    shown = rows[:3] if mine in rows[:3] else [*rows[:2], mine]
    card = Card(
        title="Final" if match.over else "Standings",
        badge=f"{match.played}/{match.length}",
        lines=tuple(map(line, shown)),
    )
    return card, False, NEVER
