"""What the seats and the room see during the self-test."""

from tenzi_pi.game.press import BOX
from tenzi_pi.table.selftest import SelfTest
from tenzi_pi.ui.display import PhaseDisplay
from tenzi_pi.ui.snapshot import Snapshot
from tenzi_pi.ui.view import Card, Look
from tenzi_pi.ui.words import say, say_lines, worded
from tenzi_pi.units import MS

BLINK = 250 * MS


class SelfTestDisplay(PhaseDisplay[SelfTest]):
    """The button that is asked for, and then each seat's report."""

    def look(self, seat: int, now: int) -> Look:
        phase, title = self.phase, say("selftest.seat", seat=seat)
        if not phase.asks:
            problem = phase.problems.get(seat)
            lines = (worded(problem or say("selftest.all_good")),)
            return Look(Card(title=title, lines=lines, tenzi=say("button.done")), led=not problem)
        asked, button = phase.asks[0]
        if asked == BOX:
            skip = say("button.skip")
            return Look(Card(title=title, lines=say_lines("selftest.press_menu"), roll=skip))
        if asked != seat:
            line = worded(phase.last or say("selftest.other_seat", seat=asked))
            return Look(Card(title=title, lines=(line,)))
        blinks = (now - phase.since) // BLINK
        line = say(
            "selftest.press_with_led" if self.state.seats[seat].has_led else "selftest.press"
        )
        card = Card(title=title, big=button.upper(), lines=(line,))
        return Look(card, blinks % 2 == 0, phase.since + (blinks + 1) * BLINK)

    def snapshot(self) -> Snapshot:
        title, headline, detail = map(
            say, ("selftest.title", "selftest.headline", "selftest.detail")
        )
        return Snapshot(phase="self-test", title=title, headline=headline, detail=detail)
