"""Decides from when a phone's presses count, so that a changed page gains nothing by lying."""

from collections.abc import Iterable

from tenzi_pi.game.press import Press
from tenzi_pi.game.round import Round
from tenzi_pi.game.throws import chooses_number
from tenzi_pi.inputs.browser import Claim
from tenzi_pi.message import Wording, message
from tenzi_pi.table.playing import Playing
from tenzi_pi.table.state import TOUCH_RESOLUTION
from tenzi_pi.table.table import Table
from tenzi_pi.units import MS, NEVER, SECOND, US, span

NOTICE_TIME = 8 * SECOND
ROLL_WORTH_TELLING = 100 * MS  # of lost time. Any less is not worth a look away from the dice


class PhoneTiming:
    """This turns phones' claims into presses, and tells a player whose press lost time."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._pressed_at: dict[int, int] = {}  # by seat, so that it outlasts a connection
        self._tapped_at: dict[int, int] = {}  # the stamp of its last TENZI
        self._notices: dict[int, tuple[Wording, int]] = {}  # each with until when

    def presses(self, claims: Iterable[Claim], now: int) -> list[Press]:
        """Return the presses of those claims that count."""
        phase, last, presses = self._table.phase, self._table.outcome, []
        for press, stamp, is_first in claims:
            seat, is_tap = press.seat, press.down and press.button == "tenzi"
            if is_tap:
                if is_first and self._tapped_at.get(seat) == stamp:
                    continue  # sent again after a cut, by a page that never learned it was heard
                self._tapped_at[seat] = stamp
            # A press that was meant for one round, or for the lobby, must do nothing in the next.
            if isinstance(phase, Playing):
                if stamp < phase.go or (press.button == "roll" and not press.down):
                    continue
                at = max(press.at, phase.go + _hindsight_ends(phase.round, seat))
                if press.down and at - stamp > (TOUCH_RESOLUTION if is_tap else ROLL_WORTH_TELLING):
                    self._tell(seat, message("phone.held_up", time=span(at - stamp)), now)
            elif last and stamp < last.ended_at:
                played = is_tap and seat in last.round.hands
                if played and last.round.could_have_called(seat, last.round.timeline.ends_at):
                    self._tell(seat, message("phone.too_late"), now)
                continue
            else:  # in the lobby, a press counts from when it arrives
                at = press.at if phase.in_round else now
            at = self._pressed_at[seat] = max(at, self._pressed_at.get(seat, -NEVER) + US)
            presses.append(press._replace(at=at))
        return presses

    def notice(self, seat: int, now: int) -> Wording:
        words, until = self._notices.get(seat, ("", 0))
        return words if now < until else ""

    def _tell(self, seat: int, words: Wording, now: int) -> None:
        self._notices[seat] = words, now + NOTICE_TIME


def _hindsight_ends(round_: Round, seat: int) -> int:
    """Return when a rival's dice last showed anything that could change this seat's choice.

    A page that could date a press before that could wait to see what came, at no cost in time.
    """
    plan, hands = round_.plan, round_.hands
    if not (hand := hands.get(seat)) or hand.complete:
        return 0
    circle, times = next(circle for circle in plan.circles if seat in circle), [0]
    if circle != plan.team_of[seat]:  # its rivals' dice can be taken
        times += (hands[one].changed_at for one in circle)
    if plan.stream and chooses_number(plan, hand):  # those who are ahead throw its dice to come
        ahead = (other for other in hands.values() if other.drawn > hand.drawn)
        times += (one.lands_at - plan.settle if one.flying else one.lands_at for one in ahead)
    return max(times)
