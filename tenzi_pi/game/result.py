"""Defines a result, which says how a round ended for each seat."""

from typing import Any

from msgspec import Struct
from msgspec.structs import asdict

from tenzi_pi.game.twist import TWISTS


class SeatResult(Struct, frozen=True, kw_only=True):
    seat: int
    place: int | None = None
    time_ns: int | None = None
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
        """Return the place of each seat that has one."""
        return {seat.seat: seat.place for seat in self.seats if seat.place is not None}

    def seat(self, number: int) -> SeatResult:
        seats = {seat.seat: seat for seat in self.seats}
        if number not in seats:
            raise KeyError(f"seat {number} did not play; these did: {list(seats)}")
        return seats[number]

    def as_dict(self) -> dict[str, Any]:
        """Return the result as `--json` prints it."""
        seats = [asdict(seat) for seat in self.seats]
        for mode in self.modes:
            for seat in seats:
                seat |= TWISTS[mode].honours(seat["time_ns"])
        return {"modes": self.modes, "seats": seats}
