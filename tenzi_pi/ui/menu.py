"""The menu's entries, in words."""

from msgspec.structs import replace

from tenzi_pi.table.menu import Menu
from tenzi_pi.table.menu_entries import Entry, Group, Setting
from tenzi_pi.table.state import TableState
from tenzi_pi.ui.invitation import invitation_card
from tenzi_pi.ui.view import Card
from tenzi_pi.ui.words import say, short, worded


def entry_title(entry: Entry) -> str:
    return (isinstance(entry, Setting) and entry.title) or say(f"menu.{entry.id}.title")


def menu_card(menu: Menu, state: TableState) -> Card:
    entry, invitation = menu.entry, state.invitation
    whose = say("menu.table" if menu.group else "menu.top")
    if menu.group and menu.group.id == "own":
        whose = short(state.name(menu.seat), 10)
    badge = f"{whose}\n{menu.path[-1] + 1}/{len(menu.entries)}"
    card = Card(title=entry_title(entry), badge=badge, roll=say("menu.next"))
    if isinstance(entry, Setting):
        index, why = menu.refused or (entry.now, None)
        choice = None if index is None else entry.choices[index]
        big, note = (choice.label, why or choice.note) if choice else (entry.shown, "")
        lines = (worded(note),) if note else ()
        return replace(card, big=worded(big), lines=lines, tenzi=say("menu.change"))
    if menu.asks_again:
        return replace(card, big=say("menu.sure"), roll=say("menu.no"), tenzi=say("menu.yes"))
    if entry.id not in ("guests", "host"):
        note = worded(entry.note) or say(f"menu.{entry.id}.note")
    elif invitation:
        code = invitation.host_code if entry.id == "host" else invitation.code
        return replace(invitation_card(invitation, card.title, code), roll=card.roll)
    else:
        note = say("menu.no_code")
    does = say("menu.open" if isinstance(entry, Group) else "menu.go")
    return replace(card, lines=tuple(note.splitlines()), tenzi=does)
