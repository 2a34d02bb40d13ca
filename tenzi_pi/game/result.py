"""How a round ended."""

from typing import Any

from msgspec import Struct
from msgspec.structs import asdict

from tenzi_pi.units import SECOND

_TIERS = (
    (10 * SECOND - 1, "TENZI Master"),
    (20 * SECOND - 1, "Dice Dragon"),
    (30 * SECOND - 1, "Rockin' Roller"),
    (40 * SECOND, "Tumbler in Training"),
)


def tier(time_ns: int) -> str:
    """Timed's title for a finish."""
    return next((name for slowest, name in _TIERS if time_ns <= slowest), "Cubie Newbie")


def ordinal(place: int) -> str:
    return f"{place}{ {1: 'st', 2: 'nd', 3: 'rd'}.get(place, 'th') }"


class SeatResult(Struct, frozen=True, kw_only=True):
    seat: int
    place: int | None
    time_ns: int | None
    rolls: int
    false_calls: int
    dice: list[int]


class Result(Struct, frozen=True, kw_only=True):
    modes: list[str]
    seats: tuple[SeatResult, ...]
    margin_ns: int | None = None
    abandoned: bool = False

    @property
    def places(self) -> dict[int, int]:
        """Place by seat, for the seats that have one."""
        return {seat.seat: seat.place for seat in self.seats if seat.place is not None}

    def seat(self, number: int) -> SeatResult:
        seats = {seat.seat: seat for seat in self.seats}
        if number not in seats:
            raise KeyError(f"seat {number} did not play; these did: {list(seats)}")
        return seats[number]

    def as_dict(self) -> dict[str, Any]:
        """The result as `--json` prints it."""
        seats = [asdict(seat) for seat in self.seats]
        if "timed" in self.modes:
            for seat in seats:
                seat["tier"] = None if seat["time_ns"] is None else tier(seat["time_ns"])
        return {"modes": self.modes, "seats": seats}
