"""The one way from the table, which has no words, to what panels, phones and pages show."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from msgspec.structs import replace

from tenzi_pi.party.state import Party
from tenzi_pi.table.countdown import Countdown
from tenzi_pi.table.lobby import Lobby, PoweringOff
from tenzi_pi.table.playing import Playing
from tenzi_pi.table.selftest import SelfTest
from tenzi_pi.table.table import Table
from tenzi_pi.ui.countdown import CountdownDisplay
from tenzi_pi.ui.display import PhaseDisplay
from tenzi_pi.ui.faults import ButtonFaults
from tenzi_pi.ui.lobby import GoodbyeDisplay, LobbyDisplay
from tenzi_pi.ui.playing import PlayingDisplay
from tenzi_pi.ui.scores import PartyScore, match_score, party_score
from tenzi_pi.ui.selftest import SelfTestDisplay
from tenzi_pi.ui.snapshot import Snapshot
from tenzi_pi.ui.view import Look
from tenzi_pi.ui.words import speaking

# A part that brings a phase of its own adds its display.
DISPLAYS: dict[type, Callable[[Any], PhaseDisplay[Any]]] = {
    Lobby: LobbyDisplay,
    Countdown: CountdownDisplay,
    Playing: PlayingDisplay,
    SelfTest: SelfTestDisplay,
    PoweringOff: GoodbyeDisplay,
}


class Presenter:
    """Keeps a display for whichever phase the table is in."""

    def __init__(self, table: Table) -> None:
        self._table, self.faults = table, ButtonFaults()
        self._display = DISPLAYS[type(table.phase)](table.phase)
        self._scored: tuple[Party | None, dict[str, PartyScore | None]] = (None, {})

    @property
    def display(self) -> PhaseDisplay[Any]:
        phase = self._table.phase
        if self._display.phase is not phase or self._display.party is not phase.state.party:
            self._display = DISPLAYS[type(phase)](phase)
        return self._display

    def looks(self, seats: Iterable[int], now: int) -> dict[int, Look]:
        """What each of these seats shows, in the box's language."""
        display, marked = self.display, self.faults.marked
        with speaking(display.state.settings.language):
            return {s: marked(display.look(s, now), s, display.name, now) for s in seats}

    def snapshot(self, looks: Mapping[int, Look], language: str = "") -> Snapshot:
        """The whole table in a language or else the box's, with the advice of these `looks`."""
        state = self._table.state
        party, language = state.party, language or state.settings.language
        if self._scored[0] is not party:
            self._scored = (party, {})
        scores = self._scored[1]
        with speaking(language):
            own, match = self.display.snapshot(), match_score(state)
            if language not in scores:
                scores[language] = party_score(party)
        advised = [seat for seat in looks if seat in party.joined or seat == own.menu]
        return replace(
            own,
            people=tuple(sorted(party.joined)),
            advice={seat: looks[seat].view.advice for seat in advised},
            match=match,
            party=scores[language],
        )
