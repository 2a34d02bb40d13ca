"""The commands that erase names. History follows them, for whatever the party does not hold."""

from msgspec.structs import replace

from tenzi_pi.message import Refusal
from tenzi_pi.party.commands import Command
from tenzi_pi.party.people import FORGOTTEN, neutral_seat_name
from tenzi_pi.party.results import Label, Placing, Results
from tenzi_pi.party.state import Party
from tenzi_pi.text import name_key


class Forget(Command, frozen=True):
    """Erase a name from every party. Its rounds stay, under a neutral one."""

    name: str

    def covers(self, name: str, party: int | None, regular: bool = False) -> bool:
        """Whether to erase a name that is held for this party."""
        return name_key(name) == name_key(self.name)

    def applied(self, party: Party) -> Party:
        if not name_key(self.name):
            raise Refusal("refusal.unknown_name", name=self.name)
        return _erased(party, self)


class ForgetParty(Command, frozen=True):
    """Erase every name of one party but the regulars', who belong to the box."""

    party: int

    def covers(self, name: str, party: int | None, regular: bool = False) -> bool:
        return party == self.party and not regular

    def applied(self, party: Party) -> Party:
        if not 1 <= self.party <= party.number:
            raise Refusal("refusal.no_such_party", party=self.party)
        return _erased(party, self)


Erasure = Forget | ForgetParty


def _erased(party: Party, erasure: Erasure) -> Party:
    def placing(one: Placing, of_party: int | None) -> Placing:
        who = one.who
        if isinstance(who, Label) and erasure.covers(who.name, None if who.bot else of_party):
            return replace(one, who=Label(neutral_seat_name(one.seat), who.bot))
        return one

    named = party.named.items()
    gone = {n: FORGOTTEN for n, one in named if erasure.covers(one.name, party.number, one.regular)}
    rounds = (
        replace(one, placings=tuple(placing(each, one.party) for each in one.placings))
        for one in party.results.rounds
    )
    return replace(
        party,
        people=party.people | gone,
        seating={seat: one for seat, one in party.seating.items() if one.person not in gone},
        results=Results(tuple(rounds)),
    )
