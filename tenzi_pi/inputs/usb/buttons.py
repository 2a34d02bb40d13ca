"""Turns USB devices' keys into presses, learns whose they are, and outlasts a pulled plug."""

import logging
from collections import Counter, deque
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial

from tenzi_pi.game.press import QUIET, Button
from tenzi_pi.inputs import Reading
from tenzi_pi.inputs.debounce import Debouncer, Debouncers
from tenzi_pi.inputs.usb import (
    EV_KEY,
    EV_SYN,
    SYN_DROPPED,
    UNKNOWN_INTERVAL,
    Address,
    Device,
    Key,
    Ports,
    Slot,
)
from tenzi_pi.units import MS, NEVER

log = logging.getLogger(__name__)

SCAN_EVERY = 500 * MS
ONE_PUSH = 50 * MS  # some pads send a second key code for a button, a poll after the first

HandOff = Callable[[Callable[[], None]], object]

_REFUSALS_TO_LOG = 4  # a new device is root's alone until udev has seen it
_BUTTONS: tuple[Button, ...] = ("roll", "tenzi")


class UsbButtons:
    """This reads USB buttons on the game loop. Slow work goes to `hand_off`, to be run in order.

    It looks for devices, and holds those that no seat uses, only while a button is wanted.
    """

    def __init__(
        self,
        seats: Collection[int],
        ports: Ports,
        learned: Mapping[Slot, Key],
        hand_off: HandOff,
        wake: Callable[[], None],
    ) -> None:
        self._slots = [(seat, button) for seat in seats for button in _BUTTONS]
        self.keys = {slot: learned[slot] for slot in self._slots if slot in learned}
        self.devices: dict[Address, Device] = {}
        self.stray = False  # whether the last reading had a press of nobody's button
        self._ports, self._hand_off, self._wake = ports, hand_off, wake
        self._debouncers = {key: Debouncer(*slot, down=False) for slot, key in self.keys.items()}
        self._busy = Debouncers()
        self._down: set[Key] = set()
        self._intervals: dict[Address, int] = {}
        self._asks: Sequence[Slot] = ()
        self._answered = False
        self._scans_at, self._pushed_at = 0, -NEVER
        self._opened: deque[dict[Address, Device]] = deque()
        self._refusals: Counter[Address] = Counter()
        self._lit: dict[Key, bool] = {}

    def works(self, slot: Slot) -> bool:
        return slot in self.keys and self.keys[slot].address in self.devices

    def lacking(self) -> list[Slot]:
        """Return both buttons of each seat that cannot play."""
        seats = {slot[0] for slot in self._slots if not self.works(slot)}
        return [slot for slot in self._slots if slot[0] in seats]

    def resolution(self, seat: int) -> int:
        key = self.keys.get((seat, "tenzi"))
        return self._intervals.get(key.address, UNKNOWN_INTERVAL) if key else UNKNOWN_INTERVAL

    def ask(self, slots: Sequence[Slot]) -> None:
        """Make the next key pressed the first of these slots, unless an unlisted slot has it."""
        self._answered &= slots[:1] == self._asks[:1]
        self._asks = slots

    def read(self, now: int) -> Reading:
        self.stray = False
        if self._scans_at <= now and self._is_looking():
            self._scans_at = NEVER
            self._hand_off(partial(self._scan, set(self.devices), dict(self.keys), self._asks))
        if self._opened:
            self._scans_at = now + SCAN_EVERY
            for address, device in self._opened.popleft().items():
                self.devices[address], self._intervals[address] = device, device.interval
                log.info("USB device %r is ready", address.port)
        for address, device in tuple(self.devices.items()):
            try:
                self._drain(address, device, now)
            except OSError as error:
                log.warning("USB device %r has gone (%s); the game goes on", address.port, error)
                self._drop(address, now)
        reading = self._busy.read(now)
        if self._is_looking():
            return reading._replace(read_again_at=min(reading.read_again_at, self._scans_at))
        for address in self.devices.keys() - {key.address for key in self.keys.values()}:
            self._drop(address, now)
        return reading

    def light(self, seat: int, on: bool) -> None:
        key = self.keys.get((seat, "tenzi"))
        if key and key.address in self.devices and self._lit.get(key) != on:
            self._lit[key] = on
            self._hand_off(partial(self._light, self.devices[key.address], key, on))

    def close(self) -> None:
        for seat, _ in self._slots:
            self.light(seat, False)
        self._hand_off(self._close_all)

    def _is_looking(self) -> bool:
        return bool(self._asks) or not all(map(self.works, self._slots))

    def _drain(self, address: Address, device: Device, now: int) -> None:
        dropped = False
        for at, kind, code, value in device.events():
            dropped |= (kind, code) == (EV_SYN, SYN_DROPPED)
            if kind == EV_KEY and value < 2:
                key = Key(address, code)
                if value and key in self._down:  # its release was dropped
                    self._move(key, False, at - 2 * QUIET, now)
                if value and abs(at - self._pushed_at) >= ONE_PUSH:
                    self._pushed_at = at
                    self._learn(key)
                self._move(key, bool(value), at, now)
        if dropped:
            # The true times are lost. Now is too late rather than too early, so it steals no win.
            log.warning("the kernel dropped presses of USB device %r", address.port)
            self._set_held(address, device.held(), now)

    def _learn(self, key: Key) -> None:
        owner = next((slot for slot, own in self.keys.items() if own == key), None)
        self.stray |= owner is None
        if self._answered or not self._asks or self._asks[0] not in self._slots:
            return
        if owner is None or owner in self._asks:
            slot, self._answered = self._asks[0], True
            if old := self.keys.get(slot):
                self.light(slot[0], False)
                self._debouncers.pop(old, None)
            self.keys = {other: own for other, own in self.keys.items() if own != key} | {slot: key}
            self._debouncers[key] = Debouncer(*slot, down=False)

    def _move(self, key: Key, down: bool, at: int, now: int) -> None:
        (self._down.add if down else self._down.discard)(key)
        if key in self._debouncers:
            # Between slow polls no bounce can follow. If one does, the debouncer takes this back.
            wait = QUIET if self._intervals[key.address] <= QUIET else 0
            self._busy.edge(self._debouncers[key], at, down, now, wait)

    def _set_held(self, address: Address, codes: Collection[int], now: int) -> None:
        held = {Key(address, code) for code in codes}
        for key in held ^ {key for key in self._down if key.address == address}:
            self._move(key, key in held, now, now)

    def _drop(self, address: Address, now: int) -> None:
        self._set_held(address, (), now)
        self._lit = {key: on for key, on in self._lit.items() if key.address != address}
        self._hand_off(self.devices.pop(address).close)

    # The rest run off the loop.

    def _scan(self, have: set[Address], keys: dict[Slot, Key], asks: Sequence[Slot]) -> None:
        opened = {}
        try:
            present, ours = set(self._ports.scan()), {key.address for key in keys.values()}
            only_ours = not asks and len(keys) == len(self._slots) and ours <= present
            for address in sorted((ours if only_ours else present) - have):
                try:
                    opened[address] = self._ports.open(address)
                    del self._refusals[address]
                except OSError as error:
                    self._refuse(address, error)
        finally:
            self._opened.append(opened)
            self._wake()

    def _light(self, device: Device, key: Key, on: bool) -> None:
        try:
            device.light(key.code, on)
        except OSError as error:
            self._refuse(key.address, error)

    def _refuse(self, address: Address, error: OSError) -> None:
        self._refusals[address] += 1
        if self._refusals[address] == _REFUSALS_TO_LOG:
            log.warning("USB device %r refuses (%s); run `tenzi-pi doctor`", address.port, error)

    def _close_all(self) -> None:
        for devices in (self.devices, *self._opened):
            while devices:
                devices.popitem()[1].close()
