"""The owner's routes that download a backup and restore one. No disk is waited for on a loop."""

import asyncio
import json
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

from aiohttp import web

from tenzi_pi.runtime.admin import KeepConfig, SaveConfig
from tenzi_pi.storage import backup
from tenzi_pi.ui.words import say
from tenzi_pi.web.owner.box import OwnedBox

NOTES_HEADER = "X-Left-Out"  # a JSON list, with a sentence for each thing that a backup lacks
_PIECE_BYTES = 256 * 1024


class BackupRoutes:
    def __init__(self, box: OwnedBox) -> None:
        self._box = box

    def routes(self) -> list[web.RouteDef]:
        return [web.get("/backup", self._download), web.post("/backup", self._upload)]

    async def _download(self, request: web.Request) -> web.StreamResponse:
        box = self._box
        with TemporaryFile() as file:
            notes = await asyncio.to_thread(
                backup.write_backup, file, box.state_dir, box.config_path
            )
            response = web.StreamResponse(
                headers={
                    "Content-Type": "application/octet-stream",  # Safari would unpack a zip
                    "Content-Disposition": f'attachment; filename="{date.today()}.tenzi-backup"',
                    "Content-Length": str(file.seek(0, 2)),
                    NOTES_HEADER: json.dumps(notes),
                }
            )
            await response.prepare(request)
            file.seek(0)
            while piece := await asyncio.to_thread(file.read, _PIECE_BYTES):
                await response.write(piece)
        return response

    async def _upload(self, request: web.Request) -> web.Response:
        self._box.require_no_round()
        _require_within_limit(request.content_length or 0)
        with TemporaryDirectory() as folder:
            archive = Path(folder, "backup")
            with archive.open("wb") as file:
                async for piece in request.content.iter_chunked(_PIECE_BYTES):
                    _require_within_limit(file.tell() + len(piece))
                    await asyncio.to_thread(file.write, piece)
            return await self._box.restart_by(lambda: self._restore(archive))

    def _restore(self, archive: Path) -> None:
        box = self._box
        files = backup.stage_restore(archive, box.state_dir)
        try:
            box.require_no_round()  # a long history takes a while to check
            backup.commit_restore(box.state_dir)
            box.ask(SaveConfig(files) if files else KeepConfig())
        except BaseException:
            backup.drop_restore(box.state_dir)
            raise


def _require_within_limit(size: int) -> None:
    if size > (limit := backup.MAX_BACKUP_BYTES):
        text = say("page.owner.backup_too_large", size=limit >> 20)
        raise web.HTTPRequestEntityTooLarge(limit, size, text=text)
