"""Awards the stars for a challenge, which go by a player's hands and never by their dice."""

from tenzi_pi.game.quickness import quickness
from tenzi_pi.game.round import Round
from tenzi_pi.game.rules import Level
from tenzi_pi.units import MS

MOST_STARS = 3

# The longest pause between presses that earns one, two and three stars.
LONGEST_PAUSES: dict[Level, tuple[int, int, int]] = {
    "easy": (2000 * MS, 450 * MS, 200 * MS),
    "pick": (2000 * MS, 450 * MS, 200 * MS),
    "sharp": (2000 * MS, 600 * MS, 300 * MS),
}
FEWEST_PRESSES = 5  # to tell the pace of somebody who did not finish


def stars_for(round_: Round, seat: int) -> int:
    """Return the stars of a seat that has a place, or of any seat of a round that is over.

    Finishing earns one. So does rolling on until the round ends, as only the dice were to blame.
    """
    rules, has_finished = round_.plan.rules, seat in round_.places
    if not rules.is_one_challenge:
        return 0
    hands = quickness(round_, seat)
    was_stopped = round_.timeline.ends_at == round_.timeline.stops_at
    if not has_finished and (was_stopped or hands.presses < FEWEST_PRESSES):
        return 0
    limits = LONGEST_PAUSES[round_.plan.levels[seat]]
    return max(int(has_finished), sum(hands.pause <= limit for limit in limits))
