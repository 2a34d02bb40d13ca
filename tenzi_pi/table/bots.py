"""Players that see what a panel shows, and press the same two buttons."""

from typing import NamedTuple

from tenzi_pi.game.dice import draw
from tenzi_pi.game.press import Button, Press
from tenzi_pi.table.settings import Speed
from tenzi_pi.table.sight import Sight
from tenzi_pi.units import MS

TAP = 40 * MS
GLANCE = 100 * MS


class Temper(NamedTuple):
    """How a bot plays. All but the first matter only at Sharp."""

    reaction: int  # from seeing to pressing, on average; each is half to one and a half times it
    look: int  # at each loose die
    misses: int  # of a hundred matches
    fumbles: int  # of a hundred throws with no match


TEMPERS: dict[Speed, Temper] = {
    "slow": Temper(700 * MS, 60 * MS, 6, 1),
    "ordinary": Temper(240 * MS, 30 * MS, 4, 1),
    "quick": Temper(130 * MS, 15 * MS, 4, 1),
}


class Bot:
    """One seat's bot, for one round."""

    def __init__(self, seat: int, temper: Temper, seed: int) -> None:
        self.seat = seat
        self.temper = temper
        self.looks_at = 0
        self._seed = seed
        self._taps = 0
        self._last: Button = "roll"

    def react(self, sight: Sight, now: int) -> tuple[Press, ...]:
        """The tap that it decides on now, and makes a reaction time later, as people do."""
        button, reaction = choose(sight), self.temper.reaction
        if button is None:
            self.looks_at = now + GLANCE
            return ()
        if sight.own_aim and self._last == "roll":
            button = self._spot(sight)
            reaction += self.temper.look * (len(sight.faces) - len(sight.kept))
        elif self._last == "tenzi" and (button == "tenzi" or sight.own_aim):
            reaction //= 2  # stacking the next die, or rolling on, needs no second thought
        at = now + reaction // 2 + draw(self._seed, f"bot{self.seat}", self._taps, reaction)
        self._taps += 1
        self._last = button
        self.looks_at = at + TAP + 5 * MS
        return Press(at, self.seat, button), Press(at + TAP, self.seat, button, down=False)

    def _spot(self, sight: Sight) -> Button:
        assert sight.own_aim
        kept = sight.kept[sight.gone :]
        loose = [die for die in range(len(sight.faces)) if die not in sight.kept + sight.toppled]
        match = len(sight.own_aim.match(sight.faces, kept, loose)) > len(kept)
        slips = self.temper.misses if match else self.temper.fumbles
        errs = draw(self._seed, f"eyes{self.seat}", self._taps, 100) < slips
        return "tenzi" if match != errs else "roll"


def choose(sight: Sight) -> Button | None:
    """What an attentive player presses on seeing this, short of spotting matches at Sharp."""
    if sight.tumbling or sight.waiting or (sight.own_aim and sight.locked):
        return None
    if sight.complete or sight.offered:
        return None if sight.locked else "tenzi"
    if sight.could_pick_better:
        return "tenzi"
    return None if sight.resting else "roll"
