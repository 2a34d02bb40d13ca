"""What a phone loads uses nothing that is known to be too new for the oldest browsers."""

import re
from pathlib import Path

import pytest

from tenzi_pi import web

# These are from MDN's compatibility data, for the browsers that docs/browser.md names.
TOO_NEW = {
    ".js": r"""
        \.(at(?=\(-?\d)|findLast|findLastIndex|toReversed|toSorted|toSpliced|with|groupBy|hasOwn
            |withResolvers|fromAsync|randomUUID|requestSubmit|showModal|showPicker|showPopover
            |checkVisibility|roundRect|union|intersection|difference)\b
        | \b(structuredClone|requestIdleCallback|reportError|BroadcastChannel|OffscreenCanvas)\b
        | AbortSignal\. | \baria[A-Z]\w+ | \.(role|inert)\b | \(\?<[=!] | \bstatic\ \{
    """,
    ".css": r"""
        \d(cq\w+|[dsl]v(w|h|i|b|min|max)|r?lh)\b
        | (?<![-\w])(rotate|scale|translate|accent-color|appearance|mask|contain|container[-\w]*
            |text-wrap|backdrop-filter):
        | \b(color-mix|light-dark|oklch|oklab|round|mod)\( | \(from\b | :has\(
        | \b(subgrid|anywhere)\b
        | @(container|layer|property|scope|starting-style) | @media[^{]*[<>] | &
    """,
    ".html": r"<(dialog|search)\b | \ (popover|inert)\b | importmap",
}
ROOT = Path(web.__file__).parent


@pytest.mark.parametrize("folder", ["phone", "host", "owner", "scoreboard", "records", "static"])
def test_nothing_is_too_new(folder):
    files = [file for file in (ROOT / folder).iterdir() if file.suffix in TOO_NEW]
    found = [
        (file.name, use[0])
        for file in files
        for use in re.finditer(TOO_NEW[file.suffix], file.read_text("utf-8"), re.VERBOSE)
    ]
    assert (bool(files), found) == (True, [])
