"""Brings each language's catalogue up to date with the English, or starts a new one.

python -m tools.catalogues              # every language
python -m tools.catalogues it Italiano  # a new one
"""

import sys
from collections.abc import Iterator
from pathlib import Path

from babel.messages import Catalog, Message
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import read_po, write_po

import tenzi_pi
from tenzi_pi.config.challenges import deck_with
from tenzi_pi.game.twist import TWISTS
from tenzi_pi.ui.languages import ENGLISH_FILES, FOLDER, catalogue, english_file

RULE_CARD = Path(__file__).parents[1] / "docs" / "rule-card.md"
_ON_CARD = "A paragraph of the rule card, in Markdown."
_NOTES = {
    "language.ordinals": "Each form of a place, such as 1st, with | between them.",
    "language.ordinal_rule": "Which of those forms n takes, from 0. Written as in Plural-Forms.",
}


def template() -> Catalog:
    """Return every message that a language must have."""
    catalog = Catalog(project="tenzi-pi")
    for name in ENGLISH_FILES:
        for id_, forms in english_file(name).items():
            note = _NOTES.get(id_, f"Shown on the {name}.")
            catalog.add(forms if forms[1:] else forms[0], context=id_, auto_comments=[note])
    for english, note in _phrases():
        catalog.add(english, auto_comments=[note])
    for message in catalog:
        message.flags.discard("python-format")  # a guess that any % sign prompts
    return catalog


def is_for_panels(message: Message) -> bool:
    """Say whether a panel may show a message of the template."""
    return not {"Shown on the pages.", _ON_CARD} & {*message.auto_comments}


def rule_card() -> list[str]:
    """Return the rule card's paragraphs, in Markdown. Each is translated whole."""
    return RULE_CARD.read_text("utf-8").strip().split("\n\n")


def _phrases() -> Iterator[tuple[str, str]]:
    for twist in TWISTS.values():
        yield twist.title, "A game's title."
        yield "\n".join(twist.lesson), f"The lesson of {twist.title}."
        yield twist.advice, f"Above the dice in {twist.title}."
    for challenge in deck_with().challenges:
        yield challenge.family, "A family of challenges."
        yield challenge.name, "A challenge's name."
        yield challenge.lesson, f"The lesson of {challenge.name}."
    for paragraph in rule_card():
        yield paragraph, _ON_CARD
    source = Path(tenzi_pi.__file__).parent
    for file, _, english, *_ in extract_from_dir(source, keywords={"phrase": None}):
        if isinstance(english, str) and english.strip():
            yield english, f"Shown on the panels, by {Path(file).name}."


def update(path: Path, catalog: Catalog) -> None:
    catalog.update(template(), update_creation_date=False)
    with path.open("wb") as file:
        write_po(file, catalog, width=100, ignore_obsolete=True)


def main(arguments: list[str]) -> None:
    if len(arguments) == 2 and not (path := FOLDER / f"{arguments[0]}.po").exists():
        code, name = arguments
        heading = f"# tenzi-pi in {name}."
        new = Catalog(code, None, heading, "tenzi-pi", language_team=name, fuzzy=False)
        update(path, new)
    elif arguments:
        sys.exit(f"Give no arguments, or a new language's code and name.\n\n{__doc__}")
    for path in sorted(FOLDER.glob("*.po")):
        with path.open("rb") as file:
            catalog = read_po(file)
        update(path, catalog)
        missing = len(template()) - len(catalogue(path.stem).forms)
        print(f"{path.name}: {missing} of {len(catalog)} messages are still to translate")


if __name__ == "__main__":
    main(sys.argv[1:])
