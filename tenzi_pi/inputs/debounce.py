"""Turns one line's raw edges into presses, each with the span in which it may have begun."""

from tenzi_pi.game.press import LONGEST_DOUBT, QUIET, Button, Press
from tenzi_pi.inputs import Reading
from tenzi_pi.inputs.burst import LONGEST_BOUNCE, LONGEST_WEAR, Burst
from tenzi_pi.units import MS, NEVER, SECOND

SPIKES_REACH = 10 * MS  # a spike that is further before a press is no part of it
NOISY_SPIKES, NOISY_WITHIN = 3, 10 * SECOND
_REMEMBERED_BURSTS = 64


class Debouncer:
    """A debouncer finds one button's presses. A late edge may revise those that it reported."""

    def __init__(self, seat: int, button: Button, down: bool) -> None:
        self.seat, self.button = seat, button
        self.closes_at = NEVER  # when `settle` next has something to say
        self.open_since = NEVER  # the earliest time that a press may yet be found to have begun
        self._bursts = [Burst([(-NEVER, down)], -NEVER, down, 0)]
        self._settled = 1
        self._withdrawn: list[Press] = []

    def edge(
        self, at: int, down: bool, read_at: int, wait: int = QUIET, overwritten: int = 0
    ) -> None:
        """Take one raw edge, and hold its burst back for `wait` in case more of it comes."""
        bursts = self._bursts
        end = len(bursts)
        while end > 1 and bursts[end - 1].first - at >= QUIET:
            end -= 1
        start = end
        while start > 1 and at - bursts[start - 1].last < QUIET:
            start -= 1
        # Waiting from the reading, not the stamp, lets the rest of a delayed burst arrive.
        merged = Burst([(at, down)], at, down, max(at, read_at) + wait, overwritten)
        for old in bursts[start:end]:
            merged.absorb(old)
            if merged.reported and old.reported:
                self._withdrawn.append(old.reported)
            merged.reported = merged.reported or old.reported
        bursts[start:end] = [merged]
        self._settled = min(self._settled, start)

    def settle(self, now: int, presses: list[Press], retractions: list[Press]) -> bool:
        """Report the bursts that have gone quiet. Returns whether the line has shown a fault."""
        bursts, faulty = self._bursts, False
        if self._withdrawn:
            retractions += self._withdrawn
            self._withdrawn.clear()
        while (index := self._settled) < len(bursts):
            burst = bursts[index]
            faulty |= burst.length > LONGEST_BOUNCE
            if burst.closes_at > now:
                self.closes_at = burst.closes_at
                # Only a call is worth waiting out a worn switch for. Other presses can rewind.
                patience = LONGEST_WEAR if self.button == "tenzi" else LONGEST_BOUNCE
                self.open_since = burst.last if burst.length > patience else self._earliest(index)
                return faulty
            faulty |= self._is_touch(index) and self._is_noisy(index)
            press, old = self._meaning(index), burst.reported
            if not (press and old and press == old._replace(bounce=press.bounce)):
                retractions += [old] if old else []
                presses += [press] if press else []
                burst.reported = press
            self._settled += 1
        self.closes_at = self.open_since = NEVER
        if len(bursts) > 2 * _REMEMBERED_BURSTS:
            del bursts[:-_REMEMBERED_BURSTS]
            self._settled = len(bursts)
        return faulty

    def has_rattled(self, now: int) -> bool:
        """Say whether the line has lately gone on for longer than a sound switch bounces."""
        lately = (burst for burst in self._bursts if now - burst.last < NOISY_WITHIN)
        return any(burst.length > LONGEST_BOUNCE for burst in lately)

    def _meaning(self, index: int) -> Press | None:
        burst, seat, button = self._bursts[index], self.seat, self.button
        at, length = burst.first, burst.length
        if burst.down == self._bursts[index - 1].down:
            return None
        if length > LONGEST_WEAR:  # a button that chatter leaves up is no longer held
            return None if burst.down else Press(burst.last, seat, button, False, length)
        if not burst.down:
            return Press(at, seat, button, False, length)
        sure = burst.first_sure_contact(self._spikes_before(index) > 0) if length else at
        # A first edge that reads as up was a contact of no known length, so it keeps its date.
        at = sure if burst.edges[0][1] else at
        if button != "tenzi":  # only calls are raced
            return Press(at, seat, button, True, length)
        earliest = at if sure - burst.first > LONGEST_BOUNCE else self._earliest(index)
        latest = burst.last if burst.last - sure > LONGEST_BOUNCE else sure
        return Press(at, seat, button, True, length, min(at - earliest, LONGEST_DOUBT), latest - at)

    def _earliest(self, index: int) -> int:
        """Return the earliest time at which a finger can have begun a burst."""
        bursts, at = self._bursts, self._bursts[index].first
        if bursts[index - 1].down or self.button != "tenzi":
            return at
        earliest, before = bursts[index].earliest, index - 1
        while self._is_touch(before) and (pause := at - bursts[before].last) < LONGEST_DOUBT:
            touch, before = bursts[before], before - 1
            may_be_finger = pause <= SPIKES_REACH or touch.overwritten
            # A line that is known to spike gets no benefit of the doubt, at its rivals' cost.
            if not touch.is_spike or (may_be_finger and not self._is_noisy(index)):
                earliest = min(earliest, touch.earliest)
        return max(earliest, at - LONGEST_DOUBT)

    def _is_touch(self, index: int) -> bool:
        """Say whether a burst, other than chatter, found the button up and left it so."""
        burst, was = self._bursts[index], self._bursts[index - 1]
        return index > 0 and not (was.down or burst.down) and burst.length <= LONGEST_WEAR

    def _is_noisy(self, index: int) -> bool:
        return self._spikes_before(index) == NOISY_SPIKES

    def _spikes_before(self, index: int) -> int:
        """Count the recent spikes before a burst that led to no press, as far as matters."""
        bursts, spikes = self._bursts, 0
        for before in reversed(range(index)):
            burst, following = bursts[before : before + 2]
            if spikes == NOISY_SPIKES or bursts[index].first - burst.last > NOISY_WITHIN:
                break
            led_to_press = following.down and following.first - burst.last < LONGEST_DOUBT
            spikes += not led_to_press and self._is_touch(before) and burst.is_spike
        return spikes


class Debouncers:
    """This holds one input's debouncers that have a burst open, so a reading skips the rest."""

    def __init__(self) -> None:
        self._busy: dict[Debouncer, None] = {}

    def edge(
        self,
        debouncer: Debouncer,
        at: int,
        down: bool,
        read_at: int,
        wait: int = QUIET,
        overwritten: int = 0,
    ) -> None:
        debouncer.edge(at, down, read_at, wait, overwritten)
        self._busy[debouncer] = None

    def read(self, now: int) -> Reading:
        presses: list[Press] = []
        retractions: list[Press] = []
        faulty: list[tuple[int, Button]] = []
        closes_at = open_since = NEVER
        for debouncer in tuple(self._busy):
            if debouncer.settle(now, presses, retractions):
                faulty.append((debouncer.seat, debouncer.button))
            if debouncer.closes_at == NEVER:
                del self._busy[debouncer]
            else:
                closes_at = min(closes_at, debouncer.closes_at)
                open_since = min(open_since, debouncer.open_since)
        return Reading(presses, retractions, min(now, open_since - 1), closes_at, faulty=faulty)
