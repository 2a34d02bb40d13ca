"""How a round came out, and for whom."""

from tenzi_pi.game.round import Round
from tenzi_pi.message import Message, message
from tenzi_pi.party.results import Who
from tenzi_pi.party.state import Party
from tenzi_pi.table.feats import Feats
from tenzi_pi.table.state import TableState
from tenzi_pi.units import NEVER, SECOND, span


class Outcome:
    """A round with its players. The table keeps it after the round is over, to show the result."""

    def __init__(self, state: TableState, round_: Round, go: int) -> None:
        party = state.party
        self.round, self.go, self.players = round_, go, party.playing
        self.was_heat, self.was_alone = bool(party.heat), len(self.players) == 1
        self.is_against_best = self.was_alone and bool(party.regulars)
        self.feats = Feats(state, round_, self.players)
        self.champions: list[Who] = []  # if it ended a match or a tournament
        self.won_at = self.ended_at = NEVER

    @property
    def verdict(self) -> Message:
        """Who won, or for a race against one's best only the time."""
        for seat, time in self.round.times.items() if self.is_against_best else ():
            return lone_verdict(self.round.names[seat], time)
        return verdict(self.round)

    def take_names(self, party: Party) -> None:
        """Bring the round's names up to date, after somebody may have been renamed."""
        self.round.names.update({seat: party.name(who) for seat, who in self.players.items()})


def winners(round_: Round) -> list[str]:
    return [round_.names[seat] for seat, place in round_.places.items() if place == 1]


def lone_verdict(name: str, time_ns: int) -> Message:
    return message("verdict.alone", name=name, time=f"{time_ns / SECOND:.2f} s")


def verdict(round_: Round) -> Message:
    if not (names := winners(round_)):
        is_off = round_.result and round_.result.abandoned
        return message("verdict.abandoned" if is_off else "verdict.out_of_time")
    if round_.plan.pooled and len(names) > 1:
        return message("verdict.everyone")
    if round_.is_dead_heat(1):
        return message("verdict.dead_heat", names=names)
    margin = round_.margin
    won = message("verdict.wins" if len(names) == 1 else "verdict.win", names=names)
    return message("verdict.margin", won=won, time=span(margin)) if margin else won
