"""Listens to pins and USB keys that belong to no seat yet, and reports their presses."""

import logging
from collections import deque
from collections.abc import Collection, Iterable
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from gpiozero import InputDevice

from tenzi_pi.errors import BoxError
from tenzi_pi.inputs.usb import EV_KEY, Address, Device, Key
from tenzi_pi.inputs.usb.buttons import ONE_PUSH, SCAN_EVERY
from tenzi_pi.setup.machine import Machine
from tenzi_pi.units import MS, NEVER

log = logging.getLogger(__name__)

SHORTEST_PRESS = 25 * MS  # longer than any bounce, and than half a cycle of mains hum
LONG_HOLD = 1500 * MS

Source = int | Key  # a GPIO, or a key on USB


class Push(NamedTuple):
    """A button that has been released, or else that has been held for long and is still down."""

    source: Source
    began: int
    at: int
    released: bool = True


class Listener:
    """Listens to pins, only ever as inputs, and to the USB devices in `only`, or else to all."""

    def __init__(
        self, machine: Machine, pins: Iterable[int], only: Collection[Address] | None = None
    ) -> None:
        self._machine, self._only = machine, only
        self._kernel: list[Any] = [machine.factory] if hasattr(machine.factory, "drain") else []
        self._edges: deque[tuple[Source, int, bool]] = deque()
        self._down: dict[Source, int] = {}  # since when. One that was down at the start is not here
        self._holds_at: dict[Source, int] = {}
        self._pins: dict[Any, object] = {}  # each with its callback: gpiozero holds it weakly
        self._devices: dict[Address, Device] = {}
        self._opened: deque[dict[Address, Device]] = deque()
        self._pushed_at: dict[Address, int] = {}
        self._scans_at = 0 if only is None or only else NEVER
        for pin in sorted(pins):
            try:
                device = InputDevice(pin, pull_up=True, pin_factory=machine.factory)
                device.pin.when_changed = self._pins[device] = partial(self._changed, pin)
            except BoxError as error:
                log.warning("cannot listen on a pin: %s", error)

    @property
    def files(self) -> list[Any]:
        return [*self._kernel, *self._devices.values()]

    @property
    def read_again_at(self) -> int:
        return min([self._scans_at, *self._holds_at.values()])

    def read(self, now: int) -> list[Push]:
        for factory in self._kernel:
            factory.drain()
        self._read_usb(now)
        pushes = []
        while self._edges:
            source, at, down = self._edges.popleft()
            began = self._down.pop(source, NEVER)
            self._holds_at.pop(source, None)
            if down:
                self._down[source], self._holds_at[source] = at, at + LONG_HOLD
            elif at - began >= SHORTEST_PRESS:
                pushes.append(Push(source, began, at))
        for source in [source for source, at in self._holds_at.items() if at <= now]:
            pushes.append(Push(source, self._down[source], self._holds_at.pop(source), False))
        return sorted(pushes, key=lambda push: push.at)

    def close(self) -> None:
        for device in (*self._pins, *self._devices.values()):
            device.close()

    def _changed(self, pin: int, ticks: int, level: int) -> None:
        self._edges.append((pin, ticks, not level))
        self._machine.wake()

    def _read_usb(self, now: int) -> None:
        if self._scans_at <= now:
            self._scans_at = NEVER
            self._machine.hand_off(partial(self._scan, set(self._devices)))
        if self._opened:
            self._scans_at = now + SCAN_EVERY
            self._devices |= self._opened.popleft()
        for address, device in tuple(self._devices.items()):
            try:
                for at, kind, code, value in device.events():
                    if kind == EV_KEY and value < 2:
                        self._move(Key(address, code), at, bool(value))
            except OSError as error:
                log.info("USB device %r has gone (%s)", address.port, error)
                self._devices.pop(address).close()
                self._holds_at.clear()  # its keys will never be released

    def _move(self, key: Key, at: int, down: bool) -> None:
        if down:
            if at - self._pushed_at.get(key.address, -NEVER) < ONE_PUSH:
                return
            self._pushed_at[key.address] = at
        self._edges.append((key, at, down))

    def _scan(self, have: set[Address]) -> None:
        """Open the devices that are new. This runs off the loop."""
        ports, opened = self._machine.ports, {}
        try:
            for address in sorted(set(ports.scan()) - have):
                if self._only is None or address in self._only:
                    with suppress(OSError):  # a new device is root's alone until udev has seen it
                        opened[address] = ports.open(address)
                        log.info("found USB device %r", address.port)
        finally:
            self._opened.append(opened)
            self._machine.wake()
