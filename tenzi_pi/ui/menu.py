"""The menu's entries, and what they change, in words."""

from msgspec.structs import replace

from tenzi_pi.table.clashes import Change, change_of
from tenzi_pi.table.menu import BACK, DONE, Menu, Taken
from tenzi_pi.table.menu_games import RECENT
from tenzi_pi.table.menu_tree import Action, Choice, Group
from tenzi_pi.table.state import TableState
from tenzi_pi.ui.invitation import address_card
from tenzi_pi.ui.records import star_row
from tenzi_pi.ui.speller import speller_card
from tenzi_pi.ui.view import Card
from tenzi_pi.ui.words import say, say_lines, short, shown_name, worded

_ROW = 27  # letters. A longer warning has no row of its own, but runs on from the lesson


def menu_card(menu: Menu, state: TableState) -> Card:
    """Return the card of the entry on show, which says what taking it would do."""
    if menu.speller:
        return speller_card(menu.speller)
    entry, place = menu.entry, menu.path[-1]
    badge = f"{place.at + 1}/{len(place.entries)}"
    if entry.id in ("level", "head_start") and state.party.who(menu.seat) in state.party.regulars:
        badge = f"{short(shown_name(state.name(menu.seat)), 8)}\n{badge}"  # it is theirs for good
    card = Card(title=worded(entry.title), badge=badge, roll=say("menu.next"))
    if isinstance(entry, Group):
        lines, does = group_note(entry).splitlines(), "menu.change" if entry.value else "menu.open"
        return replace(card, big=worded(entry.value), lines=tuple(lines), tenzi=say(does))
    if isinstance(entry, Choice):
        if stars := _own_stars(entry, menu.seat, state):
            card = replace(card, badge=star_row(stars) + ("" if entry.holds else f"\n{badge}"))
        return _choice_card(card, entry, worded(place.title), state)
    if menu.asks_again:
        return replace(card, big=say("menu.sure"), roll=say("menu.no"), tenzi=say("menu.yes"))
    return _action_card(card, entry, state)


def group_note(group: Group) -> str:
    """Return what a group is for, or else the titles of what is in it."""
    return worded(group.note) or ", ".join(worded(entry.title) for entry in group.entries)


def change_by(choice: Choice, state: TableState) -> Change | None:
    """Return what a choice would do to the settings, or None if it is a command."""
    return change_of(state, choice.effect) if isinstance(choice.effect, dict) else None


def forewarning(choice: Choice, change: Change | None) -> str:
    """Say what a choice would take out of the game, or why it cannot be taken, if either is so."""
    if change and change.obstacle:
        return worded(change.obstacle)
    if not (change and change.replaced):
        return ""
    if not (choice.is_switch and choice.holds):
        return say("change.will_replace", names=[*map(worded, change.replaced)])
    others = [worded(part) for part in change.replaced if part != choice.title]
    return say("change.will_end", names=others) if others else ""


def game_news(change: Change) -> tuple[str, ...]:
    """Say what a change has taken out of the game and what the game is now, if it is another."""
    names, now = [*map(worded, change.replaced)], say("change.game", game=change.game)
    if not names:
        return (now,) if change.added else ()
    id_ = "change.replaced" if change.added else "change.ended"
    replaced = say(id_, game=change.added, names=names, n=len(names))
    return (replaced,) if change.added == change.game else (replaced, now)


def news_lines(taken: Taken) -> tuple[str, ...]:
    """Say what an entry has done."""
    entry, change = taken.entry, taken.change
    if isinstance(entry, Action):
        return say_lines(f"menu.{entry.id}.done")
    if change and (news := game_news(change)):
        return news
    if change and "challenge" in change.keys:  # it was the game already
        return (say("change.game", game=change.game),)
    return (say("change.setting", setting=taken.setting, value=entry.title),)


def _own_stars(choice: Choice, seat: int, state: TableState) -> int:
    """Return the stars that a seat's regular has for the challenge that a choice names, if any."""
    name = choice.effect.get("challenge") if isinstance(choice.effect, dict) else None
    return sum(own[name] for own in state.stars_at([seat])) if isinstance(name, str) else 0


def _choice_card(card: Card, choice: Choice, setting: str, state: TableState) -> Card:
    change, does = change_by(choice, state), "menu.keep" if choice.holds else "menu.choose"
    if choice.is_switch:
        does = "menu.turn_off" if choice.holds else "menu.turn_on"
    if choice.holds or choice.id[0] == RECENT:
        mark = "menu.on" if choice.is_switch else "menu.now" if choice.holds else "menu.recent"
        card = replace(card, badge=f"{say(mark)}\n{card.badge}")
    card = replace(card, tenzi="" if change and change.obstacle else say(does))
    if not choice.note:
        return replace(card, title=setting, big=card.title, lines=(say("menu.hold"),))
    lines = worded(choice.note).splitlines()
    if warning := forewarning(choice, change):
        lines = [" ".join(lines), warning] if card.tenzi else [warning]
    return replace(card, lines=(" ".join(lines),) if len(warning) > _ROW else tuple(lines))


def _action_card(card: Card, entry: Action, state: TableState) -> Card:
    if entry.id not in ("guests", "host"):
        note = worded(entry.note)
    elif invitation := state.invitation:
        code = invitation.host_code if entry.id == "host" else invitation.code
        return replace(address_card(card.title, invitation.address, code), roll=card.roll)
    else:
        note = say("menu.no_code")
    only_closes = entry is DONE or entry.id in ("guests", "host", "scoreboard", "ask_host")
    does = "menu.go_back" if entry is BACK else "menu.close" if only_closes else "menu.do"
    return replace(card, lines=tuple(note.splitlines()), tenzi=say(does))
