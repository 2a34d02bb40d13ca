"""The host of the harness."""

from collections.abc import Callable

from msgspec.structs import fields

from tenzi_pi.config.reader import convert
from tenzi_pi.errors import InputError
from tenzi_pi.party import commands, contests
from tenzi_pi.party.commands import Command
from tenzi_pi.party.forgetting import Forget
from tenzi_pi.party.mending import Strike
from tenzi_pi.party.state import Party
from tenzi_pi.storage.rounds import RECENT, label, standings
from tenzi_pi.table.commands import Undo
from tenzi_pi.ui.scores import match_score
from tenzi_pi.ui.words import say
from tenzi_pi.virtual.box import VirtualBox


class Host:
    """The commands of the host's page. People go by their present name.

    A command that is refused raises ValueError, with the page's words, and changes nothing.
    """

    def __init__(self, box: Callable[[], VirtualBox]) -> None:
        self._current_box = box

    def add(self, *names: str, regular: bool = False) -> None:
        """Add people to this party. A regular belongs to the box, and is in every party."""
        self._send(commands.Add(names, regular))

    def seat(self, name: str, seat: int) -> None:
        """Put a person at a wired seat, and free any seat that they had."""
        self._send(commands.SeatPerson(self._person(name), seat))

    def rename(self, old: str, new: str) -> None:
        self._send(commands.Rename(self._person(old), new))

    def remove(self, name: str) -> None:
        self._send(commands.Remove(self._person(name)))

    def bring_back(self, name: str) -> None:
        self._send(commands.BringBack(self._person(name)))

    def forget(self, name: str) -> None:
        """Erase a name from everything that the box holds. The rounds stay."""
        self._send(Forget(name))

    def tournament(self, at_once: int, heats_each: int) -> None:
        """Start a tournament for everybody who is here, and call its first heat."""
        self._send(contests.StartTournament(at_once, heats_each))

    def end_tournament(self) -> None:
        self._send(contests.EndTournament())

    def new_party(self) -> None:
        self._send(contests.NewParty())

    def strike(self, round: int) -> None:
        """Stop counting a round, by its number in history. A struck heat is played again."""
        self._send(Strike(round))

    def undo(self) -> None:
        """Take back the host's last command, other than `forget`."""
        self._send(Undo())

    @property
    def called(self) -> dict[int, str]:
        """The name at each seat of the heat or final that is being called, or played."""
        party = self._party
        return {seat: party.own_name(person) for seat, person in party.called.items()}

    @property
    def standings(self) -> list[str]:
        """The names, best first, as the scoreboard ranks them now."""
        party, box = self._party, self._box
        if match := match_score(box.state, party.own_name):
            return [row.name for row in match.rows]
        if party.has_begun:
            return [party.own_name(row.who) for row in party.standings]
        rows = standings(box.recorder.history.rounds(RECENT) if box.recorder else ())
        return [label(row.who, rows) for row in rows]

    @property
    def champions(self) -> list[str]:
        """The names of those who won the last match or tournament to be finished."""
        party = self._party
        return [party.own_name(who) for who in party.champions[1]]

    @property
    def _box(self) -> VirtualBox:
        box = self._current_box()
        box.run(box.now)
        return box

    @property
    def _party(self) -> Party:
        return self._box.state.party

    def _person(self, name: str) -> int:
        if (person := self._party.find(convert(name, "name", str))) is None:
            raise InputError(say("refusal.no_such_name", name=name))
        return person

    def _send(self, command: Command) -> None:
        for field in fields(command):  # the page's commands are checked as they are decoded
            convert(getattr(command, field.name), field.name, field.type)
        self._box.command(command)
