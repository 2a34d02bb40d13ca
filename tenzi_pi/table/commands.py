"""Carries out commands at the table, which has the settings and the round as well as the party."""

from collections.abc import Mapping
from typing import Any, Literal

from msgspec.structs import replace

from tenzi_pi.game.twist import team_twist
from tenzi_pi.message import Refusal
from tenzi_pi.party.commands import Command, changed
from tenzi_pi.party.contests import NewMatch, StartTournament
from tenzi_pi.party.forgetting import Erasure
from tenzi_pi.party.state import Party
from tenzi_pi.party.undo import TakeBack
from tenzi_pi.table.clashes import Change, change_of
from tenzi_pi.table.events import Amended, Forgotten
from tenzi_pi.table.menu_entries import host_entries
from tenzi_pi.table.menu_tree import Choice, choices_in
from tenzi_pi.table.state import HostStep, TableState

MAX_UNDO = 20


class Choose(Command, frozen=True):
    """Change one of the game's settings, by the ids of the setting and of the choice."""

    changes_game = True

    setting: str
    choice: str


class StartMatch(NewMatch, frozen=True):
    """Have the next round be the first of a match of this length. One round is no match."""

    rounds: int

    def applied(self, party: Party) -> Party:
        if party.heat:
            raise Refusal("refusal.tournament_is_on")
        return super().applied(party)


class EndMatch(StartMatch, frozen=True):
    """Go back to single rounds."""

    rounds: Literal[1] = 1


class StopRound(Command, frozen=True):
    """End the round that is on, as holding MENU does. The table itself carries this out."""

    def applied(self, party: Party) -> Party:
        if not party.playing:
            raise Refusal("refusal.no_round")
        return party


class Undo(Command, frozen=True):
    """Take back the host's last command."""


def choice_of(command: Command) -> Choose | None:
    """The setting that a command changes, if any."""
    if isinstance(command, StartMatch):
        return Choose("rounds_played", str(command.rounds))
    return command if isinstance(command, Choose) else None


def offered(state: TableState, choose: Choose) -> Choice | None:
    """The choice that a command names, if the host may take it now."""
    choices = choices_in(host_entries(state))
    return next((one for one in choices if one.id == (choose.setting, choose.choice)), None)


def carry_out(state: TableState, command: Command) -> None:
    """Change the party or the settings as a command says. Raises Refusal."""
    if isinstance(command, StartTournament):
        changed(state.party, command)  # so that a refusal uses up no seed
        if twist := team_twist(state.settings.rules):
            raise Refusal("refusal.teams", game=twist.title)
        command = replace(command, seed=state.new_seed())
    elif choose := choice_of(command):
        changed(state.party, command)
        if not (choice := offered(state, choose)):
            raise Refusal("refusal.no_such_choice")
        take(state, choice)
    state.apply(command)
    if isinstance(command, Erasure):
        state.host_steps.clear()  # they hold the name
        state.outbox.append(Forgotten(command, state.party))


def carry_out_for_host(state: TableState, command: Command) -> Command:
    """Carry out a command so that it can be undone. Returns it, or the one that it took back."""
    party, settings = state.party, state.settings
    if isinstance(command, Undo):
        command = _undo(state)
    else:
        carry_out(state, command)
        if isinstance(command, Erasure):
            return command
        if not isinstance(command, StopRound):
            was, now = settings.flat(), state.settings.flat()
            keys = {key: was[key] for key in was if was[key] != now[key]}
            step = HostStep(TakeBack(command, party, state.party), keys)
            state.host_steps = [*state.host_steps, step][-MAX_UNDO:]
    rounds = state.party.results.changes_since(party.results)
    if rounds and state.party.number == party.number:
        state.records.amend(rounds)
        state.outbox.append(Amended(tuple(rounds), state.party))
    return command


def take(state: TableState, choice: Choice) -> Change | None:
    """Put a choice into effect, and return any change to the settings. Raises Refusal."""
    if isinstance(choice.effect, Command):
        state.apply(choice.effect)
        return None
    return _set(state, choice.effect)


def _set(state: TableState, keys: Mapping[str, Any]) -> Change:
    change = change_of(state, keys)
    if change.obstacle:
        raise Refusal(change.obstacle.id, **change.obstacle.values)
    state.choose(change.keys)
    return change


def _undo(state: TableState) -> Command:
    if not state.host_steps:
        raise Refusal("refusal.nothing_to_undo")
    take_back, settings = state.host_steps[-1]
    changed(state.party, take_back)  # so that a refusal leaves the settings alone
    if settings:
        _set(state, settings)
    state.apply(take_back)
    state.host_steps.pop()
    return take_back.command
