"""Percentiles and Markdown tables."""

from collections.abc import Iterable, Sequence
from math import ceil

from tenzi_pi.units import MS


def percentile_ms(times_ns: Iterable[float], share: float) -> float:
    ordered = sorted(times_ns)
    return ordered[ceil(share * len(ordered)) - 1] / MS


def verdict(met: bool) -> str:
    return "met" if met else "**missed**"


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [headings, ["---"] * len(headings), *rows]
    return "".join("| " + " | ".join(map(str, line)) + " |\n" for line in lines)
