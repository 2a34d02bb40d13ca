"""Changed pages, each against an honest one with instant reactions, on the same throws."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from statistics import fmean, stdev
from typing import Any

from benchmarks.figures import judged, table
from benchmarks.hall import Hall, Page
from tenzi_pi.config.schema import standard_config
from tenzi_pi.game.plan import VERSION
from tenzi_pi.game.press import Button
from tenzi_pi.game.round import Round
from tenzi_pi.game.rules import Rules
from tenzi_pi.runtime.phones import BEAT, PhoneScreen
from tenzi_pi.table.bots import choose
from tenzi_pi.table.playing import Playing
from tenzi_pi.table.sight import Sight
from tenzi_pi.ui.view import Play
from tenzi_pi.units import MS, SECOND

SEAT, RIVALS = 9, (2, 3, 4)
WORTH_WAITING = 250 * MS  # for a steal


class Honest:
    """This page presses the right button the instant that its screen shows anything new."""

    def __init__(self, page: Page) -> None:
        self.page, self.sent = page, 0
        page.on_screen = self._hear

    def act(self, sight: Sight) -> None:
        if sight.picking:
            self.pick(sight, [], self.page.now)
        elif button := choose(sight):
            self.press(button, self.page.now)

    def pick(self, sight: Sight, to_come: list[int], at: int) -> None:
        """Tap to the commonest face all at once, and roll."""
        counts, faces = Counter([*sight.faces, *to_come]), sorted(set(sight.faces))
        steps = faces.index(max(faces, key=counts.__getitem__))
        for _ in range((steps - faces.index(sight.faces[sight.kept[0]])) % len(faces)):
            self.press("tenzi", at)
        self.press("roll", at)

    def press(self, button: Button, at: int) -> None:
        self.page.send(button, at)
        self.sent += 1 if button == "roll" else 2

    def later(self, at: int, job: Callable[[], None]) -> None:
        hall = self.page.hall
        hall.later(hall.box.now + max(0, at - self.page.now), job)

    @property
    def landing(self) -> Sight | None:
        """Return the hand as its throw will leave it, which only a cheat looks at."""
        sights = (one.view.sight for one in self.page.frames if isinstance(one.view, Play))
        return next((sight for sight in sights if not sight.tumbling), None)

    def _hear(self) -> None:
        for frame in self.page.frames:
            self.later(frame.at, partial(self._look, self.page.screen))

    def _look(self, screen: PhoneScreen | None) -> None:
        is_current = screen and screen is self.page.screen and screen.heard >= self.sent
        if is_current and (frame := self.page.frame) and isinstance(frame.view, Play):
            self.act(frame.view.sight)


class Rethrower(Honest):
    """This page throws again in mid-air while it sees no match, unless that has proved useless."""

    refused: tuple[int, ...] = ()
    works = True

    def act(self, sight: Sight) -> None:
        if sight.tumbling and (landing := self.landing) and not landing.picking:
            self.works &= landing.faces != self.refused
            if self.works and len(landing.kept) == len(sight.kept):
                self.refused = landing.faces
                self.press("roll", self.page.now)
        else:
            super().act(sight)


class Backdater(Honest):
    """This page reports nothing, calls 880 ms late, and stamps its call with the landing's time."""

    def act(self, sight: Sight) -> None:
        self.page.reports = False
        if sight.complete:
            self.later(self.page.now + 880 * MS, partial(self.press, "tenzi", self.page.now))
        else:
            super().act(sight)


class EarlyCaller(Honest):
    """This page sends its call while a winning throw is in the air, stamped with the landing."""

    def act(self, sight: Sight) -> None:
        if sight.tumbling and (landing := self.landing) and landing.complete:
            lands_at = self.page.frames[1].at
            self.later(lands_at - 90 * MS, partial(self.press, "tenzi", lands_at))
        elif not sight.complete:
            super().act(sight)


class Watchful(Honest):
    """This honest page puts ROLL off when the room can see that a rival is about to land."""

    _waits = False

    def press(self, button: Button, at: int) -> None:
        if button == "tenzi":
            self._waits = False
            super().press(button, at)
        elif not self._waits:
            self._waits, (until, stamp) = True, self.plan_roll(at)
            self.later(until, partial(self._roll, stamp, self.sent))

    def plan_roll(self, at: int) -> tuple[int, int]:
        """Return when to send a ROLL that is due, if no steal comes first, and its stamp."""
        phase = self.page.hall.table.phase
        assert isinstance(phase, Playing)
        landings = (phase.go + hand.lands_at for hand in phase.round.hands.values() if hand.flying)
        until = max((one + BEAT + MS for one in landings if one <= at + WORTH_WAITING), default=at)
        return until, until

    def _roll(self, stamp: int, sent: int) -> None:
        if sent == self.sent:
            self._waits = False
            super().press("roll", stamp)


class Lingerer(Watchful):
    """This page always waits for a steal. If none comes, it backdates the ROLL that it put off."""

    def plan_roll(self, at: int) -> tuple[int, int]:
        self.page.reports = False
        return at + WORTH_WAITING + BEAT + MS, at


class Scout(Honest):
    """This page picks its number at Mirror by a second seat's throws, and backdates that."""

    WAIT = 850 * MS
    picked_by = 0  # how many of those throws

    def __init__(self, page: Page) -> None:
        super().__init__(page)
        self._partner = Page(page.hall, SEAT + 1, drift=0)
        Honest(self._partner)
        self._plays_on, self._partner.on_screen = self._partner.on_screen, self._watch
        self.throws: dict[int, list[int]] = {}  # of the partner, as far as it has been shown them
        self._kept: tuple[int, ...] = ()
        self._has_picked, page.reports = False, False

    def act(self, sight: Sight) -> None:
        if not sight.picking:
            super().act(sight)
        elif not self._has_picked:
            self._has_picked, now = True, self.page.now
            self.later(now + self.WAIT, partial(self._pick, sight, now))

    def _watch(self) -> None:
        for _, view, *_ in self._partner.frames:
            if isinstance(view, Play) and view.sight.tumbling:
                self._kept = view.sight.kept
            elif isinstance(view, Play) and view.rolls > 1:
                dice = enumerate(view.sight.faces)
                self.throws.setdefault(view.rolls, [f for die, f in dice if die not in self._kept])
        self._plays_on()

    def _pick(self, sight: Sight, at: int) -> None:
        self.picked_by = len(self.throws)
        self.pick(sight, [face for faces in self.throws.values() for face in faces], at)


class QuickScout(Scout):
    """This page waits only until its second seat could have been sent a throw's faces."""

    WAIT = 2 * BEAT


def _play(client: type[Honest], rules: Rules, seed: int, version: int, *bots: int) -> Round:
    """Play a round with no network delay."""
    hall = Hall(standard_config(max(RIVALS)), seed)
    client(Page(hall, SEAT, drift=0))
    hall.wait(300 * MS)
    hall.start(rules, [*hall.state.party.phones, *bots], {}, seed, version, bots)
    return hall.finish()


def time_of(client: type[Honest], seed: int, version: int = VERSION) -> float:
    """Return the seconds that a page takes by itself, at Pick."""
    return _play(client, Rules(level="pick"), seed, version).times[SEAT] / SECOND


def time_at_mirror(client: type[Honest], seed: int) -> float:
    return _play(client, Rules(modes=("mirror",), level="pick"), seed, VERSION).times[SEAT] / SECOND


def wins(client: type[Honest], seed: int) -> bool:
    """Say whether a page beats three ordinary bots at Stealzi."""
    rules = Rules(modes=("stealzi",), finish="first")
    return _play(client, rules, seed, VERSION, *RIVALS).places.get(SEAT) == 1


CONTROL = "The control: throws again in mid-air, under the rules of round version 2"
AT_PICK = {
    "Throws again in mid-air": (Rethrower, VERSION),
    "Calls 880 ms late, and backdates it": (Backdater, VERSION),
    "Calls while its last throw is in the air": (EarlyCaller, VERSION),
    CONTROL: (Rethrower, 2),
}


AT_MIRROR = {
    "At Mirror, watches a second seat for 850 ms, and backdates its pick": Scout,
    "At Mirror, picks by the faces that a second seat is sent": QuickScout,
}


def _pairs(score: Callable[..., float], *clients: type[Honest], rounds: int) -> list[list[float]]:
    return [[score(client, seed) for client in clients] for seed in range(rounds)]


def jobs(quick: bool) -> dict[str, Callable[[], Any]]:
    rounds = 10 if quick else 200
    at_pick = {
        name: partial(_pairs, partial(time_of, version=version), Honest, cheat, rounds=rounds)
        for name, (cheat, version) in AT_PICK.items()
    }
    at_mirror = {
        name: partial(_pairs, time_at_mirror, Honest, cheat, rounds=2 * rounds)
        for name, cheat in AT_MIRROR.items()
    }
    steals = partial(_pairs, wins, Watchful, Lingerer, rounds=15 * rounds)
    return {"steals": steals, **at_pick, **at_mirror}


def report(figures: dict[str, Any]) -> str:
    rows = []
    for name in (*AT_PICK, *AT_MIRROR):
        gain, error = _mean_and_error([fair - cheat for fair, cheat in figures[name]])
        times = (f"{fmean(column):.2f} s" for column in zip(*figures[name], strict=True))
        said = judged(f"{gain:+.2f} ± {error:.2f} s", gain <= error or name == CONTROL)
        rows.append([name, len(figures[name]), *times, said])
    steals = figures["steals"]
    gain, error = _mean_and_error([cheat - fair for fair, cheat in steals])
    shares = (f"wins {fmean(won):.1%}" for won in zip(*steals, strict=True))
    said = judged(f"{gain:+.1%} ± {error:.1%}", gain <= error)
    rows.append(
        ["In Stealzi, waits for a steal, and backdates its ROLL", len(steals), *shares, said]
    )
    return table(["A changed page", "Rounds", "Honest", "Changed", "Gain (target: none)"], rows)


def _mean_and_error(gains: list[float]) -> tuple[float, float]:
    """Return the mean, and two standard errors."""
    return fmean(gains), 2 * stdev(gains) / len(gains) ** 0.5
