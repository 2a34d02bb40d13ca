"""Every message has its words, and all words are some message's."""

import re
from pathlib import Path
from string import Formatter

import tenzi_pi
from tenzi_pi.message import message
from tenzi_pi.ui.words import WORDS, say

SOURCE = "".join(path.read_text("utf-8") for path in Path(tenzi_pi.__file__).parent.rglob("*.py"))
SECTIONS = "|".join({id_.split(".")[0] for id_ in WORDS})
SPELLED_OUT = set(re.findall(rf'"((?:{SECTIONS})\.[a-z_.]+)"', SOURCE))
NOT_IDS = {"party.key", "phone.html", "host.html", "result.seats", "result.seats."}


def test_every_id_in_the_source_has_words():
    assert SPELLED_OUT - NOT_IDS - WORDS.keys() == set()


def test_all_words_are_used():
    """An id is either spelled out, or made from a word that is, such as a level or an entry's."""
    made = WORDS.keys() - SPELLED_OUT
    assert {
        id_ for id_ in made if f'"{id_.split(".")[1].removeprefix("the_")}"' not in SOURCE
    } == set()


def test_a_name_that_looks_like_a_placeholder_stays_text():
    said = say("verdict.margin", won=message("verdict.win", names=["{by}", "{0.x}"]), by="1 ms")
    assert said == "{by} and {0.x} win by 1 ms"


def test_a_sentence_names_its_values_and_reaches_into_none():
    fields = {field for words in WORDS.values() for _, field, _, _ in Formatter().parse(words)}
    assert all(field.isidentifier() for field in fields - {None})
