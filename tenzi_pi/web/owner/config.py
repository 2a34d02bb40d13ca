"""The owner's routes that read and replace the config."""

import asyncio
from collections.abc import Callable
from hashlib import sha256
from pathlib import Path
from typing import Any

import msgspec
from aiohttp import web

from tenzi_pi.config.files import CONFIG_NAME, ConfigFiles, check_files, paths_of, read_files
from tenzi_pi.config.schema import MAX_BYTES
from tenzi_pi.errors import InputError
from tenzi_pi.runtime.admin import FindParts, SaveConfig
from tenzi_pi.storage.good_config import last_good
from tenzi_pi.table.settings import COLOURS
from tenzi_pi.ui.words import say
from tenzi_pi.web.bodies import as_json
from tenzi_pi.web.owner.box import OwnedBox, sent
from tenzi_pi.web.owner.seats import SeatLabel, labels_in, relabelled


class _Edit(msgspec.Struct, forbid_unknown_fields=True):
    version: str  # of the files that the page had loaded


class _NewTexts(_Edit):
    files: ConfigFiles


class _NewLabels(_Edit):
    seats: list[SeatLabel]


class ConfigRoutes:
    def __init__(self, box: OwnedBox) -> None:
        self._box = box

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/config", self._look),
            web.post("/config", self._save_texts),
            web.post("/seats", self._save_labels),
            web.post("/last-good", self._use_last_good),
            web.post("/find-parts", self._find_parts),
        ]

    async def _look(self, _: web.Request) -> web.Response:
        return as_json(await asyncio.to_thread(self._describe))

    async def _save_texts(self, request: web.Request) -> web.Response:
        edit = await sent(request, _NewTexts)
        return await self._save(edit, lambda files: files | edit.files)

    async def _save_labels(self, request: web.Request) -> web.Response:
        edit = await sent(request, _NewLabels)
        return await self._save(edit, lambda files: relabelled(files, edit.seats))

    async def _use_last_good(self, request: web.Request) -> web.Response:
        def good(_: ConfigFiles) -> ConfigFiles:
            if not (files := last_good(self._box.state_dir)):
                raise InputError(say("owner_refusal.no_good_config"))
            return files

        return await self._save(await sent(request, _Edit), good)

    async def _find_parts(self, _: web.Request) -> web.Response:
        return await self._box.restart_by(lambda: self._box.ask(FindParts()))

    async def _save(
        self, edit: _Edit, edited: Callable[[ConfigFiles], ConfigFiles]
    ) -> web.Response:
        def save() -> None:
            files, _ = _present(self._box.config_path)
            if _version(files) != edit.version:
                raise web.HTTPConflict(text=say("owner_refusal.changed"))
            try:
                check_files(files := edited(files))
            except InputError as error:
                raise InputError(say("owner_refusal.not_saved", why=error)) from None
            self._box.ask(SaveConfig(files))

        return await self._box.restart_by(save)

    def _describe(self) -> dict[str, Any]:
        (files, problem), seats = _present(self._box.config_path), []
        try:
            seats = [] if problem else labels_in(files)
        except InputError as error:
            problem = str(error)
        problem = problem or self._box.problem
        return {
            "files": files,
            "version": _version(files),
            "problem": problem,
            "has_last_good": bool(problem) and last_good(self._box.state_dir) not in (None, files),
            "seats": seats,
            "colours": {
                colour: {"name": say(f"name.{colour.capitalize()}"), "colour": shade}
                for colour, shade in COLOURS.items()
            },
        }


def _present(config: Path) -> tuple[ConfigFiles, str]:
    """Return the config's files as well as they can be read, and why that is not whole."""
    try:
        return {CONFIG_NAME: ""} | read_files(config), ""
    except InputError as error:
        salvaged = {name: _salvaged(path) for name, path in paths_of(config).items()}
        return {CONFIG_NAME: ""} | salvaged, str(error)


def _salvaged(path: Path) -> str:
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            return file.read(MAX_BYTES + 1)
    except OSError:
        return ""


def _version(files: ConfigFiles) -> str:
    return sha256(repr(files).encode()).hexdigest()
