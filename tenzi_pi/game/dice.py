"""Draws every random number. Stored rounds replay through it, so it must never change."""

from collections.abc import Sequence
from hashlib import sha256
from typing import TypeVar

SEED_LIMIT = 1 << 53  # JSON readers keep integers below this exact

T = TypeVar("T")


def draw(seed: int, stream: str, index: int, below: int) -> int:
    """Return number `index` of a seed's named stream. It is from 0 to `below` - 1."""
    return int.from_bytes(sha256(f"{seed}/{stream}/{index}".encode()).digest()) % below


def shuffled(seed: int, stream: str, items: Sequence[T]) -> list[T]:
    order = sorted(range(len(items)), key=lambda index: draw(seed, stream, index, SEED_LIMIT))
    return [items[index] for index in order]
