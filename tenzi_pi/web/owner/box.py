"""The box as the owner's routes see it, whether or not its game could start."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tenzi_pi.runtime.admin import Request
from tenzi_pi.runtime.live import LiveBox
from tenzi_pi.ui.languages import ENGLISH

Ask = Callable[[Request[Any]], Any]


@dataclass
class OwnedBox:
    """A box's files, its way to root, and its game or else the `problem` that stopped that."""

    config_path: Path
    state_dir: Path
    ask: Ask
    game: LiveBox | None
    problem: str

    def language(self) -> str:
        return self.game.state.settings.language if self.game else ENGLISH
