"""The cards that tell each seat how a round, and a match, came out."""

from tenzi_pi.game.match import Match
from tenzi_pi.game.result import ordinal, tier
from tenzi_pi.game.round import Round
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
    def __init__(self, round_: Round, names: dict[int, str]) -> None:
        self.round = round_
        self.names = names
        self._won_at = NEVER

    def notice(self, at: int) -> None:
        if self.round.places:
            self._won_at = min(self._won_at, at)

    def is_dead_heat(self, place: int) -> bool:
        return list(self.round.places.values()).count(place) > len(self.round.plan.teams[0])

    def card(self, seat: int, now: int) -> tuple[Card, bool, int]:
        """A seat's result, its LED, and when they next change."""
        round_, name = self.round, self.names[seat]
        place = round_.places.get(seat)
        if place is None:
            return Card(title=name, lines=self._unplaced(seat)), False, NEVER
        time = round_.times[seat]
        if round_.plan.timed:
            line = tier(time)
        elif self.is_dead_heat(place):
            line = "Dead heat!"
        elif place > 1:
            line = f"{span(abs(time - self._winning_time()))} behind"
        else:
            line = f"by {span(margin)}" if (margin := round_.margin) else "You win!"
        confetti, led, until = celebrate(self._won_at, now) if place == 1 else (0, False, NEVER)
        card = Card(
            title=name,
            badge=f"{time / SECOND:.2f}s",
            big="TENZI!" if place == 1 else ordinal(place),
            lines=(line,),
            trophy=place == 1,
            confetti=confetti,
        )
        return card, led, until

    def _winning_time(self) -> int:
        return min(self.round.times[s] for s, place in self.round.places.items() if place == 1)

    def _unplaced(self, seat: int) -> tuple[str, ...]:
        round_ = self.round
        matched = f"You matched {len(round_.hands[seat].kept)} of {round_.plan.dice}."
        if winners := [self.names[s] for s, place in round_.places.items() if place == 1]:
            margin = f"by {span(round_.margin)}" if round_.margin else ""
            return (f"{', '.join(winners)} won", margin, matched)
        if round_.result and round_.result.abandoned:
            return ("Nobody finished, so", "that round is off.")
        return ("Out of time!", matched)


def standings_card(match: Match, seat: int, since: int, now: int) -> tuple[Card, bool, int]:
    rows = match.standings()
    mine = next(row for row in rows if row.seat == seat)
    if match.over and mine.rank == 1:
        confetti, led, until = celebrate(since, now)
        line = f"won {mine.firsts} of {match.length}"
        card = Card(title=mine.name, big="CHAMP", lines=(line,), trophy=True, confetti=confetti)
        return card, led, until
    shown = rows[:3] if mine in rows[:3] else [*rows[:2], mine]
    card = Card(
        title="Final" if match.over else "Standings",
        badge=f"{match.played}/{match.length}",
        lines=tuple(f"{ordinal(row.rank)} {row.name[:10]}: won {row.firsts}" for row in shown),
    )
    return card, False, NEVER
