"""Reads the tables of the hardware pages."""

import re

from tests.test_docs import read


def table(page, heading):
    """Return the rows of the table whose first column has this heading, by their first cells."""
    lines = re.search(rf"(?m)^\| {heading} \|.*\n(\|.*\n)+", read(page))[0].splitlines()
    headings, _, *rows = ([cell.strip() for cell in line.split("|")[1:-1]] for line in lines)
    return {row[0]: dict(zip(headings, row, strict=True)) for row in rows}


def number(cell):
    return float(re.search(r"\d+(\.\d+)?", cell)[0])


def prints():
    """Return the case's table of files to print, by file name."""
    rows = table("hardware/case/README.md", "File")
    return {re.match(r"\[(.*)\]", link)[1]: row for link, row in rows.items() if "[" in link}
