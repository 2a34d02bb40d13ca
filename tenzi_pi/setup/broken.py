"""A box whose config is broken. It says why, and offers the last good one and the owner's page."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Literal

from msgspec.structs import replace

from tenzi_pi.config.files import check_files
from tenzi_pi.config.schema import STANDARD_PINS, Config
from tenzi_pi.game.press import Button
from tenzi_pi.inputs.usb import Key
from tenzi_pi.inputs.usb.learned import load_learned
from tenzi_pi.message import Wording, message
from tenzi_pi.runtime.admin import SaveConfig
from tenzi_pi.setup.box import SetupBox, language_of
from tenzi_pi.setup.free_pins import free_pins
from tenzi_pi.setup.listening import Listener, Push, Source
from tenzi_pi.setup.machine import Machine
from tenzi_pi.setup.paging import paged, pages_of
from tenzi_pi.setup.questions import READING_TIME, yes_or_no
from tenzi_pi.setup.screens import Wiring
from tenzi_pi.storage.good_config import last_good
from tenzi_pi.table.state import OwnerAccess
from tenzi_pi.ui.owner import owner_card
from tenzi_pi.ui.view import Card
from tenzi_pi.ui.words import say, say_lines
from tenzi_pi.units import NEVER
from tenzi_pi.web.owner.page import OwnerPage

Showing = Literal["error", "question", "saving", "saved", "failure", "owner"]


class BrokenBox(SetupBox):
    """A box on its last good config's parts, or else on found panels and the standard buttons."""

    def __init__(
        self, machine: Machine, config_path: Path, state_dir: Path, problem: str, now: int
    ) -> None:
        self._good = last_good(state_dir)
        self._config = config = check_files(self._good) if self._good else None
        self._buttons = _buttons_of(config, machine, state_dir)
        pins = [source for source in self._buttons if isinstance(source, int)]
        devices = {source.address for source in self._buttons if isinstance(source, Key)}
        listener = Listener(machine, pins, only=devices)
        super().__init__(machine, listener, language_of(config, state_dir), now)
        self.surveyor.wanted = config is None
        self.may_use_tv = config is None or config.box.tv
        self._error = pages_of(problem.removeprefix(f"{config_path.parent}/"))
        self._failure = self._error
        self._showing: Showing = "error"
        self._since = now
        self._access: OwnerAccess | Wording = ""
        self._page = OwnerPage(
            config_path,
            state_dir,
            problem=problem,
            on_change=lambda access: self.call(partial(self._page_changed, access)),
            ask=machine.ask,
            where=config.scoreboard if config else None,
        )
        self.off_loop(self._page.resume, self._page_opened)

    def hear(self, push: Push) -> None:
        is_read = self._showing == "error" or push.began >= self._since + READING_TIME
        if not (push.released and is_read):
            return
        match self._showing, self._buttons.get(push.source), self._good:
            case "error", "roll", _:
                self._access = message("owner.opening")
                self._show("owner", push.at)
                self.off_loop(self._page.open, self._page_opened)
            case "error", "tenzi", dict():
                self._show("question", push.at)
            case "question", "tenzi", dict(files):
                self._show("saving", push.at)
                self.off_loop(partial(self.machine.ask, SaveConfig(files)), self._saved)
            case "question" | "failure" | "owner", "roll", _:
                self._show("error", push.at)

    def look(self, now: int) -> tuple[Wiring, Mapping[int, Card], int]:
        if config := self._config:
            panels = {number: seat.panel for number, seat in config.seats.items() if seat.panel}
            wiring = Wiring(config.box.multiplexer, panels, config.box.tv, config.spi)
        else:
            wiring = self.surveyor.latest.wiring
        card, until = self._card(now)
        return wiring, dict.fromkeys(wiring.panels or [1], card), until

    def close(self) -> None:
        super().close()
        self._page.__exit__()

    def _card(self, now: int) -> tuple[Card, int]:
        card, back = Card(title=say("broken.title")), say("finder.back")
        match self._showing:
            case "error":
                tenzi = say("broken.undo") if self._good else ""
                offer = say_lines("broken.both" if self._good else "broken.only_page")
                card = replace(card, roll=say("broken.page"), tenzi=tenzi)
                return paged(card, [*self._error, offer], self._since, now)
            case "failure":
                card = Card(title=say("finder.failed"), roll=back)
                return paged(card, self._failure, self._since, now)
            case "owner":
                return owner_card(self._access, now, roll=back)
            case "question":
                return yes_or_no(replace(card, lines=say_lines("broken.question"))), NEVER
        lines = say_lines("finder.saved" if self._showing == "saved" else "finder.working")
        return Card(title=say("learning.title"), lines=lines), NEVER

    def _show(self, showing: Showing, now: int) -> None:
        self._showing, self._since = showing, now

    def _saved(self, problem: str, now: int) -> None:
        self._failure = pages_of(problem)
        self._show("failure" if problem else "saved", now)

    def _page_opened(self, problem: str, now: int) -> None:
        self._access = problem or self._access

    def _page_changed(self, access: OwnerAccess | None, now: int) -> None:
        if access:
            self._access = access
        elif self._showing == "owner":
            self._show("error", now)


def _buttons_of(config: Config | None, machine: Machine, state_dir: Path) -> dict[Source, Button]:
    """Say which button each pin and each USB key is."""
    if config:
        pairs = [(seat.roll, seat.tenzi) for seat in config.seats.values()]
        usable = set(machine.idle_pins)
    else:
        pairs, usable = [(roll, tenzi) for roll, tenzi, _ in STANDARD_PINS], free_pins(machine)
    buttons: dict[Source, Button] = {}
    for roll, tenzi in pairs:
        if roll in usable and tenzi in usable:
            buttons |= {roll: "roll", tenzi: "tenzi"}
    for (seat, button), key in load_learned(state_dir).items():
        if config is None or seat in config.usb_seats:
            buttons[key] = button
    return buttons
