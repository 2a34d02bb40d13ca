"""Reads config.txt as a Pi's firmware does: which lines apply, and where each setting lands."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from tenzi_pi.disk import read_limited
from tenzi_pi.errors import InputError
from tenzi_pi.install.boards import Board
from tenzi_pi.install.boot.overlays import kind_of

MAX_BYTES = 1024 * 1024
_LONGEST_LINE = 98  # the firmware ignores the rest
_LONG_KEYS = {"device_tree_overlay": "dtoverlay", "device_tree_param": "dtparam"}
_ALIASES = {
    "i2c": "i2c_arm",
    "i2c1": "i2c_arm",
    "i2c0": "i2c_vc",
    "i2c_baudrate": "i2c_arm_baudrate",
    "i2c1_baudrate": "i2c_arm_baudrate",
    "i2c0_baudrate": "i2c_vc_baudrate",
}


class Line(NamedTuple):
    path: Path
    number: int
    text: str

    def __str__(self) -> str:
        shown = "".join(letter if letter.isprintable() else " " for letter in self.text)
        return f'{self.path.name} line {self.number}, "{shown.strip()}"'


class Overlay(NamedTuple):
    name: str
    line: Line


class BootSetting(NamedTuple):
    overlay: Overlay | None  # None for the base tree, and for the firmware's own options
    name: str
    value: str
    line: Line


@dataclass
class Boot:
    """The overlays and settings that one board takes from config.txt."""

    board: Board
    overlays: list[Overlay] = field(default_factory=list)
    settings: list[BootSetting] = field(default_factory=list)
    gpio_lines: list[BootSetting] = field(default_factory=list)
    skips_hat: bool | None = None  # None until the first dtoverlay or dtparam
    missing_includes: list[Line] = field(default_factory=list)

    def final(self, overlay: Overlay | None = None) -> dict[str, BootSetting]:
        """Return the last setting of each name, for an overlay or with None for the base tree."""
        return {setting.name: setting for setting in self.settings if setting.overlay == overlay}


def read_file(path: Path) -> str:
    """Read config.txt as text that `to_bytes` turns back into the same bytes, whatever they are."""
    try:
        data = read_limited(path, MAX_BYTES)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    if b"\0" in data:
        raise InputError(f"{path}: is UTF-16 or not text, which a Pi cannot read; save it as UTF-8")
    return data.decode(errors="surrogateescape")


def to_bytes(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def split_lines(text: str) -> list[str]:
    """Split text into lines that keep their ends. Unlike `str.splitlines`, ignore form feeds."""
    return re.findall(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+", text)


def statement(line: str) -> str:
    return line[:_LONGEST_LINE].lstrip("\ufeff").split("#")[0].strip()


def as_number(value: str) -> int | None:
    """Return a parameter's value as a number, if it is one. On is 1, and off is 0."""
    value = value.lower()
    if value in ("on", "yes", "y", "true", "okay"):
        return 1
    if value in ("off", "no", "n", "false", "disabled"):
        return 0
    try:
        return int(value, 16 if value.startswith("0x") else 10)
    except ValueError:
        return None


def boot_with(text: str, path: Path, board: Board) -> Boot:
    """Read `text` as if it were the file at `path`, beside which its includes lie."""
    reader = _BootReader(Boot(board), path.parent)
    reader.read(text, (path,))
    return reader.boot


class _BootReader:
    def __init__(self, boot: Boot, folder: Path) -> None:
        self.boot = boot
        self._folder = folder
        self._right_model, self._switched_off = True, False
        self._scope: Overlay | None = None

    def read(self, text: str, open_files: tuple[Path, ...]) -> None:
        for number, written in enumerate(split_lines(text), 1):
            line, said = Line(open_files[-1], number, written.rstrip("\r\n")), statement(written)
            if section := re.match(r"\[(.*?)\]", said):
                self._enter(section[1].strip().lower())
            elif self._switched_off or not self._right_model:
                continue
            elif include := re.match(r"(?i)include\s+/*(.+)", said):
                self._include(self._folder / include[1], line, open_files)
            elif "=" in said:
                key, value = (part.strip() for part in said.split("=", 1))
                self._obey(_LONG_KEYS.get(key.lower(), key.lower()), value, line)

    def _enter(self, section: str) -> None:
        """Start a section. One for a screen, a serial number or a pin may apply, so it is read."""
        board = self.boot.board
        if section == "all":
            self._right_model, self._switched_off = True, False
        elif section in ("none", "tryboot"):
            self._switched_off = True
        elif re.match(r"(pi|cm)\d", section):
            self._right_model = section in (board.section, *board.also_sees)

    def _include(self, path: Path, line: Line, open_files: tuple[Path, ...]) -> None:
        if not path.is_file():
            self.boot.missing_includes.append(line)
        elif any(other.exists() and path.samefile(other) for other in open_files):
            raise InputError(f"{line}: includes a file that is already being read; remove it")
        else:
            self.read(read_file(path), (*open_files, path))

    def _obey(self, key: str, value: str, line: Line) -> None:
        boot = self.boot
        if key in ("dtoverlay", "dtparam") and boot.skips_hat is None:
            boot.skips_hat = key == "dtoverlay" and not value
        if key == "dtoverlay":
            name, *rest = re.split(r"[,:\s]", value, maxsplit=1)
            self._scope = Overlay(name.lower(), line) if name else None
            if self._scope:
                boot.overlays.append(self._scope)
            for parameter, given in _parameters("".join(rest)):
                self._set(parameter, given, line, inline=True)
        elif key == "dtparam":
            for parameter, given in _parameters(value):
                self._set(parameter, given, line, inline=False)
        elif key == "gpio":
            pins, _, modes = value.partition("=")
            boot.gpio_lines.append(BootSetting(None, pins, modes, line))
        else:
            boot.settings.append(BootSetting(None, key, value, line))

    def _set(self, name: str, value: str, line: Line, inline: bool) -> None:
        """Give a parameter to the overlay in scope if that takes it, or else to the base tree."""
        scope = self._scope
        if scope and (inline or kind_of(scope.name, self.boot.board).takes(name)):
            self.boot.settings.append(BootSetting(scope, name, value, line))
        else:
            self.boot.settings.append(BootSetting(None, _ALIASES.get(name, name), value, line))


def _parameters(listed: str) -> Iterator[tuple[str, str]]:
    for item in listed.split(","):
        name, _, value = item.partition("=")
        if name.strip():
            yield name.strip().lower(), value.strip() or "on"
