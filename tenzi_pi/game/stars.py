"""Awards the stars for a challenge, which go by a player's hands and never by their dice."""

from tenzi_pi.game.quickness import quickness
from tenzi_pi.game.round import Round
from tenzi_pi.units import MS, SECOND

MOST_STARS = 3

# The longest mean pause before a useful press. `python -m benchmarks stars` shows who earns what.
TWO_STAR_PAUSE = 500 * MS
THREE_STAR_PAUSE = 175 * MS
THREE_STAR_PAUSE_AT_SHARP = 225 * MS  # where the player must spot the matches too
PRESSES_FOR_A_SLIP = 15  # or a blind rhythm would earn three stars whenever the dice suited it

# These are for somebody who did not finish.
FEWEST_PRESSES = 3  # to tell their pace
GIVEN_UP_AFTER = 5 * SECOND


def stars_for(round_: Round, seat: int) -> int:
    """Return the stars of a seat that has a place, or of any seat of a round that is over.

    Finishing earns one. So does rolling on until the round ends, as only the dice were to blame.
    """
    if not round_.plan.rules.is_one_challenge:
        return 0
    hands, timeline = quickness(round_, seat), round_.timeline
    if seat not in round_.places:
        had_given_up = timeline.ends_at - round_.hands[seat].lands_at > GIVEN_UP_AFTER
        if had_given_up or not hands.presses or timeline.ends_at == timeline.stops_at:
            return 0
        if hands.presses < FEWEST_PRESSES:
            return 1
    is_sharp = round_.plan.levels[seat] == "sharp"
    is_quick = hands.pause <= (THREE_STAR_PAUSE_AT_SHARP if is_sharp else THREE_STAR_PAUSE)
    if is_quick and hands.slips * PRESSES_FOR_A_SLIP <= hands.presses:
        return MOST_STARS
    return 2 if hands.pause <= TWO_STAR_PAUSE else 1
