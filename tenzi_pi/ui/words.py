"""Turns messages into sentences, in the language of whoever is being spoken to.

That is English, except inside `with speaking(code)`. So commands, logs and files stay English.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from gettext import c2py
from typing import Any

from tenzi_pi.message import Message, Phrase, Wording
from tenzi_pi.table.settings import COLOURS
from tenzi_pi.ui.languages import ENGLISH, catalogue, english, english_file

_language = ContextVar("language", default=ENGLISH)
_rule = cache(c2py)
spoken = _language.get


@contextmanager
def speaking(code: str) -> Iterator[None]:
    """Word everything in this language, on this thread or task, until the block ends."""
    token = _language.set(code)
    try:
        yield
    finally:
        _language.reset(token)


def say(id_: str, /, **values: Any) -> str:
    """Return the sentence for an id. If it has plural forms, the value `n` chooses between them.

    A value may be a message, or a list of names. `_WORDED_BY_KEY` has those that are treated more.
    """
    forms = english(id_)
    if (code := spoken()) != ENGLISH and (own := catalogue(code).forms.get((id_, forms[0]))):
        sentence = own[catalogue(code).plural(values["n"]) if len(own) > 1 else 0]
    else:
        sentence = forms[len(forms) > 1 and values["n"] != 1]
    return _filled(sentence, values)


def say_lines(id_: str, /, **values: Any) -> tuple[str, ...]:
    return tuple(say(id_, **values).split("\n"))


def worded(wording: Wording) -> str:
    if isinstance(wording, Message):
        return say(wording.id, **wording.values)
    if isinstance(wording, Phrase):
        return _filled(translated(wording.english), wording.values)
    return wording


def translated(text: str) -> str:
    """Return a twist's or a challenge's English as the catalogue has it, or else unchanged."""
    code = spoken()
    return text if code == ENGLISH else catalogue(code).forms.get((None, text), (text,))[0]


def game_title(title: str) -> str:
    """Translate the English title of a game, such as "Mega+Tower"."""
    return "+".join(map(translated, title.split("+")))


def shown_name(name: str) -> str:
    """Translate a name that the box gave, such as "Red" or "Seat 9". Any other is unchanged."""
    if spoken() == ENGLISH:
        return name
    stem = name.rstrip("0123456789* ")
    is_whole = (stem == name) == (stem.lower() in COLOURS)  # only a colour has no number
    is_ours = is_whole and f"name.{stem}" in english_file("panels")
    return say(f"name.{stem}") + name[len(stem) :] if is_ours else name


def ordinal(place: int) -> str:
    forms = say("language.ordinals").split("|")
    return forms[_rule(say("language.ordinal_rule"))(place)].format(n=place)


def decimal(figure: str) -> str:
    """Give a figure such as "7.31 s" the language's own decimal mark."""
    return figure.replace(".", say("language.decimal_mark"))


def listing(names: Iterable[str]) -> str:
    *first, last = map(shown_name, names)
    return say("language.two", first=", ".join(first), last=last) if first else last


def short(name: str, most: int) -> str:
    return name if len(name) <= most else name[: most - 1].rstrip() + "…"


_WORDED_BY_KEY: dict[str, Callable[[Any], str]] = {
    "name": shown_name,
    "game": game_title,
    "time": decimal,
    "place": ordinal,
}


def _filled(sentence: str, values: Mapping[str, Any]) -> str:
    return sentence.format_map({k: _value(k, v) for k, v in values.items()}) if values else sentence


def _value(key: str, value: Any) -> Any:
    if isinstance(value, Message | Phrase):
        return worded(value)
    if isinstance(value, list | tuple):
        return listing(value)
    return _WORDED_BY_KEY[key](value) if key in _WORDED_BY_KEY else value
