"""A made-up language that is a third longer than English, and has no plain vowel."""

import re
import shutil
from contextlib import contextmanager
from unittest.mock import patch

from babel.messages import Catalog
from babel.messages.pofile import write_po

from tenzi_pi.ui import languages
from tools.catalogues import template

CODE = "nl"
_ACCENTED = str.maketrans("aeiouAEIOU", "äéïöüÄÉÏÖÜ")
_OWN = {"language.decimal_mark": ",", "language.ordinals": "{n}º", "language.ordinal_rule": "0"}


def pseudo(english):
    def longer(found):
        word = found[0]
        if word[0] == "{" or word in ("ROLL", "TENZI", "MENU"):
            return word
        return (word + word[-round(0.4 * len(word)) :].lower()).translate(_ACCENTED)

    return re.sub(r"\{.*?\}|[A-Za-z]+", longer, english)


def english_in(text):
    """The words of a text that have not been through the catalogue."""
    plain = re.findall(r"\w*[aeiouAEIOU]\w*", text)
    return set(plain) - {"ROLL", "TENZI", "MENU", "Tenzi", "A", "E", "I"}


@contextmanager
def installed(folder):
    """Makes it the only language but English, for boxes that are started meanwhile."""
    catalog = Catalog(CODE, language_team="Psëüdö", fuzzy=False)
    for one in filter(lambda one: one.id, template()):
        words = [*map(pseudo, one.id)] if one.pluralizable else pseudo(one.id)
        if str(one.context).startswith("button."):  # a panel's foot has no room for more
            words = one.id.translate(_ACCENTED)
        catalog.add(one.id, _OWN.get(one.context, words), context=one.context)
    shutil.copytree(languages.FOLDER / "en", folder / "en")
    with (folder / f"{CODE}.po").open("wb") as file:
        write_po(file, catalog, width=0)
    try:
        with patch.object(languages, "FOLDER", folder):
            languages.languages.cache_clear()
            yield CODE
    finally:
        languages.languages.cache_clear()
        languages.catalogue.cache_clear()
