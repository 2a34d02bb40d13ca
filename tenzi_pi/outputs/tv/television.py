"""Treats the television as an output: the game loop posts scenes, and a thread paints them."""

import logging
import threading
from collections.abc import Callable, Mapping, Set
from contextlib import suppress
from mmap import mmap
from typing import Protocol

from tenzi_pi.bugs import BugLog
from tenzi_pi.outputs import OutputThread
from tenzi_pi.outputs.tv import CHECK_EVERY_S
from tenzi_pi.outputs.tv.layout import TooSmall
from tenzi_pi.outputs.tv.picture import Geometry, TvPicture, TvScene
from tenzi_pi.table.lobby import PoweringOff
from tenzi_pi.table.phase import Phase
from tenzi_pi.ui.view import Look

log = logging.getLogger(__name__)

_CONSOLE_MAY_SHOW = "the text console may show on the television: %s"


class TvScreen(Protocol):
    @property
    def memory(self) -> mmap | bytearray: ...

    def geometry(self) -> Geometry: ...

    def close(self) -> None: ...


class Television:
    """The television output. The game loop calls `show`, and the screen's owner calls `paint`."""

    def __init__(self, colour: Callable[[int], str], open_screen: Callable[[], TvScreen]) -> None:
        self.posted = threading.Event()
        self.scene = TvScene({}, "bright")
        self.says_goodbye = False
        self._colour, self._open_screen = colour, open_screen
        self._screen: TvScreen | None = None
        self._picture: TvPicture | None = None
        self._told = ""

    def show(self, looks: Mapping[int, Look], phase: Phase, now: int) -> None:
        seats = {seat: (look.view, look.led) for seat, look in looks.items()}
        if (scene := TvScene(seats, phase.brightness)) != self.scene:
            self.says_goodbye = isinstance(phase, PoweringOff)
            self.post(scene)

    def post(self, scene: TvScene) -> None:
        self.scene = scene
        self.posted.set()

    def close(self) -> None:
        """Blank the screen. After a power-off the goodbye stays, to say when to unplug."""
        if not self.says_goodbye:
            self.scene = self.scene._replace(brightness="off")

    def paint(self) -> None:
        if not (scene := self.scene).seats:
            return
        try:
            screen, picture = self._connect(scene.seats.keys())
            # Keeping time with the screen's sweep would always show the top row first.
            picture.paint(picture.strokes(scene), screen.memory)
        except OSError as error:
            self.let_go()
            self._tell(
                logging.WARNING, f"no television ({error}); it is used as soon as there is one"
            )
        except Exception as error:
            # Players would trust a frozen picture, so leave none.
            if self._screen:
                _blank(self._screen.memory)
            self.let_go()
            if not isinstance(error, TooSmall):
                raise
            self._tell(logging.WARNING, f"the television stays black, since {error}")

    def let_go(self) -> None:
        """Close the screen, so that the next `paint` starts afresh."""
        if self._screen:
            self._screen.close()
        self._screen = self._picture = None

    def _connect(self, seats: Set[int]) -> tuple[TvScreen, TvPicture]:
        screen, picture = self._screen, self._picture
        if not (screen and picture and screen.geometry() == picture.geometry):
            self.let_go()
            screen, picture = self._open_screen(), None
            self._screen = screen
        if not (picture and picture.corners.keys() == seats):  # a guest has come or gone
            geometry = screen.geometry()
            picture = TvPicture(geometry, {seat: self._colour(seat) for seat in seats})
            self._picture = picture
            _blank(screen.memory)
            self._tell(logging.INFO, f"the television is {geometry.width} by {geometry.height}")
        return screen, picture

    def _tell(self, level: int, news: str) -> None:
        """Log how the screen is, unless that was the last thing said."""
        if news != self._told:
            self._told = news
            log.log(level, news)


def _blank(memory: mmap | bytearray) -> None:
    """Clear a screen in pieces, since one copy of 4K would hold up the game loop."""
    black, size = bytes(1 << 16), len(memory)
    for start in range(0, size, len(black)):
        memory[start : start + len(black)] = black[: size - start]


class Painter(OutputThread):
    """The thread that works a television in real time, with the text console out of the way."""

    def __init__(self, television: Television) -> None:
        self._television = television
        super().__init__("television", television.posted)

    def _run(self) -> None:
        from tenzi_pi.outputs.tv.framebuffer import Console  # needs Linux

        television, bugs, console = self._television, BugLog(), None
        try:
            console = Console()
        except OSError as error:
            log.warning(_CONSOLE_MAY_SHOW, error)
        while True:
            television.posted.clear()
            last_time = self._closing
            try:
                in_front = console is None or console.come_forward()
            except OSError as error:  # it has been hung up
                log.warning(_CONSOLE_MAY_SHOW, error)
                console, in_front = None, True
            try:
                if in_front:
                    television.paint()
                else:
                    television.let_go()
            except Exception as error:
                bugs.note("Painting the television", error)
            if last_time:
                break
            asleep = television.scene.brightness == "off" and not self._closing
            television.posted.wait(None if asleep else CHECK_EVERY_S)
        television.let_go()
        if console and not television.says_goodbye:
            with suppress(OSError):  # it has been hung up
                console.give_back()
