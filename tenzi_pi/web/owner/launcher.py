"""Puts the owner's page in a box's menu. Until it is asked for, none of its server is imported."""

import threading
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tenzi_pi.errors import BoxError
from tenzi_pi.message import Wording, message
from tenzi_pi.runtime import paths
from tenzi_pi.runtime.live import LiveBox
from tenzi_pi.table.events import Event, OwnerPageWanted
from tenzi_pi.table.state import OwnerAccess
from tenzi_pi.ui.words import speaking
from tenzi_pi.web.owner.opening import opening_file

if TYPE_CHECKING:
    from tenzi_pi.web.owner.page import OwnerPage


def offer_owner_page(box: LiveBox, config_path: Path | None, **options: Any) -> None:
    """Offer the page if this is the installed service, and reopen one that a restart closed.

    The `options` are OwnerPage's.
    """
    if (kept := opening_file()) and box.state_dir and paths.ADMIN_SOCKET.exists():
        launcher = _Launcher(box, (config_path or paths.SYSTEM_CONFIG, box.state_dir), options)
        box.state.has_owner_page = True
        box.daemon.listeners.append(launcher.hear)
        box.callback(launcher.stop)
        if kept.exists():
            launcher.start(is_asked_for=False)


class _Launcher:
    def __init__(self, box: LiveBox, where: tuple[Path, Path], options: dict[str, Any]) -> None:
        self._box, self._where, self._options = box, where, options
        self._page: OwnerPage | None = None
        self._opening = threading.Lock()

    def hear(self, event: Event) -> None:
        if isinstance(event, OwnerPageWanted):
            self.start(is_asked_for=True)

    def start(self, is_asked_for: bool) -> None:
        threading.Thread(target=self._open, args=(is_asked_for,), name="owner", daemon=True).start()

    def stop(self) -> None:
        if self._page:
            self._page.stop()

    def _open(self, is_asked_for: bool) -> None:
        with self._opening, speaking(self._box.state.settings.language):
            from tenzi_pi.web.owner.page import OwnerPage  # which takes seconds on a Pi

            self._page = page = self._page or OwnerPage(
                *self._where, game=self._box, on_change=self._show, **self._options
            )
            try:
                (page.open if is_asked_for else page.resume)()
            except BoxError as error:
                self._show(str(error))

    def _show(self, access: OwnerAccess | Wording | None) -> None:
        shown = access or message("owner.closed")
        self._box.loop.call(lambda: setattr(self._box.state, "owner_access", shown))
