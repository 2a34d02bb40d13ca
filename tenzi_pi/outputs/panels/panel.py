"""Tracks what one panel shows, what it should show, and whether it is there at all."""

import errno
import logging
from collections.abc import Callable
from enum import IntEnum
from typing import NamedTuple

from msgspec.structs import replace

from tenzi_pi.config.panels import PanelConfig
from tenzi_pi.outputs.panels import oled
from tenzi_pi.outputs.panels.pieces import BODY, HEADER, mask
from tenzi_pi.outputs.panels.wire import Wire
from tenzi_pi.table.phase import Brightness
from tenzi_pi.units import SECOND

log = logging.getLogger(__name__)

FRAME_BYTES = 1024
CHECK_EVERY = SECOND
RETRY_TIMEOUT_AFTER = 10 * SECOND
_LOG_EVERY = 60 * SECOND
_EVERY_PIXEL = (1 << 8 * FRAME_BYTES) - 1


class Urgency(IntEnum):
    FINISH = 0  # the landing that completes a hand
    ACK = 1  # one small piece that shows a press was felt
    LANDING = 2
    SORTING = 3  # dice that are kept, offered or lost between landings
    SCREEN = 4
    SPARE = 5  # animation, overtaken by the next frame if the wire is busy


class PanelFrame(NamedTuple):
    draw: Callable[[], int]  # called off the game loop
    urgency: Urgency
    due: int
    ack: bool = False
    row_pages: int = 3  # the height of a row of dice, so that pieces do not split them

    def overtaking(self, old: "PanelFrame | None") -> "PanelFrame":
        """Return this frame with the claims of an older one that will now never be sent."""
        if old is None:
            return self
        pressing = min(self, old, key=lambda frame: frame.urgency)
        return self._replace(urgency=pressing.urgency, due=pressing.due, ack=self.ack or old.ack)


class Panel:
    def __init__(self, seat: int, config: PanelConfig, wire: Wire) -> None:
        self.seat = seat
        self.present = False
        self.timed_out = False
        self.checks_at = 0
        self.lit: Brightness | None = None  # None from start-up until the picture is whole
        self.body: list[oled.Piece] = []
        self.header: list[oled.Piece] = []
        self.urgency, self.due, self.ack, self.turn = Urgency.SCREEN, 0, False, 0
        self._config, self._wire = config, wire
        self._detects = config.controller == "auto" and config.cs is None
        self._wanted = self._shown = self._unknown = 0
        self._bytes = bytes(FRAME_BYTES)
        self._deferred: PanelFrame | None = None
        self._last: oled.Piece | None = None
        self._row_pages = 3
        self._reports_status = False
        self._needs_start_up = True
        self._times_stuck = 0
        self._missed = False
        self._logs_at = 0

    def want(self, frame: PanelFrame, turn: int) -> None:
        """Take a new frame. `turn` is this seat's place among those with one as urgent."""
        self.ack |= frame.ack
        pixels = frame.draw()
        if self.waiting and frame.urgency > self.urgency:
            # Finish the more urgent picture first, or a quick player would never see a landing
            # whole. Only a header that shows a press moves on.
            self._deferred = frame.overtaking(self._deferred)._replace(ack=False)
            pixels = (
                pixels & mask(HEADER) | self._wanted & mask(BODY) if frame.ack else self._wanted
            )
        else:
            if not self.waiting or frame.urgency < self.urgency or frame.urgency is Urgency.SPARE:
                self.urgency, self.due = frame.urgency, frame.due
            self._deferred, self._row_pages, self.turn = None, frame.row_pages, turn
        self._wanted, self._bytes = pixels, pixels.to_bytes(FRAME_BYTES, "little")
        self._cut()

    def distrust(self) -> None:
        """Have the panel set up and repainted, in case it browned out without our noticing."""
        self._needs_start_up, self.checks_at = True, 0

    def check(self, now: int) -> None:
        self.checks_at = now + CHECK_EVERY
        if self._times_stuck != self._wire.times_stuck:  # our writes may have gone nowhere
            self._times_stuck, self._needs_start_up = self._wire.times_stuck, True
        if self._reports_status and self.lit in ("bright", "dim") and not self._needs_start_up:
            self._needs_start_up = bool(self._wire.status(self._config) & oled.STATUS_DISPLAY_OFF)
        if self._needs_start_up:
            if self._detects:
                self._detect()
            self._wire.write(self._config, oled.start_up(self._config))
            self._wire.require_free()
            if not self.waiting or self.urgency is Urgency.SPARE:
                self.urgency, self.due = Urgency.SCREEN, now
            self.present, self.timed_out, self._needs_start_up = True, False, False
            self.lit, self._unknown = None, _EVERY_PIXEL
            self._cut()
            if self._missed:
                log.info("seat %d's panel is back", self.seat)
                self._missed = False

    @property
    def waiting(self) -> list[oled.Piece]:
        """The pieces that are to be sent next. The dice go before the header."""
        return self.body or self.header

    @property
    def painted(self) -> bool:
        return not self._unknown

    def send_piece(self, from_header: bool) -> None:
        piece = (self.header if from_header else self.body).pop(0)
        self._wire.write(self._config, *oled.paint(self._config, piece, self._bytes, self._last))
        self._last = piece
        area = mask(piece)
        self._shown ^= (self._shown ^ self._wanted) & area
        if self._unknown:
            self._unknown &= ~area
        self.ack = False
        self._catch_up()

    def light(self, brightness: Brightness) -> None:
        self._wire.write(self._config, oled.light(self._config, brightness))
        if self.lit is None and brightness != "off":
            # Some clones cannot be read. Believe only one that says "on" when we know that it is.
            try:
                self._reports_status = not self._wire.status(self._config) & oled.STATUS_DISPLAY_OFF
            except OSError:
                self._reports_status = False
        self.lit = brightness

    def fail(self, error: OSError, now: int) -> None:
        self.present, self._needs_start_up = False, True
        self.timed_out = error.errno == errno.ETIMEDOUT
        self.checks_at = now + (RETRY_TIMEOUT_AFTER if self.timed_out else CHECK_EVERY)
        self._cut()
        if not self._missed and now >= self._logs_at:
            self._missed, self._logs_at = True, now + _LOG_EVERY
            log.warning("seat %d's panel does not answer (%s); it plays on", self.seat, error)

    def _detect(self) -> None:
        """Ask which controller is there now, since the module may have been swapped."""
        if not self.present:
            # A failed read would not tell a missing panel from one that cannot be read.
            self._wire.write(self._config, oled.COMMANDS)
        otherwise = self._config.controller if self.present else "ssd1306"
        found = self._wire.controller(self._config)
        self._config = replace(self._config, controller=found or otherwise)

    def _catch_up(self) -> None:
        if self._deferred and not self.waiting:
            self.want(self._deferred, self.turn)

    def _cut(self) -> None:
        changed = (self._shown ^ self._wanted | self._unknown) if self.present else 0
        as_bytes, cut = changed.to_bytes(FRAME_BYTES, "little"), self._wire.cut
        self.body, self.header = cut(as_bytes, BODY, self._row_pages), cut(as_bytes, HEADER, 2)
        self.ack &= bool(changed)
        self._last = None  # each picture is addressed afresh, so a glitch cannot outlast it
        self._catch_up()
