"""Phones that ask for a name which may be somebody else's, and so wait for the host's leave."""

from tenzi_pi.units import SECOND

ASKS_WITHIN = 8 * SECOND  # a phone that is still waiting has asked again by then


class Claims:
    """The people whose names are asked for. The host gives leave by the command `FreeName`."""

    def __init__(self) -> None:
        self._asked_at: dict[int, int] = {}
        self._refused: set[int] = set()

    def ask(self, person: int, now: int) -> bool:
        """Note that a phone wants to be this person. Returns False, once, if the host said no."""
        is_refused = person in self._refused and person in self._waiting(now)
        self.settle(person)
        if not is_refused:
            self._asked_at[person] = now
        return not is_refused

    def unanswered(self, now: int) -> list[int]:
        return [person for person in self._waiting(now) if person not in self._refused]

    def refuse(self, person: int) -> None:
        self._refused |= {person} & self._asked_at.keys()

    def settle(self, person: int) -> None:
        """Drop any claim to a person."""
        self._asked_at.pop(person, None)
        self._refused.discard(person)

    def _waiting(self, now: int) -> list[int]:
        return sorted(person for person, at in self._asked_at.items() if now < at + ASKS_WITHIN)
