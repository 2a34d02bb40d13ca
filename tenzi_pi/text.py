"""Decides which characters of what people type may be shown, and which names are the same."""

import re
from functools import lru_cache
from unicodedata import category, normalize

MAX_NAME = 20

# Unicode's default ignorable characters, and the blank Braille cell.
_INVISIBLE = re.compile(
    "[\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u202a-\u202e"
    "\u2060-\u206f\u2800\u3164\ufe00-\ufe0f\ufeff\uffa0\ufff0-\ufff8\U0001bca0-\U0001bca3"
    "\U0001d173-\U0001d17a\U000e0000-\U000e0fff]"
)
_PLAIN_MARKS = str.maketrans("‘’‛ʼʻ′´`“”‐‑–", "''''''''\"\"---")


def is_joiner(character: str) -> bool:
    """Say whether a character has no shape and only joins or varies others, as in an emoji."""
    return character in "\u200c\u200d\ufe0e\ufe0f" or "\U000e0020" <= character <= "\U000e007f"


def printable(text: str) -> str:
    """Escape every character that could steer a terminal or reorder a line."""
    return "".join(c if _shows(c) else c.encode("unicode_escape").decode() for c in text)


def visible(typed: str) -> str:
    """Return text with single spaces, composed accents, and no invisible character but joiners."""
    return _spaced(_INVISIBLE.sub(lambda found: found[0] if is_joiner(found[0]) else "", typed))


def tidy_label(typed: str) -> str:
    """Return a name from a file as it is kept, or "" if it is too long or cannot be shown."""
    text = _spaced(typed)
    fits = len(text) <= 4 * MAX_NAME and 0 < sum(not is_joiner(c) for c in text) <= MAX_NAME
    return text if fits and printable(text) == text else ""


def tidy_name(typed: str) -> str:
    """Return a person's name as it is kept, or "" if it is no label or has nothing to be seen."""
    text = tidy_label(visible(typed))
    return text if any(category(c)[0] not in "MZ" for c in name_key(text)) else ""


@lru_cache(maxsize=1024)
def name_key(name: str) -> str:
    """Return what names that look the same have in common."""
    plain = normalize("NFKD", _INVISIBLE.sub("", name).translate(_PLAIN_MARKS))
    return " ".join(normalize("NFKC", plain.casefold()).split())


def _spaced(typed: str) -> str:
    return normalize("NFC", " ".join(typed.split()))


def _shows(character: str) -> bool:
    newer_emoji = category(character) == "Cn" and "\U0001f000" <= character <= "\U0001faff"
    is_fixed_space = character in "\xa0\u202f"  # as French has before a colon
    return character.isprintable() or is_joiner(character) or newer_emoji or is_fixed_space
