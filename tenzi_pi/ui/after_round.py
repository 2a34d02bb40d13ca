"""What a player is shown in the lobby after a round, and in what order."""

from msgspec.structs import replace

from tenzi_pi.game.rules import LEVELS
from tenzi_pi.table.lobby import Lobby
from tenzi_pi.table.outcome import Outcome
from tenzi_pi.table.state import TableState
from tenzi_pi.ui.outcome import LitCard, champion_card, has_won, result_card, standings_card
from tenzi_pi.ui.words import say
from tenzi_pi.units import NEVER, SECOND

STANDINGS_AFTER = 4 * SECOND  # any advice for the next round takes the place of a remark then too


def after_round(lobby: Lobby, outcome: Outcome, played: int, seat: int, now: int) -> LitCard:
    """Return a seat's card, for whoever `played` the last round from that seat or another."""
    party, who = lobby.state.party, outcome.players[played]
    # A champion who lost the last round must not first be told that they came second.
    is_beaten = who in outcome.champions and outcome.round.places.get(played) != 1
    standings_at = lobby.opened_at + (0 if is_beaten else STANDINGS_AFTER)
    ranked = not outcome.was_alone and any(row.who == who for row in party.match.standings)
    if ranked and now >= standings_at:
        card, led, until = standings_card(party, who, standings_at, now)
    elif who in outcome.champions and now >= standings_at:
        feat = say("result.won_final")
        card, led, until = champion_card(party.name(who), feat, standings_at, now)
    else:
        card, led, until = result_card(outcome, played, now)
        remark = _remark(lobby.state, outcome, played)
        later, is_due = _what_next(lobby.state, outcome, played), now >= standings_at
        more = later if later and (is_due or not remark) else remark
        card = replace(card, lines=(*card.lines, *more))
        changes = not is_due and (ranked or who in outcome.champions or (remark and later))
        until = min(until, standings_at if changes else NEVER)
    if now < lobby.ready_at:
        return card, led, min(until, lobby.ready_at)
    if seat not in party.joined:
        return replace(card, roll=say("button.to_join")), led, until
    goes_on = party.match.length > 1 and not party.match.over and not outcome.was_alone
    again = say("button.next_round" if goes_on else "button.play_again")
    return replace(card, tenzi=again), led, until


def _remark(state: TableState, outcome: Outcome, seat: int) -> list[str]:
    """A word on a player's luck or speed. A box with no regulars keeps to the places."""
    if not state.party.regulars:
        return []
    from tenzi_pi.ui.remarks import remark

    return [said] if (said := remark(outcome.round, seat)) else []


def _what_next(state: TableState, outcome: Outcome, seat: int) -> list[str]:
    rules, plan = state.rules, outcome.round.plan
    start = rules.head_start.get(seat, 0)
    if seat in outcome.round.bots or outcome.was_heat:
        return []
    if plan.rules.catch_up and start != plan.rules.head_start.get(seat, 0):
        return [say("lobby.head_start" if start else "lobby.no_head_start", dice=start)]
    harder = (LEVELS[:-1] if plan.tapper else LEVELS)[LEVELS.index(rules.level_of(seat)) + 1 :]
    if not has_won(outcome, seat) or not harder:
        return []
    how = "lobby.hold_to_try" if seat in state.party.own_seats else "lobby.next_try"
    return [say(how, level=say(f"level.{harder[0]}"))]
