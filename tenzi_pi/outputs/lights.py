"""Drives the seats' LEDs. One that fails is logged and left out."""

import logging
from collections.abc import Mapping
from typing import Any

from gpiozero import LED

from tenzi_pi.config.schema import Config
from tenzi_pi.errors import BoxError
from tenzi_pi.table.phase import Phase
from tenzi_pi.ui.view import Look

log = logging.getLogger(__name__)


class Lights:
    def __init__(self, config: Config, factory: Any) -> None:
        self._leds: dict[int, Any] = {}
        self._lit: dict[int, bool] = {}
        for number, seat in config.seats.items():
            try:
                if seat.led is not None:
                    self._leds[number] = LED(seat.led, pin_factory=factory)
            except BoxError as error:
                log.warning("seat %d has no LED: %s", number, error)

    def show(self, looks: Mapping[int, Look], phase: Phase, now: int) -> None:
        for seat, (_, lit, _) in looks.items():
            if seat in self._leds and self._lit.get(seat) != lit:
                self._lit[seat] = lit
                try:
                    self._leds[seat].value = lit
                except OSError as error:
                    log.warning("seat %d's LED failed: %s", seat, error)
                    del self._leds[seat]

    def close(self) -> None:
        for led in self._leds.values():
            led.off()
            led.close()
