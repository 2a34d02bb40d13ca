"""Keeps the web server as the settings want it. Until one is wanted, none of it is imported."""

import logging
import threading
from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING

from msgspec.structs import replace

from tenzi_pi.errors import BoxError
from tenzi_pi.runtime.live import LiveBox
from tenzi_pi.table.events import Chosen, Event

if TYPE_CHECKING:
    from tenzi_pi.web.server import Server

log = logging.getLogger(__name__)

CONFIG_ADVICE = "change port under [scoreboard] in the config"


class Launcher:
    """Starts the web server, and replaces it when phones are switched on or off.

    So one with phones off has none of a party's routes. `fit` may add to each before it starts.
    """

    def __init__(self, box: LiveBox, fit: Callable[["Server"], None] | None = None) -> None:
        self._box, self._fit, self._where = box, fit, box.config.scoreboard
        self._server: Server | None = None
        self._phones = box.state.settings.phones
        box.daemon.listeners.append(self._hear)
        box.callback(self._close)

    def open(self, port_advice: str = CONFIG_ADVICE) -> "Server | None":
        self._close()
        if not (self._where.enabled or self._phones):
            return None
        from tenzi_pi.web.server import Server

        self._server = server = Server(self._box, self._where, self._phones, port_advice)
        self._where = replace(self._where, port=server.port)
        if self._phones:
            from tenzi_pi.web.party import fit_party

            fit_party(server, self._box)
        if self._fit:
            self._fit(server)
        server.start()
        return server

    def open_or_log(self) -> None:
        try:
            if server := self.open():
                log.info("the scoreboard is at %s", server.url)
        except BoxError as error:
            log.error("no scoreboard: %s. The game goes on without it", error)

    def _hear(self, event: Event) -> None:
        if isinstance(event, Chosen) and event.settings["phones"] != self._phones:
            self._phones = not self._phones
            threading.Thread(target=self._prepare, name="pages", daemon=True).start()

    def _prepare(self) -> None:
        for module in ("server", "party"):  # which takes seconds on a Pi
            import_module(f"tenzi_pi.web.{module}")
        self._box.loop.call(self.open_or_log)

    def _close(self) -> None:
        if self._server:
            self._server.close()
        self._server = None
