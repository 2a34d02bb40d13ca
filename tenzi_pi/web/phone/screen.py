"""A phone's screen, as JSON values. Times are milliseconds by the box's clock."""

from msgspec.structs import asdict

from tenzi_pi.outputs.sound import Cue
from tenzi_pi.runtime.phones import PhoneScreen
from tenzi_pi.ui.goal import ShownGoal
from tenzi_pi.ui.view import Card, Play, TimedView
from tenzi_pi.units import MS
from tenzi_pi.web.scoreboard.state import Json, counter


def describe(screen: PhoneScreen) -> Json:
    go = None if screen.go is None else screen.go / MS
    return screen._asdict() | {"go": go, "frames": [_frame(frame) for frame in screen.frames]}


def _frame(frame: TimedView) -> Json:
    view = frame.view
    if isinstance(view, Card):
        cue = Cue.WIN if view.trophy else Cue[frame.cue] if frame.cue else None
    else:
        cue = Cue.FALSE_CALL if view.sight.locked else None
    shown = {"card": _card(view)} if isinstance(view, Card) else {"hand": _hand(view)}
    return {"at": frame.at / MS, "throws": frame.throws, "notes": cue and cue.value, **shown}


def _card(card: Card) -> Json:
    words = {"title": card.title, "badge": card.badge, "big": card.big, "lines": card.lines}
    buttons = {"roll": card.roll, "tenzi": card.tenzi}
    return words | buttons | {"trophy": card.trophy, "goal": _goal(card.example)}


def _hand(play: Play) -> Json:
    sight = play.sight
    return {
        "faces": sight.faces,
        "kept": sight.kept,
        "gone": sight.kept[: sight.gone],
        "offered": sight.offered,
        "toppled": sight.toppled,
        **counter(play.progress),
        "goal": _goal(play.goal),
        "staged": play.staged,
        "numerals": play.numerals,
        "tumbling": sight.tumbling,
        "ready": sight.complete and not (sight.waiting or sight.locked),
        "rolls": play.rolls,
        "title": play.name,
        "badge": " ".join(filter(None, (play.tag, play.corner, play.progress.text))),
        "alert": play.alert,
        "lines": [play.advice],
    }


def _goal(goal: ShownGoal | None) -> Json | None:
    return asdict(goal) | {"words": goal.words} if goal else None
