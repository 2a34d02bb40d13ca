"""What the seats and the room see while buttons on USB are being learned."""

from msgspec.structs import replace

from tenzi_pi.table.learning import Learning
from tenzi_pi.ui.display import PhaseDisplay
from tenzi_pi.ui.snapshot import Snapshot
from tenzi_pi.ui.view import Card, Look
from tenzi_pi.ui.words import say, say_lines, shown_name


class LearningDisplay(PhaseDisplay[Learning]):
    """Whose turn it is to press a button, and for what."""

    def look(self, seat: int, now: int) -> Look:
        (asked, button), seats = self.phase.asks[0], self.state.seats
        card = Card(title=shown_name(seats[seat].name), badge=say("learning.title"))
        name = seats[asked].name
        if seat == asked:
            line = say("learning.taken" if self.phase.taken else "learning.press")
            return Look(replace(card, big=button.upper(), lines=(line,)), True)
        if self.phase.is_waiting(seat):
            return Look(replace(card, lines=say_lines("learning.wait", name=name)))
        card = replace(card, roll=say("button.skip"), tenzi=say("button.stop"))
        return Look(replace(card, lines=say_lines("learning.done", name=name)))

    def snapshot(self) -> Snapshot:
        seat, button = self.phase.asks[0]
        detail = say("learning.detail", name=self.state.seats[seat].name, button=button.upper())
        title, headline = say("learning.title"), say("learning.headline")
        return Snapshot(phase="self-test", title=title, headline=headline, detail=detail)
