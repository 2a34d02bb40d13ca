"""The box that `tenzi-pi play` runs, whose panels and buttons are on a web page."""

from pathlib import Path
from time import monotonic_ns

from aiohttp import web
from msgspec.structs import replace

from tenzi_pi.config.schema import Config, ScoreboardConfig, standard_config
from tenzi_pi.inputs.browser import BrowserButtons
from tenzi_pi.outputs.playlist import Playlist
from tenzi_pi.outputs.sound import Notes, sounding
from tenzi_pi.party.people import WIRED_SEATS
from tenzi_pi.runtime.live import LiveBox
from tenzi_pi.table.settings import Settings
from tenzi_pi.ui.words import shown_name, speaking
from tenzi_pi.virtual.wires import emulate
from tenzi_pi.web.access.origin import is_loopback
from tenzi_pi.web.feed import Feed
from tenzi_pi.web.launcher import Launcher
from tenzi_pi.web.scoreboard.state import Json
from tenzi_pi.web.server import Server
from tenzi_pi.web.table.page import TablePage

BOTS = 3
PERIOD_S = 0.012  # a little quicker than a screen refreshes


def browser_config(port: int, own: Config | None = None, party: bool = False) -> Config:
    """Make a config of eight seats, with the user's names, colours, sound, rules and challenges."""
    standard = standard_config(WIRED_SEATS)
    own = own or standard
    taken = {seat.name for seat in own.seats.values()}
    seats = {}
    for number, seat in standard.seats.items():
        theirs = own.seats.get(number)
        spare_name = f"Seat {number}" if seat.name in taken else seat.name
        name, colour = (theirs.name, theirs.colour) if theirs else (spare_name, seat.colour)
        seats[number] = replace(seat, name=name, colour=colour)
    sound, volume, rules = own.settings.sound, own.settings.volume, own.settings.rules
    return replace(
        standard,
        seats=seats,
        settings=Settings(rules=rules, bots=BOTS, sound=sound, volume=volume, phones=party),
        challenges=own.challenges,
        scoreboard=ScoreboardConfig(enabled=True, host="127.0.0.1", port=port),
    )


class BrowserBox(LiveBox):
    """A box whose wired seats take their presses from a browser. It has no pins."""

    def __init__(self, config: Config, state_dir: Path | None) -> None:
        self.panels, wires = emulate(config)
        self.buttons = BrowserButtons(config.seats.keys(), lambda: self.loop.wake())
        super().__init__(config, None, wires.__getitem__, state_dir, [self.buttons])
        state = self.daemon.table.state
        state.can_power_off, state.bots_make_way = False, True
        self._sound: tuple[int, Notes, float] = (0, (), 0)
        self._feed = feed = Feed(self._describe, PERIOD_S)
        if config.settings.phones:  # whatever the menu once chose
            state.settings = replace(state.settings, phones=True)
        self.daemon.listeners.append(sounding(state, Playlist(state, [self._send_notes]).add))
        for wire in wires.values():
            wire.on_write = lambda _panel, _bytes: feed.changed()

    def serve(self) -> str:
        """Start the web server, and return the table's URL."""
        Launcher(self, self._add_table).open("stop what is using it, or give another --port")
        return f"http://127.0.0.1:{self._server.port}/"

    def _add_table(self, server: Server) -> None:
        self._server, server.table_page = server, "table.html"
        server.routes.append(web.get("/table", self._serve_page))
        server.routes.append(web.post("/table", self._feed.carriers.take_post))
        server.followers.append(self._feed.followers)
        server.scoreboard.on_change.append(self._feed.changed)

    async def _serve_page(self, request: web.Request) -> web.StreamResponse:
        if not is_loopback(request.remote):
            raise web.HTTPForbidden(text="The table's buttons are for the machine that it runs on.")
        page = TablePage(self.buttons)
        try:
            return await self._feed.serve(request, lambda text: page.hear(text, monotonic_ns()))
        finally:
            page.let_go(monotonic_ns())

    def _send_notes(self, notes: Notes, amplitude: float) -> None:
        self._sound = (self._sound[0] + 1, notes, amplitude)

    def _describe(self) -> Json:
        looks, (cues, notes, amplitude) = self.daemon.looks, self._sound
        room = self._server.scoreboard.describe()
        with speaking(room["language"]):
            names = {number: shown_name(self.state.name(number)) for number in self.panels}
        seats = [
            {
                "seat": number,
                "name": names[number],
                "colour": self._server.scoreboard.colour(number),
                "led": number in looks and looks[number].led,
                "pixels": panel.image.tobytes(),  # base64 in JSON: by rows, high bit leftmost
            }
            for number, panel in self.panels.items()
        ]
        return room | {"seats": seats, "cues": cues, "notes": notes, "amplitude": amplitude}
