"""The journey, which goes through the built-in challenges from easy to hard."""

from collections import Counter
from collections.abc import Sequence

from tenzi_pi.game.stars import MOST_STARS
from tenzi_pi.message import phrase

JOURNEY = phrase("Journey").english  # a phrase, so that the catalogues have it

ORDER = (
    "Ark", "Elephant", "Big dipper", "Boomerang", "Sevens", "See-saw", "Grin", "Snowman",
    "Make ten", "Three times", "Prime time", "Feather", "Layer cake", "Bullseye", "Footbridge",
    "Octopus", "Blast-off", "Dragon's gold", "Slice of pi", "High fives", "Black sheep",
    "Odd socks", "Fire escape", "Night sky", "Table legs", "Beanstalk", "Chessboard", "Top table",
    "Factors", "Dominoes", "Butterfly", "Big sister", "Staircase", "Lemmings", "Ebb tide",
    "Dozens", "Elevenses", "Triplets", "Squares and cubes", "Hopscotch", "Lift", "Triathlon",
    "Twin ladders",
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
