"""What the host is told of a command: what it would lose, what it did, and how Undo names it."""

from collections.abc import Iterator

from msgspec.structs import asdict

from tenzi_pi.message import Refusal
from tenzi_pi.party.commands import Add, AddList, Command, changed
from tenzi_pi.party.forgetting import Erasure, Forget
from tenzi_pi.party.results import RoundResult
from tenzi_pi.party.state import Party
from tenzi_pi.table.commands import Choose, StopRound, Undo, choice_of
from tenzi_pi.table.state import TableState
from tenzi_pi.text import name_key
from tenzi_pi.ui.scores import match_score, placings_line
from tenzi_pi.ui.words import say, shown_name
from tenzi_pi.web.host.game import report_choice
from tenzi_pi.web.host.results import round_title


def warning(state: TableState, command: Command) -> list[str]:
    """Each thing that a command would throw away. One that will be refused throws nothing away."""
    if (is_undo := isinstance(command, Undo)) and not state.host_steps:
        return []
    try:
        after = changed(state.party, state.host_steps[-1].take_back if is_undo else command)
    except Refusal:
        return []
    return [*_losses(state, command, after)]


def report(state: TableState, command: Command) -> str:
    """What to say once a command is carried out, if the page would not show it by itself."""
    if isinstance(command, Undo):
        return say("host.undone", step=last_step(state))
    if isinstance(command, Choose):
        return report_choice(state, command)
    if isinstance(command, Add | AddList):
        here = sum(state.party.find(name) in state.party.present for name in command.names)
        added = len(command.names) - here
        return say("host.added", n=added)
    return say("host.forgotten") if isinstance(command, Erasure) else ""


def last_step(state: TableState) -> str:
    """The command that Undo would take back, in a few words, or "" if there is none."""
    if not state.host_steps:
        return ""
    step = state.host_steps[-1].take_back
    values = asdict(step.command)
    if "person" in values:
        who = values["person"] or step.before.who(values["seat"])
        values["name"] = step.before.own_name(who)
    if "names" in values:
        names = [step.after.name(n) for n in step.after.present if n not in step.before.present]
        values["names"] = names if 0 < len(names) < 3 else say("host.people", n=len(names))
    return say(f"step.{type(step.command).__name__}", **values)


def _losses(state: TableState, command: Command, after: Party) -> Iterator[str]:
    party = state.party
    if isinstance(command, Erasure):
        yield say(f"warning.{type(command).__name__}", **asdict(command))
        yield from _regulars_erased(state, command)
        yield say("warning.copies")
    elif isinstance(command, StopRound):
        yield say("warning.stop_heat" if party.heat else "warning.stop")
    elif after.number < party.number:
        if newcomers := party.named.keys() - {n for n, one in party.people.items() if one.regular}:
            yield say("warning.newcomers", names=[*map(party.own_name, sorted(newcomers))])
    else:
        if after.number > party.number:
            yield say("warning.new_party_with_regulars" if party.regulars else "warning.new_party")
        else:
            changes = after.results.changes_since(party.results)
            yield from (_struck(party, one) for one in changes if one.struck)
        yield from _contests_ended(state, command, after)


def _regulars_erased(state: TableState, command: Erasure) -> Iterator[str]:
    regulars = state.party.regulars.values()
    if not isinstance(command, Forget):
        yield from [say("warning.regulars_stay")] if regulars else []
        return
    gone = [one for one in regulars if command.covers(one.name, None)]
    yield from (say("warning.records", name=one.name) for one in gone)
    # A regular who has been renamed still has their first name in the config.
    names = {command.name, *(one.named_seat.name for one in gone if one.named_seat)}
    for number, seat in state.seats.items():
        if seat.named and name_key(seat.named.name) in map(name_key, names):
            yield say("warning.named_seat", name=seat.named.name, seat=number)


def _struck(party: Party, result: RoundResult) -> str:
    places = placings_line(result, lambda who: shown_name(party.own_name(who)), most=4)
    title = round_title(party, result)
    return say("warning.struck_with" if places else "warning.struck", round=title, places=places)


def _contests_ended(state: TableState, command: Command, after: Party) -> Iterator[str]:
    party, match = state.party, match_score(state)
    if match and 0 < match.played < match.length:
        choose = choice_of(command)
        chosen = {choose.setting: choose.choice} if choose else {}
        settings = state.host_steps[-1].settings if isinstance(command, Undo) else chosen
        is_resized = str(settings.get("rounds_played", match.length)) != str(match.length)
        if is_resized or after.match_id != party.match_id:
            yield say("warning.match", played=match.played, length=match.length)
    if (tournament := party.tournament) and tournament.is_on and tournament.played:
        goes_on = after.tournament and len(after.tournaments) == len(party.tournaments)
        if not goes_on:
            yield say("warning.tournament")
