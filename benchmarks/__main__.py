import json
import os
import platform
import re
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from multiprocessing import get_context
from pathlib import Path

import click

from benchmarks.plot import plot_latency

DOCS = Path(__file__).parent.parent / "docs"
BENCHMARKS = (
    "races", "finishes", "panels", "realtime", "cost", "footprint", "modes", "room", "spi",
    "television", "usb_races", "phones", "luck", "stars", "long_history",
)  # fmt: skip
NEED_THE_RIG = ("races", "footprint", "usb_races")


def _machine() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    processor = model[1] if model else platform.machine()
    return f"{os.cpu_count()} cores of {processor}, Linux, Python {platform.python_version()}"


def _replace_section(name: str, text: str) -> None:
    page = DOCS / "performance.md"
    before, start, rest = page.read_text().partition(f"<!-- {name} -->\n")
    page.write_text(before + start + text + rest[rest.index("<!-- end -->") :])


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(BENCHMARKS))
@click.option("--quick", is_flag=True, help="Fewer samples: a check that it runs, not a result.")
@click.option("--write", is_flag=True, help="Put the tables and the plot in docs/performance.md.")
def main(names: tuple[str, ...], quick: bool, write: bool) -> None:
    """Measure tenzi-pi and the baselines: the named benchmarks, or all that need no rig."""
    if quick and write:
        raise click.UsageError("--quick has too few samples for --write")
    click.echo(_machine())
    for name in names or [name for name in BENCHMARKS if name not in NEED_THE_RIG]:
        benchmark = import_module(f"benchmarks.{name}")
        # A process each, so that none inherits another's caches or heap.
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            figures = json.loads(json.dumps(pool.submit(benchmark.measure, quick).result()))
        tables = benchmark.report(figures).rstrip() + "\n"
        click.echo(f"\n## {name}\n\n{tables}")
        if write:
            _replace_section("machine", f"Measured on {_machine()}.\n")
            _replace_section(name, tables)
        if write and name == "panels":
            plot_latency(figures, DOCS / "images" / "latency.png")


if __name__ == "__main__":
    main()
