"""Plays a round from a list of taps, with no box around it."""

from tenzi_pi.game.mix import plan_round
from tenzi_pi.game.press import Press
from tenzi_pi.game.round import Round
from tenzi_pi.game.rules import Rules
from tenzi_pi.units import MS


def tapped(taps, dice=None, seed=0, **rules):
    """Finish a round. Each seat's taps are like "r700 t1400": ROLL or TENZI, and milliseconds."""
    round_ = Round(plan_round(Rules(**rules), list(taps), seed, dice))
    for seat, its_taps in taps.items():
        for tap in its_taps.split():
            at, button = int(tap[1:]) * MS, "roll" if tap[0] == "r" else "tenzi"
            round_.add(Press(at, seat, button), 0)
            round_.add(Press(at + MS, seat, button, down=False), 0)
    round_.finish()
    return round_
