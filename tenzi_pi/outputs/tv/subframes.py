"""Turns notes into IEC 60958 subframes, which are all that a Pi's HDMI sound device takes.

A subframe is a 32-bit word: a preamble in bits 0 to 3, the sample in 12 to 27, one bit of the
channel's status in 30, and in 31 the parity of all but the preamble. A frame is two of them.
"""

import math
import struct
from collections.abc import Iterator
from functools import cache
from itertools import repeat

from tenzi_pi.outputs.sound import Notes

RATE, CHANNELS, FRAME_BYTES = 48_000, 2, 8
_BLOCK = 192  # frames, which between them spell the channel's status
PERIOD = 4 * _BLOCK  # frames in one write, or 16 ms
_PERIOD_BYTES = PERIOD * FRAME_BYTES

_PEAK = 8192  # a quarter of full scale, so that the television's usual volume will do
_BLOCK_START, _LEFT, _RIGHT = 8, 2, 4  # the preambles; vc4 looks for the first
# Consumer PCM that may be copied, from an original source, at 48 kHz and in 16 bits.
_STATUS = int.from_bytes(bytes([0x04, 0x82, 0x00, 0x02, 0x02]), "little")


def _frame(sample: int) -> bytes:
    word = (sample & 0xFFFF) << 12
    return struct.pack("<I", word | word.bit_count() % 2 << 31) * CHANNELS


def _marks(frame: int) -> bytes:
    """Return the bits that depend on a frame's place in its block. A status bit flips parity."""
    status = (_STATUS >> frame & 1) * (0b11 << 30)
    return struct.pack("<2I", status | (_LEFT if frame else _BLOCK_START), status | _RIGHT)


_MARKS = int.from_bytes(b"".join(_marks(frame % _BLOCK) for frame in range(PERIOD)))
_QUIET = _frame(1)  # not 0, at which some sound bars switch off


@cache
def _cycles(hertz: int, amplitude: float) -> bytes:
    """Return about 8 ms of a sine wave, in whole cycles, so that it repeats without a click."""
    cycles = math.ceil(hertz / 125)
    frames = round(cycles * RATE / hertz)
    angles = (math.tau * cycles * frame / frames for frame in range(frames))
    return b"".join(_frame(round(_PEAK * amplitude * math.sin(angle))) for angle in angles)


def _pieces(notes: Notes, amplitude: float) -> Iterator[bytes]:
    owed = 0  # bytes; what one note runs over by is taken from the next
    for hertz, milliseconds in notes:
        piece = _cycles(hertz, amplitude) if hertz else _QUIET * _BLOCK
        owed += milliseconds * RATE // 1000 * FRAME_BYTES
        times = max(0, round(owed / len(piece)))
        owed -= times * len(piece)
        yield from repeat(piece, times)


class Synthesiser:
    """An endless stream of subframes. One thread may call `play` while another reads it."""

    def __init__(self) -> None:
        self._pieces: Iterator[bytes] = iter(())
        self._made = b""

    def play(self, notes: Notes, amplitude: float) -> None:
        self._pieces = _pieces(notes, amplitude)

    def next_period(self) -> bytes:
        made = self._made
        while (short := _PERIOD_BYTES - len(made)) > 0:
            made += next(self._pieces, None) or _QUIET * (short // FRAME_BYTES)
        period, self._made = made[:_PERIOD_BYTES], made[_PERIOD_BYTES:]
        # As one big number, since a loop over the samples would hold up the game's thread.
        return (int.from_bytes(period) ^ _MARKS).to_bytes(_PERIOD_BYTES)
