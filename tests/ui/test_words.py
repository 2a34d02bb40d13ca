"""Every message has its words, and all words are some message's."""

import re
from pathlib import Path
from string import Formatter
from typing import get_args

import tenzi_pi
from tenzi_pi.message import message
from tenzi_pi.ui.languages import ENGLISH_FILES, english_file
from tenzi_pi.ui.words import say
from tenzi_pi.web.host.routes import HostCommand

WORDS = {id_: forms[-1] for name in ENGLISH_FILES for id_, forms in english_file(name).items()}
ROOT = Path(tenzi_pi.__file__).parent
FILES = [path for kind in ("py", "js", "html") for path in ROOT.rglob(f"*.{kind}")]
SOURCE = "".join(path.read_text("utf-8") for path in FILES)
SECTIONS = "|".join({id_.split(".")[0] for id_ in WORDS})
SPELLED_OUT = set(re.findall(rf'"((?:{SECTIONS})\.[a-z_.]+)"', SOURCE))
NOT_IDS = {
    "owner.html",
    "party.key",
    "phone.html",
    "host.html",
    "result.seats",
    "result.seats.",
    "page.shared.",
}
PAGE_IDS = {
    path: set(
        re.findall(r'(?:say\w*\("|"(?=page\.)|(?<!\$)\{)(\w+\.[\w.]+)', path.read_text("utf-8"))
    )
    for path in FILES
    if path.suffix != ".py"
}
SPELLED_OUT = SPELLED_OUT.union(*PAGE_IDS.values())


def test_every_id_in_the_source_has_words():
    assert SPELLED_OUT - NOT_IDS - WORDS.keys() == set()


def test_all_words_are_used():
    """An id is either spelled out, or made from a word that is, such as a level or an entry's."""
    made = {id_ for id_ in WORDS.keys() - SPELLED_OUT if not id_.startswith("name.")}
    assert {id_ for id_ in made if id_.startswith("page.")} == set()
    words = {id_.split(".")[1] for id_ in made}
    assert {w for w in words if f'"{w}"' not in SOURCE and f"class {w}(" not in SOURCE} == set()


def test_a_script_says_only_the_words_that_its_page_is_given():
    for path, ids in PAGE_IDS.items():
        given = ("page.shared.", f"page.{path.parent.name}.", "language.decimal_mark")
        assert path.suffix == ".html" or all(id_.startswith(given) for id_ in ids), path
    plural = [id_ for id_, forms in english_file("pages").items() if forms[1:]]
    assert [id_ for id_ in plural if id_.startswith("page.")] == []


def test_undo_can_name_every_command_of_the_hosts():
    unnamed = {one.__name__ for one in get_args(HostCommand) if f"step.{one.__name__}" not in WORDS}
    assert unnamed == {
        "Forget",
        "ForgetParty",
        "RefuseClaim",
        "StopRound",
        "Undo",
    }


def test_a_name_that_looks_like_a_placeholder_stays_text():
    said = say("verdict.margin", won=message("verdict.win", names=["{by}", "{0.x}"]), time="1 ms")
    assert said == "{by} and {0.x} win by 1 ms"


def test_a_sentence_names_its_values_and_reaches_into_none():
    fields = {field for words in WORDS.values() for _, field, _, _ in Formatter().parse(words)}
    assert all(field.isidentifier() for field in fields - {None})
