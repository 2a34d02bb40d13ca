"""What the host's page can ask for. Each is carried out on the game loop."""

from typing import Annotated, ClassVar, Literal

from msgspec import Meta, Struct

from tenzi_pi.errors import InputError
from tenzi_pi.game.rules import HeadStart, Level
from tenzi_pi.table import hosting
from tenzi_pi.table.menu import Setting, take
from tenzi_pi.table.menu_entries import game_groups
from tenzi_pi.table.settings import MAX_SEATS
from tenzi_pi.table.state import TableState
from tenzi_pi.web.phone.guests import person_name

MAX_HEATS_EACH = 9


class Order(Struct, tag_field="do", tag=True, forbid_unknown_fields=True):
    between_rounds: ClassVar[bool] = True
    changes_game: ClassVar[bool] = True

    def carry_out(self, state: TableState) -> None:
        raise NotImplementedError


class Edit(Order):
    between_rounds, changes_game = False, False

    person: int
    name: str | None = None
    level: Level | Literal[""] | None = None  # "" for the table's
    head_start: HeadStart | None = None
    present: bool | None = None

    def carry_out(self, state: TableState) -> None:
        if not (person := state.party.people.get(self.person)):
            raise InputError("That person is not in this party.")
        if self.name is not None:
            hosting.rename(state, self.person, person_name(self.name))
        if self.level is not None:
            person.level = self.level or None
        if self.head_start is not None:
            person.head_start = self.head_start
        if self.present:
            person.present = True
        elif self.present is not None:
            hosting.drop(state, self.person)


class Choose(Order):
    """One of the menu's settings, by the words that the menu has for it."""

    group: str
    setting: str
    label: str

    def carry_out(self, state: TableState) -> None:
        choices = (
            choice
            for group in game_groups(state)
            for entry in group.entries
            if isinstance(entry, Setting)
            and (group.title, entry.title) == (self.group, self.setting)
            for choice in entry.choices
            if choice.label == self.label
        )
        if not (choice := next(choices, None)):
            raise InputError(f"{self.setting} has no such choice now.")
        if why := take(state, choice, state.joined or {min(state.seats)}):
            raise InputError(f"No: {why}.")


class Start(Order):
    at_once: Annotated[int, Meta(ge=2, le=MAX_SEATS)]
    heats_each: Annotated[int, Meta(ge=1, le=MAX_HEATS_EACH)]

    def carry_out(self, state: TableState) -> None:
        hosting.start_tournament(state, self.at_once, self.heats_each)


class Again(Order):
    heat: int

    def carry_out(self, state: TableState) -> None:
        hosting.play_again(state, self.heat)


class End(Order):
    def carry_out(self, state: TableState) -> None:
        hosting.end_tournament(state)


class NewParty(Order):
    def carry_out(self, state: TableState) -> None:
        hosting.new_party(state)


AnyOrder = Edit | Choose | Start | Again | End | NewParty
