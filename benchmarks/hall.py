"""A box and its guests' phones, on the virtual clock.

The box's side is the real code. `Page` is a model of the phone's link.js, clock.js and frames.js,
which tests/web/test_phone_page.py runs in real browsers.
"""

import random
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from heapq import heappop, heappush
from itertools import count
from typing import Literal

from tenzi_pi.config.schema import Config
from tenzi_pi.game.mix import plan_round
from tenzi_pi.game.plan import VERSION
from tenzi_pi.game.press import Button
from tenzi_pi.game.round import Round
from tenzi_pi.game.rules import Rules
from tenzi_pi.inputs.browser import BrowserSeat
from tenzi_pi.message import Message
from tenzi_pi.party.commands import Add, Command, edited
from tenzi_pi.party.seating import ConnectPhone
from tenzi_pi.party.state import Party
from tenzi_pi.runtime.phones import Phones, PhoneScreen
from tenzi_pi.ui.view import Play, TimedView
from tenzi_pi.units import MS, NEVER, SECOND
from tenzi_pi.virtual.box import VirtualBox

BEAT, REPORT_LAG, QUICK_PINGS, SAMPLES = 100 * MS, 30 * MS, 8, 12

# The baselines show a landing when word of it arrives. "arrival" also has the box stamp presses.
Method = Literal["tenzi-pi", "stamps", "arrival"]


class _Expect(Command, frozen=True):
    """Add a guest whose phone has had this seat before, and has its number as a ticket."""

    seat: int

    def applied(self, party: Party) -> Party:
        party = Add((f"Guest {self.seat}",)).applied(party)
        return edited(party, party.last_person, ticket=self.seat, phone_seat=self.seat)


class Hall:
    def __init__(self, config: Config, seed: int = 0, pictures: bool = False) -> None:
        self.box = VirtualBox(config, seed, pictures)
        self.table, self.state = self.box.daemon.table, self.box.daemon.table.state
        self.phones = Phones(self.box.daemon)
        self.chance = random.Random(seed)
        self._jobs: list[tuple[int, int, Callable[[], None]]] = [(NEVER, 0, lambda: None)]
        self._order = count(1)

    def later(self, at: int, job: Callable[[], None]) -> None:
        heappush(self._jobs, (at, next(self._order), job))

    def wait(self, time: int, done: Callable[[], bool] = lambda: False) -> None:
        box, jobs, until = self.box, self._jobs, self.box.now + time
        while not done() and box.now < until:
            due = min(jobs[0][0], until)
            box.run(due, lambda: jobs[0][0] < due)  # noqa: B023 - a step may post an earlier job
            if jobs[0][0] <= box.now:
                heappop(jobs)[2]()

    def tap(self, seat: int, button: Button, at: int) -> None:
        """At a wired seat."""
        self.box.edge(seat, button, True, at)
        self.box.edge(seat, button, False, at + 30 * MS)

    def start(
        self,
        rules: Rules,
        seats: Sequence[int],
        dice: Mapping[int, list[int]],
        seed: int = 0,
        version: int = VERSION,
        bots: Sequence[int] = (),
    ) -> int:
        """Go, now, with loaded dice. Returns the time."""
        state, now = self.state, self.box.now
        resolutions = {seat: state.resolution(seat) for seat in seats}
        plan = plan_round(rules, sorted(seats), seed, dice, None, resolutions, version)
        self.table.skip_to_go(plan, now, None, bots, dict.fromkeys(bots, "ordinary"))
        self.box.wake()
        return now

    def finish(self) -> Round:
        before = self.table.outcome
        self.wait(600 * SECOND, lambda: self.table.outcome is not before)
        assert self.table.outcome
        return self.table.outcome.round


class Page:
    """`delay` is each way, and up to `jitter` more. Its clock is hours out, and drifts."""

    def __init__(
        self,
        hall: Hall,
        seat: int,
        delay: int = 0,
        jitter: int = 0,
        method: Method = "tenzi-pi",
        drift: float = 50e-6,
    ) -> None:
        self.hall, self.seat, self.phone = hall, seat, BrowserSeat()
        self.screen: PhoneScreen | None = None
        self.on_screen: Callable[[], None] = lambda: None
        self.stalled_until, self.reports = 0, True
        self._delay, self._jitter, self._method = delay, jitter, method
        self._skew = hall.chance.randrange(36_000 * SECOND)
        self._rate = 1 + hall.chance.uniform(-drift, drift)
        self._samples: deque[tuple[int, int]] = deque(maxlen=SAMPLES)
        self._offset = self._beats = self._sent = self._thrown = 0
        self._last_arrival = {"up": 0, "down": 0}
        hall.state.apply(_Expect(seat))
        hall.phones.connect(self.phone, ConnectPhone(seat), self._send_screen, hall.box.now)
        hall.box.wake()
        hall.later(hall.box.now + hall.chance.randrange(BEAT), self._beat)

    def reconnect(self) -> None:
        """Drop the connection, and take the same seat by a new one."""
        self.phone, self._sent, self._thrown = BrowserSeat(), 0, 0
        hello, now = ConnectPhone(self.seat), self.hall.box.now
        self.hall.phones.connect(self.phone, hello, self._send_screen, now)

    @property
    def now(self) -> int:
        """The box's time, as this phone has it."""
        return self._local() + self._offset

    def tap_at(self, button: Button, at: int) -> None:
        """At a time by this phone's clock, or now if that has passed."""
        wait = max(0, round((at - self.now) / self._rate))
        self.hall.later(self.hall.box.now + wait, partial(self.tap, button))

    @property
    def frames(self) -> list[TimedView]:
        """Empty while the box has yet to hear of a throw."""
        return self.screen.frames if self.screen and self.screen.heard >= self._thrown else []

    @property
    def frame(self) -> TimedView | None:
        now, frames = self.now, self.frames
        return next((one for one in reversed(frames) if one.at <= now), None)

    def tap(self, button: Button, lie: int = 0) -> None:
        frame, at = self.frame, self.now + lie
        in_round = self.screen and self.screen.in_round
        throws = frame.throws if frame else self.screen and self.screen.rethrows
        if button != "roll" or throws or not in_round:
            self.send(button, at)

    def send(self, button: Button, at: int) -> None:
        """Send a tap with this stamp, whatever the screen shows."""
        if button == "roll" and self.screen and self.screen.in_round:
            self._thrown = self._sent + 1
        for down in (True,) if button == "roll" else (True, False):
            self._sent += 1
            self._carry("up", partial(self._press, at, button, down))

    def _press(self, at: int, button: Button, down: bool) -> None:
        now = self.hall.box.now
        self.phone.press(now if self._method == "arrival" else at, button, down, now)
        if not self.hall.phones.keeps_time:
            self.hall.box.wake()

    def _local(self) -> int:
        return self._skew + round(self.hall.box.now * self._rate)

    def _latency(self) -> int:
        return self._delay + self.hall.chance.randint(0, self._jitter)

    def _carry(self, way: str, job: Callable[[], None]) -> None:
        leaves_at = max(self.hall.box.now, self.stalled_until)
        at = self._last_arrival[way] = max(self._last_arrival[way], leaves_at + self._latency())
        self.hall.later(at, job)

    def _send_screen(self, screen: PhoneScreen | Message) -> None:
        def hear(screen: PhoneScreen) -> None:
            self.screen = screen
            self.on_screen()

        if isinstance(screen, PhoneScreen):
            if self._method != "tenzi-pi":
                late = self._latency()
                frames = [
                    one._replace(at=one.at + late) if isinstance(one.view, Play) else one
                    for one in screen.frames
                ]
                screen = screen._replace(frames=frames)
            self._carry("down", lambda: hear(screen))

    def _beat(self) -> None:
        box, sent = self.hall.box, self._local()
        self.hall.later(box.now + BEAT, self._beat)
        self._beats += 1
        if self._beats <= QUICK_PINGS or self._beats % 10 == 0:
            self._carry("up", lambda: self._pong(sent, box.now))
        if self.reports and self.screen and self.screen.in_round:
            at = self.now - REPORT_LAG
            self._carry("up", lambda: self.phone.report(at, box.now))

    def _pong(self, sent: int, box_time: int) -> None:
        def sample() -> None:
            received = self._local()
            self._samples.append((received - sent, box_time - (sent + received) // 2))
            if len(self._samples) == 1 or not (self.screen and self.screen.in_round):
                self._offset = min(self._samples)[1]

        self._carry("down", sample)


def play_along(page: Page, reaction: Callable[[int], int]) -> None:
    """Wait `reaction(rolls)` after seeing each landing, then roll or call."""
    answered = 0

    def look() -> None:
        nonlocal answered
        for at, view, *_ in page.frames:
            if isinstance(view, Play) and not view.sight.tumbling and view.rolls > answered:
                answered = view.rolls
                button: Button = "tenzi" if view.sight.complete else "roll"
                page.tap_at(button, max(at, page.now) + reaction(answered))

    page.on_screen = look
