"""A config and the challenges beside it, as text that can be kept, sent and put back."""

import re
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from tenzi_pi.config import challenges, reader, toml
from tenzi_pi.config.schema import MAX_BYTES, Config, load_config
from tenzi_pi.disk import next_numbered, write_atomically
from tenzi_pi.errors import InputError
from tenzi_pi.text import printable

CONFIG_NAME = "config.toml"
MAX_TOTAL_BYTES = 2 * 1024 * 1024

# Each file's text by its name, which is CONFIG_NAME or one like "challenges/ours.toml".
ConfigFiles = dict[str, str]

_CHALLENGE_NAME = rf"{challenges.FOLDER}/[^./\\:][^/\\:]{{0,200}}\.(?i:toml)"


def paths_of(config: Path) -> dict[str, Path]:
    """Return the files that make up a config, by their names. The config may not exist yet."""
    beside = challenges.files_in(config.parent / challenges.FOLDER)
    own = {CONFIG_NAME: config} if config.exists() else {}
    return own | {f"{challenges.FOLDER}/{path.name}": path for path in beside}


def read_files(config: Path) -> ConfigFiles:
    """Read a config's files, whether or not they are valid. Raises InputError if one is no text."""
    files = {}
    for name, path in paths_of(config).items():
        with reader.naming(path):
            files[name] = toml.read_text(path, MAX_BYTES)
    return files


def check_files(files: ConfigFiles) -> Config:
    """Return the config that these files give. Raises InputError for any fault or stray name."""
    for name in files.keys() - {CONFIG_NAME}:
        if printable(name) != name or not re.fullmatch(_CHALLENGE_NAME, name):
            raise InputError(f"{reader.show(name)} is neither a config nor a file of challenges")
    if len(files) > 1 + challenges.MAX_OWN:
        raise InputError(f"there are over {challenges.MAX_OWN} files of challenges, the limit")
    if sum(map(len, files.values())) > MAX_TOTAL_BYTES:
        raise InputError(f"the config's files are over the limit of {MAX_TOTAL_BYTES >> 20} MiB")
    with TemporaryDirectory() as folder:
        _write(_encoded(files), Path(folder, CONFIG_NAME), Path.write_bytes)  # scratch: no sync
        try:
            return load_config(Path(folder, CONFIG_NAME))
        except InputError as error:
            raise InputError(re.sub(re.escape(folder) + ".", "", str(error))) from None


def replace_files(files: ConfigFiles, config: Path) -> Path | None:
    """Make checked files the config. Those they replace go in a new folder, which is returned."""
    paths, kept = paths_of(config), None
    old = {name: path.read_bytes() for name, path in paths.items()}
    new = _encoded(files)
    if old and old != new:
        kept = next_numbered(config.with_name("earlier"))
        _write(old, kept / CONFIG_NAME)
    _write({name: data for name, data in new.items() if old.get(name) != data}, config)
    for name in old.keys() - new.keys():
        paths[name].unlink()
    return kept


def _encoded(files: ConfigFiles) -> dict[str, bytes]:
    return {name: text.encode(errors="replace") for name, text in files.items()}


def _write(
    files: dict[str, bytes], config: Path, write: Callable[[Path, bytes], object] = write_atomically
) -> None:
    for name, data in files.items():
        path = config if name == CONFIG_NAME else config.parent / name
        path.parent.mkdir(parents=True, exist_ok=True)  # every user may read a config
        write(path, data)
