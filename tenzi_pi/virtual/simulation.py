"""Whole rounds on the virtual box, with nothing drawn."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from tenzi_pi.game.deck import Deck
from tenzi_pi.game.mix import plan_round
from tenzi_pi.game.result import Result, ordinal
from tenzi_pi.game.rules import Rules
from tenzi_pi.storage.roundfile import Script
from tenzi_pi.table import hosting
from tenzi_pi.table.countdown import deal_round
from tenzi_pi.table.party import Party
from tenzi_pi.table.settings import Settings, Speed
from tenzi_pi.virtual.box import Played, VirtualBox


def simulate_rounds(
    rules: Rules, speeds: Sequence[Speed], rounds: int, seed: int, deck: Deck | None = None
) -> Iterator[Played]:
    """One bot of each speed plays, from seat 1 on."""
    box = VirtualBox.bare(len(speeds), seed)
    bots, state = dict(enumerate(speeds, 1)), box.daemon.table.state
    for _ in range(rounds):
        seed = state.new_seed()
        dealt = (deck or state.deck).deal(rules, list(bots), seed)
        box.start(plan_round(dealt, list(bots), seed), bots)
        yield box.finish()
        box.rest()


def simulate_tournament(
    rules: Rules, names: Sequence[str], seats: int, seed: int, deck: Deck
) -> tuple[Party, Iterator[Played]]:
    """Bots play as these people. The party is whole once every round has been taken."""
    box = VirtualBox.bare(seats, seed)
    state = box.daemon.table.state
    state.settings, state.deck = Settings(rules=rules), deck
    for name in names:
        state.party.add(name)
    hosting.start_tournament(state, seats)
    hosting.call_next(state)

    def play() -> Iterator[Played]:
        while state.party.heat:
            players = state.line_up(state.called)
            plan = deal_round(state, list(players))[1]
            named = {seat: player.name for seat, player in players.items()}
            box.start(plan, dict.fromkeys(players, "ordinary"), named)
            over = box.finish()
            # In history it must not pass for a heat of the box's own party.
            yield over._replace(recorded=replace(over.recorded, party=None, heat=None))
            box.rest()

    return state.party, play()


def replay_round(script: Script) -> Played:
    """The one way that a round is played again, for the command and the scoreboard alike."""
    box = VirtualBox.bare(max(script.record.seats))
    box.play(script)
    return box.finish()


def disagreement(stored: Result | None, replayed: Result | None) -> str | None:
    """How a replay differs from the result that was stored with it, if it does."""
    if stored is None or replayed is None or stored.seats == replayed.seats:
        return None
    what = "other times or dice"
    if stored.places != replayed.places:
        places = sorted((place, seat) for seat, place in stored.places.items())
        what = ", ".join(f"seat {seat} {ordinal(place)}" for place, seat in places) or "no places"
    return f"The replay differs from the stored result, which has {what}"
