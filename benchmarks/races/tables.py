"""The races' figures, as Markdown."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from benchmarks.figures import judged, table

KINDS = ("clean", "bouncing")
CONDITIONS = {
    "idle": "idle",
    "loaded": "under CPU load",
    "frozen": "frozen for 1 s",
    "chatter": "another line chattering",
}


def report(figures: dict[str, Any]) -> str:
    results, gaps = figures["results"], figures["gaps"]
    names = list(results["idle"])

    def counts(conditions: Iterable[str], *kinds: str) -> list[Counter[str]]:
        totals: list[Counter[str]] = [Counter() for _ in names]
        for condition in conditions:
            for name, total in zip(names, totals, strict=True):
                for kind in kinds:
                    total.update(results[condition][name].get(kind, {}))
        return totals

    every, wide = counts(CONDITIONS, *KINDS), counts(CONDITIONS, "wide")
    shares = [one["tied"] / one.total() for one in wide]
    rows = [
        [
            "**Every race** (target: 0 wrong)",
            judged(_cell(every[0]), not (every[0]["wrong"] or every[0]["lost"])),
            *map(_cell, every[1:]),
        ],
        [
            "**Dead heats, 1 ms or more apart** (target: under 1%)",
            judged(f"{shares[0]:.2%}", shares[0] < 0.01),
            *(f"{share:.2%}" for share in shares[1:]),
        ],
        *(
            [f"{kind.capitalize()}, {label}", *map(_cell, counts([condition], kind))]
            for condition, label in CONDITIONS.items()
            for kind in KINDS
        ),
        ["Of those, a contact paused for 5 ms", *map(_cell, counts(CONDITIONS, "stalled"))],
        ["Of those, the kernel overwrote an edge", *map(_cell, counts(CONDITIONS, "overwritten"))],
    ]
    return (
        f"{table(('Races', *names), rows)}\n"
        f"The kernel was Linux {figures['kernel']}. Of the idle and loaded races, the presser kept "
        f"{gaps['in_range']:.0%} to their range, with a median gap of {gaps['median_ms']:.2f} ms."
    )


def _cell(count: Counter[str]) -> str:
    others = "".join(f", {count[key]:,} {key}" for key in ("tied", "lost") if count[key])
    return f"{count['wrong']:,} wrong{others} of {count.total():,}" if count else ""
