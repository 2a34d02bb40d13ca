"""Stores the menu's choices. Each stands until the same key is edited in the config file."""

import logging
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from tenzi_pi.bugs import nameless
from tenzi_pi.config.challenges import deck_with
from tenzi_pi.config.schema import Config
from tenzi_pi.disk import keep_copy
from tenzi_pi.errors import BoxError
from tenzi_pi.game.rules import Rules
from tenzi_pi.game.twist import modes
from tenzi_pi.party.people import WIRED_SEATS
from tenzi_pi.table.settings import Settings
from tenzi_pi.text import printable
from tenzi_pi.ui.languages import languages
from tenzi_pi.versioned import Versioned, read_versioned, write_versioned

log = logging.getLogger(__name__)

FILE_NAME = "settings.json"
VERSION = 1
_GAME = ("modes", "challenge")  # which of them fit depends on every other choice


class _Choice(msgspec.Struct):
    chosen: Any
    instead_of: Any  # the config's value when the choice was made


class _SavedChoices(Versioned):
    choices: dict[str, Any]


def standing_choices(state_dir: Path, config: Config) -> dict[str, Any]:
    """Return the saved choices that still stand. Raises ValueError if the file is damaged."""
    return _sift(_read(state_dir / FILE_NAME), config)[0]


def load_settings(state_dir: Path, config: Config) -> Settings:
    """Return the config's settings with the saved choices applied, and erase any that lapsed."""
    path = state_dir / FILE_NAME
    standing: dict[str, Any] = {}
    try:
        try:
            saved = _read(path)
        except ValueError as error:
            log.warning("%s is damaged (%s); it is kept as %s", path, error, keep_copy(path))
            path.unlink()
            saved = {}
        standing, refused = _sift(saved, config)
        if refused:
            told = printable(", ".join(f"{key} ({why})" for key, why in refused.items()))
            log.warning("dropped the menu's %.500s. The file is kept as %s", told, keep_copy(path))
        if saved.keys() - standing.keys():
            save_choices(state_dir, config.settings, standing)
    except (OSError, BoxError) as error:
        log.warning("the menu's choices could not be read or tidied: %s", error)
    return config.settings.updated(standing)


def save_choices(state_dir: Path, configured: Settings, chosen: dict[str, Any]) -> None:
    config, before = configured.flat(), _overruling(configured)
    choices = {key: _Choice(v, before[key]) for key, v in chosen.items() if v != config[key]}
    write_versioned(state_dir / FILE_NAME, _SavedChoices(VERSION, choices))


def _overruling(configured: Settings) -> dict[str, Any]:
    """Return the config's value for each choice. The choice lapses when that value changes."""
    values, usual = configured.flat(), configured.rules.level_of(None)
    return values | {"level": usual, "levels": [usual, values["levels"]]}


def _read(path: Path) -> dict[str, Any]:
    return read_versioned(path, _SavedChoices(VERSION, {})).choices


def _sift(saved: dict[str, Any], config: Config) -> tuple[dict[str, Any], dict[str, str]]:
    """Return the choices that stand, and the reason for each one that is refused."""
    # Through JSON, so that a tuple in the config equals the list that was stored.
    configured = msgspec.json.decode(msgspec.json.encode(_overruling(config.settings)))
    settings, standing = config.settings, {}
    refused: dict[str, str] = {}
    # The modes have a second try, in case they clash only with a challenge that has since gone.
    for key in [*(key for key in saved if key not in _GAME), *_GAME, "modes"]:
        if key not in saved or key in standing:
            continue
        refused.pop(key, None)
        try:
            choice = msgspec.convert(saved[key], _Choice)
            if key not in configured:
                raise ValueError("there is no such setting")
            if configured[key] == choice.instead_of:
                settings = _with(settings, key, choice.chosen, config)
                standing[key] = choice.chosen
        except (msgspec.ValidationError, ValueError) as error:
            refused[key] = nameless(error)
    return standing, refused


def _with(settings: Settings, key: str, value: Any, config: Config) -> Settings:
    """Apply one choice. Raises ValueError if that bars a game that could be played before."""
    new = settings.updated({key: value})
    if new.language not in languages():
        raise ValueError("there is no such language")
    if not set(new.rules.modes) <= set(modes()):
        raise ValueError("there is no such mode")
    deck, most = deck_with(config.challenges), min(WIRED_SEATS, len(config.seats) + settings.bots)

    def obstacle(rules: Rules) -> str | None:
        tables = (range(1, 1 + size) for size in range(most, 0, -1))
        return deck.obstacle(rules, *tables, *filter(None, [rules.teamed]))

    others = [] if key in _GAME else [(mode,) for mode in modes()]
    pairs = [(replace(settings.rules, modes=mix), replace(new.rules, modes=mix)) for mix in others]
    for before, after in [(settings.rules, new.rules), *pairs]:
        if before != after and (reason := obstacle(after)) and not obstacle(before):
            raise ValueError(reason)
    return new
