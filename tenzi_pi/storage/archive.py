"""A backup's container: a zip of a few named files, and a manifest that lists them."""

import io
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from shutil import copyfileobj
from typing import BinaryIO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

import msgspec

from tenzi_pi.config.reader import show
from tenzi_pi.errors import InputError
from tenzi_pi.ui.words import say

FORMAT = 1
MANIFEST = "tenzi-pi-backup.json"
MAX_BACKUP_BYTES = 96 * 1024 * 1024  # packed or not. History keeps itself to two thirds of this

_MAX_LIST_BYTES = 256 * 1024  # for the zip's own list of files, and for the manifest
_PIECE = 64 * 1024
_ENCRYPTED = 0x41  # a member's flags
_DAMAGE = (BadZipFile, zlib.error, EOFError, OSError, ValueError, RuntimeError, OverflowError)


class _Format(msgspec.Struct):
    """The part of the manifest that every format has."""

    format: int


class _Manifest(_Format):
    files: list[str]


class _ReadInPieces(io.FileIO):
    """A file that refuses a long read. ZipFile would otherwise list millions of members."""

    def read(self, size: int | None = -1, /) -> bytes:
        if size and size > _MAX_LIST_BYTES:
            raise InputError(say("backup.foreign"))
        return super().read(size)


def pack(target: BinaryIO, files: Mapping[str, Path | bytes]) -> None:
    manifest = msgspec.json.encode(_Manifest(FORMAT, list(files)))
    with ZipFile(target, "w") as archive:
        for name, content in {MANIFEST: manifest, **files}.items():
            member = ZipInfo(name)  # with no date, since most Pis do not know it
            member.compress_type, member.external_attr = ZIP_DEFLATED, 0o100600 << 16
            source = content.open("rb") if isinstance(content, Path) else io.BytesIO(content)
            with source, archive.open(member, "w") as packed:
                copyfileobj(source, packed, _PIECE)


def is_backup(path: Path) -> bool:
    """Say whether a file is a backup of any format."""
    try:
        with _opened(path) as archive:
            return MANIFEST in archive.namelist()
    except InputError:
        return False


class Archive:
    """An open backup. No file in it gives more bytes than `sizes` says, whatever it holds."""

    def __init__(self, archive: ZipFile) -> None:
        self._zip, members = archive, archive.infolist()
        self.sizes = {member.filename: member.file_size for member in members}
        if self.sizes.get(MANIFEST, _MAX_LIST_BYTES) >= _MAX_LIST_BYTES:
            raise InputError(say("backup.foreign"))
        if any(member.flag_bits & _ENCRYPTED for member in members):
            raise InputError(say("backup.encrypted"))
        text = self.read(MANIFEST)
        with _as_damage():
            if msgspec.json.decode(text, type=_Format).format > FORMAT:
                raise InputError(say("backup.newer"))
            manifest = msgspec.json.decode(text, type=_Manifest)
        if manifest.format < 1:
            raise InputError(say("backup.foreign"))
        if len(self.sizes) < len(members):
            raise damaged("it has two files of one name")
        del self.sizes[MANIFEST]
        for name in sorted(self.sizes.keys() ^ manifest.files):
            raise damaged(f"{show(name)} is {'not listed' if name in self.sizes else 'missing'}")
        if sum(self.sizes.values()) > MAX_BACKUP_BYTES:
            raise too_large()

    def read(self, name: str) -> bytes:
        return b"".join(self.pieces(name))

    def pieces(self, name: str) -> Iterator[bytes]:
        # Python unpacks the other methods with no limit on memory.
        if self._zip.getinfo(name).compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise InputError(say("backup.foreign"))
        with _as_damage(), self._zip.open(name) as member:
            while piece := member.read(_PIECE):
                yield piece


@contextmanager
def open_archive(path: Path) -> Iterator[Archive]:
    """Open a backup whose format this version reads. Raises InputError for any other file."""
    with _opened(path) as archive:
        yield Archive(archive)


def damaged(why: object) -> InputError:
    return InputError(say("backup.damaged", why=f"{why!s:.300}"))


def too_large() -> InputError:
    return InputError(say("backup.too_large", size=MAX_BACKUP_BYTES >> 20))


@contextmanager
def _opened(path: Path) -> Iterator[ZipFile]:
    try:
        if path.stat().st_size > MAX_BACKUP_BYTES:
            raise too_large()
        if not path.is_file():  # a pipe might never end
            raise InputError(say("backup.foreign"))
        file = _ReadInPieces(path)
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}") from None
    with file:
        starts_as_ours = MANIFEST.encode() in file.read(100)
        try:
            archive = ZipFile(file)
        except InputError:
            raise
        except _DAMAGE:
            no_end = damaged("its list of files cannot be read")
            raise no_end if starts_as_ours else InputError(say("backup.foreign")) from None
        with archive:
            yield archive


@contextmanager
def _as_damage() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (*_DAMAGE, msgspec.DecodeError) as error:
        raise damaged(error) from None
