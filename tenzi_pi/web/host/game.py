"""The games and settings that the host's page offers, as JSON values."""

from collections.abc import Iterable

from tenzi_pi.game.rules import LEVELS
from tenzi_pi.table.commands import Choose, offered
from tenzi_pi.table.menu_entries import host_entries
from tenzi_pi.table.menu_games import RECENT
from tenzi_pi.table.menu_tree import Action, Choice, Entry, Group, choices_in
from tenzi_pi.table.state import TableState
from tenzi_pi.ui.lessons import game_name
from tenzi_pi.ui.menu import change_by, forewarning, game_news, group_note
from tenzi_pi.ui.words import say, worded
from tenzi_pi.web.scoreboard.state import Json


def describe_game(state: TableState) -> Json:
    """Describe the game that is chosen, the host's part of the menu, and the levels."""
    levels = [
        {"choice": level, "label": say(f"level.{level}"), "about": say(f"level_about.{level}")}
        for level in LEVELS
    ]
    menu = _entries(state, host_entries(state))
    return {"title": game_name(state.settings.rules), "menu": menu, "levels": levels}


def report_choice(state: TableState, command: Choose) -> str:
    """Say what a command that is about to be carried out does to the game, if anything."""
    choice = offered(state, command)
    change = change_by(choice, state) if choice else None
    return " ".join(game_news(change)) if change else ""


def _entries(state: TableState, entries: Iterable[Entry]) -> list[Json]:
    return [
        _group(state, entry) if isinstance(entry, Group) else _choice(state, entry)
        for entry in entries
        if not isinstance(entry, Action)
    ]


def _group(state: TableState, group: Group) -> Json:
    games = choices_in(one for one in group.entries if not (isinstance(one, Group) and one.value))
    holding = (worded(one.title) for one in games if one.holds)
    return {
        "label": worded(group.title),
        "about": group_note(group),
        "value": worded(group.value) or ", ".join(holding),
        "entries": _entries(state, group.entries),
    }


def _choice(state: TableState, choice: Choice) -> Json:
    setting, value = choice.id
    # Finding every clash holds the game loop up, so it is never done in a round.
    change = None if choice.holds or state.party.playing else change_by(choice, state)
    # An obstacle comes and goes with a tournament, so it is told only when the choice is refused.
    warning = "" if not change or change.obstacle else forewarning(choice, change)
    mark = say("menu.recent") if setting == RECENT else ""
    if choice.is_switch:
        mark = say("choice.on" if choice.holds else "choice.off")
    return {
        "setting": setting,
        "choice": value,
        "label": worded(choice.title),
        "about": " ".join([*worded(choice.note).splitlines(), warning]).strip(),
        "holds": choice.holds,
        "value": mark,
    }
