"""A person, and where they sit. Everything else knows a person by their id alone."""

from msgspec import Struct

from tenzi_pi.game.rules import Level

WIRED_SEATS = 8  # bots sit among these too
MAX_SEATS = 32  # with phones
MAX_PEOPLE = 200


class Person(Struct, frozen=True, omit_defaults=True):
    """Somebody who has been added to a party, or has joined it from a phone."""

    name: str
    level: Level | None = None  # or else the table's
    head_start: int = 0
    present: bool = True
    regular: bool = False  # they belong to the box, and are in every party
    ticket: int = 0  # if they have a phone: which of the party's phones it was
    phone_seat: int = 0  # the one that their phone had last, and gets again if it is free


class Occupant(Struct, frozen=True):
    """Whoever is at a seat. With no person, they go by the seat's own name."""

    person: int | None = None
    joined: bool = False  # they are in the next round
