"""The finder's questions. Times and presses go in, and a card for each screen comes out."""

from typing import Literal, NamedTuple

from msgspec.structs import replace

from tenzi_pi.config.panels import PanelConfig
from tenzi_pi.party.people import WIRED_SEATS
from tenzi_pi.setup.listening import Push, Source
from tenzi_pi.setup.survey import Survey
from tenzi_pi.ui.view import Card
from tenzi_pi.ui.words import say, say_lines
from tenzi_pi.units import MS, NEVER, SECOND

SETTLING = 50 * MS  # a worn switch may close again this soon after it has answered
READING_TIME = SECOND  # so that a double tap cannot answer a question that nobody has read
KEEP_AFTER = 300 * SECOND


class FoundSeat(NamedTuple):
    """A seat's buttons and its panel, whose controller is named only if a person had to tell."""

    roll: Source
    tenzi: Source
    panel: PanelConfig | None


class Questions:
    """Asks each panel for its buttons, then the television for more seats, then whether to save."""

    def __init__(self, has_config: bool, now: int) -> None:
        self.survey = Survey()  # which may be replaced until the questions have `begun`
        self._has_config = has_config
        self._start(now)

    def _start(self, now: int) -> None:
        self.verdict: Literal["save", "keep"] | None = None
        self._done: dict[int, FoundSeat | None] = {}  # by screen. None is a panel that was skipped
        self._given: list[Source] = []  # the buttons of the screen that is being asked
        self._is_all = self._confirms = False
        self._refusal, self._answered_at = "", now

    @property
    def begun(self) -> bool:
        return bool(self._done or self._given)

    @property
    def seats(self) -> dict[int, FoundSeat]:
        """The finished seats, in order, by the numbers of their screens."""
        return {screen: seat for screen, seat in self._done.items() if seat}

    @property
    def deadline(self) -> int:
        """When a box that has a config gives up, and keeps it."""
        return self._answered_at + KEEP_AFTER if self._has_config and not self.verdict else NEVER

    def advance(self, now: int) -> None:
        if now >= self.deadline:
            self.verdict = "keep"

    def ask_again(self, now: int) -> None:
        """Go back to the last question, because its answer could not be carried out."""
        self.verdict, self._answered_at = None, now

    def hear(self, push: Push) -> None:
        wants_button = self._asked is not None and len(self._given) < 2
        pause = SETTLING if wants_button else READING_TIME
        if self.verdict or push.began < self._answered_at + pause:
            return
        if not wants_button:
            answered = push.released and self._choose(push)
        elif push.released:
            answered = self._take(push.source)
        elif any(push.source == seat.tenzi for seat in self.seats.values()):
            answered = True
            self._start(push.at)
        else:
            answered = self._skip(push.source)
        if answered:
            self._refusal, self._answered_at = "", push.at
            if self._asked is None and not self.seats:
                self._start(push.at)

    def cards(self) -> dict[int, Card]:
        asked, panels = self._asked, len(self.survey.panels)
        screens = range(1, 1 + max(panels, asked or len(self._done)))
        if asked is None:
            return dict.fromkeys(screens, self._last_question())
        return {screen: self._card(screen, asked) for screen in screens}

    @property
    def _asked(self) -> int | None:
        """The screen whose turn it is, if any is left."""
        screen = len(self._done) + 1
        is_there = screen <= len(self.survey.panels) or self.survey.tv
        return screen if is_there and not self._is_all and len(self.seats) < WIRED_SEATS else None

    @property
    def _panel(self) -> PanelConfig | None:
        """The panel whose turn it is, or None on the television."""
        return dict(enumerate(self.survey.panels)).get(len(self._done))

    def _take(self, source: Source) -> bool:
        if source in self._given or any(source in seat[:2] for seat in self.seats.values()):
            self._refusal = "learning.taken"
        elif self._given and type(source) is not type(self._given[0]):
            self._refusal = "finder.one_kind"
        else:
            self._given.append(source)
            panel = self._panel
            if len(self._given) == 2 and (panel is None or self.survey.panels[panel]):
                self._finish(FoundSeat(self._given[0], source, panel))
            return True
        return False

    def _skip(self, held: Source) -> bool:
        if held not in (*self._given, *(seat.roll for seat in self.seats.values())):
            return False
        if self._panel:
            self._finish(None)
        else:
            self._given, self._is_all = [], True
        return True

    def _finish(self, seat: FoundSeat | None) -> None:
        self._done[len(self._done) + 1], self._given = seat, []

    def _choose(self, push: Push) -> bool:
        """Take a TENZI as yes and a ROLL as no. Only its own seat is asked about a panel."""
        pairs = [self._given] if self._given else [seat[:2] for seat in self.seats.values()]
        if not any(push.source in pair for pair in pairs):
            return False
        yes = any(push.source == tenzi for _, tenzi in pairs)
        if self._given and (panel := self._panel):
            panel = replace(panel, controller="sh1106" if yes else "ssd1306")
            self._finish(FoundSeat(self._given[0], self._given[1], panel))
        elif self._confirms:
            self.verdict = "save" if yes else "keep"
        elif not yes:
            self._start(push.at)
        elif self._has_config:
            self._confirms = True
        else:
            self.verdict = "save"
        return True

    def _card(self, screen: int, asked: int) -> Card:
        if screen != asked and screen not in self.seats:
            lines = say_lines("finder.wait" if screen > asked else "finder.skipped")
            again = say("finder.hold_to_restart") if self.seats else ""
            return Card(title=say("learning.title"), lines=lines, tenzi=again)
        seat = 1 + sum(other < screen for other in self.seats)
        card = Card(title=say("finder.seat", seat=seat), badge=say("learning.title"))
        if screen != asked and self._panel:
            return replace(card, lines=say_lines("finder.next"), roll=say("finder.hold_to_skip"))
        if screen != asked:
            return replace(card, lines=say_lines("finder.more"), roll=say("finder.hold_if_all"))
        if len(self._given) == 2:
            return yes_or_no(Card(title="", lines=say_lines("finder.frame"), framed=True))
        line = say(self._refusal or "learning.press")
        return replace(card, big="TENZI" if self._given else "ROLL", lines=(line,))

    def _last_question(self) -> Card:
        card = Card(title=say("learning.title"))
        if self._confirms:
            return yes_or_no(replace(card, lines=say_lines("finder.replace")))
        card = replace(card, roll=say("finder.again"), tenzi=say("finder.save"))
        return replace(card, lines=say_lines("finder.summary", n=len(self.seats)))


def yes_or_no(card: Card) -> Card:
    return replace(card, roll=say("menu.no"), tenzi=say("menu.yes"))
