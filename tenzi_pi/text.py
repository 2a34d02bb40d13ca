"""Decides which characters of what people type may be shown."""

from unicodedata import category, normalize

MAX_NAME = 20


def is_joiner(character: str) -> bool:
    """Say whether a character has no shape and only joins or varies others, as in an emoji."""
    return character in "\u200c\u200d\ufe0e\ufe0f" or "\U000e0020" <= character <= "\U000e007f"


def printable(text: str) -> str:
    """Escape every character that could steer a terminal or reorder a line."""
    return "".join(c if _shows(c) else c.encode("unicode_escape").decode() for c in text)


def tidy_name(typed: str) -> str:
    """Return a typed name as it is kept, or "" if it is too long or cannot be shown."""
    text = normalize("NFC", " ".join(typed.split()))
    shown = sum(not is_joiner(character) for character in text)
    fits = 0 < shown <= MAX_NAME and len(text) <= 4 * MAX_NAME
    return text if fits and printable(text) == text else ""


def _shows(character: str) -> bool:
    newer_emoji = category(character) == "Cn" and "\U0001f000" <= character <= "\U0001faff"
    return character.isprintable() or is_joiner(character) or newer_emoji
