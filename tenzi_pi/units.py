"""Defines the units of time. Every time in the program is an integer of nanoseconds."""

US = 1_000
MS = 1_000_000
SECOND = 1_000_000_000
NEVER = 1 << 62


def from_seconds(seconds: float) -> int:
    return round(seconds * SECOND)


def span(ns: int) -> str:
    """Return a duration as people say it, such as "0.42 ms" or "7.31 s"."""
    if ns < 10 * US:
        return f"{ns / MS:.4f} ms"
    if ns < 10 * MS:
        return f"{ns / MS:.2f} ms"
    return f"{ns / MS:.0f} ms" if ns < 999 * MS else f"{ns / SECOND:.2f} s"
