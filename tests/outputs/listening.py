"""Decodes an HDMI sound stream into notes, as strictly as a television might."""

import struct
from itertools import groupby, pairwise
from typing import NamedTuple

RATE, BLOCK = 48_000, 192
# What alsa-lib sends to vc4 for 16-bit samples at 48 kHz.
STATUS = bytes([0x04, 0x82, 0x00, 0x02, 0x02]).ljust(BLOCK // 8, b"\0")


class Note(NamedTuple):
    hertz: float  # 0 for a rest
    milliseconds: float
    peak: int


def samples_in(stream):
    """Check every preamble, status bit and parity bit, and return one channel's samples."""
    samples = []
    for number, (left, right) in enumerate(struct.iter_unpack("<2I", stream)):
        frame = number % BLOCK
        assert (left & 0xFFF, right & 0xFFF) == (2 if frame else 8, 4)
        assert left >> 4 == right >> 4
        assert (left >> 4).bit_count() % 2 == 0
        assert left >> 28 & 7 == (STATUS[frame // 8] >> frame % 8 & 1) << 2
        samples.append((left >> 12 & 0x7FFF) - (left >> 12 & 0x8000))
    return samples


def notes_in(stream):
    """Time each cycle of the wave. A run of cycles of one length is a note."""
    notes = []
    for rest, samples in _stretches(samples_in(stream)):
        if rest:
            notes.append(Note(0, len(samples) * 1000 / RATE, 0))
            continue
        steps = enumerate(pairwise([*samples, 0, 1]))
        starts = [at - low / (high - low) for at, (low, high) in steps if low <= 0 < high]
        runs = []
        for start, end in pairwise(starts):
            if not runs or abs((end - start) / (runs[-1][-1] - runs[-1][-2]) - 1) > 0.03:
                runs.append([start])
            runs[-1].append(end)
        for run in (run for run in runs if len(run) > 3):
            frames, peak = run[-1] - run[0], max(samples[int(run[0]) : int(run[-1])])
            notes.append(Note((len(run) - 1) * RATE / frames, frames * 1000 / RATE, peak))
    return notes


def _stretches(samples):
    runs = (list(run) for _, run in groupby(samples))
    for rest, joined in groupby(runs, lambda run: len(run) > 8 and abs(run[0]) <= 1):
        yield rest, [sample for run in joined for sample in run]
