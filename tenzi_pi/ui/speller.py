"""The card on which a name is spelled."""

from tenzi_pi.table.speller import DONE, ERASE, GROUPS, MORE, Speller
from tenzi_pi.ui.view import Card
from tenzi_pi.ui.words import say

_LABELS = {MORE: "ÄÉÑ-", " ": "_"}


def speller_card(speller: Speller) -> Card:
    """Return a card with every option on it, and the marked one in brackets."""
    title, roll = f"{speller.name}_", say("menu.next")
    if speller.is_taken:
        return Card(title=title, lines=(say("speller.taken"),), roll=say("speller.change"))
    labels = _LABELS | {ERASE: say("speller.erase"), DONE: say("speller.done")}
    cells = [
        f"[{labels.get(option, option)}]" if n == speller.at else f" {labels.get(option, option)} "
        for n, option in enumerate(speller.options)
    ]
    across = 3 if speller.options is GROUPS else 7
    lines = tuple("".join(cells[n : n + across]) for n in range(0, len(cells), across))
    badge = "" if speller.name else say("speller.prompt")
    return Card(title=title, badge=badge, lines=lines, roll=roll, tenzi=say("menu.choose"))
