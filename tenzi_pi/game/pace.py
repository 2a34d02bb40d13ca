"""Estimates how long a challenge takes."""

from statistics import median

from tenzi_pi.game.challenge import Challenge
from tenzi_pi.game.mix import plan_round
from tenzi_pi.game.rules import Rules
from tenzi_pi.game.throws import deal, land, roll

SECONDS_A_THROW = 0.74  # the throw, and an ordinary bot's pause
TOO_LONG_S = 90
_TRIES = 9


def throws_alone(challenge: Challenge, seed: int) -> int:
    """Return the throws that seat 1 needs at Easy, where the dice alone decide that."""
    plan = plan_round(Rules(challenge=challenge), [1], seed)
    hand = land(plan, {}, deal(plan)[1])
    while not hand.complete:
        hand = land(plan, {}, roll(plan, hand, hand.lands_at))
    return hand.rolls


def seconds_alone(challenge: Challenge) -> float:
    """Return the seconds that one player at Easy needs, as the median of a few tries."""
    return median(throws_alone(challenge, seed) for seed in range(_TRIES)) * SECONDS_A_THROW
