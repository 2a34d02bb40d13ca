"""Who wins a close finish on a real kernel: tenzi-pi, beside the ways that makers use today."""

from typing import Any

from benchmarks.races.tables import report
from benchmarks.rig import in_guest

__all__ = ["measure", "report"]


def measure(quick: bool) -> dict[str, Any]:
    return in_guest("benchmarks.races.guest", quick)
