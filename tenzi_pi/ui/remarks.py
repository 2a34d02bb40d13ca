"""Tells each player one true and kind thing about their dice or their hands, after a round."""

from weakref import WeakKeyDictionary

from tenzi_pi.game.luck import expected_throws, luck
from tenzi_pi.game.quickness import quickness
from tenzi_pi.game.round import Round
from tenzi_pi.ui.words import say
from tenzi_pi.units import MS

# Of the expected throws. In Classic, about half of all hands then count as neither.
NOTABLE_LUCK = 1 / 4
CLEAR_LEAD = 10 * MS  # or the photo finish could show two pauses as the same
QUICK = 250 * MS  # about the time that it takes to react to something seen

_BY_DICE_AND_HANDS = {
    ("unlucky", "quickest"): "remark.unlucky_quickest",
    ("unlucky", "quick"): "remark.unlucky_quick",
    ("unlucky", ""): "remark.unlucky",
    ("lucky", "quickest"): "remark.lucky_quickest",
    ("lucky", "quick"): "remark.lucky_quick",
    ("lucky", ""): "remark.lucky",
    ("", "quickest"): "remark.quickest",
    ("", "quick"): "remark.quick",
}
_Pauses = dict[int, int | None]
_chosen: WeakKeyDictionary[Round, tuple[_Pauses, dict[int, str]]] = WeakKeyDictionary()


def remark(round_: Round, seat: int) -> str:
    """Return a seat's remark. It is empty until the round is over, or with nothing to say."""
    if not round_.result or round_.result.abandoned:
        return ""
    if round_ not in _chosen:
        _chosen[round_] = pauses(round_), {}
    paused, ids = _chosen[round_]
    if seat in paused and seat not in ids:
        ids[seat] = _choose(round_, seat, paused)
    return say(ids[seat]) if seat in ids else ""


def pauses(round_: Round) -> _Pauses:
    """Return the pause of each seat that pressed, or None for one with no useful press."""
    presses = round_.timeline.between(0, round_.timeline.ends_at - 1)
    measured = {seat: quickness(round_, seat) for seat in {one.seat for one in presses if one.down}}
    return {seat: one.pause if one.presses else None for seat, one in measured.items()}


def shares_dice(round_: Round) -> bool:
    """Say whether several seats had the very same throws, so that none was luckier."""
    return bool(round_.plan.stream) and len(round_.plan.seats) > 1


def _choose(round_: Round, seat: int, paused: _Pauses) -> str:
    dice, hands = _dice(round_, seat), _hands(seat, paused)
    has_won = round_.places.get(seat) == 1
    if has_won and not hands:
        if dice == "unlucky" and len(round_.plan.teams) > 1:
            return "remark.unlucky_win"
        dice = "" if dice == "lucky" else dice  # a win is never put down to luck alone
    if dice or hands:
        return _BY_DICE_AND_HANDS[dice, hands]
    if not round_.hands[seat].false_calls:
        return "remark.no_false_calls"
    return "remark.finished" if seat in round_.places else "remark.tried"


def _dice(round_: Round, seat: int) -> str:
    saved = None if shares_dice(round_) else luck(round_, seat)
    if saved is None or abs(saved) < 1:
        return ""
    if abs(saved) < NOTABLE_LUCK * (expected_throws(round_, seat) or 0):
        return ""
    return "lucky" if saved > 0 else "unlucky"


def _hands(seat: int, paused: _Pauses) -> str:
    if (own := paused[seat]) is None:
        return ""
    others = [pause for other, pause in paused.items() if other != seat and pause is not None]
    if others and own + CLEAR_LEAD <= min(others):
        return "quickest"
    return "quick" if own <= QUICK else ""
