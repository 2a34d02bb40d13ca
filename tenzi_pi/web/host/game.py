"""The games and settings that the host's page offers, as JSON values."""

from tenzi_pi.game.rules import LEVELS
from tenzi_pi.game.twist import title_of
from tenzi_pi.table.menu_entries import Setting, game_groups
from tenzi_pi.table.state import TableState
from tenzi_pi.ui.menu import entry_title
from tenzi_pi.ui.words import say, worded
from tenzi_pi.web.scoreboard.state import Json


def describe_game(state: TableState) -> Json:
    def setting(entry: Setting) -> Json:
        choices = [
            {"choice": one.id, "label": worded(one.label), "about": worded(one.about or one.note)}
            for one in entry.choices
        ]
        other = {"choice": "", "label": worded(entry.shown), "about": ""}
        now = other if entry.now is None else choices[entry.now]
        return {"setting": entry.id, "title": entry_title(entry), "choices": choices, "now": now}

    menu = [
        {
            "title": entry_title(group),
            "settings": [setting(one) for one in group.entries if isinstance(one, Setting)],
        }
        for group in game_groups(state)
        if group.entries
    ]
    levels = [
        {"choice": level, "label": say(f"level.{level}"), "about": say(f"level_about.{level}")}
        for level in LEVELS
    ]
    return {"title": title_of(state.settings.rules), "menu": menu, "levels": levels}
