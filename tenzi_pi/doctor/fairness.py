"""Races two TENZI inputs against each other, pressed through jumper wires by two outputs."""

import time
from collections.abc import Sequence
from contextlib import ExitStack
from typing import NamedTuple

from tenzi_pi.config.header import header_pin
from tenzi_pi.config.schema import Config
from tenzi_pi.errors import BoxError, InputError
from tenzi_pi.game.mix import Mix, plan_round
from tenzi_pi.game.press import QUIET, Press
from tenzi_pi.game.round import Round
from tenzi_pi.game.rules import Rules
from tenzi_pi.inputs.factories import open_factory
from tenzi_pi.inputs.gpio import Buttons
from tenzi_pi.install.pins import pin_uses, spi_uses
from tenzi_pi.units import MS, SECOND

_PATIENCE = 200 * MS
# Pins with no second job come first, and the serial console's last.
_OUTPUTS = (20, 21, 24, 25, 16, 26, 12, 13, 19, 5, 6, 22, 23, 17, 27, 18, 4, *range(7, 12), 14, 15)


class Race(NamedTuple):
    gap: int  # between the two outputs, by the program's own clock
    margin: int | None  # between the two calls as judged; None if either was lost
    places: tuple[int | None, int | None]  # of the seat pressed first, and of the other


def choose_outputs(config: Config, asked: Sequence[int] = ()) -> list[int]:
    """Choose two GPIOs that the box does not use, or check the two that were asked for."""
    used = pin_uses(config) | spi_uses(config)
    spare = [pin for pin in _OUTPUTS if pin not in used]
    if len(config.seats) - len(config.usb_seats) < 2 or len(spare) < 2:
        fix = "give --config such a file"
        raise InputError(f"a race takes two seats on the header, and two spare GPIOs; {fix}")
    if asked and len(set(asked) & set(spare)) < 2:
        choices = ", ".join(map(str, sorted(spare)))
        raise InputError(f"--outputs {asked[0]} {asked[1]}: name two of the spare GPIOs, {choices}")
    return list(asked or spare[:2])


class Jumpers(ExitStack):
    """Two jumper wires, and the seats that they are found to lead to. Use it in a `with`."""

    def __init__(self, config: Config, outputs: Sequence[int]) -> None:
        super().__init__()
        self._config = config
        try:
            self._open(outputs)
            self.seats = self._trace(outputs)
        except BaseException:
            self.close()
            raise
        rules = Rules(dead_heat_us=config.settings.rules.dead_heat_us)
        seats = sorted(self.seats.values())
        self._plan = plan_round(rules, seats, 0, dict.fromkeys(seats, (6,) * Mix(rules).dice))

    def race(self, first: int, second: int, gap: int) -> Race:
        """Press through output `first`, and `gap` later through the other."""
        go = time.monotonic_ns() - self._plan.settle  # so both hands have landed, complete
        first_at = self._drive(first, low=True)
        if (left := first_at + gap - time.monotonic_ns()) > 0:
            time.sleep(left / SECOND)
        second_at = self._drive(second, low=True)
        round_ = Round(self._plan)
        for press in self._await(2, down=True):
            round_.add(press.since(go), time.monotonic_ns() - go)
        self._release(held=2)
        round_.finish()
        one, other = self.seats[first], self.seats[second]
        margin = round_.times[other] - round_.times[one] if len(round_.times) == 2 else None
        return Race(
            second_at - first_at, margin, (round_.places.get(one), round_.places.get(other))
        )

    def _open(self, outputs: Sequence[int]) -> None:
        self._factory = open_factory(self._config)
        self.callback(self._factory.close)
        self._buttons = Buttons(self._config, self._factory, time.monotonic_ns, lambda: None)
        self.callback(self._buttons.close)

        # Only now: opening the factory explains a machine that has no gpiod.
        from gpiod import LineSettings
        from gpiod.line import Direction, Drive, Value

        from tenzi_pi.inputs.kernel_pins import find_chip, request_lines

        # Open drain, like a button: pressing the real one meanwhile shorts nothing.
        settings = LineSettings(Direction.OUTPUT, drive=Drive.OPEN_DRAIN, output_value=Value.ACTIVE)
        self._levels = {True: Value.INACTIVE, False: Value.ACTIVE}
        self._lines = {
            pin: self.enter_context(request_lines(find_chip(), {pin: settings})) for pin in outputs
        }
        self.callback(self._release, held=0)

    def _trace(self, outputs: Sequence[int]) -> dict[int, int]:
        """Find the seat that each output presses. Raise BoxError if a wire is missing."""
        found: dict[int, int] = {}
        for pin in outputs:
            self._drive(pin, low=True)
            calls = self._await(1, down=True)
            self._release(held=len(calls))
            if len(calls) == 1 and calls[0].seat not in found.values():
                found[pin] = calls[0].seat
        seats = self._config.seats.items()
        free = [(s.name, s.tenzi) for n, s in seats if s.tenzi and n not in found.values()]
        loose = (pin for pin in outputs if pin not in found)
        if missing := [
            f"\n  join {_pin(pin)} to {name}'s TENZI, {_pin(tenzi)}"
            for pin, (name, tenzi) in zip(loose, free, strict=False)
        ]:
            what = "a jumper wire is" if len(missing) == 1 else "both jumper wires are"
            raise BoxError(f"{what} missing:{''.join(missing)}")
        return found

    def _drive(self, pin: int, low: bool) -> int:
        line, level = self._lines[pin], self._levels[low]
        at = time.monotonic_ns()
        line.set_value(pin, level)
        return at

    def _release(self, held: int) -> None:
        for pin in self._lines:
            self._drive(pin, low=False)
        self._await(held, down=False)

    def _await(self, count: int, down: bool) -> list[Press]:
        """Wait for `count` TENZI buttons to go down, or up, and return those that did in time."""
        presses: list[Press] = []
        for _ in range(_PATIENCE // QUIET):
            time.sleep(QUIET / SECOND)
            confirmed, retracted, *_ = self._buttons.read(time.monotonic_ns())
            presses = [press for press in presses if press not in retracted]
            presses += [p for p in confirmed if p.button == "tenzi" and p.down == down]
            if len(presses) >= count:
                break
        return presses


def _pin(gpio: int) -> str:
    return f"GPIO {gpio} (header pin {header_pin(gpio)})"
