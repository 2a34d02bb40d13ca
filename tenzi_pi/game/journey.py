"""The journey, which goes through the built-in challenges from easy to hard."""

from collections import Counter
from collections.abc import Sequence

from tenzi_pi.game.stars import MOST_STARS
from tenzi_pi.message import phrase

JOURNEY = phrase("Journey").english  # a phrase, so that the catalogues have it

# By the mean throws that each takes at Easy. `python -m benchmarks stars` checks it.
ORDER = (
    "Boomerang", "See-saw", "Three times", "Feather", "Elephant", "Prime time", "Sevens", "Snowman",
    "Octopus", "Blast-off", "Odd socks", "Dominoes", "Grin", "Fire escape", "Big dipper",
    "High fives", "Bullseye", "Beanstalk", "Dragon's gold", "Black sheep", "Elevenses",
    "Footbridge", "Layer cake", "Factors", "Ark", "Make ten", "Big sister", "Slice of pi",
    "Table legs", "Night sky", "Staircase", "Butterfly", "Triplets", "Chessboard", "Top table",
    "Ebb tide", "Hopscotch", "Lemmings", "Squares and cubes", "Lift", "Dozens", "Twin ladders",
    "Triathlon",
)  # fmt: skip


def next_stop(names: Sequence[str], stars: Sequence[Counter[str]], played: Counter[str]) -> str:
    """Choose the first challenge for which one of the players, with these `stars`, has none.

    After that, those with stars still to earn take turns, so that none can hold anybody up.
    """

    def lateness(name: str) -> tuple[bool, int, int]:
        earned = [own[name] for own in stars]
        if 0 in earned:
            return False, -1, 0
        return min(earned, default=0) == MOST_STARS, played[name], sum(earned)

    return min(names, key=lateness)
