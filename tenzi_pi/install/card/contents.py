"""Gathers all that goes on a card but the wheels: the installer, and the maker's own choices."""

from hashlib import sha256
from pathlib import Path

from tenzi_pi.config import reader
from tenzi_pi.config.files import CONFIG_NAME, check_files, read_files, replace_files
from tenzi_pi.config.mqtt import MqttConfig
from tenzi_pi.config.schema import load_config
from tenzi_pi.disk import read_limited
from tenzi_pi.errors import InputError
from tenzi_pi.install.card.wheels import INSTALLER
from tenzi_pi.ui.countries import countries
from tenzi_pi.ui.languages import ENGLISH

MAX_MQTT_FILE_BYTES = 1024 * 1024
_COUNTRY = "country"


def add_installer(folder: Path) -> None:
    (folder / "systemd").mkdir()
    for path in INSTALLER.glob("[!.]*"):
        # Git on Windows may have given them line endings that no shell takes.
        (folder / "systemd" / path.name).write_bytes(path.read_text("utf-8").encode())


def choices_in(folder: Path) -> tuple[Path | None, str]:
    """Return the config and the country in a folder that was made earlier, if it has them."""
    config, country = folder / CONFIG_NAME, folder / _COUNTRY
    code = country.read_text("ascii", errors="replace") if country.is_file() else ""
    return config if config.is_file() else None, code


def add_country(folder: Path, country: str) -> None:
    code = country.strip().upper()
    if code not in countries(ENGLISH):
        fix = "the United Kingdom is GB" if code == "UK" else "give two letters, such as GB or US"
        raise reader.wrong("--country", country, f"no such country; {fix}")
    (folder / _COUNTRY).write_text(code)


def add_config(folder: Path, config: Path) -> None:
    """Add a config, with its challenges and any files that its MQTT needs."""
    mqtt = load_config(config).mqtt
    check_files(files := read_files(config))
    replace_files(files, folder / CONFIG_NAME)
    if mqtt:
        with reader.naming(config):
            _add_mqtt_files(folder, mqtt, load_config(folder / CONFIG_NAME).mqtt or mqtt)


def add_checksums(folder: Path) -> None:
    """List every file, so that the Pi can tell a card that was pulled out too soon."""
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    rows = (
        f"{sha256(path.read_bytes()).hexdigest()}  {path.relative_to(folder).as_posix()}\n"
        for path in files
    )
    (folder / "SHA256SUMS").write_bytes("".join(rows).encode())


def _add_mqtt_files(folder: Path, given: MqttConfig, copied: MqttConfig) -> None:
    for key in ("password_file", "ca_file"):
        if source := getattr(given, key):
            target = Path(getattr(copied, key))
            if target.parent != folder.absolute() or target.exists():
                raise InputError(f"{given.quote(key)}: put it beside the config, and name it alone")
            with reader.naming(Path(source)):
                target.write_bytes(read_limited(Path(source), MAX_MQTT_FILE_BYTES))
