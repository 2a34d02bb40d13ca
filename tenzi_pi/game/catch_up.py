"""Moves head starts with the results, so that everybody gets their share of wins."""

from collections.abc import Iterable, Mapping

from tenzi_pi.game.rules import MAX_HEAD_START

WINNER_LOSES = 3


def caught_up(
    head_starts: Mapping[int, int], seats: Iterable[int], places: Mapping[int, int]
) -> dict[int, int]:
    """Return the head starts after a round that these seats played."""
    after = dict(head_starts)
    for seat in seats:
        change = -WINNER_LOSES if places.get(seat) == 1 else 1
        after[seat] = min(max(after.get(seat, 0) + change, 0), MAX_HEAD_START)
    return {seat: dice for seat, dice in sorted(after.items()) if dice}
