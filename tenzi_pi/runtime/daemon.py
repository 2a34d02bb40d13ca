"""The daemon: presses in, views and events out. The box, `play` and the harness all run this."""

from collections.abc import Callable, Iterable, Sequence

from msgspec.structs import replace

from tenzi_pi.bugs import BugLog
from tenzi_pi.config.challenges import deck_with
from tenzi_pi.config.schema import Config
from tenzi_pi.errors import InputError
from tenzi_pi.game.press import QUIET
from tenzi_pi.inputs import Input
from tenzi_pi.message import Refusal
from tenzi_pi.outputs import Output
from tenzi_pi.party.commands import Command
from tenzi_pi.table.events import Event, PartyChanged, RoundOver
from tenzi_pi.table.settings import COLOURS, Settings
from tenzi_pi.table.state import Seat, TableState
from tenzi_pi.table.table import Table
from tenzi_pi.ui.languages import languages
from tenzi_pi.ui.presenter import Presenter
from tenzi_pi.ui.view import Look
from tenzi_pi.ui.words import worded
from tenzi_pi.units import NEVER


class Daemon:
    """The table, joined to its inputs and to whatever shows or hears it.

    Outputs, listeners and watchers run on the game loop, so they must only hand work on. One that
    raises is logged, and harms no other. With no outputs, no view is made.
    """

    def __init__(
        self,
        config: Config,
        settings: Settings,
        inputs: Sequence[Input],
        outputs: Sequence[Output],
        now: int,
        new_seed: Callable[[], int],
    ) -> None:
        seats = {
            number: Seat(
                config.plain_name(number),
                COLOURS.get(seat.colour, seat.colour),
                {"roll": seat.roll, "tenzi": seat.tenzi},
                has_led=seat.led is not None,
                has_panel=seat.panel is not None or config.box.tv,
                resolution=max([0, *(one.resolution for one in inputs if number in one.seats)]),
                named=config.named_seat(number),
            )
            for number, seat in config.seats.items()
        }
        deck = deck_with(config.challenges)
        state = TableState(seats, settings, new_seed, config.box.menu, deck, languages())
        self.table = Table(state, now)
        self.presenter = Presenter(self.table)
        self.inputs, self.outputs = list(inputs), list(outputs)
        self.listeners: list[Callable[[Event], None]] = []
        # Each is called after every step, and may return when it wants another.
        self.watchers: list[Callable[[Table, int], int | None]] = []
        self.looks: dict[int, Look] = {}
        self._shows_guests = config.box.tv
        self._bugs = BugLog()
        self._announced = self.table.state.party

    def step(self, now: int) -> int:
        """Catch up with `now`. Returns when to step next."""
        table, settled, read_again_at, reported = self.table, now, NEVER, None
        for source in self.inputs:
            reading = source.read(now)
            for press in reading.retractions:
                table.retract(press)
            for press in reading.presses:
                # The buttons of a wired seat do nothing while it is lent to a phone.
                if press.seat not in table.state.party.lent or press.seat not in source.seats:
                    table.press(press, now)
            settled = min(settled, reading.complete_until)
            read_again_at = min(read_again_at, reading.read_again_at)
            reported = reading.reported or reported
            for seat, button in reading.faulty:
                self.presenter.faults.note(seat, button, now)
        wake = table.advance(now, settled, reported)
        if wake <= now:  # waiting for an input to give the rest
            wake = now + QUIET
        if table.state.outbox or table.state.party is not self._announced:
            self._announce()
        if self.outputs:
            wake = min(wake, self._show(now))
        if self.watchers:
            wake = min(wake, self._call(self.watchers, table, now))
        return min(wake, read_again_at)

    def command(self, command: Command, now: int, by_host: bool = False) -> None:
        """Have the table carry out a command. A refusal is raised as an InputError, in words."""
        try:
            self.table.command(command, now, by_host)
        except Refusal as refusal:
            raise InputError(worded(refusal.message)) from None

    def stop(self, now: int) -> None:
        """End a round that has a winner as it stands, and announce it, before closing."""
        self.table.stop(now, "cut off")
        self._announce()

    def close(self) -> None:
        for output in self.outputs:
            output.close()
        for source in self.inputs:
            source.close()

    def _announce(self) -> None:
        state = self.table.state
        events, state.outbox = state.outbox, []
        if state.party is not self._announced:
            self._announced = state.party
            events.append(PartyChanged(state.party))
        for event in events:
            if isinstance(event, RoundOver):
                event = replace(event, verdict=worded(event.verdict))
            self._call(self.listeners, event)

    def _show(self, now: int) -> int:
        phase, state = self.table.phase, self.table.state
        seats = [*state.seats]
        if self._shows_guests:  # a phone that drops out of a round keeps its place on the screen
            people = (seat for seat, who in state.party.playing.items() if isinstance(who, int))
            seats += sorted({*state.party.phones, *people} - state.seats.keys())
        try:
            self.looks = self.presenter.looks(seats, now)
        except Exception as error:
            self._bugs.note("Wording a screen", error)
            return NEVER
        self._call([output.show for output in self.outputs], self.looks, phase, now)
        return min(look.until for look in self.looks.values())

    def _call(self, parts: Iterable[Callable[..., object]], *arguments: object) -> int:
        wake = NEVER
        for part in parts:
            try:
                if type(wanted := part(*arguments)) is int:
                    wake = min(wake, wanted)
            except Exception as error:
                self._bugs.note(part, error)
        return wake
