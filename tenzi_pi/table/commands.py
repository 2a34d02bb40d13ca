"""Carries out commands at the table, which has the settings as well as the party."""

from collections.abc import Collection

from msgspec.structs import replace

from tenzi_pi.game.twist import team_twist
from tenzi_pi.message import Refusal
from tenzi_pi.party.commands import Command, StartTournament, changed
from tenzi_pi.table.menu_entries import Choice, Setting, game_groups
from tenzi_pi.table.state import TableState


class Choose(Command, frozen=True):
    """Change one of the game's settings, by the ids of the setting and of the choice."""

    changes_game = True

    setting: str
    choice: str


def carry_out(state: TableState, command: Command) -> None:
    """Change the party or the settings as a command says. Raises Refusal."""
    if isinstance(command, StartTournament):
        changed(state.party, command)  # so that a refusal uses up no seed
        if twist := team_twist(state.settings.rules):
            raise Refusal("refusal.teams", mode=twist.title)
        command = replace(command, seed=state.new_seed())
    state.apply(command)
    if isinstance(command, Choose):
        entries = (entry for group in game_groups(state) for entry in group.entries)
        settings = (e for e in entries if isinstance(e, Setting) and e.id == command.setting)
        choices = (c for setting in settings for c in setting.choices if c.id == command.choice)
        if not (choice := next(choices, None)):
            raise Refusal("refusal.no_such_choice")
        take(state, choice, state.party.joined or {min(state.seats)})


def take(state: TableState, choice: Choice, people: Collection[int]) -> None:
    """Put a choice into effect. It is refused if it would stop these seats from playing."""
    if isinstance(choice.effect, Command):
        state.apply(choice.effect)
        return
    why = state.obstacle(state.settings.updated(choice.effect).rules, people)
    if why and why != state.obstacle(state.settings.rules, people):
        raise Refusal("refusal.unplayable", why=why)
    state.choose(choice.effect)
