"""Whole rounds on the virtual box, with nothing drawn."""

from collections.abc import Iterator, Sequence

from tenzi_pi.errors import InputError
from tenzi_pi.game.deck import Deck
from tenzi_pi.game.mix import plan_round
from tenzi_pi.game.result import Result
from tenzi_pi.game.rules import Rules
from tenzi_pi.game.twist import title_of
from tenzi_pi.party.commands import Add
from tenzi_pi.party.contests import StartTournament
from tenzi_pi.party.seating import FitSeats
from tenzi_pi.storage.roundfile import Script
from tenzi_pi.table.countdown import deal_round
from tenzi_pi.table.settings import Settings, Speed
from tenzi_pi.ui.words import say
from tenzi_pi.virtual.box import Played, VirtualBox

MAX_ABANDONED = 5  # in a row. A heat that nobody finishes is played again


def simulate_rounds(
    rules: Rules, speeds: Sequence[Speed], rounds: int, seed: int, deck: Deck | None = None
) -> Iterator[Played]:
    """Play rounds between bots of these speeds, which sit from seat 1 on."""
    box = VirtualBox.bare(len(speeds), seed)
    bots, state = dict(enumerate(speeds, 1)), box.state
    for _ in range(rounds):
        seed = state.new_seed()
        dealt = (deck or state.deck).deal(rules, list(bots), seed)
        box.start(plan_round(dealt, list(bots), seed), bots)
        yield box.finish()
        box.rest()


def simulate_tournament(
    rules: Rules, names: Sequence[str], seats: int, seed: int, deck: Deck
) -> Iterator[Played]:
    """Play a whole tournament, with a bot playing for each of these people."""
    box = VirtualBox.bare(seats, seed)
    state, abandoned = box.state, 0
    state.settings, state.deck = Settings(rules=rules), deck
    box.command(FitSeats(dict.fromkeys(state.seats, "")))  # so that anybody may be called Pink
    box.command(Add(tuple(names)))
    box.command(StartTournament(seats))
    while state.party.heat:
        players = state.line_up(state.party.called)
        if why := deck.obstacle(rules, list(players)):
            raise InputError(f"a heat of {len(players)} cannot be played: {why}")
        dealt, seed = deal_round(state, list(players))
        names_of = {seat: state.party.name(who) for seat, who in players.items()}
        box.start(
            plan_round(dealt, list(players), seed), dict.fromkeys(players, "ordinary"), names_of
        )
        over = box.finish()
        abandoned = 0 if over.recorded.result else abandoned + 1
        if abandoned == MAX_ABANDONED:
            raise InputError(
                f"no bot finished {title_of(dealt)} in {abandoned} tries; choose another"
            )
        yield over
        box.rest()


def replay_round(script: Script) -> Played:
    """Play a round file's round again. The command and the scoreboard both do it by this."""
    box = VirtualBox.bare(max(script.record.seats))
    box.play(script)
    return box.finish()


def disagreement(stored: Result | None, replayed: Result | None) -> str | None:
    """How a replay differs from the result that was stored with it, if it does."""
    if stored is None or replayed is None or stored.seats == replayed.seats:
        return None
    if stored.places == replayed.places:
        return say("past.other_moves")
    places = sorted((place, seat) for seat, place in stored.places.items())
    told = ", ".join(say("past.seat_place", seat=seat, place=place) for place, seat in places)
    return say("past.other_places" if told else "past.no_places", places=told)
