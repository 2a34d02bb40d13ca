"""Reads TOML as people save it, within limits, and writes it."""

import json
import re
import tomllib
from pathlib import Path
from typing import Any

from msgspec import to_builtins

from tenzi_pi.disk import read_limited
from tenzi_pi.errors import InputError

MAX_KEY_PARTS = 16
MAX_DIGITS = 1000
TOO_DEEP = "its brackets are nested too deeply; close them, or remove some"

_KEY_PART = r"""[ \t]*+(?:[\w-]++|"(?:\\.|[^"\\\n])*+"|'[^'\n]*+')[ \t]*+"""
# tomllib's cost is the square of a key's parts, and Python will not print a very long number.
_TOO_LONG = (
    rf"(?m)(?P<key>(?:^|[\[{{,])(?:{_KEY_PART}\.){{{MAX_KEY_PARTS}}})|\b\d\w{{{MAX_DIGITS}}}"
)


def read_text(path: Path, max_bytes: int) -> str:
    """Return the text of a Unicode file, whichever line endings it has."""
    data = read_limited(path, max_bytes)
    try:
        return re.sub(r"\r\n?", "\n", data.decode(json.detect_encoding(data)))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"line {line} is not UTF-8 or UTF-16; save the file as UTF-8") from None


def parse(text: str) -> dict[str, Any]:
    """Parse TOML, or raise an InputError that says what to fix."""
    if found := re.search(_TOO_LONG, text):
        key = f"a key has more than {MAX_KEY_PARTS} parts"
        what = key if found["key"] else f"a number is longer than {MAX_DIGITS:,} characters"
        number = text.count("\n", 0, found.start()) + 1
        raise InputError(f"line {number}: {what}, which is the limit")
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise InputError(TOO_DEEP) from None
    except ValueError as error:
        found = re.search(r"line (\d+)", str(error))
        line = text.split("\n")[int(found[1]) - 1].strip() if found else ""
        raise InputError(f"is not valid TOML: {str(error)[:200]}{_advice(line)}") from None


def write(document: dict[str, Any]) -> str:
    """Return plain values and structs as TOML. A key that holds None or {} is left out."""
    import tomli_w  # a box needs it only once it has a round to save

    text = tomli_w.dumps(_filled(to_builtins(document, str_keys=True)), indent=2)
    # tomli-w gives every die of a hand a line of its own. Put each plain list on one.
    plain_list = r"\[\n +((?:[^][{\s].*,\n *)+)\]"
    return re.sub(plain_list, lambda found: "[" + re.sub("\n *", " ", found[1])[:-2] + "]", text)


def _filled(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _filled(entry) for key, entry in value.items() if entry not in (None, {})}
    return list(map(_filled, value)) if isinstance(value, list | tuple) else value


def _advice(line: str) -> str:
    if not line:
        return ""
    quoted = f": {line[:80]!r}"
    if re.search("[“”‘’]", line):
        return f'{quoted}; use straight quotes, like "this"'
    if re.search(r"[^\S \t]", line):
        return f"{quoted}; retype its spaces, one of which is not an ordinary space"
    if re.search(r"=\s*(True|False|TRUE|FALSE)\b", line):
        return f"{quoted}; write true and false in lower case"
    if re.search(r"=\s*\[?\s*[^\W\d]", line) and not re.search(r"=\s*(true|false)", line):
        return f'{quoted}; put words in quotes, like "this"'
    return quoted
