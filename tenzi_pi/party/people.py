"""A person, and where they sit. Everything else knows a person by their id alone."""

from msgspec import Struct
from msgspec.structs import replace

from tenzi_pi.game.rules import Level

WIRED_SEATS = 8  # bots sit among these too
MAX_SEATS = 32  # with phones
MAX_PEOPLE = 200


class NamedSeat(Struct, frozen=True, omit_defaults=True):
    """What the config says of a seat that it gives a person's name."""

    number: int
    name: str
    level: Level | None = None
    head_start: int = 0


class Person(Struct, frozen=True, omit_defaults=True):
    """Somebody who has been added to a party, or has joined it from a phone."""

    name: str  # empty once they are forgotten
    level: Level | None = None  # or else the table's
    head_start: int = 0
    present: bool = True
    regular: bool = False  # they belong to the box, and are in every party
    named_by_host: bool = False  # so their phone cannot change the name
    ticket: int = 0  # if they have a phone: which of the party's phones it was
    phone_seat: int = 0  # the one that their phone had last, and gets again if it is free
    is_let_in: bool = False  # the host has said that the next phone to ask may have their name
    own_seat: int = 0  # the wired one that a regular goes back to
    named_seat: NamedSeat | None = None  # as it was at the last start, if the config names them

    def for_new_party(self) -> "Person":
        return replace(self, present=True, ticket=0, is_let_in=False)


class Occupant(Struct, frozen=True):
    """Whoever is at a seat. With no person, they go by the seat's own name."""

    person: int | None = None
    joined: bool = False  # they are in the next round
    by_phone: bool = False


FORGOTTEN = Person("", present=False)


def neutral_name(person: int) -> str:
    """What stands in the place of a person's name, where that is erased or must not be shown."""
    return f"Someone {person}"


def neutral_seat_name(seat: int) -> str:
    """The same, for somebody whom a round knows only by the name that they played under."""
    return f"Someone at {seat}"
