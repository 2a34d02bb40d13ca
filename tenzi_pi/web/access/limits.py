"""Limits on how often a browser may do something."""

from collections.abc import Callable
from functools import lru_cache

_ADDRESSES_KEPT = 1024


class RateLimit:
    """A limit that allows `burst` actions at once, and then one more in each `period`."""

    def __init__(self, burst: int, period: int) -> None:
        self._burst, self._period, self._spent_until = burst, period, 0

    def has_room(self, now: int) -> bool:
        return self._spent_until <= now + (self._burst - 1) * self._period

    def spend(self, now: int, cost: int = 1) -> bool:
        """Count an action if there is room for it, and return whether there was."""
        if has_room := self.has_room(now):
            self._spent_until = max(self._spent_until, now) + cost * self._period
        return has_room


def limit_by_address(burst: int, period: int) -> Callable[[str], RateLimit]:
    """Make a function that gives each address its own limit. It forgets the longest unseen."""
    return lru_cache(_ADDRESSES_KEPT)(lambda _address: RateLimit(burst, period))
