"""Treats the seats' panels as one output, and turns each changed view into a frame."""

from collections.abc import Mapping, Sequence
from functools import partial

from msgspec.structs import replace

from tenzi_pi.bugs import BugLog
from tenzi_pi.outputs.panels.panel import PanelFrame, Urgency
from tenzi_pi.outputs.panels.scheduler import Scheduler
from tenzi_pi.table.lobby import PoweringOff
from tenzi_pi.table.phase import Brightness, Phase
from tenzi_pi.ui.screens.play import grid_of
from tenzi_pi.ui.screens.render import render
from tenzi_pi.ui.view import SETTLING, Card, Look, Play, View

_bugs = BugLog()


class Panels:
    def __init__(self, schedulers: Sequence[Scheduler]) -> None:
        self._schedulers = schedulers
        self._views: dict[int, View] = {}
        self._posted: tuple[Brightness, bool] | None = None
        self._says_goodbye = False

    def show(self, looks: Mapping[int, Look], phase: Phase, now: int) -> None:
        frames = {}
        for seat, (view, _, _) in looks.items():
            if (old := self._views.get(seat)) != view:
                frames[seat], self._views[seat] = frame_for(old, view, now), view
        state = (phase.brightness, phase.in_round)
        if frames or state != self._posted:
            self._posted, self._says_goodbye = state, isinstance(phase, PoweringOff)
            for scheduler in self._schedulers:
                scheduler.post(frames, *state)

    def close(self) -> None:
        """Switch the panels off. After a power-off the goodbye stays, to say when to unplug."""
        if not self._says_goodbye:
            for scheduler in self._schedulers:
                scheduler.post({}, "off", in_round=False)


def draw(view: View) -> int:
    try:
        return render(view)
    except Exception as error:
        _bugs.note("Drawing a screen", error)
        return 0


def frame_for(old: View | None, new: View, now: int) -> PanelFrame:
    """Return a view's frame, with the urgency that its difference from the last one deserves."""
    drawing = partial(draw, new)
    if not (isinstance(old, Play) and isinstance(new, Play)):
        only_confetti = (
            isinstance(old, Card) and isinstance(new, Card) and _still(old) == _still(new)
        )
        return PanelFrame(drawing, Urgency.SPARE if only_confetti else Urgency.SCREEN, now)
    before, after = old.sight, new.sight
    ack = (old.rolls, old.false_calls) != (new.rolls, new.false_calls)
    if after.complete and not before.complete:
        urgency = Urgency.FINISH
    elif before.tumbling and not after.tumbling:
        urgency = Urgency.LANDING
    elif after.kept != before.kept or (not after.tumbling and after != before):
        urgency = Urgency.SORTING
        ack |= not before.tumbling and after.kept != before.kept
    elif new.spin == SETTLING or _words(old) != _words(new):
        urgency = Urgency.SCREEN
    else:
        urgency = Urgency.SPARE
    return PanelFrame(drawing, urgency, now, ack, row_pages=grid_of(new).row_pages)


def _still(card: Card) -> Card:
    return replace(card, confetti=0)


def _words(play: Play) -> tuple[str, ...]:
    return play.alert, play.tag, play.name, play.advice
