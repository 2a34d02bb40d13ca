"""The cards that tell each seat how a round, and a match, came out."""

from msgspec.structs import replace

from tenzi_pi.game.round import Round
from tenzi_pi.game.twist import twists_of
from tenzi_pi.message import phrase
from tenzi_pi.party.results import Who
from tenzi_pi.party.state import Party
from tenzi_pi.table.events import Participant
from tenzi_pi.table.outcome import Outcome, verdict
from tenzi_pi.table.state import TableState
from tenzi_pi.ui.goal import progress
from tenzi_pi.ui.lessons import game_name
from tenzi_pi.ui.records import feat_line, seconds
from tenzi_pi.ui.snapshot import Dice, Lane, PhaseName, Snapshot
from tenzi_pi.ui.view import Card
from tenzi_pi.ui.words import (
    decimal,
    ordinal,
    say,
    say_lines,
    short,
    shown_name,
    worded,
)
from tenzi_pi.units import MS, NEVER, SECOND, span

CONFETTI_TIME = 4 * SECOND
CONFETTI_FRAME = 200 * MS

LitCard = tuple[Card, bool, int]  # with its seat's LED, and when either next changes


def result_card(outcome: Outcome, seat: int, now: int) -> LitCard:
    round_, feat = outcome.round, outcome.feats.by_seat.get(seat)
    name, place = shown_name(round_.names[seat]), round_.places.get(seat)
    level = say(f"level.{round_.plan.levels[seat]}")
    if place is None:
        *said, last = _unplaced(round_, seat)
        return Card(title=name, badge=level, lines=(*said, feat_line(feat, last))), False, NEVER
    time, is_winner = round_.times[seat], has_won(outcome, seat)
    since = outcome.won_at if is_winner else outcome.go + time
    is_feted = is_winner or (feat and feat.is_new)
    confetti, led, until = _celebrate(since, now) if is_feted else (0, False, NEVER)
    card = Card(title=name, trophy=is_winner, confetti=confetti)
    if outcome.is_against_best:
        gap = time - feat.best_before if feat and feat.best_before else None
        line = say("feat.alone") if gap is None else say("feat.off_best", time=span(gap))
        card = replace(card, badge=level, big=seconds(time))
    else:
        line, big = _placed(round_, seat), say("result.first") if place == 1 else ordinal(place)
        card = replace(card, badge=decimal(f"{time / SECOND:.2f}s") + f"\n{level}", big=big)
    return replace(card, lines=(feat_line(feat, line),)), led, until


def champion_card(name: str, feat: str, since: int, now: int) -> LitCard:
    confetti, led, until = _celebrate(since, now)
    name, big = shown_name(name), say("result.champion")
    return Card(title=name, big=big, lines=(feat,), trophy=True, confetti=confetti), led, until


def standings_card(party: Party, who: Who, since: int, now: int) -> LitCard:
    """The top of the match's standings, with this player's own row."""
    match, rows = party.match, party.match.standings
    mine = next(row for row in rows if row.who == who)
    if match.over and who in match.leaders:
        feat = say("result.won_rounds", n=mine.places[1], length=match.length)
        return champion_card(party.name(who), feat, since, now)
    lines = []
    for row in rows[:3] if mine in rows[:3] else [*rows[:2], mine]:
        rank = ordinal(row.rank) if any(one.places for one in rows) else ""
        name = short(shown_name(party.name(row.who)), 10)
        lines.append(say("result.row", rank=rank, name=name, n=row.places[1]).strip())
    title = say("result.final_standings" if match.over else "result.standings")
    return (
        Card(title=title, badge=f"{match.played}/{match.length}", lines=tuple(lines)),
        False,
        NEVER,
    )


def round_snapshot(state: TableState, outcome: Outcome, phase: PhaseName) -> Snapshot:
    round_, champions = outcome.round, outcome.champions
    said = worded(outcome.verdict) if round_.places or round_.result else ""
    crowned = champions and say("result.champions", names=state.party.names(champions))
    lanes = tuple(
        Lane(
            Participant(seat, round_.names[seat], state.colour(seat), seat in round_.bots),
            Dice.of(hand),
            round_.plan.levels[seat],
            outcome.players[seat] in champions if champions else has_won(outcome, seat),
            round_.places.get(seat),
            round_.times.get(seat),
            progress(round_.plan, round_.hands, hand),
            feat_line(feat := outcome.feats.by_seat.get(seat)),
            bool(feat and feat.is_new),
        )
        for seat, hand in round_.hands.items()
    )
    return Snapshot(
        phase=phase,
        title=game_name(round_.plan.rules),
        headline=crowned or said or say("countdown.go"),
        verdict=said,
        crowned=bool(champions),
        lanes=lanes,
        sides=round_.plan.sides,
    )


def has_won(outcome: Outcome, seat: int) -> bool:
    """Whether a seat came first. In a race against their best, they must have beaten that."""
    if outcome.is_against_best:
        return seat in outcome.feats.by_seat and outcome.feats.by_seat[seat].is_best
    return outcome.round.places.get(seat) == 1


def _celebrate(since: int, now: int) -> tuple[int, bool, int]:
    """A winner's confetti frame and LED, and when they next change."""
    if now >= since + CONFETTI_TIME:
        return 1, True, NEVER
    frame = (now - since) // CONFETTI_FRAME
    return 1 + frame, frame % 2 == 0, since + (frame + 1) * CONFETTI_FRAME


def _placed(round_: Round, seat: int) -> str:
    place, time = round_.places[seat], round_.times[seat]
    if round_.was_read_too_late(seat):
        return say("result.too_late")
    for twist in twists_of(round_.plan.rules):
        for honour in filter(None, twist.honours(time).values()):
            return worded(phrase(honour))
    if round_.is_dead_heat(place):
        return say("result.dead_heat")
    if place > 1:
        won_at = min(round_.times[s] for s, theirs in round_.places.items() if theirs == 1)
        return say("result.behind", time=span(time - won_at))
    return say("result.ahead", time=span(round_.margin)) if round_.margin else say("result.won")


def _unplaced(round_: Round, seat: int) -> tuple[str, ...]:
    if round_.result and round_.result.abandoned:
        return say_lines("result.abandoned")
    plan, hand = round_.plan, round_.hands[seat]
    done, of = progress(plan, round_.hands, hand)
    got = say("result.filled" if plan.pooled else "result.matched", got=done, wanted=of)
    if len(plan.steps) > 1:
        got = say("result.stage", stage=len(plan.steps) - hand.stages_left)
    return worded(verdict(round_)), got
