"""Decides from when a phone's presses count, so that a changed page gains nothing by lying."""

from collections.abc import Iterable

from tenzi_pi.game.press import Press
from tenzi_pi.inputs.browser import Claim
from tenzi_pi.table.playing import Playing
from tenzi_pi.table.state import TOUCH_RESOLUTION
from tenzi_pi.table.table import Table
from tenzi_pi.ui.words import say
from tenzi_pi.units import NEVER, SECOND, US, span

NOTICE_TIME = 8 * SECOND


class PhoneTiming:
    """This turns phones' claims into presses, and tells a player whose press lost time."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._pressed_at: dict[int, int] = {}  # by seat, so that it outlasts a connection
        self._notices: dict[int, tuple[str, int]] = {}  # each with until when

    def presses(self, claims: Iterable[Claim], now: int) -> list[Press]:
        """Return the presses of those claims that count."""
        phase, last, presses = self._table.phase, self._table.outcome, []
        for press, stamp in claims:
            seat, is_call = press.seat, press.down and press.button == "tenzi"
            # A press that was meant for one round, or for the lobby, must do nothing in the next.
            if isinstance(phase, Playing):
                if stamp < phase.go:
                    continue
                if press.down and press.at - stamp > TOUCH_RESOLUTION:
                    self._tell(seat, say("phone.held_up", time=span(press.at - stamp)), now)
                at = max(press.at, _hindsight_ends(phase, seat))
            elif last and stamp < last.ended_at:
                hand = last.round.hands.get(seat)
                if is_call and hand and hand.complete and seat not in last.round.places:
                    self._tell(seat, say("phone.too_late"), now)
                continue
            else:  # in the lobby, a press counts from when it arrives
                at = press.at if phase.in_round else now
            at = self._pressed_at[seat] = max(at, self._pressed_at.get(seat, -NEVER) + US)
            presses.append(press._replace(at=at))
        return presses

    def notice(self, seat: int, now: int) -> str:
        words, until = self._notices.get(seat, ("", 0))
        return words if now < until else ""

    def _tell(self, seat: int, words: str, now: int) -> None:
        self._notices[seat] = words, now + NOTICE_TIME


def _hindsight_ends(phase: Playing, seat: int) -> int:
    """Return when dice last landed or changed hands, if this seat's rivals can take its dice.

    A page that could date a press before that could wait to see what came, at no cost in time.
    """
    plan, hands = phase.round.plan, phase.round.hands
    circle = next((circle for circle in plan.circles if seat in circle), None)
    if circle is None or circle == plan.team_of[seat] or hands[seat].complete:
        return phase.go
    return phase.go + max(hands[one].changed_at for one in circle)
