"""A machine with no config: mock pins, emulated panels, USB encoders and a television."""

from functools import cache

from gpiozero.pins.mock import MockFactory

from tenzi_pi.config.files import CONFIG_NAME, check_files
from tenzi_pi.config.panels import PanelConfig
from tenzi_pi.outputs.panels.wire import I2cWire
from tenzi_pi.outputs.tv.picture import Geometry
from tenzi_pi.setup.broken import BrokenBox
from tenzi_pi.setup.finder import Finder
from tenzi_pi.setup.machine import Machine
from tenzi_pi.storage.good_config import keep_good
from tenzi_pi.ui.screens.bitmap import from_image
from tenzi_pi.ui.screens.render import render
from tenzi_pi.units import MS, from_seconds
from tenzi_pi.virtual.panels import EmulatedPanel
from tenzi_pi.virtual.pins import StampedPin
from tenzi_pi.virtual.tv import RGB565, EmulatedScreen
from tenzi_pi.virtual.usb import Encoder, Switch, VirtualPorts
from tenzi_pi.virtual.wires import EmulatedWire

CONNECTORS = "sys/class/graphics/fb0/device/drm/card1"


class InputOnlyPin(StampedPin):
    def _set_function(self, value):
        assert value == "input", f"{self} was made an output"
        super()._set_function(value)


class Guess(I2cWire):
    """Assumes a multiplexer, whether or not the real wire has that one."""

    def __init__(self, real, multiplexer):
        super().__init__(multiplexer)
        self._real = real

    def kernel_port(self, channel):
        is_right = self.multiplexer == self._real.multiplexer
        return self._real.kernel_port(channel) if is_right else None

    def send(self, port, address, data):
        self._real.send(port, address, data)

    def ask(self, port, address):
        return self._real.ask(port, address)


class Bench:
    """Its panels are at `places`, each a channel, or a channel and an address."""

    def __init__(self, root, places=(0, 1), multiplexer=0x70, wire=EmulatedWire):
        self.root, self.now, self.requests, self.refusal = root, 0, [], None
        self.config, self.state = root / "etc/config.toml", root / "state"
        pairs = [place if isinstance(place, tuple) else (place, 0x3C) for place in places]
        wiring = [(PanelConfig(channel=c, address=a), EmulatedPanel()) for c, a in pairs]
        self.panels = dict(enumerate((panel for _, panel in wiring), 1))
        self.wire = wire(multiplexer, wiring)
        self.pins = MockFactory(revision="c03111", pin_class=InputOnlyPin)
        self.screen = EmulatedScreen(Geometry(640, 480, 1280, 2, RGB565))
        self.machine = Machine(
            root=root,
            factory=self.pins,
            idle_pins=range(28),
            ports=VirtualPorts([], self._wake),
            open_wire=cache(lambda bus, multiplexer: Guess(self.wire, multiplexer)),
            open_screen=lambda: self.screen,
            ask=self._ask,
            hand_off=lambda job: job(),
            wake=self._wake,
        )
        self.put("boot/firmware/config.txt", "")

    def put(self, name, content):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())

    def plug_in_tv(self):
        self.put(f"{CONNECTORS}/card1-HDMI-A-1/status", "connected\n")

    def plug_in_usb(self, keys=2):
        """Plug an encoder in, and return some of its buttons."""
        encoders = self.machine.ports.encoders
        encoders.append(Encoder(f"usb-1.{len(encoders)}/input0"))
        return [Switch(encoders[-1], 0x120 + key) for key in range(keys)]

    def find(self):
        return self.start(Finder(self.machine, self.config, self.state, self.now))

    def break_config(self, problem):
        return self.start(BrokenBox(self.machine, self.config, self.state, problem, self.now))

    def remember(self, good):
        """Have the box start once on a good config."""
        self.put(self.config, good)
        keep_good(self.state, self.config)

    def start(self, box):
        self.box, self._steps_at, self._wire_at = box, self.now, self.now
        self.wait(0.1)
        return self

    def wait(self, seconds):
        """Step the box and its bus only when they ask for it, as the loop and the thread do."""
        until, screens = self.now + from_seconds(seconds), self.box.screens
        while True:
            self._wire_at = self.now if screens.posted.is_set() else self._wire_at
            if min(self._steps_at, self._wire_at) > until:
                break
            self.now = max(self.now, min(self._steps_at, self._wire_at))
            if self._steps_at <= self.now:
                self._steps_at = until + 1000 * MS
                wake = self.box.step(self.now)
                assert wake > self.now, "the loop would spin"
                self._steps_at = self.now if self._steps_at == self.now else wake
            else:
                self._wire_at = screens.step(self.now)
        self.now = until

    def edge(self, button, down):
        (self.pins.pin(button) if isinstance(button, int) else button).edge(self.now, down)

    def press(self, *buttons, hold=0.08, pause=1.1):
        for button in buttons:
            self.edge(button, True)
            self.wait(hold)
            self.edge(button, False)
            self.wait(pause)

    def card(self, screen=1):
        return self.box.screens.scene.cards[screen]

    def text(self, screen=1):
        card = self.card(screen)
        return " ".join(filter(None, [card.title, card.big, *card.lines, card.advice]))

    def shows_its_card(self, panel, screen=None):
        return from_image(self.panels[panel].image) == render(self.card(screen or panel))

    @property
    def saved_text(self):
        (request,) = self.requests
        return request.files[CONFIG_NAME]

    @property
    def saved(self):
        (request,) = self.requests
        return check_files(request.files)

    def _wake(self):
        self._steps_at = self.now

    def _ask(self, request):
        if self.refusal:
            raise self.refusal
        self.requests.append(request)
